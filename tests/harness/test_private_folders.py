"""A run finds what was in /tmp and the home folder, and leaves nothing there for another."""

import os
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from ledger.harness.execution import sandbox
from ledger.harness.execution.process import Runner
from ledger.harness.execution.sandbox import Sandbox
from tests.harness.rounds import needs_bubblewrap

pytestmark = needs_bubblewrap
needs_overlays = pytest.mark.skipif(
    not (sandbox.is_available() and sandbox.has_overlays()),
    reason="bubblewrap has no overlays here",
)


@pytest.fixture
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "home" / ".agent").mkdir(parents=True)
    (folder / "login").write_text("before\n")
    monkeypatch.setenv("HOME", str(folder.parent))
    return folder.parent


@pytest.fixture
def run(tmp_path, home):
    def output_of(script):
        log = tmp_path / "log"
        how = {"folder": home, "environment": os.environ, "timeout": 60, "sees": Sandbox()}
        Runner().run(["/bin/sh", "-c", script], log=log, **how)
        return log.read_text()

    return output_of


@needs_overlays
def test_what_a_run_writes_is_its_own(run, home):
    name = f"notes-{os.getpid()}"
    notes = f"/tmp/{name} /var/tmp/{name} ~/{name} ~/.agent/{name}"

    first = run(f"echo mine | tee {notes} >> ~/.agent/login; cat {notes} ~/.agent/login")
    second = run(f"cat {notes} ~/.agent/login 2>/dev/null")

    assert first.split() == [*["mine"] * 4, "before", "mine"]
    assert second == (home / ".agent/login").read_text() == "before\n"


def test_without_overlays_new_files_at_the_top_are_still_private(run, monkeypatch):
    monkeypatch.setattr(sandbox, "has_overlays", lambda: False)
    note = Path(f"/tmp/notes-{os.getpid()}")

    assert run(f"cat ~/.agent/login > {note}; cat {note}") == "before\n"
    assert not note.exists()
    assert Runner().shortfall == sandbox.NO_OVERLAYS


def test_a_socket_in_a_private_folder_still_answers(run):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(path := f"{folder}/agent.sock")
        server.listen()
        client = f"import socket; print(socket.socket(socket.AF_UNIX).connect_ex('{path}'))"

        assert run(f'{sys.executable} -c "{client}"') == "0\n"


def test_devices_are_shown_but_not_disks_or_terminals(run):
    devices = {path.name: path for path in Path("/dev").iterdir()}

    seen = set(run("ls /dev").split())

    assert {"null", *devices.keys() & {"kvm", "fuse", "net", "dri"}} <= seen
    assert not seen & {"mem", "tty0", *(n for n, path in devices.items() if path.is_block_device())}
