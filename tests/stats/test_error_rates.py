import pytest

from tests.stats.false_alarms import flagged_share
from tests.stats.simulation import fifty_looks, one_round
from tests.stats.stopped_studies import DESIGNS, UNEQUAL, verdicts


def test_one_round_calls_equal_arms_different_at_most_one_time_in_twenty(tmp_path):
    assert 0.02 < one_round(tmp_path, 4000) <= 0.05


def test_fifty_looks_call_equal_arms_different_at_most_one_time_in_twenty(tmp_path):
    ours, repeated = fifty_looks(tmp_path, 300)

    assert 0 < ours <= 0.05
    assert repeated > 0.2


def test_a_clean_study_is_flagged_for_its_endings_at_most_one_time_in_a_hundred(tmp_path):
    assert flagged_share(tmp_path, 500, task_count=20, trials=[3, 3, 3]) <= 0.01
    assert flagged_share(tmp_path, 50, task_count=30, trials=[5, 5], slowness=0.3) > 0.9


@pytest.mark.parametrize(
    "name",
    [
        "2 lanes, 1 task, half pass",
        "2 lanes, 1 task, judged 20 or 21",
        "sweeps of 6, pass or fail",
        "sweeps of 6, cost",
        "batches of 2, pass or fail",
    ],
)
def test_a_study_of_equal_arms_stops_on_a_verdict_at_most_one_time_in_twenty(tmp_path, name):
    share, _, _ = verdicts(tmp_path, DESIGNS[name], 500)

    assert 0 < share <= 0.05


def test_a_study_of_unequal_arms_mostly_stops_on_a_verdict(tmp_path):
    share, _, _ = verdicts(tmp_path, UNEQUAL["sweeps of 6, 40% against 70%"], 200)

    assert share > 0.5
