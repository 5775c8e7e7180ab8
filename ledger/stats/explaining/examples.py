"""For each difference, an attempt that shows it, and one of the other arm to read beside it."""

from __future__ import annotations

from ledger.engine.session import Row, Session
from ledger.stats.explaining.differences import Trait


class Examples:
    def __init__(self, session: Session, cells: str) -> None:
        """`cells` is a condition on `metric_cells`."""
        found = session.rows(f"""
            with ranked as (
                select
                    metric, cells.arm, task_key, attempt_id, value,
                    min(value) over of_side as lowest, max(value) over of_side as highest
                from (select * from metric_cells where is_valid and {cells}) as cells
                inner join task_keys using (round_id, task_id)
                inner join scored_attempts using (round_id, lane_id, task_id)
                window of_side as (partition by metric, cells.arm, task_key)
            )
            select
                metric, arm, task_key,
                min(case when value = lowest then attempt_id end) as lowest,
                min(case when value = highest then attempt_id end) as highest
            from ranked group by metric, arm, task_key
        """)
        self.ends = {(row["metric"], row["arm"], row["task_key"]): row for row in found}

    def of(self, trait: Trait, difference: float, shows_lowest: bool = False) -> Row:
        """From the task with the widest gap. The example is the highest of the higher arm."""
        sign = 1 if difference > 0 else -1
        side = max(
            (side for side in trait.sides if side["highest"] or trait.kind == "task"),
            key=lambda side: sign * (side["arm_mean"] - side["baseline_mean"]),
        )
        is_higher = side["arm_mean"] >= side["baseline_mean"]
        arms = ("arm", "baseline") if is_higher else ("baseline", "arm")
        high, low = (self.ends[side["metric"], side[key], side["task_key"]] for key in arms)
        ids = (low["lowest"], high["highest"]) if shows_lowest else (high["highest"], low["lowest"])
        return dict(zip(("example_attempt_id", "other_attempt_id"), ids, strict=True))
