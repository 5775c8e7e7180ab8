"""How the lanes or the rounds of each arm are spread, for a page with no rounds to compare."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from ledger.reports.comparison.sentences import SCORED_BY
from ledger.reports.page import shown, some
from ledger.stats.filtering import Filtered
from ledger.viewer.drawing import Dot, Picture, Strip, Strips
from ledger.viewer.means import means_by
from ledger.viewer.scales import linear

Ties = dict[float, list[str]]
"""The lanes or rounds that have each mean."""


def spread(chosen: Filtered, compared_by: str | None, is_one_round: bool) -> Iterator[Picture]:
    """A chart for each scale."""
    firsts = (
        "select round_id, lane_id, task_id, attempt_key from scored_attempts "
        f"where {chosen.in_cells} "
        "qualify row_number() over (partition by arm, attempt_key order by place_no) = 1"
    )
    outcomes = chosen.session.rows(
        "select arm, round_id, lane_id, task_id, attempt_key, scorer, score, max_score "
        f"from ruled_outcomes inner join ({firsts}) as firsts using (round_id, lane_id, task_id) "
        "where is_valid and score is not null and arm is not null order by arm, round_id, lane_id"
    )
    if not (scorers := {row["scorer"] for row in outcomes}):
        return
    # The scorers' names sort from strongest to weakest.
    scorer = compared_by if compared_by and compared_by in scorers else min(scorers)
    unit = "lane" if is_one_round else "round"
    scales: dict[str, dict[str, Ties]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for arm, rows in groupby((r for r in outcomes if r["scorer"] == scorer), itemgetter("arm")):
        for name, mean in means_by(f"{unit}_id", rows).items():
            if mean.score is not None:
                scales[scale_in_words(mean.maxima)][arm][mean.score].append(name)
    for scale, arms in scales.items():
        strips = [Strip(arm, {"arm": arm}, dots(ties, unit)) for arm, ties in arms.items()]
        yield Picture(
            f"Each {unit}" + (scale if len(scales) > 1 else ""),
            f"A dot is one {unit}'s mean over its valid tasks, {SCORED_BY[scorer]}. "
            f"A larger dot is several {unit}s with the same mean.",
            Strips(linear(f"mean score{scale}", (v for s in strips for v in s.values)), strips),
        )


def scale_in_words(maxima: frozenset[float | None]) -> str:
    if len(maxima) > 1:
        return ", over tasks that differ in their top score"
    (top,) = maxima
    return f", out of {shown(top)}" if top else ", with no top score"


def dots(ties: Ties, unit: str) -> list[Dot]:
    return [
        Dot(
            score,
            f"{some(names)}: {shown(score)}",
            {unit: names[0]} if len(names) == 1 else {},
            len(names),
        )
        for score, names in ties.items()
    ]
