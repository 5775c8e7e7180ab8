"""Protocol rounds, as real agents write them."""

import json
import os
from datetime import UTC, datetime

import pytest

from data.generator import write_round

NOON = datetime(2026, 5, 13, 12, tzinfo=UTC)


@pytest.fixture
def stream(tmp_path):
    path = tmp_path / "r1/event-streams/a.jsonl"
    path.parent.mkdir(parents=True)
    return path


@pytest.fixture
def folder(tmp_path):
    write_round(tmp_path / "round", "r1", seed=1, task_count=1)
    return tmp_path / "round"


def edit_result(folder, change):
    path = folder / "lane-results/tool-1.json"
    result = json.loads(path.read_text())
    change(result, result["task_results"][0])
    path.write_text(json.dumps(result, indent=1))


def valid_self_reports(ledger):
    query = "select lane_id from outcomes where scorer = 'self' and is_valid order by all"
    return ledger.sql(query)["lane_id"].to_list()


def test_type_and_time_are_read_under_any_key_and_in_any_spelling(ledger, stream):
    lines = [
        {"event_type": "test", "timestamp": "2026-05-13T12:00:00Z"},
        {"type": "test", "created_at": "2026-05-13T09:00:00-03:00"},
        {"event": "test", "ts": "2026-05-13 12:00:00.000000000"},
        {"event": "test", "ts": "2026-05-13T14:00+0200"},
        {"type": "test", "ts": "20260513T120000Z"},
        {"type": "test", "ts": NOON.timestamp()},
        {"type": "test", "ts": int(NOON.timestamp() * 1000)},
        {"event_type": "", "type": "test", "timestamp": "", "ts": "2026-05-13T12:00:00Z"},
        {"type": "test", "ts": "soon"},
        {"type": "test"},
    ]
    stream.write_bytes("\r\n\r\n".join(map(json.dumps, lines)).encode("utf-8-sig"))

    assert ledger.ingest(stream).problems == []
    stored = ledger.sql("select event_type, occurred_at from lane_events order by line_no")
    assert stored.rows() == [("test", NOON)] * 8 + [("test", None)] * 2


def test_a_field_of_another_shape_does_not_cost_the_line(ledger, stream):
    lines = [
        {"type": "x", "command": ["ls"], "files": "a.py", "exit_code": "ok"},
        {"type": "x", "command": "é \ud83d", "files": ["a.py", "b.py"], "exit_code": "2"},
    ]
    stream.write_text("\n".join(map(json.dumps, lines)))

    assert ledger.ingest(stream).problems == []
    stored = ledger.sql("select command, files, exit_code from lane_events order by line_no")
    assert stored.rows() == [('["ls"]', ["a.py"], None), ("é ", ["a.py", "b.py"], 2)]


def test_a_line_that_is_no_object_is_stored_and_named(ledger, stream):
    lines = [b"done\n", b"[1]\n", b'{"type":"\xe9"}\n', b'{"type":"test"}\n']
    stream.write_bytes(b"".join(lines))

    summary = ledger.ingest(stream)

    assert summary.ok
    assert summary.problems == [
        f"{stream}, line 1: is not JSON.",
        f"{stream}, line 2: is JSON, but not an object.",
        f"{stream}, line 3: is not UTF-8 text; save it so.",
    ]
    assert ledger.sql("select raw from events order by seq")["raw"].to_list() == lines


def test_a_result_may_have_a_bom_and_objects_in_its_text_fields(ledger, folder):
    edit_result(folder, lambda _, task: task.update(files_opened=[{"path": "é"}], mode={"a": 1}))
    path = folder / "lane-results/tool-1.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))

    assert ledger.ingest(folder).problems == []
    assert "tool-1" in valid_self_reports(ledger)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda result, task: task["scores"].update(proof=5), "outside the scale"),
        (lambda result, task: task["scores"].update(proof="good"), 'scores.proof "good"'),
        (lambda result, task: task.update(task_id="invented"), 'task_id "invented"'),
        (lambda result, task: result.update(lane_id="stranger"), 'lane "stranger"'),
    ],
    ids=["score of 5", "score in words", "unknown task", "unknown lane"],
)
def test_an_unusable_result_is_named_with_its_file_and_field(ledger, folder, change, cause):
    edit_result(folder, change)

    summary = ledger.ingest(folder)

    (problem,) = summary.problems
    assert problem.startswith(f"{folder}/lane-results/tool-1.json, line ")
    assert cause in problem
    assert summary.counts["unusable"] == 1


def test_a_result_in_another_schema_is_named_and_ignored(ledger, folder):
    edit_result(folder, lambda result, _: result.update(schema="my-own-v1"))

    summary = ledger.ingest(folder)

    assert summary.ok
    assert 'schema "my-own-v1"' in summary.problems[0]
    report = ledger.report_document(summary.rounds[0])
    assert report["ignored_result_files"] == ["lane-results/tool-1.json"]


def test_a_broken_result_fails_the_command_while_the_rest_lands(cli, ledger, folder):
    (folder / "lane-results/tool-1.json").write_text('{\n"schema": oops}')

    run = cli("ingest", folder)

    assert run.returncode == 1
    assert "is not JSON (Expecting value at line 2, column 11)" in run.stderr
    assert valid_self_reports(ledger) == ["control-1", "control-2", "control-3", "tool-2", "tool-3"]


def test_a_link_out_of_the_round_is_not_followed(ledger, stream, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    stream.symlink_to(tmp_path / "private.txt")

    summary = ledger.ingest(tmp_path / "r1")

    assert summary.appended == 0
    assert "link to a file outside the round" in summary.warnings[0]


def test_a_stray_file_whose_name_is_not_utf8_does_not_stop_the_round(ledger, stream):
    stream.write_text('{"type":"test"}')
    (stream.parent / os.fsdecode(b"caf\xe9.txt")).write_text("notes")

    summary = ledger.ingest(stream.parent.parent)

    assert summary.appended == 1
    assert "name that is not UTF-8" in summary.warnings[0]
