"""Findings against an answer key, in plain JSONL, in protocol rounds and in bug hunts."""

import json

import pytest

from ingest.formats.protocol.folders import hunt_schema_id, schema_id
from tests.events import assigned, checked, event, record, reported
from tests.views.findings import KEY, TEMPLATE, keyed

RECALLS = "select lane_id, finding_recall, unmatched_findings from finding_recalls order by lane_id"
OUTCOMES = "select lane_id, scorer, score, max_score, exclusion_reason from outcomes order by all"
SECRET = {"id": "hidden-id", "match_terms": [["hidden-term", "february"]]}


def write(folder, documents):
    for name, document in documents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(document, indent=1))
    return folder


def hunt(folder, bugs=KEY, **results):
    lanes = [{"lane_id": lane_id, "instruction_mode": lane_id} for lane_id in results]
    plan = {"schema": hunt_schema_id("round"), "round_id": "hunt", "repo": "shop", "lanes": lanes}
    documents = {
        "round.json": plan,
        "operator-only/answer-key.json": {"schema": hunt_schema_id("answer-key"), "bugs": bugs},
    }
    for lane_id, result in results.items():
        documents[f"lane-results/{lane_id}.json"] = result | {
            "schema": hunt_schema_id("audit-result")
        }
    return write(folder / "hunt", documents)


def test_a_finding_matches_the_first_expected_one_whose_every_group_it_meets(ledger):
    findings = [
        "The TOTAL has a round_off fault in February, on the 29th",
        {"title": "Wrong day", "evidence": [{"month": "february", "day": 29}]},
        "February is short",
        {"total": "cents"},
        "The total loses cents",
    ]

    record(ledger, assigned("a", "aided"), keyed(), reported("a", "review", findings=findings))

    matches = ledger.sql("select expected_id from finding_matches order by finding_no")
    assert matches["expected_id"].to_list() == ["leap", "leap", None, None, "rounding"]
    assert ledger.sql(RECALLS).rows() == [("a", 1, 2)]


def test_nothing_reported_is_zero_and_an_answer_without_a_list_is_unknown(ledger):
    lanes = ("absent", "empty", "gave-up", "notes", "ran", "waiting")
    record(
        ledger,
        keyed(),
        *(assigned(lane_id, "plain") for lane_id in lanes),
        *(event("lane_finished", lane_id=lane_id) for lane_id in lanes[:-1]),
        *(event("lane_reported", lane_id=lane_id, has_testimony=False) for lane_id in lanes[-2:]),
        checked("absent", "review", passed=False),
        reported("empty", "review", score=3, findings=[]),
        reported("gave-up", "review", final_state="failed"),
        reported("notes", "review", score=3, notes="February 29 is refused."),
        *(reported(lane_id, "review", **TEMPLATE) for lane_id in lanes[-2:]),
    )

    recalls = {lane_id: recall for lane_id, recall, _ in ledger.sql(RECALLS).rows()}
    assert recalls == dict(zip(lanes, (0, 0, 0, None, 0, None), strict=True))


def test_a_mended_key_reaches_the_results_and_a_stated_score_stays(ledger):
    findings = ["February 29", "A typo"]
    record(ledger, assigned("a", "x"), keyed(), reported("a", "review", score=7, findings=findings))

    record(ledger, keyed(expected_findings=[{"id": "typo", "match_terms": [["typo"]]}]))

    assert ledger.sql(RECALLS).rows() == [("a", 1, 1)]
    assert ledger.sql(OUTCOMES).rows() == [("a", "self", 7, None, None)]


def test_findings_do_not_replace_the_result_of_a_check(ledger):
    check = checked("a", "review", passed=True)

    record(ledger, assigned("a", "x"), keyed(), check, reported("a", "review", findings=[]))

    assert ledger.sql("select score from outcomes where scorer = 'check'").rows() == [(1,)]


@pytest.mark.parametrize("terms", [[], [[]], [[" "]], None])
def test_terms_that_would_match_everything_or_nothing_are_refused(ledger, terms):
    record(ledger, keyed(expected_findings=[{"id": "a", "match_terms": terms}]), problems=1)


