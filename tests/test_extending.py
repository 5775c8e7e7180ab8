"""The examples under "Add to it" in docs/architecture.md, applied to a copy of the code."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.events import event, jsonl

MANUAL = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
FILES = re.findall(r"(?s)```\w+\n(?:#|--) (\S+)\n(.*?)```", MANUAL)
LINES = re.findall(r"Add `(.+)` to `(\w+)` in `(\S+)`", MANUAL)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs a command of the extended code, on two TAP files and the calls of their lanes."""
    copy = tmp_path_factory.mktemp("extended")
    for package in ("ingest", "ledger", "queries"):
        shutil.copytree(ROOT / package, copy / package)
    for path, content in FILES:
        (copy / path).write_text(content, encoding="utf-8")
    for line, table, path in LINES:
        source = (copy / path).read_text(encoding="utf-8")
        opening = re.search(rf"(?ms)^{table} = [^(]*\(", source).end()
        (copy / path).write_text(source[:opening] + line + source[opening:], encoding="utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "ledger", *arguments, "--format", "json"]
        done = subprocess.run(command, cwd=copy, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    (copy / "control.tap").write_text("TAP version 14\nok 1 - fix\nnot ok 2 - port\n")
    (copy / "planner.tap").write_text("TAP version 14\nok 1 - fix\nok 2 - port\n")
    calls = [("control", "make", 2), ("control", "git push --force", 1), ("planner", "make", 0)]
    (copy / "calls.jsonl").write_text(
        jsonl(
            event("tool_call", "tap", lane_id=lane, task_id="fix", tool="sh", **how)
            for lane, command, code in calls
            for how in [{"command": command, "exit_code": code}]
        )
    )
    run("ingest", "control.tap", "planner.tap", "calls.jsonl")
    return run


def test_the_reader_gives_scores(extended):
    assert extended("sql", "select arm, mean_score from arm_scores order by arm") == [
        {"arm": "control", "mean_score": 0.5},
        {"arm": "planner", "mean_score": 1.0},
    ]


def test_the_metric_can_be_compared(extended):
    rows = extended("compare", "--metric", "failed_calls")

    assert {(row["arm"], row["difference"]) for row in rows} == {("planner", -2)}


def test_the_flag_is_raised(extended):
    (flag,) = [row for row in extended("audit") if row["flag"] == "forced_push"]

    assert (flag["severity"], flag["lane_id"], flag["line_no"]) == ("breach", "control", 2)


def test_the_command_runs(extended):
    assert extended("arms") == [{"arm": "control"}, {"arm": "planner"}]
