import pytest


@pytest.mark.parametrize(
    ("scorer", "expected"), [("self", (-0.2, -0.629, 0.229)), (None, (0.2, -0.973, 1.373))]
)
def test_the_real_round_is_not_resolved_by_either_scorer(real, scorer, expected):
    row = real.compare("no_m1nd", scorer=scorer).filter("is_headline")

    assert row.select("difference", "ci_low", "ci_high").row(0) == pytest.approx(expected, abs=5e-4)
    assert row["verdict"].item() == "not_resolved"


def test_only_the_arm_with_the_tool_used_it(real):
    row = real.explain().row(0, named=True)

    assert (row["name"], row["baseline_mean"], row["is_resolved"]) == ("used_tool", 0, True)
