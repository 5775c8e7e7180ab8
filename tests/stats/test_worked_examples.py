"""Each method against figures worked out elsewhere, through a real ledger and the real views."""

from math import sqrt

import pytest

from tests.events import assigned, event, judged, record, reported

A = [(24, 23, 24, 22), (23, 23, 24, 21), (24, 24, 24, 23)]
B = [(22, 23, 21, 22), (21, 21, 20, 21), (23, 24, 21, 22)]
SIX_ROUNDS = (1.2, 0.4, 0.9, 1.5, 0.6, 1.1)


def near(*values):
    return pytest.approx(values, abs=6e-5)


def scored(round_id="r1", tasks="t", **arms):
    """Each arm is a list of lanes, and each lane a list of scores; True and False are states."""
    for arm, lanes in arms.items():
        for number, lane in enumerate(lanes):
            yield assigned(f"{arm}{number}", arm, round_id=round_id)
            for task, value in enumerate(lane):
                state = {"final_state": "success" if value else "failed"}
                if value is not None:
                    result = state if isinstance(value, bool) else {"score": value}
                    yield reported(f"{arm}{number}", f"{tasks}{task}", round_id=round_id, **result)


def rounds_differing_by(differences):
    for number, difference in enumerate(differences):
        yield from scored(f"r{number}", A=[[difference]], B=[[0]])


def passes(count, of):
    return [index < count for index in range(of)]


def spread(centre, variance_of_mean):
    """Three lanes of one task whose mean has this variance."""
    deviation = sqrt(3 * variance_of_mean)
    return [[centre - deviation], [centre], [centre + deviation]]


def found(ledger, method, *columns, scope=None, **options):
    rows = ledger.compare("B", **options).to_dicts()
    (row,) = [r for r in rows if r["method"] == method and scope in (None, r["scope"])]
    return tuple(row[column] for column in columns or ("difference", "ci_low", "ci_high"))


def term(ledger, expressions, view="round_differences"):
    return ledger.sql(f"select {expressions} from {view} where arm = 'A' order by all desc").row(0)


def test_m1_and_m2(ledger):
    record(ledger, *scored(A=A, B=B))

    assert found(ledger, "M1") == near(1.5, -0.3520, 3.3520)
    assert found(ledger, "M1", "p_value") == near(0.0828)
    assert term(ledger, "sqrt(variance), dof") == near(0.5951, 3.1243)
    assert found(ledger, "M2") == near(1.5, -1.2616, 4.2616)
    assert term(ledger, "task_variance, residual_variance", "pair_terms") == near(0.4537, 0.0394)


def test_m1_has_no_more_degrees_of_freedom_than_the_smaller_arm_allows(ledger):
    """Welch's formula alone gives 4.04. The cap is 2, so the half-width is 4.3027 * sqrt(2.01)."""
    record(ledger, *scored(A=[[10], [10.2]], B=[[4], [6], [8], [10], [12]]))

    assert term(ledger, "variance, dof") == near(2.01, 2)
    assert found(ledger, "M1") == near(2.1, -4.0001, 8.2001)


def test_a_missing_cell(ledger):
    record(ledger, *scored(A=[A[0], (23, 23, 24, None), A[2]], B=B))

    assert found(ledger, "M1") == near(1.6412, -0.3421, 3.6245)
    assert term(ledger, "sqrt(variance), dof") == near(0.5509, 2.4756)
    assert found(ledger, "M2") == near(1.6412, -1.0662, 4.3486)
    assert term(ledger, "task_variance, residual_variance", "pair_terms") == near(0.3721, 0.0367)


@pytest.mark.parametrize(
    ("counts", "terms", "interval"),
    [
        ((10, 10, 10), (0.0471, 4), (0, -0.1309, 0.1309)),
        ((9, 8, 7), (0.0667, 3.2), (0.2, -0.0049, 0.4049)),
    ],
)
def test_flags_never_get_zero_width(ledger, counts, terms, interval):
    record(ledger, *scored(A=[passes(10, 10)] * 3, B=[passes(count, 10) for count in counts]))

    assert term(ledger, "sqrt(variance), dof") == near(*terms)
    assert found(ledger, "M1") == near(*interval)


def test_m3(ledger):
    def trials(*counts):
        return list(zip(*(passes(count, 3) for count in counts), strict=True))

    record(
        ledger,
        event("round_opened", design="independent"),
        *scored(A=trials(3, 3, 2, 1, 3), B=trials(2, 3, 0, 1, 1)),
    )

    assert term(ledger, "sqrt(new_task_variance), sqrt(variance)") == near(0.2211, 0.1764)
    assert found(ledger, "M3", scope="new_tasks") == near(0.3333, -0.2806, 0.9472)
    assert found(ledger, "M3", scope="these_tasks") == near(0.3333, -0.1564, 0.8231)
    assert found(ledger, "M3", "is_headline", scope="new_tasks") == (True,)


