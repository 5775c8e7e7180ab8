"""The grid's means count what an arm's mean counts."""

import re

import pytest

from ledger.viewer.rendering import shade
from tests.commands.test_html import Page
from tests.events import assigned, checked, judged, record, reported
from tests.stats.trials import held, trials
from tests.studies import trial

LANES = [assigned("a", "tool"), assigned("b", "tool")]


def rows(html):
    """The text of each row of the grid, below the tasks and the first arm."""
    table = html.partition('<table class="grid')[2].partition("</table>")[0]
    return [Page(row).text for row in re.findall("<tr.*?</tr>", table, re.DOTALL)][2:]


def test_a_mean_leaves_out_what_is_excluded_unknown_or_by_a_weaker_scorer(ledger):
    record(
        ledger,
        *LANES,
        *(reported(lane, task, score=1, max_score=10) for lane in "ab" for task in "wxyz"),
        judged("a", "w", score=10, max_score=10),
        judged("a", "x", score=5, max_score=10),
        judged("a", "y", score=9, max_score=10),
        judged("b", "w", score=6, max_score=10),
        judged("b", "x", max_score=10, final_state="failed"),
    )
    ledger.exclude("r1", task_id="y", reason="leaked")

    html = ledger.report_html()

    assert rows(html) == [
        "a 7.50 10 5 9 1 self",
        "b 6.00 6 ✗ 1 self 1 self",
        "mean of all lanes 8.00 5.00 - -",
    ]
    assert re.findall(r'<td class="(shade-\d+|excluded)">', html)[:3] == [
        "shade-10",
        "shade-5",
        "excluded",
    ]


def test_a_task_on_two_scales_has_no_mean_and_weights_show_in_a_lanes(ledger):
    record(
        ledger,
        *LANES,
        reported("a", "x", score=1, max_score=1),
        reported("b", "x", score=10, max_score=20),
        *(reported(lane, "y", score=2, max_score=4) for lane in "ab"),
    )

    assert rows(ledger.report_html()) == [
        "a 1.50/2.5 1/1 2/4",
        "b 6.00/12 10/20 2/4",
        "mean of all lanes - 2.00/4",
    ]


def test_an_error_is_in_a_mean_only_where_errors_fail(ledger):
    record(ledger, *LANES, checked("a", "x", passed=True), checked("b", "x", invalid_reason="disk"))

    assert rows(ledger.report_html())[-1] == "mean of all lanes 1.00"
    assert rows(ledger.report_html(errors="fail"))[-1] == "mean of all lanes 0.50"


def test_an_attempt_in_two_lanes_is_in_its_tasks_mean_once(ledger, tmp_path):
    job = trial(tmp_path / "job", "t1")
    for lane_id in ("one", "two"):
        ledger.ingest(job, arm="first", lane_id=lane_id, round_id="r")
    held(ledger, trials(of=1, third=[0]))

    found = rows(ledger.report_html())

    assert "1.00 ✓ copy" in found[1]
    assert found[-1] == "mean of all lanes 0.50"


def test_a_lanes_mean_counts_the_tasks_that_do_not_fit_and_follows_the_filters(ledger):
    held(ledger, trials(of=1, tool=[1] * 10 + [0] * 40))

    html = ledger.report_html()

    assert rows(html)[0].split()[1] == "0.20"
    assert "40 of 50 tasks; the means count all of them" in Page(html).text
    assert rows(ledger.report_html(tasks="t1?"))[0].split()[1] == "0.10"


@pytest.mark.parametrize(
    ("share", "step"),
    [(None, "none"), (-1, 0), (0, 0), (0.01, 1), (0.5, 5), (0.99, 9), (1, 10), (2, 10)],
)
def test_only_nothing_and_everything_get_the_shades_at_the_ends(share, step):
    assert shade(share) == f"shade-{step}"
