"""Runs that broke, lanes that started over, and the verdicts that were given before."""

from pathlib import Path

import pytest

from tests.events import assigned, checked, event, jsonl, judged, record, reported

STALE = "the verdict is of an earlier run of the lane"


def ran(lane_id, **fields):
    return event("lane_finished", lane_id=lane_id, **fields)


def aside(lane_id, try_no=1, reason="provider-error", **fields):
    return event("try_set_aside", lane_id=lane_id, try_no=try_no, reason=reason, **fields)


def at(minute):
    return f"2025-05-01T09:{minute:02}:00Z"


def rows(ledger, query):
    return ledger.sql(query).rows()


def flagged(ledger, flag):
    return rows(ledger, f"select lane_id, detail from evidence_flags where flag = '{flag}'")


def verdict(ledger):
    query = "select score, exclusion_reason from outcomes where scorer = 'judge'"
    (found,) = rows(ledger, query)
    return found


def ingest(ledger, files):
    root = Path(ledger.path).parent / "r1"
    for name, lines in {"event-streams/b.jsonl": [], **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(jsonl(lines))
    ledger.ingest(root)


def test_a_run_that_ended_in_an_error_measures_nothing_by_any_scorer(ledger):
    record(
        ledger,
        assigned("a", "aided"),
        ran("a", error="provider-error", exit_code=1),
        reported("a", "fix", score=0),
        reported("a", "plan", score=0),
        judged("a", "plan", score=0, comparability_class="excluded"),
        checked("a", "fix", passed=False, timed_out=True),
    )

    outcomes = rows(ledger, "select is_valid, is_error, exclusion_reason from outcomes")
    assert outcomes == [(False, True, "not measured: provider-error")] * 4
    assert rows(ledger, "select ending from attempts") == [("error",)] * 2
    assert rows(ledger, "select * from counted_adjudications") == []
    assert rows(ledger, "select * from protocol_results") == []


def test_an_error_or_a_budget_of_one_tasks_run_spares_the_lanes_other_tasks(ledger):
    record(
        ledger,
        assigned("a", "aided"),
        *(checked("a", task_id, passed=False) for task_id in ("t1", "t2", "t3")),
        ran("a", task_id="t1", error="provider-error"),
        ran("a", task_id="t2", is_over_budget=True, exit_code=143),
        ran("a", task_id="t3", exit_code=0),
    )

    found = rows(ledger, "select ending, is_valid from attempts order by task_id")
    assert found == [("error", False), ("limit", True), ("finished", True)]


def test_a_lane_has_the_model_of_its_run_unless_the_plan_names_one(ledger):
    record(
        ledger,
        *(assigned("a", "aided", model="planned"), assigned("b", "aided")),
        *(ran(lane_id, model="seen") for lane_id in "ab"),
    )

    assert rows(ledger, "select model from lanes order by lane_id") == [("planned",), ("seen",)]


def test_a_judge_whose_run_broke_does_not_count_and_is_no_failure_of_the_lane(ledger):
    record(
        ledger,
        assigned("a", "aided"),
        checked("a", "fix", passed=True),
        judged("a", "fix", judge_id="j1", score=0, comparability_class="excluded"),
        ran("j1", error="provider-error"),
    )
    assert verdict(ledger) == (0, "the judge's run ended in an error: provider-error")
    assert rows(ledger, "select scorer from outcomes where is_valid or is_error") == [("check",)]

    record(ledger, judged("a", "fix", judge_id="j2", score=20))

    assert verdict(ledger) == (20, None)


def test_a_try_that_was_set_aside_is_listed_once_and_is_in_no_arms_usage(ledger):
    first = aside("a", input_tokens=90, output_tokens=10, cost_usd=0.5, agent_command="old")
    record(ledger, assigned("a", "aided"), checked("a", "fix", passed=True), first)
    record(ledger, first, aside("a", 2, "interrupted"))

    assert rows(ledger, "select * from tries_set_aside order by try_no") == [
        ("r1", "aided", "a", None, 1, "provider-error", "old", 100, 0.5),
        ("r1", "aided", "a", None, 2, "interrupted", None, None, None),
    ]
    assert rows(ledger, "select * from arm_usage") == []


def test_a_verdict_on_another_run_is_not_valid_binds_nobody_and_is_flagged(ledger):
    record(
        ledger,
        *(assigned("a", "aided"), ran("a", run_id="new"), checked("a", "fix", passed=True)),
        judged("a", "fix", judge_id="j1", run_id="old", score=0, comparability_class="excluded"),
    )

    assert verdict(ledger) == (0, STALE)
    assert rows(ledger, "select scorer from outcomes where is_valid") == [("check",)]
    assert flagged(ledger, "stale_verdict") == [("a", "j1 read an earlier run of the lane")]


def test_a_fresh_verdict_counts_beside_a_stale_one(ledger):
    record(
        ledger,
        *(assigned("a", "aided"), ran("a", run_id="new")),
        judged("a", "fix", judge_id="j1", run_id="old", scores={"proof": 0}),
        judged("a", "fix", judge_id="j2", run_id="new", scores={"proof": 4}),
    )

    assert verdict(ledger) == (4, None)
    assert rows(ledger, "select points from dimension_scores") == [(4,)]
    assert len(flagged(ledger, "stale_verdict")) == 1


@pytest.mark.parametrize(("judge_began", "reason"), [(at(4), STALE), (at(6), None)])
def test_a_verdict_that_names_no_run_goes_by_when_its_judge_began(ledger, judge_began, reason):
    record(
        ledger,
        *(assigned("a", "aided"), ran("a", run_id="new", started_at=at(5))),
        *(ran("j1", started_at=judge_began), judged("a", "fix", judge_id="j1", score=3)),
    )

    assert verdict(ledger) == (3, reason)


def test_a_verdict_by_hand_is_stale_once_a_rerun_arrives_and_until_it_is_given_again(ledger):
    record(ledger, assigned("a", "aided"), judged("a", "fix", score=3))
    record(ledger, ran("a", started_at=at(1)))
    record(ledger, ran("a", started_at=at(1), exit_code=0))
    assert verdict(ledger) == (3, None)

    record(ledger, ran("a", started_at=at(5)))
    assert verdict(ledger) == (3, STALE)

    record(ledger, judged("a", "fix", score=4))
    assert verdict(ledger) == (4, None)


@pytest.mark.parametrize(
    "sign",
    [
        {"lane-runs/a.jsonl": [aside("a")]},
        {"operator-only/interrupted/a/1/stream.jsonl": [{"type": "first"}]},
    ],
)
def test_a_stream_that_the_harness_started_over_is_not_rewritten(ledger, sign):
    ingest(ledger, {"event-streams/a.jsonl": [{"type": "first"}]})
    ingest(ledger, {"event-streams/a.jsonl": [{"type": "second"}], **sign})
    assert flagged(ledger, "rewritten_stream") == []

    ingest(ledger, {"event-streams/a.jsonl": [{"type": "third"}]})

    assert [lane_id for lane_id, _ in flagged(ledger, "rewritten_stream")] == ["a"]


def lane(lane_id, round_id="r1", **how):
    yield assigned(lane_id, "aided", round_id=round_id)
    yield checked(lane_id, "fix", passed=True, round_id=round_id)
    yield ran(lane_id, round_id=round_id, **how)


def test_an_arm_changed_if_its_lanes_ran_different_commands_in_one_round(ledger):
    record(ledger, *lane("a", agent_command="one"), *lane("a", "r2", agent_command="two"))
    record(ledger, *lane("b", agent_command="typo", error="agent-process-error"))
    assert flagged(ledger, "arm_changed") == []

    record(ledger, ran("b", agent_command="two"))

    said = "aided ran 2 commands in round r1: `one` in 1, `two` in 1 of its 2 runs"
    assert flagged(ledger, "arm_changed") == [(None, said)]


def test_an_arm_changed_if_its_agent_had_another_version_in_a_later_round(ledger):
    record(ledger, *lane("a", agent_version="1.0"), *lane("a", "r2", agent_version="1.1"))

    said = "aided ran 2 versions of its agent: 1.0 in 1, 1.1 in 1 of its 2 runs"
    assert flagged(ledger, "arm_changed") == [(None, said)]
