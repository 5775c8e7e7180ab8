"""The methods for independent trials against figures worked out elsewhere, through real views."""

import pytest

from ledger.stats import slices
from ledger.stats.intervals import t_quantile
from tests.stats.trials import A, B, C, a_round_a_trial, by_task, held, near, picked, trials

BOUNDS = ("ci_low", "ci_high")
ESTIMATE = ("estimate", *BOUNDS)


def terms(ledger, expressions):
    pair = "arm = 'A' and baseline = 'B' and metric = 'score'"
    return ledger.sql(f"select {expressions} from pooled_differences where {pair}").row(0)


def test_m3(ledger):
    found = held(ledger, trials(A=A, B=B)).compare("B")

    assert picked(found, is_headline=True) == near(0.4, 0.0856, 0.7144)
    assert picked(found, scope="these_tasks") == near(0.4, 0.1910, 0.6090)


def test_m10_pools_five_rounds(ledger):
    found = held(ledger, a_round_a_trial(trials(A=A, B=B))).compare("B")

    assert picked(found, "method", "scope", is_headline=True) == ("M10", "new_tasks")
    assert picked(found, is_headline=True) == near(0.4, -0.0626, 0.8626)
    _, _, high = these = picked(found, scope="these_tasks")
    assert these == near(0.4, 0.0335, 0.7665)
    assert ((high - 0.4) / terms(ledger, "sqrt(these_task_variance)")[0],) == near(4.1463)
    assert picked(found, "difference", method="M6 on M4") == near(0.4)
    assert picked(ledger.compare("B", fixed_rounds=True), is_headline=True) == near(
        0.4, 0.0856, 0.7144
    )


def test_m10_takes_every_look_at_new_tasks_if_the_rounds_have_other_tasks(ledger):
    rounds = by_task(trials(A=A, B=B), round="11223345")

    found = held(ledger, rounds).compare("B")

    (error,) = terms(ledger, "sqrt(task_variance + new_task_floor)")
    (high,) = picked(found, "ci_high", is_headline=True)
    assert (error, (high - 0.4) / error) == near(0.1330, 4.1463)


def test_m10_bounds_the_noise_of_a_task_that_was_tried_once(ledger):
    rows = [
        row
        for row in trials(A=A, B=B)
        if (row["arm"], row["task"]) != ("B", "t1") or row["trial"] == 5
    ]

    _, _, high = picked(held(ledger, rows).compare("B"), scope="these_tasks")

    assert terms(ledger, "difference, sqrt(these_task_variance)") == near(0.4750, 0.1505)
    assert ((high - 0.475) / t_quantile(7),) == near(0.1505)


def test_m11(ledger):
    found = held(ledger, by_task(trials(A=A, B=B), family="aabbcccd")).compare("B")

    assert terms(ledger, "sqrt(family_variance + new_task_floor), family_dof") == near(
        0.1115, 2.5556
    )
    assert picked(found, method="M11", is_headline=True) == near(0.4, 0.0074, 0.7926)


def test_m11_is_never_narrower_than_m3(ledger):
    """The four families have the same mean difference."""
    found = held(ledger, by_task(trials(A=A, B=B), family="abccdddb")).compare("B")

    assert terms(ledger, "sqrt(family_variance + new_task_floor)")[0] < 0.1
    assert picked(found, "ci_low", method="M11") == picked(found, "ci_low", scope="new_tasks")


def test_m12(ledger):
    held(ledger, trials(A=A, B=B, C=C))

    pairs = ledger.rank(pairs=True).filter(figure="mean", scope="new_tasks")

    assert pairs.select("arm", "other_arm").rows() == [("A", "B"), ("A", "C"), ("B", "C")]
    assert pairs.select(BOUNDS).rows() == [
        near(-0.0158, 0.8158),
        near(0.5015, 1.0985),
        near(-0.0482, 0.8482),
    ]
    ranks = ledger.rank().select("arm", "rank_best", "rank_worst")
    assert ranks.rows() == [("A", 1, 2), ("B", 1, 3), ("C", 2, 3)]


