import pytest

from tests.stats.split_arms import false_verdicts


def test_the_leader_of_terminal_bench(shared, ledger):
    ledger.ingest(shared / "rounds" / "terminal-bench.csv")

    leader = ledger.rank(k=5).row(0, named=True)

    figures = ("arm", "mean", "pass_at_k", "pass_hat_k", "rank_best", "rank_worst")
    assert [leader[key] for key in figures] == ["droid_4.1-opus", 0.5875, 0.6875, 0.4375, 1, 6]
    assert leader["rank_worst_these_tasks"] == 3


@pytest.mark.slow
@pytest.mark.parametrize(("name", "sizes"), [("terminal-bench", (2, 3)), ("metr", (4, 4))])
def test_two_halves_of_one_arm_seldom_differ(shared, tmp_path, name, sizes):
    count, found = false_verdicts(shared / "rounds" / f"{name}.csv", *sizes, tmp_path)

    assert count >= 130
    assert 0 < max(found.values()) <= 0.05 * count + 2 * (0.05 * 0.95 * count) ** 0.5
