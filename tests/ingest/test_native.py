"""Plain JSONL in our own vocabulary."""

import gzip
import json
from pathlib import Path

import jsonschema
import pytest

from ingest import discovery
from ingest.events import json_schema
from ingest.source import Given
from tests.events import assigned, checked, event, jsonl, judged, reported

ROUND = [
    event("round_opened", occurred_at="2026-01-01T00:00:00Z", dimensions={"wit": 10, "élan": 5}),
    assigned("a", "große Ohren"),
    assigned("b", "plain"),
    event("tool_call", lane_id="a", tool="grep", exit_code=0),
    reported("a", "t1", scores={"wit": 9, "élan": 5}, final_state="success"),
    judged("a", "t1", scores={"wit": 7, "élan": 1}),
    checked("b", "t1", passed=False),
]
OUTCOMES = [
    ("große Ohren", "judge", 8, 15),
    ("große Ohren", "self", 14, 15),
    ("plain", "check", 0, 1),
]


def outcomes(ledger):
    query = "select arm, scorer, score, max_score from outcomes where is_valid order by all"
    return ledger.sql(query).rows()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("events.jsonl", jsonl(ROUND).encode()),
        ("events.jsonl.gz", gzip.compress(jsonl(ROUND).encode())),
        ("events.txt", jsonl(ROUND).strip().replace("\n", "\r\n\r\n").encode("utf-8-sig")),
    ],
    ids=["plain", "gzip", "BOM, CRLF, blank lines and no final newline"],
)
def test_one_file_with_any_arms_and_dimensions_is_scored(ledger, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)

    assert ledger.ingest(tmp_path / name).problems == []
    assert outcomes(ledger) == OUTCOMES


def test_a_batch_on_standard_input_is_stored_once(cli):
    runs = [cli("ingest", "-", "--format", "json", stdin=jsonl(ROUND)) for _ in range(2)]

    assert [json.loads(run.stdout)["appended"] for run in runs] == [len(ROUND), 0]
    assert ["Created a ledger" in run.stderr for run in runs] == [True, False]


def test_a_line_without_a_round_belongs_to_the_round_of_the_line_before(ledger, tmp_path):
    call = {"event_type": "tool_call", "lane_id": "a", "tool": "grep"}
    events = [assigned("a", "x"), call, assigned("a", "y", round_id="r2"), call, call]
    (tmp_path / "events.jsonl").write_text(jsonl(events))

    merged = ledger.ingest(tmp_path / "events.jsonl", round_id="r3")
    ledger.ingest(tmp_path / "events.jsonl")

    assert "--round would merge them" in merged.problems[0]
    stored = ledger.sql("select round_id, arm, line_no from lane_events order by all")
    assert stored.rows() == [("r1", "x", 2), ("r2", "y", 4), ("r2", "y", 5)]


def test_each_bad_line_is_named_with_its_place_and_cause_and_the_rest_lands(ledger, tmp_path):
    bad = {
        b"{oops": "is not JSON",
        b"[1]": "is a list, not a JSON object",
        b"true": "is true or false, not a JSON object",
        b'{"lane_id":"a"}': "lacks event_type",
        b'{"event_type":"toolcall"}': "did you mean tool_call?",
        b'{"event_type":"tool_call","lane_id":"a"}': "tool_call lacks tool",
        b'{"event_type":"tool_call","lane_id":"a","tool":"\xe9"}': "is not UTF-8",
        b'{"event_type":"tool_call","lane_id":"a","tool":"\xed\xa0\x80"}': "is not UTF-8",
        b'{"event_type":"task_result","lane_id":"a","task_id":"t1","score":NaN}': "has score NaN",
        b'{"event_type":"task_result","lane_id":"a","task_id":"t1","scor":1}': "mean score?",
    }
    path = tmp_path / "events.jsonl"
    path.write_bytes(b"\n".join([*bad, jsonl(ROUND).encode()]))

    problems = ledger.ingest(path).problems

    for line_no, (problem, cause) in enumerate(zip(problems, bad.values(), strict=True), start=1):
        assert problem.startswith(f"{path}, line {line_no}: ")
        assert cause in problem
    assert outcomes(ledger) == OUTCOMES