def test_arms_are_compared_on_recall_and_unmatched_findings(ledger):
    found = {"aided": ["February 29", "total in cents"], "control": ["February 29", "a", "b"]}
    record(
        ledger,
        keyed(),
        *(assigned(arm, arm) for arm in found),
        *(reported(arm, "review", score=1, findings=found[arm]) for arm in found),
    )

    compared = ledger.compare(metrics=["finding_recall", "unmatched_findings"])

    differences = dict(compared.select("metric", "difference").rows())
    assert differences == {"finding_recall": 0.5, "unmatched_findings": -2}


def test_a_protocol_round_has_findings_in_its_key_and_results(ledger, tmp_path):
    task = {"task_id": "review", "final_state": "success", "findings": [{"title": "February 29"}]}
    key = {"tasks": [{"task_id": "review", "answer_key": {"expected_findings": KEY}}]}
    result = {"schema": schema_id("lane-result"), "arm": "aided", "task_results": [task]}

    ledger.ingest(
        write(
            tmp_path / "r1", {"operator-only/answer-key.json": key, "lane-results/a.json": result}
        )
    )

    assert ledger.sql(RECALLS).rows() == [("a", 0.5, 0)]
    assert ledger.sql("select note from attempt_notes").rows() == [("Finding 1: February 29",)]


def test_a_bug_hunt_scores_a_point_for_each_bug_and_leaves_a_template_out(ledger, tmp_path):
    twice = [{"title": "February 29"}, {"title": "No leap day in February"}, {"title": "A typo"}]
    results = {"a": {"findings": twice}, "b": {"files_inspected": ["a.py"]}, "c": {"findings": []}}

    summary = ledger.ingest(hunt(tmp_path, **results))

    assert not summary.problems
    assert ledger.sql(OUTCOMES).rows() == [
        ("a", "check", 1, 2, None),
        ("b", "check", 0, 2, None),
        ("c", "check", None, 2, "not measured: the result is still the template"),
    ]
    assert ledger.sql(RECALLS).rows() == [("a", 0.5, 1), ("b", 0, 0), ("c", None, None)]


@pytest.mark.parametrize(
    ("bugs", "cause"),
    [
        ([KEY[0], {"id": "hidden-id"}], "expected finding 2 of 2 has no match_terms"),
        ([SECRET | {"match_terms": [["hidden-term"], []]}], "expected finding 1 needs an id"),
        ([SECRET, SECRET], "two expected findings have the same id"),
        ([], "it expects no findings"),
    ],
)
def test_a_key_that_cannot_match_every_bug_is_named_as_unscorable(ledger, tmp_path, bugs, cause):
    summary = ledger.ingest(hunt(tmp_path, bugs, a={"findings": [{"title": "February 29"}]}))

    (problem,) = summary.problems
    assert f"the key is unscorable: {cause}" in problem
    assert "hidden" not in problem
    assert ledger.sql("select score, is_valid from outcomes").rows() == [(None, False)]
    assert ledger.sql(RECALLS).is_empty()


def test_a_hunts_result_in_an_ordinary_round_stays_ignored(ledger, tmp_path):
    folder = hunt(tmp_path, a={"findings": ["February 29"]})
    write(folder, {"round.json": {"schema": schema_id("round"), "round_id": "r1"}})

    ledger.ingest(folder)

    assert ledger.sql("from outcomes").is_empty()
    assert len(ledger.report_document("r1")["ignored_result_files"]) == 1


def test_what_is_for_the_public_holds_nothing_of_the_key(ledger, cli, tmp_path):
    found = {"findings": [{"title": "February 29"}]}
    report = {"report.json": {"schema": hunt_schema_id("report"), "seeded_bug_ids": ["hidden-id"]}}
    ledger.ingest(write(hunt(tmp_path, [SECRET], control=found, aided=found), report))
    out = tmp_path / "out"
    out.mkdir()

    for words in (
        ("export", "hunt", "--public", "--out", out / "round"),
        ("report", "hunt", "--format", "html", "--output", out / "report.html"),
        ("view", "--out", out / "site"),
    ):
        done = cli(*words, "--ledger", ledger.path)
        assert done.returncode == 0, done.stderr

    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert b"Finding 1: February 29" in written
    assert b"hidden-id" not in written
    assert b"hidden-term" not in written
