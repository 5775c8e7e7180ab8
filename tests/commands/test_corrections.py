import pytest

from ledger import NotFoundError, UsageError
from tests.events import assigned, record, reported


@pytest.fixture(autouse=True)
def _two_rounds(ledger):
    lanes = {"a1": ("tool", 4), "a2": ("tool", 2), "b1": ("plain", 1)}
    record(
        ledger,
        *(
            each
            for round_id in ("r1", "r2")
            for lane, (arm, score) in lanes.items()
            for each in (
                assigned(lane, arm, round_id=round_id),
                reported(lane, "t1", round_id=round_id, score=score),
                reported(lane, "t2", round_id=round_id, score=0),
            )
        ),
    )


def means(ledger, round_id="r1", **options):
    return dict(ledger.report(round_id, **options).select("arm", "mean_score").rows())


def test_a_retracted_round_counts_nowhere_until_it_is_restored(ledger):
    ledger.retract("r1", reason="wrong folder")

    assert ledger.sql("select distinct round_id from outcomes").rows() == [("r2",)]
    assert ledger.rounds()["is_retracted"].to_list() == [True, False]
    assert means(ledger, as_of=1) == {"tool": 1.5, "plain": 0.5}
    with pytest.raises(NotFoundError, match="retracted: wrong folder"):
        ledger.report("r1")

    ledger.restore("r1")
    assert means(ledger) == {"tool": 1.5, "plain": 0.5}


def test_an_excluded_lane_leaves_the_figures_and_the_report_says_why(ledger, cli):
    assert cli("exclude", "r1", "--lane", "a2", "--reason", "no quota").returncode == 0

    assert means(ledger)["tool"] == 2
    assert means(ledger, "r2")["tool"] == 1.5
    assert ledger.report_document("r1")["arms"]["tool"]["lanes"] == 1
    assert "commit 2: exclude lane a2 [r1]: no quota" in cli("report", "r1").stdout

    ledger.include("r1", lane_id="a2")
    assert means(ledger)["tool"] == 1.5


def test_a_broken_task_can_be_excluded_from_every_round(ledger):
    ledger.exclude(task_id="t2", reason="broken")

    assert means(ledger, "r1") == means(ledger, "r2") == {"tool": 3, "plain": 1}


def test_mislabelled_arms_can_be_swapped_in_one_round(ledger):
    for old, new in (("tool", "spare"), ("plain", "tool"), ("spare", "plain")):
        ledger.rename_arm(old, new, round_id="r1")

    assert means(ledger) == {"tool": 0.5, "plain": 1.5}
    assert means(ledger, "r2") == {"tool": 1.5, "plain": 0.5}


def test_an_alias_follows_renames_and_covers_later_rounds(ledger):
    ledger.rename_arm("plain", "control")
    ledger.rename_arm("control", "baseline")
    record(ledger, assigned("b1", "plain", round_id="r3"))

    arms = ledger.sql("select arm from lanes where lane_id = 'b1'")["arm"]
    assert arms.to_list() == ["baseline"] * 3


def test_one_lane_can_be_moved_and_then_follows_its_new_arm(ledger):
    ledger.rename_arm("tool", "plain", round_id="r1", lane_id="a2")
    ledger.rename_arm("plain", "control", round_id="r1")

    assert means(ledger) == {"tool": 2, "control": 0.75}


def test_tags_come_and_go_and_the_log_keeps_both(ledger):
    ledger.tag("r1", "pilot", "it's odd")
    ledger.untag("r1", "pilot")

    assert ledger.rounds()["tags"].to_list() == ["it's odd", None]
    assert ledger.log()["appended"].to_list() == [1, 2, 18]


def test_a_correction_that_names_nothing_is_refused_and_stores_nothing(ledger):
    with pytest.raises(NotFoundError, match="has no lane 'a3'"):
        ledger.exclude("r1", lane_id="a3", reason="typo")
    with pytest.raises(NotFoundError, match="Did you mean tool"):
        ledger.rename_arm("tol", "x")
    with pytest.raises(UsageError, match="cannot be empty"):
        ledger.retract("r1", reason=" ")

    assert len(ledger.log()) == 1
