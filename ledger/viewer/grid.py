"""A round's outcomes, with a row for each lane and a column for each task."""

from __future__ import annotations

from dataclasses import dataclass

from ledger.engine.session import Row
from ledger.stats.filtering import Filtered
from ledger.viewer.means import Mean, means_by
from queries.literals import literal

MOST_LANES = 60
MOST_TASKS = 40


@dataclass(frozen=True)
class Grid:
    round_id: str
    scorer: str | None
    """The strongest with a valid outcome. A cell that only another one scored says so."""
    max_score: float | None
    """None unless all cells share it."""
    lanes: list[Row]
    task_ids: list[str]
    cells: dict[tuple[str, str], Row]
    lane_means: dict[str, Mean]
    task_means: dict[str, Mean]
    """Both are of the valid outcomes by `scorer`, whether or not their cells fit."""
    flagged: set[tuple[str | None, str | None]]
    copies: set[tuple[str, str]]
    """The cells whose attempt first stood elsewhere."""
    lane_count: int
    task_count: int

    @property
    def is_cut(self) -> bool:
        return self.lane_count > len(self.lanes) or self.task_count > len(self.task_ids)


def grid(chosen: Filtered, round_id: str) -> Grid:
    session, in_round = chosen.session, f"round_id = {literal(round_id)}"
    lanes = session.rows(
        f"select arm, lane_id from lanes where {in_round} and {chosen.in_lanes} and not is_judge "
        "order by arm, lane_id"
    )
    task_ids = session.values("task_id", f"tasks where {in_round} and {chosen.in_tasks}")
    places = (
        "select round_id, lane_id, task_id, attempt_id, attempt_key, place_no from scored_attempts"
    )
    outcomes = session.rows(
        f"select * from ruled_outcomes inner join ({places}) as places "
        f"using (round_id, lane_id, task_id) where {in_round} order by place_no, lane_id, task_id"
    )
    # The scorers' names sort from strongest to weakest, and the last for a cell stays.
    _, scorer = min(((not row["is_valid"], row["scorer"]) for row in outcomes), default=(0, None))
    cells = {
        (row["lane_id"], row["task_id"]): row
        for row in sorted(
            outcomes, key=lambda r: (r["scorer"] != scorer, r["scorer"]), reverse=True
        )
    }
    counted = [row for row in outcomes if row["is_valid"] and row["scorer"] == scorer]
    maxima = {row["max_score"] for row in cells.values() if row["score"] is not None}
    return Grid(
        round_id,
        scorer=scorer,
        max_score=maxima.pop() if len(maxima) == 1 else None,
        lanes=lanes[:MOST_LANES] if outcomes else [],
        task_ids=task_ids[:MOST_TASKS],
        cells=cells,
        lane_means=means_by("lane_id", counted),
        task_means=means_by("task_id", [row for row in counted if row["arm"] is not None]),
        flagged=set(
            session.tuples(f"select lane_id, task_id from evidence_flags where {in_round}")
        ),
        copies=set(
            session.tuples(
                "select lane_id, task_id from attempt_twins "
                f"where is_copy and {in_round} and {chosen.in_cells}"
            )
        ),
        lane_count=len(lanes),
        task_count=len(task_ids),
    )


def rounds_of_copies(chosen: Filtered) -> list[str]:
    """They would only show the grid of another round on the page again."""
    placed = (
        "select round_id, place_no > min(place_no) over (partition by attempt_key) as is_copy "
        f"from scored_attempts where {chosen.in_cells}"
    )
    return chosen.session.values(
        "round_id", f"({placed}) as placed group by round_id having bool_and(is_copy)"
    )
