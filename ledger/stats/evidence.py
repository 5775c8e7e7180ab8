"""Gather what the views say of each pair of arms, whole or in parts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ledger.engine.session import Row, Session
from ledger.stats.contrast import Contrast

POOL = ("arm", "baseline", "metric", "scorer", "max_value")
PARTS_AT_ONCE = 100

Pools = dict[tuple[Any, ...], list[Row]]


class Evidence:
    def __init__(self, session: Session, is_count_fixed: bool) -> None:
        self.session, self.is_count_fixed = session, is_count_fixed
        self.running = pools(session.rows("select * from running_differences order by look"))
        self.reuse = pools(session.rows("select * from round_pools"))
        self.alone = pools(session.rows("select * from round_differences"))

    @cached_property
    def pooled(self) -> Pools:
        return pools(self.session.rows("select * from pooled_differences"))

    def scorers(self, metric: str) -> set[str]:
        return {scorer for _, _, each, scorer, _ in self.running if each == metric}

    def contrast(self, arm: str, baseline: str, metric: str, scorer: str) -> Contrast | None:
        """Scales are never pooled. The one with the most rounds stands."""
        names = (arm, baseline, metric, scorer)
        if not (scales := [key for key in self.running if key[:4] == names]):
            return None
        key = max(scales, key=lambda k: (len(self.running[k]), self.running[k][-1]["round_id"]))
        alone = {row["round_id"]: row for row in self.alone[key]}
        rounds = [alone[row["round_id"]] for row in self.running[key]]
        is_pooled = all(row["is_independent"] for row in rounds) and key in self.pooled
        pooled = self.pooled[key][0] if is_pooled else None
        rows = (rounds, self.running[key], self.reuse[key][0], pooled)
        return Contrast(self.session, *names, *rows, self.is_count_fixed)


def parts_of(whole: Contrast, conditions: Sequence[str]) -> list[Contrast | None]:
    """The contrast on the cells that meet each condition. None where no task is left.

    A study's rule is for the whole, so a part gets the usual method.
    """
    if whole.pooled is None:
        return [part_of_lanes(whole, condition) for condition in conditions]
    starts = range(0, len(conditions), PARTS_AT_ONCE)
    batches = (conditions[start : start + PARTS_AT_ONCE] for start in starts)
    return [part for batch in batches for part in parts_of_trials(whole, batch)]


def parts_of_trials(whole: Contrast, conditions: Sequence[str]) -> list[Contrast | None]:
    parts = " union all ".join(
        f"select *, {number} as part_no from pair_trials where {condition}"
        for number, condition in enumerate(conditions)
    )
    session = whole.session.replaced("parted_trials", parts)
    rows = session.rows(f"select * from pooled_differences where {whole.is_pool}")
    found = {row["part_no"]: row for row in rows}
    return [
        replace(whole, session=session, pooled=found[number], condition=condition, study=None)
        if number in found
        else None
        for number, condition in enumerate(conditions)
    ]


def part_of_lanes(whole: Contrast, condition: str) -> Contrast | None:
    session = whole.session.narrowed("metric_cells", condition)
    part = Evidence(session, whole.is_count_fixed).contrast(**whole.names)
    return part and replace(part, is_primary=whole.is_primary, family_size=whole.family_size)


def pools(rows: list[Row]) -> Pools:
    found = defaultdict(list)
    for row in rows:
        found[tuple(row[key] for key in POOL)].append(row)
    return dict(found)