def test_the_json_schema_accepts_valid_lines_and_no_others():
    validator = jsonschema.Draft202012Validator(json_schema())
    invalid = [event("tool_call", lane_id="a"), event("nothing"), assigned("a", "x", colour="red")]

    assert [line for line in ROUND + invalid if validator.is_valid(line)] == ROUND


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"", "is empty"),
        ("a.jsonl", b'{"event_type":"round_opened"}', "names no round"),
        ("a.jsonl", jsonl(ROUND).encode("utf-16"), "is not UTF-8"),
        ("a.json", b'{"schema": "x",}', "is not JSON"),
        ("a.csv", b"arm,score", "is in no format"),
        ("a.jsonl.gz", gzip.compress(jsonl(ROUND).encode())[:-9], "is not a whole gzip file"),
    ],
    ids=["empty", "no round", "UTF-16", "broken JSON", "CSV", "cut gzip"],
)
def test_a_refused_file_gets_a_cause_and_creates_no_ledger(ledger, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)

    summary = ledger.ingest(tmp_path / name)

    assert summary.problems[0].startswith(f"{tmp_path / name}: {cause}")
    assert not summary.ok
    assert not Path(ledger.path).exists()


def test_a_file_states_what_its_results_are_about(tmp_path):
    (tmp_path / "events.jsonl").write_text(jsonl([*ROUND, checked("c", 7, passed=True)]))

    [source] = discovery.find(tmp_path / "events.jsonl", Given(arm="other"))

    assert source.results == {
        ("große Ohren", "a", "t1", "self"),
        ("große Ohren", "a", "t1", "judge"),
        ("plain", "b", "t1", "check"),
        ("other", "c", "7", "check"),
    }


def test_a_maximum_without_a_score_is_left_out_as_in_a_table(ledger, tmp_path):
    lines = [
        assigned("a", "x"),
        checked("a", "t1", passed=True, score=None, max_score=10),
        checked("a", "t2", score=None, max_score=10),
    ]
    (tmp_path / "events.jsonl").write_text(jsonl(lines))
    (tmp_path / "t.csv").write_text("arm,task,passed,score,max_score\ny,t1,1,,10\ny,t2,,,10\n")

    assert ledger.ingest(tmp_path / "events.jsonl", tmp_path / "t.csv").problems == []
    found = ledger.sql("select exclusion_reason, count(*) from outcomes group by all")
    assert found.rows() == [("not measured: no score", 4)]


def test_a_given_scale_is_for_scores_that_state_none(ledger, tmp_path):
    lines = [
        assigned("a", "x"),
        checked("a", "t1", score=7),
        checked("a", "t2", score=3, max_score=5),
        checked("a", "t3", passed=True),
    ]
    (tmp_path / "events.jsonl").write_text(jsonl(lines))

    ledger.ingest(tmp_path / "events.jsonl", max_score=10)

    found = ledger.sql("select score, max_score from outcomes order by task_id")
    assert found.rows() == [(7, 10), (3, 5), (1, 1)]


def test_tokens_that_are_all_zero_are_unknown(ledger, tmp_path):
    spent = [
        event("token_usage", lane_id=lane, input_tokens=count, output_tokens=0, cost_usd=0)
        for lane, count in (("a", 0), ("b", 9))
    ]
    (tmp_path / "events.jsonl").write_text(jsonl(spent))

    ledger.ingest(tmp_path / "events.jsonl")

    query = "select lane_id, input_tokens, output_tokens from token_usage where cost_usd = 0"
    assert ledger.sql(query).rows() == [("b", 9, 0)]
