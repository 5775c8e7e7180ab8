"""M14: a comparison within each slice, and whether the effect there differs from the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import hypot

from ledger.engine.session import Session
from ledger.errors import NotFoundError
from ledger.stats import trials
from ledger.stats.contrast import Contrast
from ledger.stats.evidence import parts_of
from ledger.stats.intervals import Estimate
from ledger.stats.methods import Finding
from queries.literals import literal, one_of

FEWEST_TASKS = 5
"""For an interval about new tasks. Among lanes the lane is the unit, and any slice will do."""
COLUMNS = {
    "category": "category",
    "repo": "repo_id",
    "difficulty": "difficulty",
    "mode": "task_mode",
    "family": "family",
}
UNNAMED = "(none)"


@dataclass(frozen=True)
class Slice:
    name: str
    contrast: Contrast
    finding: Finding
    gap: Estimate | None = None
    """Its difference less that of all the rest."""

    @property
    def task_count(self) -> int:
        part = self.contrast
        return int(
            max(row["task_count"] for row in ([part.pooled] if part.pooled else part.rounds))
        )


def slices(whole: Contrast, by: str) -> Iterator[Slice]:
    conditions = conditions_for(whole.session, by)
    found = zip(conditions, parts_of(whole, [*conditions.values()]), strict=True)
    parts = {name: part for name, part in found if part}
    tested = [name for name, part in parts.items() if is_large_enough(part)]
    others = parts_of(whole, [f"not ({conditions[name]})" for name in tested])
    rests = dict(zip(tested, others, strict=True))

    for name, part in parts.items():
        shared = replace(part, family_size=whole.family_size * max(1, len(tested)))
        finding = shared.findings[0]
        if name not in rests:
            why = f"needs {FEWEST_TASKS} tasks"
            bare = Estimate(finding.estimate.difference, why_no_interval=why)
            yield Slice(name, shared, replace(finding, estimate=bare))
        elif rest := rests[name]:
            yield Slice(name, shared, finding, gap(shared, rest))
        else:
            yield Slice(name, shared, finding)


def is_large_enough(part: Contrast) -> bool:
    return part.pooled is None or part.pooled["task_count"] >= FEWEST_TASKS


def gap(part: Contrast, rest: Contrast) -> Estimate:
    if part.pooled and rest.pooled:
        rows = (part.pooled, rest.pooled)
        dof = min(row["task_count"] for row in rows) - 1
        inside, outside = (
            trials.headline(row, dof, trials.looks_at(row, part.is_count_fixed), part.alpha)
            for row in rows
        )
    else:
        inside = part.findings[0].estimate
        outside = replace(rest, family_size=part.family_size).findings[0].estimate
    difference = inside.difference - outside.difference
    if inside.half_width is None or outside.half_width is None:
        why = inside.why_no_interval or outside.why_no_interval
        return Estimate(difference, why_no_interval=why)
    return Estimate(difference, hypot(inside.half_width, outside.half_width))


def conditions_for(session: Session, by: str) -> dict[str, str]:
    """Each slice's name, and the condition on cells that picks it. None is ever null."""
    if by == "tag":
        tagged = "round_tags where round_id in (select round_id from metric_cells)"
        found = {
            tag: one_of(
                "round_id", session.values("round_id", f"{tagged} and tag = {literal(tag)}")
            )
            for tag in session.values("tag", tagged)
        }
        unnamed = f"not {one_of('round_id', session.values('round_id', tagged))}"
    else:
        column = COLUMNS[by]
        names = session.values(column, "metric_cells")
        found = {name: f"{column} is not distinct from {literal(name)}" for name in names}
        unnamed = f"{column} is null"
    if not found:
        what = "round" if by == "tag" else "task"
        raise NotFoundError(f"No {what} of the selection has a {by}, so --by {by} has no slices.")
    return found | {UNNAMED if UNNAMED not in found else f"({UNNAMED})": unnamed}
