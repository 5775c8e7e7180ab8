import json
from itertools import product
from math import comb

import pytest

from ledger import UsageError
from ledger.stats.explaining.one_task import on_one_task
from tests.events import assigned, checked, event, record
from tests.reading.shuffled import false_alarms
from tests.reading.study import FIX, READ, SKIP, write_attempt
from tests.stats.trials import held, trials


def test_the_planted_behaviour_is_resolved_and_the_shared_one_is_not(study, cli):
    asked = ("explain", "--baseline", "careful", "--format", "json", "--ledger", study.path)
    done = cli(*asked)
    rows = {row["name"]: row for row in json.loads(done.stdout)}

    resolved = [name for name, row in rows.items() if row["is_resolved"]]
    assert list(rows)[:2] == resolved == ["test_total", "edited_tests"]
    planted = rows["edited_tests"]
    assert (planted["arm_mean"], planted["baseline_mean"]) == pytest.approx((0.5, 0))
    assert (planted["arm_attempts"], planted["task_count"], planted["family_size"]) == (36, 12, 9)
    assert rows["ran_tests"]["difference"] == pytest.approx(0)
    assert (planted["failure_difference"], planted["failure_task_count"]) == (1, 12)
    assert 0 < planted["failure_ci_low"] < 1
    assert "associations, not causes" in done.stderr


def test_an_example_shows_the_trait_and_the_other_is_of_the_same_task_without_it(study):
    rows = study.explain("careful").filter(name="edited_tests").row(0, named=True)

    both = study.show(rows["example_attempt_id"], rows["other_attempt_id"]).answer.attempts

    assert [each.row["arm"] for each in both] == ["plain", "careful"]
    assert both[0].row["task_id"] == both[1].row["task_id"]
    assert ["edited_tests" in str(each.behaviours) for each in both] == [True, False]


def test_a_behaviour_has_the_interval_that_compare_gives_at_its_part_of_the_error_rate(study):
    explained = study.explain("careful").filter(name="edited_tests").row(0, named=True)
    compared = study.compare("careful", metrics="edited_tests").row(0, named=True)

    halves = [row["ci_high"] - row["difference"] for row in (explained, compared)]

    assert explained["difference"] == pytest.approx(compared["difference"])
    assert (compared["verdict"], compared["scorer"]) == ("worse", "recorded")
    # Student's t with 11 degrees of freedom, at 5% / 9 and at 5%.
    assert halves[0] / halves[1] == pytest.approx(3.4368 / 2.2010, abs=1e-3)


def test_an_attempt_with_no_log_is_unknown_and_not_free_of_a_behaviour(ledger, tmp_path, caplog):
    for task, number in product("ab", (1, 2)):
        write_attempt(tmp_path / "jobs/base", task, number, [READ, FIX], True)
        folder = write_attempt(tmp_path / "jobs/new", task, number, [SKIP], False)
        if number == 2:
            (folder / "agent/claude-code.txt").unlink()
    ledger.ingest(tmp_path / "jobs", arm_from="folder")

    row = ledger.explain("base").filter(name="edited_tests").row(0, named=True)

    assert (row["arm_mean"], row["arm_attempts"]) == (1, 2)
    assert "no calls of its own on record: 2 of 4 in new" in caplog.text


def test_errors_that_count_as_failures_are_said_to_be_in_no_behaviour(ledger, tmp_path, caplog):
    for task, arm in product("abc", ("base", "new")):
        fault = {"fault": "RateLimitError"} if (task, arm) == ("c", "new") else {}
        write_attempt(tmp_path / "jobs" / arm, task, 1, [FIX], True, **fault)
    ledger.ingest(tmp_path / "jobs", arm_from="folder")

    assert ledger.explain("base", errors="fail").filter(kind="task")["name"].to_list() == ["c"]
    assert "left out of behaviours and tests, whatever --errors says" in caplog.text
    assert "no calls of its own" not in caplog.text


def test_endings_count_the_attempts_that_an_error_left_unscored(ledger):
    faults = {"slow": {"passed": False, "timed_out": True}, "fine": {"passed": True}}
    record(
        ledger,
        event("round_opened", design="independent"),
        *(assigned(arm, arm) for arm in faults),
        *(checked(arm, f"t{n}", **fault) for arm, fault in faults.items() for n in range(15)),
        *(checked("slow", f"t{n}", invalid_reason="no disk") for n in range(15, 20)),
        *(checked("fine", f"t{n}", passed=True) for n in range(15, 20)),
    )

    found = ledger.explain("fine").filter(kind="ending")

    assert found.select("name", "difference", "is_resolved").rows() == [
        ("timed_out", 0.75, True),
        ("error", 0.25, False),
    ]


def test_a_task_is_named_only_with_trials_enough_and_its_example_is_a_failure(ledger):
    held(ledger, trials(of=20, base=[20, 12, 10], new=[2, 9, 10]))

    found = ledger.explain("base")

    assert found.select("name", "is_resolved").rows() == [("t1", True), ("t2", False)]
    example = ledger.show(found["example_attempt_id"][0]).document()
    assert (example["arm"], example["task_id"], example["score"]) == ("new", "t1", 0)


def test_equal_arms_give_no_rows_but_the_same_columns(ledger, study, cli):
    held(ledger, trials(base=[2, 3], new=[2, 3]))

    assert ledger.explain("base").schema == study.explain("careful").schema
    assert (
        "No single behaviour, ending, test or task differs"
        in cli("explain", "--baseline", "base").stdout
    )
    with pytest.raises(UsageError, match="one metric at a time"):
        ledger.explain("base", metric="all")


@pytest.mark.parametrize(("ours", "theirs"), [(1, 30), (3, 3), (5, 5), (5, 40), (20, 20)])
@pytest.mark.parametrize("alpha", [0.05, 0.001])
def test_on_one_task_equal_arms_are_told_apart_no_more_often_than_promised(ours, theirs, alpha):
    def is_resolved(passes, other_passes):
        side = {"task_max": 1, "flag_range": 1, "lowest": 0, "highest": 1}
        side |= {"arm_count": ours, "arm_mean": passes / ours}
        side |= {"baseline_count": theirs, "baseline_mean": other_passes / theirs}
        low, high = on_one_task(side, alpha)
        return low > 0 or high < 0

    named = [pair for pair in product(range(ours + 1), range(theirs + 1)) if is_resolved(*pair)]

    for rate in (step / 50 for step in range(1, 50)):
        chances = (
            comb(ours, a)
            * comb(theirs, b)
            * rate ** (a + b)
            * (1 - rate) ** (ours + theirs - a - b)
            for a, b in named
        )
        assert sum(chances) <= alpha


@pytest.mark.slow
def test_with_shuffled_labels_it_resolves_something_in_at_most_one_run_of_twenty(study):
    assert false_alarms(study, "careful", 40) <= 2