def test_m13(ledger):
    held(ledger, trials(A=A, B=B))

    arms, pairs = ledger.rank(k=3), ledger.rank(k=3, pairs=True)

    def own(name):
        return picked(arms, name, f"{name}_low", f"{name}_high", arm="B")

    assert own("pass_at_k") == near(0.7625, 0.4191, 0.9346)
    assert own("pass_hat_k") == near(0.2375, 0.0654, 0.5809)
    assert picked(pairs, *ESTIMATE, figure="pass_at_k") == near(0.2375, -0.2013, 0.6763)
    assert picked(pairs, *ESTIMATE, figure="pass_hat_k") == near(0.5, 0.0115, 0.9885)


def test_m13_for_one_try_is_an_arms_own_interval(ledger):
    arms = held(ledger, trials(A=A, B=B)).rank(k=1)

    assert picked(arms, "mean", *BOUNDS, arm="B") == near(
        *picked(arms, "pass_at_k", "pass_at_k_low", "pass_at_k_high", arm="B")
    )


def test_m14(ledger, monkeypatch):
    monkeypatch.setattr(slices, "FEWEST_TASKS", 4)

    found = held(ledger, by_task(trials(A=A, B=B), category="xxxxyyyy")).compare("B", by="category")

    assert picked(found, "difference", "ci_high", slice="x") == near(0.3, 0.3 + 0.8525)
    assert picked(found, "difference", "ci_high", slice="y") == near(0.5, 0.5 + 0.9795)
    assert picked(found, "gap", "gap_high", slice="x") == near(-0.2, -0.2 + 1.2985)


def test_m15(ledger):
    found = held(ledger, trials(A=A, C=C)).compare("A", by="task").sort("slice")

    assert set(found["family_size"]) == {3}
    assert tuple(found["p_value"] / 3) == near(
        0.0238, 0.0040, 0.0238, 0.0833, 0.0833, 0.0238, 0.0238, 0.0040
    )
    assert found.filter(verdict="worse")["slice"].to_list() == ["t2", "t8"]
    assert found["note"].to_list().count("to rerun") == 6


def test_m16(ledger):
    rows = [
        row | {"model": model, "trial": f"{model}{row['trial']}"}
        for model, tool, plain in (("big", A, B), ("small", (3, 2, 1, 4, 2, 2, 3, 1), C))
        for row in trials(tool=tool, plain=plain)
    ]

    found = held(ledger, rows).compare("plain", by="model")

    assert picked(found, "difference", "ci_high", scope="these_models") == near(0.375, 0.5330)
    assert picked(found, "difference", "ci_high", scope="new_models") == near(0.375, 0.6927)
    difference, _, high = picked(found, slice="big")
    assert (difference, (high - 0.4) / t_quantile(7, 0.025)) == near(0.4, 0.1330)


@pytest.mark.parametrize(
    ("passes", "margin", "outcome", "bounds"),
    [
        ((5, 4, 4, 5, 3, 5, 3, 5), 0.25, "pass", (-0.2035, 0.1035)),
        ((5, 4, 4, 5, 3, 5, 3, 5), 0.1, "undecided", (-0.2035, 0.1035)),
        (B, 0.1, "fail", (-0.5675, -0.2325)),
    ],
)
def test_m17(ledger, passes, margin, outcome, bounds):
    found = held(ledger, trials(A=A, new=passes)).compare("A", margin=margin)

    assert picked(found, "gate_low", "gate_high", is_headline=True) == near(*bounds)
    assert set(found["gate"]) == {outcome}


def test_m18(ledger):
    held(
        ledger,
        by_task(trials(A=A), cost=(2, 3, 4, 2, 6, 3, 5, 2))
        + by_task(trials(B=B), cost=(1, 1, 3, 1, 2, 2, 1, 1)),
    )

    assert tuple(ledger.rank()["cost_per_success"]) == near(3.75, 3)
    assert picked(ledger.rank(pairs=True), *ESTIMATE, figure="cost_per_success") == near(
        1.25, 0.5235, 2.9849
    )


def test_m20(ledger):
    plan = held(ledger, trials(A=A, B=B)).plan("B", effect=0.1)

    assert terms(ledger, "trial_noise, task_spread") == near(0.2625, 0.0389)
    assert plan.select("unit", "scope", "needed").row(0) == (
        "tasks, 1 trial each",
        "new_tasks",
        239,
    )
    assert picked(plan, "needed", scope="these_tasks") == (27,)
    assert "no number of trials will do: add tasks" in plan["note"]
