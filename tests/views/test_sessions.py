"""A session's answers never depend on what it, or a session made from it, was asked before."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger import DamagedError
from ledger.reports.comparison.answers import Findings
from ledger.stats.comparison import compare
from ledger.stats.question import Question
from tests.events import assigned, checked, record

CELLS = "select count(distinct round_id) from metric_cells"


def headline(session, **options):
    (row,) = Findings(compare(session, Question(**options))).headlines
    return row["round_count"], round(row["difference"], 3)


def test_comparisons_on_one_session_leave_it_and_each_other_alone(samples):
    session = samples._session()

    assert session.tuples(CELLS) == [(12,)]
    assert headline(session, rounds="sample-03") == (1, 1.389)
    assert headline(session) == (11, 1.036)
    assert headline(session, rounds="sample-03") == (1, 1.389)
    assert session.tuples(CELLS) == [(12,)]


def test_the_rule_for_errors_holds_only_for_the_comparison_that_chose_it(ledger):
    lanes = [assigned("a", "control"), assigned("b", "tool"), assigned("c", "tool")]
    passes = [checked(lane, "fix", passed=True) for lane in "ab"]
    record(ledger, *lanes, *passes, checked("c", "fix", invalid_reason="outage"))
    session = ledger._session()

    found = [headline(session, errors=rule) for rule in ("exclude", "fail", "exclude")]

    assert found == [(1, 0), (1, -0.5), (1, 0)]


def test_scopes_add_up_and_reach_the_views_above(samples):
    whole = samples._session()
    early = whole.narrowed("outcomes", "round_id < 'sample-04'")
    middle = early.narrowed("outcomes", "round_id > 'sample-01'")
    query = (
        "with kept as (select round_id from arm_scores) select count(distinct round_id) from kept"
    )

    assert [each.tuples(query) for each in (middle, early, whole)] == [[(2,)], [(3,)], [(12,)]]


def test_threads_can_share_a_session(samples):
    session = samples._session()
    questions = [{"rounds": "sample-03"}, {}] * 4

    with ThreadPoolExecutor(len(questions)) as pool:
        found = list(pool.map(lambda options: headline(session, **options), questions))

    assert found == [(1, 1.389), (11, 1.036)] * 4


def test_a_view_that_failed_is_tried_again(ledger, tmp_path):
    record(ledger, assigned("a", "plain"))
    session = ledger._session()
    (tmp_path / "ledger/shelf=facts").rename(tmp_path / "away")
    with pytest.raises(DamagedError):
        session.values("arm", "lanes")

    (tmp_path / "away").rename(tmp_path / "ledger/shelf=facts")

    assert session.values("arm", "lanes") == ["plain"]


@pytest.mark.parametrize("opening", ["with", "-- A remark.\nwith", "with recursive"])
def test_a_query_with_steps_of_its_own_sees_the_scope(samples, opening):
    session = samples._session().narrowed("lanes", "round_id = 'sample-03'")

    assert session.tuples(f"{opening} own as (from lanes) select count(*) from own") == [(7,)]