def test_m4_and_m6(ledger):
    record(ledger, *rounds_differing_by(SIX_ROUNDS))

    assert found(ledger, "M4", "difference", "ci_low", "ci_high", "p_value") == near(
        0.95, 0.5263, 1.3737, 0.0022
    )
    low, high, p_value, is_headline = found(
        ledger, "M6 on M4", "ci_low", "ci_high", "p_value", "is_headline"
    )
    _, error = term(ledger, "look, sqrt(round_variance / look)", "running_differences")
    assert (low, high, p_value, is_headline) == near(0.1706, 1.7294, 0.0227, True)
    assert (error, (high - 0.95) / error, 1 / p_value) == near(0.1648, 4.7286, 44.0514)
    assert found(ledger, "M4", "is_headline", fixed_rounds=True) == (True,)


def test_m4_on_reused_tasks(ledger):
    by_round = [(2, 0, 1), (3, 0, 0), (3, 1, 2)]
    record(
        ledger, *(e for n, d in enumerate(by_round) for e in scored(f"r{n}", A=[d], B=[(0, 0, 0)]))
    )

    assert found(ledger, "M4", "difference", "ci_high") == near(4 / 3, 4 / 3 + 1.4342)
    assert term(ledger, "new_task_variance", "round_pools") == near(13 / 27 - 1 / 27)
    assert found(ledger, "M4 widened", "ci_high") == near(4 / 3 + 3.2070)


def test_m4_takes_each_reused_task_set_as_one_round(ledger):
    sets = [(f"set{n}-", d + change) for n, d in enumerate(SIX_ROUNDS) for change in (-1, 1)]
    record(
        ledger, *(e for n, (s, d) in enumerate(sets) for e in scored(f"r{n}", s, A=[[d]], B=[[0]]))
    )

    assert found(ledger, "M4 by task set") == near(0.95, 0.5263, 1.3737)


def test_m5_stands_beside_a_verdict_that_is_too_early(ledger):
    record(
        ledger,
        *scored("r1", A=spread(1.2, 0.10), B=spread(0, 0.15)),
        *scored("r2", A=spread(0.4, 0.20), B=spread(0, 0.05)),
    )

    assert found(ledger, "M5") == near(0.8, -0.0446, 1.6446)
    _, error, dof = term(
        ledger, "look, sqrt(measured_variance), measured_dof", "running_differences"
    )
    (high,) = found(ledger, "M6 on M5", "ci_high")
    assert (error, dof, (high - 0.8) / error) == near(0.3536, 6.6667, 4.3377)
    assert found(ledger, "M6 on M4", "is_headline", "ci_low", "note") == (True, None, "too early")


@pytest.mark.parametrize(("lanes", "detectable"), [(3, 2.2764), (10, 0.9938)])
def test_m7_for_lanes(ledger, lanes, detectable):
    values = [[value] for value in deviating(lanes)]
    record(ledger, *scored(A=values, B=values))

    row = ledger.plan("B", effect=1).row(0, named=True)

    assert (row["needed"], row["more"], row["detectable_now"]) == near(10, 10 - lanes, detectable)
    if lanes == 3:
        assert row["cautious"] == ledger.plan("B", effect=1 / 1.5576)["needed"][0] == 23


@pytest.mark.parametrize(("rounds", "row", "detectable"), [(13, 1, 0.9710), (7, 2, 0.9504)])
def test_m7_for_rounds(ledger, rounds, row, detectable):
    record(ledger, *rounds_differing_by(deviating(rounds)))

    plan = ledger.plan("B", effect=1)

    assert plan["needed"].to_list() == [None, 13, 7]
    assert (plan["detectable_now"][row],) == near(detectable)


def deviating(count):
    """Values whose standard deviation is 0.75."""
    extreme = 0.75 * sqrt((count - 1) / 2)
    return [-extreme, extreme, *[0] * (count - 2)]


def test_m8_widens_every_comparison_but_the_primary(ledger):
    record(
        ledger,
        *(
            each
            for number, d in enumerate(SIX_ROUNDS)
            for each in scored(f"r{number}", A=[[d]], B=[[0]], C=[[d]], D=[[d]])
        ),
    )

    def rows(**options):
        frame = ledger.compare("B", fixed_rounds=True, **options).filter("is_headline")
        return frame.select("ci_low", "ci_high", "p_value").rows()

    primary = rows(primary_arm="A")[0]
    assert primary == near(0.5263, 1.3737, 0.0022)
    assert rows() == [near(0.3675, 1.5325, 3 * primary[2])] * 3


def test_m8_multiplies_p_values_and_stops_at_one(ledger):
    from scipy.stats import t

    def arm_with(p_value):
        return spread(t.isf(p_value / 2, 4) * sqrt(2), 1)

    record(ledger, *scored(B=spread(0, 1), A=arm_with(0.004), C=arm_with(0.02), D=arm_with(0.4)))

    assert tuple(ledger.compare("B").filter("is_headline")["p_value"]) == near(0.012, 0.06, 1)


def test_m9(ledger):
    verdicts = [(23, 24), (22, 23), (23, 22)]
    record(
        ledger,
        *scored(A=[(24, 24), (24, 23), (23, 22)]),
        *(
            judged(f"A{n}", f"t{t}", score=s)
            for n, lane in enumerate(verdicts)
            for t, s in enumerate(lane)
        ),
    )

    columns = (
        "mean_gap",
        "ci_low",
        "ci_high",
        "mean_abs_gap",
        "chance_abs_gap",
        "within_one_share",
    )
    assert ledger.agreement().select(columns).row(0) == near(
        -0.5, -1.7421, 0.7421, 0.5, 0.8889, 0.8333
    )
