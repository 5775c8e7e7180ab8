"""`--errors fail` scores an error 0, also where no result beside it tells its scale."""

from tests.stats.trials import A, a_round_a_trial, held, near, picked, trials

BROKEN = {"passed": "", "score": "", "max_score": "", "error": "outage"}


def out_of(top, rows):
    return [row | {"score": row["passed"] * top, "max_score": top} for row in rows]


def test_a_round_in_which_a_task_only_broke_does_not_drop_the_task(ledger):
    rows = a_round_a_trial(out_of(10, trials(baseline=A, new=(5,) * 8)))
    held(ledger, [r | BROKEN if (r["task"], r["trial"]) == ("t1", 5) else r for r in rows])

    found = ledger.compare(errors="fail")

    columns = ("arm_mean", "baseline_mean", "tasks_dropped")
    assert picked(found, *columns, is_headline=True) == near(9.75, 8.75, 0)


def test_an_arm_is_ranked_on_the_tasks_that_broke_in_its_own_round(ledger):
    shaky = [r | {"round": "s"} for r in out_of(10, trials(shaky=(5,) * 8))]
    shaky = [r | BROKEN if r["task"] in ("t1", "t2") else r for r in shaky]
    held(ledger, out_of(10, trials(steady=A)) + shaky)

    found = ledger.rank(errors="fail").select("arm", "mean", "max_value", "task_count")

    assert found.rows() == [("steady", 9, 10, 8), ("shaky", 7.5, 10, 8)]


def test_a_task_that_always_broke_takes_the_scale_of_its_round(ledger):
    rows = out_of(10, trials(a=A, b=A))
    held(ledger, [row | BROKEN if row["task"] == "t1" else row for row in rows])

    assert picked(ledger.rank(errors="fail"), "mean", "max_value", arm="a") == near(7.75, 10)


def test_the_rule_leaves_costs_alone_and_says_so(ledger, cli):
    rows = [row | {"cost": row["trial"]} for row in trials(baseline=A, new=A)]
    held(ledger, [r | BROKEN if (r["arm"], r["trial"]) == ("new", 5) else r for r in rows])

    def said(*metrics):
        return cli("compare", "--errors", "fail", *(f"--metric={m}" for m in metrics)).stdout

    assert "(8 of new) are left out of cost, whatever --errors says." in said("cost")
    assert "(8 of new) count as failures, and are left out of cost." in said("cost", "score")
