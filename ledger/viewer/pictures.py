"""Choose the page's charts, and draw them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from ledger import charts
from ledger.reports.answer import Rows
from ledger.reports.comparison.sentences import SCORED_BY
from ledger.reports.ranking.leaderboard import in_groups
from ledger.stats.filtering import Filtered
from ledger.stats.ranking.standings import Ranking
from ledger.viewer.verdict import Verdict
from queries.literals import literal

FOREST_ROUNDS = 20
RANKED_GROUPS, RANKED_ARMS = 4, 40
WIDTH = 360


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    chart: charts.Chart

    @property
    def svg(self) -> Markup:
        """Vega escapes every label that it draws."""
        return Markup(charts.svg(self.chart))


def pictures(chosen: Filtered, verdict: Verdict, is_one_round: bool) -> Iterator[Picture]:
    if verdict.ranking:
        yield from of_ranks(verdict.ranking)
        return
    lead = verdict.headlines[0] if verdict.headlines else None
    by_round = [row for row in verdict.by_round if lead and row["arm"] == lead["arm"]]
    if len(verdict.headlines) > 1 or len(by_round) == 1:
        yield Picture(
            "The difference",
            "An interval that crosses the dashed line is not resolved. A bare dot has no interval.",
            charts.forest(Rows(verdict.headlines).frame(), width=WIDTH),
        )
    if len(by_round) > 1:
        arm, latest = by_round[0]["arm"], by_round[-FOREST_ROUNDS:]
        cut = f" These are the last {len(latest)} of {len(by_round)}." if latest != by_round else ""
        yield Picture(
            f"{arm}, each round alone",
            f"One round seldom settles anything.{cut}",
            charts.forest(Rows(latest).frame(), "round_id", width=WIDTH),
        )
        yield Picture(
            f"{arm}, all rounds so far",
            "Dots are rounds, and the line pools them. The band is its interval, which allows for "
            "a look after every round. Early ones may be missing, or cut off where widest.",
            charts.running(Rows(by_round).frame(), width=WIDTH),
        )
    if len(by_round) < 2:
        yield from spread(chosen, lead["scorer"] if lead else None, is_one_round)


def of_ranks(ranking: Ranking) -> Iterator[Picture]:
    groups = [rows for rows in in_groups(ranking) if len(rows) > 1]
    for rows in groups[:RANKED_GROUPS]:
        name = f"Group {rows[0]['group_no']}" if len(ranking.contest.groups) > 1 else "The arms"
        cut = f" These are the first {RANKED_ARMS}." if len(rows) > RANKED_ARMS else ""
        frame = Rows(rows[:RANKED_ARMS]).frame()
        yield Picture(
            f"{name}, best first",
            "A line is the 95% interval of an arm's own mean. Arms whose lines overlap can still "
            f"differ, since they did the same tasks: go by the ranks.{cut}",
            charts.ranking(frame, width=WIDTH),
        )
        if frame["mean_cost"].count() > 1:
            yield Picture(
                f"{name}, by cost",
                f"The line joins the arms for which no other was as cheap and as good.{cut}",
                charts.frontier(frame, width=WIDTH),
            )


def spread(chosen: Filtered, compared_by: str | None, is_one_round: bool) -> Iterator[Picture]:
    session = chosen.session
    firsts = (
        f"select round_id, lane_id, task_id from scored_attempts where {chosen.in_cells} "
        "qualify row_number() over (partition by arm, attempt_key order by place_no) = 1"
    )
    scored = (
        f"ruled_outcomes inner join ({firsts}) as firsts using (round_id, lane_id, task_id) "
        "where is_valid and score is not null"
    )
    # The scorers' names sort from strongest to weakest.
    if not (scorers := session.values("scorer", scored)):
        return
    scorer = compared_by if compared_by and compared_by in scorers else scorers[0]
    unit = "lane" if is_one_round else "round"
    means = session.frame(
        f"select arm, avg(score) as mean_score from {scored} and scorer = {literal(scorer)} "
        f"group by arm, {unit}_id order by arm, {unit}_id"
    )
    yield Picture(
        f"Each {unit}",
        f"A dot is one {unit}'s mean over its valid tasks, {SCORED_BY[scorer]}. Ties are larger.",
        charts.by_arm(means, "mean_score", "mean score (points a task)", width=WIDTH),
    )
