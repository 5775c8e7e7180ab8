import json

import pytest

from ledger.stats.intervals import anytime_quantile
from tests.events import assigned, record, reported
from tests.stats.trials import A, B, a_round_a_trial, by_task, held, near, picked, trials

NEAR_A = (5, 4, 4, 5, 3, 5, 3, 5)


@pytest.mark.parametrize(
    ("passes", "margin", "status", "title"),
    [(NEAR_A, 0.25, 0, "passed"), (B, 0.1, 1, "failed"), (NEAR_A, 0.1, 3, "is undecided")],
)
def test_the_exit_status_and_the_title_give_the_outcome(ledger, cli, passes, margin, status, title):
    held(ledger, trials(baseline=A, new=passes))

    done = cli("compare", "--margin", margin, "--format", "markdown")

    assert (done.returncode, done.stdout.splitlines()[0]) == (status, f"# The gate {title}")
    assert cli("compare", "--margin", margin, "--format", "json").returncode == status


@pytest.mark.parametrize("margin", ["1", "2", "-0.1", "nan", "inf"])
def test_a_margin_that_means_nothing_is_refused(ledger, cli, margin):
    held(ledger, trials(baseline=A, new=B))

    done = cli("compare", f"--margin={margin}")

    assert (done.returncode, done.stdout, "--margin" in done.stderr) == (2, "", True)


def test_a_margin_takes_one_metric(ledger, cli):
    held(ledger, trials(baseline=A, new=B))

    assert cli("compare", "--margin", "0.1", "--metric", "all").returncode == 2


def test_the_trials_that_an_undecided_gate_asks_for_decide_it(ledger):
    rows = trials(baseline=A * 4, new=NEAR_A * 4)
    found = held(ledger, rows).compare(margin=0.1)
    outcome, more = picked(found, "gate", "more_needed", is_headline=True)
    assert outcome == "undecided"

    repeats = range(-(-more // 5))
    held(ledger, [r | {"round": "s", "trial": f"{n}-{r['trial']}"} for n in repeats for r in rows])

    assert set(ledger.compare(margin=0.1)["gate"]) == {"pass"}
    assert more < 60


def test_a_gate_that_was_rerun_allows_for_each_look(ledger):
    held(ledger, a_round_a_trial(trials(A=A, B=B)))

    def low(**options):
        return picked(ledger.compare("B", margin=0.1, **options), "gate_low", is_headline=True)

    assert low() == near(0.4 - anytime_quantile(7, 5) * 0.088388)
    assert low(fixed_rounds=True) == near(0.2325)


def test_a_cost_may_rise_by_the_margin(ledger):
    dearer = (2.0, 2.1, 1.9, 2.0, 2.1)
    rows = [row | {"cost": 1} for row in trials(baseline=A)]
    held(ledger, rows + [row | {"cost": dearer[row["trial"] - 1]} for row in trials(new=A)])

    def outcome(baseline, margin):
        return ledger.compare(baseline, metrics="cost", margin=margin)["gate"][0]

    assert [outcome("baseline", 0.5), outcome("baseline", 1.5), outcome("new", 0)] == [
        "fail",
        "pass",
        "pass",
    ]


def test_lanes_are_gated_by_the_headline_and_no_interval_is_undecided(ledger, cli):
    def add(round_id, **scores):
        record(
            ledger,
            *(assigned(f"{a}{n}", a, round_id=round_id) for a in scores for n in range(3)),
            *(
                reported(f"{arm}{n}", "t", round_id=round_id, score=score, max_score=24)
                for arm, each in scores.items()
                for n, score in enumerate(each)
            ),
        )

    add("r1", baseline=(20, 21, 22), new=(20, 21, 22))
    row = ledger.compare(margin=3).row(0, named=True)
    assert (row["gate"], row["gate_low"]) == ("pass", row["ci_low"])
    assert picked(ledger.compare(margin=1), "gate", "more_unit", is_headline=True) == (
        "undecided",
        "lanes",
    )

    add("r2", baseline=(20, 21, 22), new=(20, 21, 22))
    assert cli("compare", "--margin", "3").returncode == 3


def test_an_arm_that_cannot_be_compared_keeps_the_gate_from_passing(ledger, cli):
    broken = [row | {"passed": "", "error": "outage"} for row in trials(broken=A)]
    held(ledger, trials(baseline=B, new=A) + broken)

    assert cli("compare", "--margin", "0.1").returncode == 3
    assert cli("compare", "--margin", "0.1", "--arm", "new").returncode == 0


def test_names_stay_text_in_a_pull_request(ledger, cli):
    names = [f"@team <b>|{n}" for n in range(8)]
    held(ledger, by_task(trials(baseline=A, new=B), task=names))

    comment = cli("compare", "--margin", "0.1", "--format", "markdown").stdout

    assert r"| \@&#8203;team \<b\>\|7 | 1/5 | 5/5 |" in comment


def test_slices_carry_the_outcome_of_the_whole(ledger, cli):
    held(ledger, trials(baseline=A, new=B))

    done = cli("compare", "--margin", "0.1", "--by", "task", "--format", "json")

    assert (done.returncode, {row["gate"] for row in json.loads(done.stdout)}) == (1, {"fail"})


def test_a_change_that_skipped_tasks_does_not_pass(ledger, cli):
    held(ledger, trials(baseline=A * 2, new=A))

    done = cli("compare", "--margin", "0.25")

    assert done.returncode == 3
    assert "new has no score for 8 tasks that baseline did: t10, t11" in done.stdout
    assert cli("compare", "--margin", "0.25", "--task", "t[1-8]").returncode == 0


def test_a_change_that_skipped_tasks_can_still_fail(ledger, cli):
    held(ledger, trials(baseline=A * 2, new=B))

    assert cli("compare", "--margin", "0.1").returncode == 1


def test_the_scale_of_a_margin_is_the_mean_of_the_tasks_tops(ledger, cli):
    rows = by_task(trials(baseline=A, new=B), max_score=[9] + [1] * 7)
    held(ledger, [row | {"score": row["passed"] * row["max_score"]} for row in rows])

    done = cli("compare", "--margin", "2")

    assert (done.returncode, "runs from 0 to 2." in done.stderr) == (2, True)


def test_values_that_never_vary_ask_for_no_more_trials(ledger):
    held(ledger, [row | {"cost": 1} for row in trials(baseline=A, new=A)])

    found = ledger.compare(metrics="cost", margin=0.1)

    assert picked(found, "gate", "more_needed", is_headline=True) == ("undecided", None)


def test_only_one_option_sets_the_exit_status(ledger, cli):
    held(ledger, trials(baseline=A, new=B))

    assert cli("compare", "--margin", "0.9", "--fail-on-regression").returncode == 2
