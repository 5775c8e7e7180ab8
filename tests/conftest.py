import signal
import subprocess
import sys
from contextlib import chdir
from io import BytesIO, TextIOWrapper
from pathlib import Path
from unittest.mock import patch

import pytest

from ledger import Ledger
from ledger.cli import main

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c_is_heard():
    """A shell's background job ignores SIGINT, and so would each command that a test interrupts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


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
    """Run a command in this process, on the `ledger` fixture unless --ledger says otherwise."""

    def run(*arguments, stdin=""):
        words = list(map(str, arguments))
        named = [] if "--ledger" in words else ["--ledger", ledger.path]
        return run_command([*named, *words], tmp_path, stdin)

    return run


def run_command(arguments, folder, stdin=""):
    given, out, err = (TextIOWrapper(BytesIO(data), "utf-8") for data in (stdin.encode(), b"", b""))
    with chdir(folder), patch.multiple(sys, stdin=given, stdout=out, stderr=err):
        status = main(arguments)
    out.seek(0), err.seek(0)
    return subprocess.CompletedProcess(arguments, status, out.read(), err.read())


@pytest.fixture(scope="session")
def real(shared, tmp_path_factory):
    """A ledger of the real round, shared by all tests: read it, never append."""
    held = Ledger(tmp_path_factory.mktemp("real") / "ledger")
    held.ingest(shared / "rounds" / "real-world-v2")
    return held
