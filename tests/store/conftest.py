import shutil

import pytest

from ledger import Ledger
from tests.store.damage import scored_round


@pytest.fixture(scope="session")
def _three_commits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    held = Ledger(folder / "ledger")
    for round_id in ("r1", "r2", "r3"):
        assert held.ingest(scored_round(folder, round_id)).problems == []
    return held.path


@pytest.fixture
def filled(ledger, _three_commits):
    """The `ledger` fixture, with a commit for each of the rounds r1, r2 and r3."""
    shutil.copytree(_three_commits, ledger.path)
    return ledger
