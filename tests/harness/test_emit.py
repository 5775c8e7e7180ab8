import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ledger import UsageError
from ledger.harness.rounds.emit import emit, repos_by_task

SAMPLE = Path(__file__).parents[2] / "data" / "rounds" / "sample-01"
PLAN = json.loads((SAMPLE / "round.json").read_text())
LANE = PLAN["lanes"][0]["lane_id"]
TASK, REPO = next(iter(repos_by_task(PLAN).items()))


@pytest.fixture
def stream(tmp_path):
    (tmp_path / "round" / "event-streams").mkdir(parents=True)
    shutil.copy(SAMPLE / "round.json", tmp_path / "round")
    return tmp_path / "round" / "event-streams" / f"{LANE}.jsonl"


def test_an_emitted_event_is_valid_and_its_id_is_printed(cli, ledger, stream, monkeypatch):
    monkeypatch.setenv("ROUNDLEDGER_STREAM", str(stream))

    done = cli("emit", "test_run", "--task", TASK, "--file", "a.py", "--exit-code", 1)

    ledger.ingest(stream)
    events = ledger.sql("select event_id, lane_id, repo_id, files, exit_code from lane_events")
    assert events.rows() == [(done.stdout.strip(), LANE, REPO, ["a.py"], 1)]
    figures = "select agent_event_count, invalid_event_count from lane_event_counts"
    assert ledger.sql(figures).rows() == [(1, 0)]


def test_parallel_writers_keep_whole_lines_in_time_order(stream):
    stream.write_text('{"event_type": "lane_assigned"}')

    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda _: emit("finding", stream, notes="x" * 50_000), range(40)))

    _, *events = map(json.loads, stream.read_text().splitlines())
    assert len(ids) == len(events) == 40
    assert events == sorted(events, key=lambda event: event["timestamp"])


@pytest.mark.parametrize(
    ("written", "meant"),
    [("patch", "patch_write"), ("test", "test_run"), ("search", "shell_command")],
)
def test_a_wrong_type_is_refused_with_the_right_one(stream, written, meant):
    with pytest.raises(UsageError, match=f"Did you mean {meant}"):
        emit(written, stream)

    assert not stream.exists()


def test_an_unknown_task_is_refused_with_the_nearest(stream):
    with pytest.raises(UsageError, match=f"Did you mean {TASK}"):
        emit("finding", stream, task_id=TASK[:-1])


def test_without_a_round_file_the_first_line_names_round_and_lane(tmp_path):
    stream = tmp_path / "events.jsonl"
    stream.write_text('{"round_id": "r1", "lane_id": "judge-1"}\n')

    emit("handoff", stream)

    event = json.loads(stream.read_text().splitlines()[1])
    assert (event["round_id"], event["lane_id"]) == ("r1", "judge-1")


def test_emit_imports_nothing_heavy(stream):
    command = [sys.executable, "-X", "importtime", "-m", "ledger", "emit", "finding"]

    done = subprocess.run([*command, "--stream", stream], capture_output=True, text=True)

    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert not imported & {"duckdb", "pyarrow", "polars", "pydantic", "deltalake"}
