import subprocess
import sys
from pathlib import Path

import pytest

from ledger import Ledger

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _no_ambient_ledger(monkeypatch):
    monkeypatch.delenv("ROUNDLEDGER_PATH", raising=False)


@pytest.fixture
def ledger(tmp_path):
    """A ledger that does not exist yet."""
    return Ledger(tmp_path / "ledger")


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A ledger of the sample rounds, shared by all tests: read it, never append."""
    held = Ledger(tmp_path_factory.mktemp("samples") / "ledger")
    held.ingest(ROOT / "data" / "rounds")
    return held


@pytest.fixture(scope="session")
def shared():
    """Other people's real files, which are kept outside the project."""
    folder = ROOT.parent / "shared"
    if not (folder / "rounds").is_dir():
        pytest.skip("the real rounds in ../shared are absent")
    return folder


@pytest.fixture
def cli(ledger, tmp_path):
    """Run the real command on the `ledger` fixture, unless --ledger says otherwise."""

    def run(*arguments, stdin=None):
        return subprocess.run(
            [sys.executable, "-m", "ledger", "--ledger", ledger.path, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=tmp_path,
        )

    return run


@pytest.fixture(scope="session")
def real(shared, tmp_path_factory):
    """A ledger of the real round, shared by all tests: read it, never append."""
    held = Ledger(tmp_path_factory.mktemp("real") / "ledger")
    held.ingest(shared / "rounds" / "real-world-v2")
    return held
