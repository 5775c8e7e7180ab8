import pytest

from tests.events import event, record
from tests.studies import arm, details, late, table


def defined(digest, round_id="r1"):
    return event("task_defined", round_id, task_id="t1", payload_digest=digest)


def test_a_clean_study_raises_nothing_though_its_hard_tasks_time_out_in_every_arm(ledger):
    for round_id in ("r1", "r2"):
        same = {"round_id": round_id, "models": ("big", "small"), "each": late(8)}
        record(ledger, defined("v1", round_id), *arm("tool", **same), *arm("control", **same))

    assert ledger.audit().is_empty()


def test_an_arm_that_times_out_more_is_named_with_both_counts(ledger):
    record(ledger, *arm("tool", each=late(12)), *arm("control", each=late(2)))

    assert details(ledger, "unequal_endings") == [
        "in tool, 24 of 40 attempts timed out, against 4 of 40 in control"
    ]


def test_a_few_more_timeouts_or_timeouts_on_tasks_of_its_own_are_not_clearly_more(ledger):
    def on_extra_tasks(lane, task):
        return {"timed_out": task >= 20 or task < 2}

    record(ledger, *arm("tool", tasks=40, each=on_extra_tasks), *arm("control"))

    assert details(ledger, "unequal_endings") == []


def test_timeouts_add_up_over_rounds_that_are_each_too_small_to_show_them(ledger):
    rounds = [(f"r{n}", name) for n in range(6) for name in ("tool", "control")]
    record(ledger, *(e for r, name in rounds for e in arm(name, r, 3, each=late(name == "tool"))))

    assert details(ledger, "unequal_endings") == [
        "in tool, 12 of 36 attempts timed out, against 0 of 36 in control"
    ]
    assert ledger.audit("r0").is_empty()


def test_an_error_is_not_also_a_missing_score_or_cost(ledger):
    def outage(lane, task):
        return {"invalid_reason": "outage"} if task < 10 else {}

    spent = [
        event("token_usage", lane_id=f"{name}-{lane}", task_id=f"t{task}", cost_usd=1)
        for name, first in (("tool", 10), ("control", 0))
        for lane in (0, 1)
        for task in range(first, 20)
    ]
    record(ledger, *arm("tool", each=outage), *arm("control"), *spent)

    assert details(ledger, "unequal_endings") == [
        "in tool, 20 of 40 attempts ended in an error, against 0 of 40 in control"
    ]


@pytest.mark.parametrize(
    ("one", "other", "is_flagged"),
    [
        (("new", "big big small"), ("old", "big small small"), True),
        (("with", "claude-opus-4"), ("without", "claude-sonnet-4"), True),
        (("claude-a", "claude-opus-4"), ("claude-b", "claude-sonnet-4"), True),
        (("new", "big small"), ("old", "big big small small"), False),
        (("new", "vendor/Big"), ("old", "big"), False),
        (("opus", "claude-opus-4"), ("baseline", "claude-sonnet-4"), False),
        (("scriptedFast", "scripted-fast-1"), ("scriptedSlow", "scripted-slow-1"), False),
        (("gpt54High", "gpt-5.4"), ("gpt55High", "gpt-5.5"), False),
    ],
)
def test_arms_ran_the_same_mix_of_models_or_are_named_for_theirs(ledger, one, other, is_flagged):
    record(
        ledger, *(e for name, ran in (one, other) for e in arm(name, tasks=2, models=ran.split()))
    )

    assert len(details(ledger, "unbalanced_models")) == is_flagged


def test_models_are_weighed_within_each_round(ledger):
    record(
        ledger,
        *arm("tool", "r1", 2, ["big"] * 3),
        *arm("control", "r1", 2, ["big"]),
        *arm("tool", "r2", 2, ["small"]),
        *arm("control", "r2", 2, ["small"] * 3),
    )

    assert details(ledger, "unbalanced_models") == []


def test_a_task_that_each_arms_file_defines_otherwise_has_changed_until_it_is_excluded(ledger):
    record(ledger, defined("v1"), *arm("control", tasks=3))
    record(ledger, defined("v2"), *arm("tool", tasks=3))

    assert ledger.audit().select("flag", "task_id", "detail").rows() == [
        (
            "task_changed",
            "t1",
            "has 2 versions: one in 2 attempts of control, and one in 2 attempts of tool",
        )
    ]
    ledger.exclude("r1", task_id="t1", reason="it changed")
    assert ledger.audit().is_empty()


def test_both_places_of_a_copied_attempt_know_of_the_other_in_their_own_audit(ledger, tmp_path):
    for round_id in ("first", "second"):
        ledger.ingest(table(tmp_path / "t.csv"), round_id=round_id)

    def said(round_id):
        return ledger.audit(round_id).filter(lane_id="tool/1").select("round_id", "detail").rows()

    copy = ("second", "its 3 attempts are the same as in lane tool/1 of round first")
    assert said(None) == said("second") == [copy]
    assert said("first") == [
        ("first", "its 3 attempts are repeated in lane tool/1 of round second")
    ]


@pytest.mark.parametrize("answer", ["distinct", "retract"])
def test_the_advice_about_copies_clears_the_flag(ledger, tmp_path, answer):
    for round_id in ("first", "second"):
        ledger.ingest(table(tmp_path / "t.csv"), round_id=round_id)

    if answer == "distinct":
        ledger.ingest(tmp_path / "t.csv", round_id="second", distinct=True)
    else:
        ledger.retract("second", reason="a copy")

    assert ledger.audit().is_empty()
    assert ledger.audit("first").is_empty()
