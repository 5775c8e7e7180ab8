import pytest

from ledger import NotFoundError, UsageError
from tests.stats.trials import A, B, C, a_round_a_trial, by_task, held, near, picked, trials


def test_a_slice_differs_only_if_its_own_gap_says_so(ledger, cli):
    categories = ["hit"] * 16 + ["same"] * 16 + ["tiny"] * 2 + [""] * 6
    held(ledger, by_task(trials(baseline=A * 5, new=C * 2 + A * 3), category=categories))

    found = ledger.compare(by="category")

    assert found.select("slice", "task_count", "verdict", "differs_from_rest", "note").rows() == [
        ("hit", 16, "worse", True, None),
        ("same", 16, "not_resolved", True, None),
        ("tiny", 2, "not_resolved", None, "needs 5 tasks"),
        ("(none)", 6, "not_resolved", False, None),
    ]
    assert set(found["family_size"]) == {3}
    assert "differs from the rest in: hit, same." in cli("compare", "--by", "category").stdout


def test_a_loss_in_one_slice_fails_a_build(ledger, cli):
    rows = trials(baseline=A * 2 + C * 2, new=C * 2 + A * 2)
    held(ledger, by_task(rows, category="x" * 16 + "y" * 16))

    assert cli("compare", "--fail-on-regression").returncode == 0
    assert cli("compare", "--fail-on-regression", "--by", "category").returncode == 1


def test_a_tag_slices_rounds(ledger):
    held(ledger, a_round_a_trial(trials(A=A, B=B)))
    for round_id in ("r1", "r2"):
        ledger.tag(round_id, "early")

    found = ledger.compare("B", by="tag")

    alone = picked(ledger.compare("B", tags="early"), "difference", "round_count", is_headline=True)
    assert picked(found, "difference", "round_count", slice="early") == near(*alone)
    assert alone == near(0.25, 2)
    assert picked(found, "difference", "round_count", slice="(none)") == near(0.5, 3)


def test_a_slice_of_lanes_is_the_filtered_comparison_with_a_shared_error_rate(samples):
    found = samples.compare(by="repo", rounds="sample-08")

    alone = samples.compare(repos="kilnlog", rounds="sample-08").row(0, named=True)
    row = found.filter(slice="kilnlog").row(0, named=True)
    assert (row["method"], row["family_size"]) == ("M1", 3)
    assert (row["difference"], row["p_value"]) == near(
        alone["difference"], min(1, 3 * alone["p_value"])
    )
    assert row["ci_low"] < alone["ci_low"]


def test_a_cut_that_nothing_has_is_an_error(ledger):
    held(ledger, trials(A=A, B=B))

    with pytest.raises(NotFoundError, match="No task of the selection has a repo"):
        ledger.compare("B", by="repo")
    with pytest.raises(NotFoundError, match="models that ran in both"):
        ledger.compare("B", by="model")
    with pytest.raises(UsageError, match="--by must be one of"):
        ledger.compare("B", by="colour")


@pytest.mark.parametrize(("own", "other"), [(1, 1), (2, 3)])
def test_too_few_trials_name_no_task_and_say_so(ledger, caplog, own, other):
    held(ledger, trials(own, new=(0, own)) + trials(other, baseline=(other, other)))

    assert ledger.compare(by="task")["note"].to_list() == ["to rerun", "unchanged"]
    assert "no task can be named a regression" in caplog.text


def test_three_trials_an_arm_can_just_name_one_task(ledger):
    held(ledger, trials(3, baseline=(3, 3), new=(0, 3)))

    assert picked(ledger.compare(by="task"), "note", "p_value", slice="t1") == ("regressed", 0.05)
    assert picked(ledger.compare("new", by="task"), "verdict", slice="t1") == ("better",)


def test_partial_marks_are_listed_and_not_tested(ledger, caplog):
    rows = [row | {"score": 0.9 - 0.8 * (row["arm"] == "new")} for row in trials(baseline=A, new=C)]
    held(ledger, rows)

    assert set(ledger.compare(by="task")["note"]) == {"to rerun"}
    assert "--metric success tests passes" in caplog.text


def test_models_weigh_the_same_however_the_arms_mix_them(ledger, caplog):
    """The tool changes nothing, but its arm ran the strong model more often."""

    def runs(model, arm, of, passes):
        rows = trials(of, **{arm: (passes * of,) * 6})
        return [row | {"model": model, "trial": f"{model}{row['trial']}"} for row in rows]

    held(
        ledger,
        [
            *runs("strong", "tool", 4, 1),
            *runs("strong", "baseline", 1, 1),
            *runs("weak", "tool", 1, 0),
            *runs("weak", "baseline", 4, 0),
            *runs("odd", "tool", 1, 1),
        ],
    )

    found = ledger.compare(by="model")

    assert picked(ledger.compare(), "difference", is_headline=True) == near(5 / 6 - 1 / 5)
    assert picked(found, "difference", "arm_mean", scope="these_models") == (0, 0.5)
    assert found["slice"].to_list() == [None, None, "strong", "weak"]
    assert "only one arm ran them: the models odd" in caplog.text
