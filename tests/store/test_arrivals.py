"""What happens when a file arrives again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.events import assigned, checked, event, jsonl

FIRST, SECOND, THIRD = (f'{{"event_type":"{name}"}}\n' for name in ("one", "two", "three"))


def write_round(folder, stream=FIRST + SECOND, created_at="2026-01-01T00:00:00Z"):
    (folder / "event-streams").mkdir(parents=True, exist_ok=True)
    plan = {"round_id": "r1", "created_at": created_at, "lanes": [{"lane_id": "a", "arm": "x"}]}
    (folder / "round.json").write_text(json.dumps(plan))
    (folder / "event-streams/a.jsonl").write_bytes(stream.encode())
    return folder


def lines(ledger, round_id="r1", **options):
    query = f"select line_no, event_type from lane_events where round_id = '{round_id}' order by 1"
    return ledger.sql(query, **options).rows()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "round"


def test_a_held_file_appends_nothing_from_anywhere(ledger, folder, tmp_path):
    first = ledger.ingest(write_round(folder))

    again = ledger.ingest(folder, shutil.copytree(folder, tmp_path / "elsewhere"))

    assert (again.appended, again.head, again.counts["unchanged"]) == (0, first.head, 4)


def test_a_grown_stream_adds_its_new_lines_and_identical_lines_are_two_events(ledger, folder):
    ledger.ingest(write_round(folder))

    summary = ledger.ingest(write_round(folder, FIRST + SECOND + SECOND))

    assert (summary.appended, summary.counts["grown"]) == (1, 1)
    assert lines(ledger) == [(1, "one"), (2, "two"), (3, "two")]


@pytest.mark.parametrize(
    ("line_end", "missing"), [("\n", 1), ("\n", 2), ("\n", 9), ("\r\n", 1), ("\r\n", 2)]
)
def test_a_last_line_that_is_completed_later_counts_once(ledger, folder, line_end, missing):
    whole = (FIRST + SECOND + THIRD).replace("\n", line_end)
    ledger.ingest(write_round(folder, whole[: whole.rindex("{") - missing]))

    summary = ledger.ingest(write_round(folder, whole))

    assert summary.problems == []
    assert lines(ledger) == [(1, "one"), (2, "two"), (3, "three")]


def test_new_content_is_a_revision_and_the_old_one_stays_in_the_past(ledger, folder):
    ledger.ingest(write_round(folder))

    summary = ledger.ingest(write_round(folder, THIRD))

    assert summary.counts["revised"] == 1
    assert lines(ledger) == [(1, "three")]
    assert lines(ledger, as_of=1) == [(1, "one"), (2, "two")]


@pytest.mark.parametrize("stale", [FIRST + SECOND, FIRST], ids=["earlier revision", "prefix"])
def test_a_stale_copy_is_left_out_with_a_warning_unless_revise_is_given(ledger, folder, stale):
    ledger.ingest(write_round(folder))
    ledger.ingest(write_round(folder, THIRD))

    left_out = ledger.ingest(write_round(folder, stale))
    ledger.ingest(folder, revise=True)

    assert (left_out.appended, left_out.ok) == (0, True)
    assert "--revise" in left_out.warnings[0]
    assert lines(ledger) == [(1, "one"), (2, "two")][: stale.count("\n")]


def test_a_file_stays_when_its_round_arrives_without_it(ledger, folder):
    ledger.ingest(write_round(folder))
    (folder / "event-streams/a.jsonl").unlink()

    assert ledger.ingest(folder).appended == 0
    assert lines(ledger) == [(1, "one"), (2, "two")]


@pytest.mark.parametrize("part", ["", "event-streams/a.jsonl"])
def test_a_namesake_round_is_refused_until_it_gets_a_new_id(ledger, folder, tmp_path, part):
    ledger.ingest(write_round(folder))
    other = write_round(tmp_path / "other", THIRD, "2026-02-02T00:00:00Z") / part

    refused = ledger.ingest(other)
    ledger.ingest(other, round_id="r2")

    assert (refused.appended, refused.ok, len(refused.problems)) == (0, False, 1)
    assert "--round" in refused.problems[0]
    assert lines(ledger, "r2") == [(1, "three")]


def test_a_namesake_does_not_hold_up_the_round_beside_it(ledger, tmp_path):
    write_round(tmp_path / "rounds/a")
    write_round(tmp_path / "rounds/b", THIRD, "2026-02-02T00:00:00Z")

    summary = ledger.ingest(tmp_path / "rounds")

    assert summary.counts["refused"] == 1
    assert lines(ledger) == [(1, "one"), (2, "two")]


def test_a_ledger_inside_a_round_folder_is_not_part_of_the_round(ledger, tmp_path):
    ledger.ingest(write_round(tmp_path))

    assert Path(ledger.path).parent == tmp_path
    assert ledger.ingest(tmp_path).appended == 0


def test_a_plain_file_is_recognised_under_another_name(ledger, tmp_path):
    events = [assigned("a", "x"), checked("a", "t1", passed=True)]
    (tmp_path / "one.jsonl").write_text(jsonl(events))
    (tmp_path / "copy.jsonl").write_text(jsonl(events))
    (tmp_path / "longer.jsonl").write_text(jsonl([*events, checked("a", "t2", passed=True)]))

    names = ("one.jsonl", "copy.jsonl", "longer.jsonl")
    assert [ledger.ingest(tmp_path / name).appended for name in names] == [2, 0, 1]


def test_an_event_whose_id_is_held_is_not_stored_again(ledger, tmp_path):
    calls = [event("tool_call", lane_id="a", tool=name, event_id=name) for name in "pqr"]
    (tmp_path / "one.jsonl").write_text(jsonl(calls[:2]))
    (tmp_path / "two.jsonl").write_text(jsonl(calls[1:]))
    ledger.ingest(tmp_path / "one.jsonl")

    assert ledger.ingest(tmp_path / "two.jsonl").appended == 1
    assert ledger.sql("select tool from tool_calls order by 1")["tool"].to_list() == list("pqr")


def test_a_stale_copy_of_a_file_with_repeated_ids_takes_nothing_away(ledger, tmp_path):
    calls = [event("tool_call", lane_id="a", tool=name, event_id=name) for name in "ppqr"]
    path = tmp_path / "events.jsonl"
    path.write_text(jsonl(calls))
    ledger.ingest(path)
    path.write_text(jsonl(calls[:3]))

    assert ledger.ingest(path).counts["stale"] == 1


def test_a_file_takes_the_flags_that_were_forgotten_the_first_time(ledger, tmp_path):
    path = tmp_path / "events.jsonl"
    path.write_text(jsonl([event("check_result", task_id="t1", passed=True)]))
    assert "lacks lane_id" in ledger.ingest(path).problems[0]

    ledger.ingest(path, lane_id="a", arm="x")

    assert ledger.sql("select arm, lane_id, score from outcomes").rows() == [("x", "a", 1)]
    assert ledger.ingest(path).appended == 0


def test_a_grown_file_takes_a_new_flag_for_all_its_lines(ledger, tmp_path):
    results = [checked("a", task_id, score=5) for task_id in ("t1", "t2")]
    path = tmp_path / "events.jsonl"
    path.write_text(jsonl(results[:1]))
    ledger.ingest(path, arm="x")
    path.write_text(jsonl(results))

    ledger.ingest(path, max_score=10)

    assert ledger.sql("select arm, max_score from outcomes").rows() == [("x", 10)] * 2
