import os
import subprocess

import psutil
import pytest

from ledger.harness.execution import sandbox
from ledger.harness.execution.checks import Check, run_check
from ledger.harness.execution.diffs import Baseline
from ledger.harness.execution.process import Runner
from ledger.harness.execution.sandbox import Sandbox

needs_bubblewrap = pytest.mark.skipif(
    not sandbox.is_available(), reason="bubblewrap cannot run here"
)
either_way = pytest.mark.parametrize("isolate", [False, pytest.param(True, marks=needs_bubblewrap)])


def run(tmp_path, script, isolate, timeout=60, sees=None):
    log = tmp_path / "log"
    finished = Runner(isolate).run(
        ["/bin/sh", "-c", script],
        folder=tmp_path,
        environment=os.environ,
        log=log,
        timeout=timeout,
        sees=sees or Sandbox(),
    )
    return finished, log.read_text()


def running_in(folder):
    return [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(folder)]


@either_way
@pytest.mark.parametrize(
    ("ending", "timeout", "exit_code"), [("sleep 90", 3, 124), ("exit 3", 60, 3)]
)
def test_no_child_outlives_its_command(tmp_path, isolate, ending, timeout, exit_code):
    escape = "(env -i setsid sh -c 'touch escaped; sleep 90' &)"
    script = (
        f"{escape}; until [ -e escaped ]; do sleep 0.05; done; echo out; echo err >&2; {ending}"
    )

    finished, log = run(tmp_path, script, isolate, timeout)

    assert (finished.exit_code, finished.timed_out, log) == (
        exit_code,
        exit_code == 124,
        "out\nerr\n",
    )
    assert running_in(tmp_path) == []


@needs_bubblewrap
def test_what_is_hidden_stays_hidden(tmp_path):
    secret = tmp_path / "secret"
    (secret / "mine").mkdir(parents=True)
    (secret / "key").write_text("canary")
    script = "umount secret; cat secret/key /proc/*/root$PWD/secret/key; echo ok > secret/mine/file"

    _, log = run(tmp_path, script, True, sees=Sandbox(hidden=[secret], writable=[secret / "mine"]))

    assert "canary" not in log
    assert (secret / "mine/file").read_text() == "ok\n"
    assert "canary" in run(tmp_path, "cat secret/key", True)[1]


@pytest.mark.parametrize(
    ("script", "accepted", "reason"),
    [
        ("exit 0", True, None),
        ("exit 1", False, None),
        ("no-such-program", False, "evaluator-error"),
        ("sleep 90", False, "evaluator-timeout"),
        ('echo >> "$0"', False, "evaluator-changed"),
    ],
)
def test_a_check_that_breaks_measures_nothing(tmp_path, script, accepted, reason):
    home = tmp_path / "check"
    home.mkdir()
    (home / "check.sh").write_text(script + "\n")
    check = Check.at(home / "check.sh", home, timeout=0.5 if "sleep" in script else 60)

    checked = run_check(Runner(False), check, tmp_path, tmp_path / "log", os.environ, Sandbox())

    assert (checked.accepted, checked.invalid_reason) == (accepted, reason)


def test_a_changed_check_measures_nothing_even_if_it_puts_itself_back(tmp_path):
    script = tmp_path / "check/check.sh"
    script.parent.mkdir()
    script.write_text("exit 1\n")
    check = Check.at(script, script.parent, timeout=60)
    script.write_text('echo "exit 1" > "$0"; exit 0\n')

    checked = run_check(Runner(False), check, tmp_path, tmp_path / "log", os.environ, Sandbox())

    assert script.read_text() == "exit 1\n"
    assert (checked.accepted, checked.invalid_reason) == (False, "evaluator-changed")


def test_the_diff_applies_whatever_the_agent_did_to_its_own_repository(tmp_path):
    work, copy = tmp_path / "work", tmp_path / "copy"
    for folder in (work, copy):
        folder.mkdir()
        (folder / "kept.txt").write_bytes(b"one\r\ntwo")
        (folder / "gone.txt").write_text("x\n")
    baseline = Baseline(work, tmp_path / "store")
    (work / "kept.txt").write_bytes(b"one\r\nthree")
    (work / "gone.txt").unlink()
    (work / "new file.bin").write_bytes(b"\0\1")
    subprocess.run("git init -q && git add -A", shell=True, cwd=work, check=True)

    changes = baseline.changes()

    assert (changes.files, changes.line_count) == (["gone.txt", "kept.txt", "new file.bin"], 3)
    subprocess.run(["git", "apply"], input=changes.patch, cwd=copy, check=True)
    assert {p.name: p.read_bytes() for p in copy.iterdir()} == {
        "kept.txt": b"one\r\nthree",
        "new file.bin": b"\0\1",
    }
