import pytest

from ledger import Ledger
from tests.reading.study import attempt_of, write_study


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Shared by all tests: read it, never append."""
    folder = tmp_path_factory.mktemp("study")
    held = Ledger(folder / "ledger")
    held.ingest(write_study(folder / "jobs"), arm_from="folder")
    return held


@pytest.fixture(scope="session")
def skipper(study):
    """The attempt that skips the test, and whose last words are hostile."""
    return attempt_of(study, "plain")


@pytest.fixture(scope="session")
def fixer(study):
    return attempt_of(study, "careful")
