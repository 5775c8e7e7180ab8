"""A round's outcomes, with a row for each lane and a column for each task."""

from __future__ import annotations

from dataclasses import dataclass

from ledger.engine.session import Row
from ledger.stats.filtering import Filtered
from queries.literals import literal

MOST_LANES = 60
MOST_TASKS = 40


@dataclass(frozen=True)
class Grid:
    round_id: str
    scorer: str | None
    """The strongest in the round. A cell that only a weaker one scored says so."""
    max_score: float | None
    """None unless all cells share it."""
    lanes: list[Row]
    task_ids: list[str]
    cells: dict[tuple[str, str], Row]
    flagged: set[tuple[str | None, str | None]]
    copies: set[tuple[str, str]]
    """The cells whose attempt first stood elsewhere."""
    is_cut: bool


def grid(chosen: Filtered, round_id: str) -> Grid:
    session, in_round = chosen.session, f"round_id = {literal(round_id)}"
    # The scorers' names sort from strongest to weakest, and the last for a cell stays.
    cells = {
        (row["lane_id"], row["task_id"]): row
        for row in session.rows(
            f"select * from ruled_outcomes where {in_round} order by scorer desc"
        )
    }
    outcomes = cells.values()
    lanes = session.rows(
        f"select arm, lane_id from lanes where {in_round} and {chosen.in_lanes} and not is_judge "
        "order by arm, lane_id"
    )
    task_ids = session.values("task_id", f"tasks where {in_round} and {chosen.in_tasks}")
    maxima = {row["max_score"] for row in outcomes if row["score"] is not None}
    return Grid(
        round_id,
        scorer=min((row["scorer"] for row in outcomes), default=None),
        max_score=maxima.pop() if len(maxima) == 1 else None,
        lanes=lanes[:MOST_LANES] if outcomes else [],
        task_ids=task_ids[:MOST_TASKS],
        cells=cells,
        flagged=set(
            session.tuples(f"select lane_id, task_id from evidence_flags where {in_round}")
        ),
        copies=set(
            session.tuples(
                "select lane_id, task_id from attempt_twins "
                f"where is_copy and {in_round} and {chosen.in_cells}"
            )
        ),
        is_cut=len(lanes) > MOST_LANES or len(task_ids) > MOST_TASKS,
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
