"""Test every trait that could set an arm apart from the baseline, under one error rate."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ledger.engine.session import Row, Session
from ledger.stats.comparison import Comparison
from ledger.stats.contrast import Contrast
from ledger.stats.evidence import Evidence
from ledger.stats.explaining.one_task import on_one_task
from ledger.stats.intervals import ALPHA, NO_VARIATION
from ledger.stats.question import RECORDED, Question
from ledger.stats.selection import selected
from queries.generated import recorded
from queries.literals import literal, one_of

KINDS = ("behaviour", "ending", "test", "task")
FEWEST_TASKS = 5
"""A test that fewer tasks have is compared on each of them by itself."""
BOTH_TRIED = "arm_count > 0 and baseline_count > 0 and has_one_scale"


@dataclass(frozen=True)
class Trait:
    """Something that is measured in an arm and in the baseline."""

    kind: str
    name: str
    sides: list[Row]
    """Its rows of `task_sides`."""
    contrast: Contrast | None = None
    """Over all those tasks. With none, there is only one task."""

    def measured(self, alpha: float) -> Row:
        side = self.sides[0]
        if self.contrast:
            contrast = replace(self.contrast, family_size=round(ALPHA / alpha))
            means, estimate = contrast.pooled or contrast.running[-1], contrast.findings[0].estimate
            difference, note = estimate.difference, estimate.why_no_interval
            low, high = estimate.low, estimate.high
            if low is not None and high is not None:
                low, high = max(low, -1), min(high, 1)
        else:
            means, difference = side, side["arm_mean"] - side["baseline_mean"]
            low, high = on_one_task(side, alpha) or (None, None)
            note = "needs 2 attempts in each arm" if low is None else None
        return {
            "kind": self.kind,
            "name": self.name,
            "difference": difference,
            "ci_low": low,
            "ci_high": high,
            "is_resolved": low is not None and high is not None and (low > 0 or high < 0),
            "arm": side["arm"],
            "baseline": side["baseline"],
            **{key: means[key] for key in ("arm_mean", "baseline_mean")},
            "arm_attempts": sum(each["arm_count"] for each in self.sides),
            "baseline_attempts": sum(each["baseline_count"] for each in self.sides),
            "task_count": len(self.sides),
            "task_id": None if self.contrast else side["task_id"],
            "note": note,
        }


def with_traits(whole: Session, question: Question, comparison: Comparison) -> Session:
    """A session in which each trait is a metric, beside that of the comparison."""
    session, _ = selected(whole, question)
    session = session.replaced("extra_metrics", "select * from trait_metrics")
    return session.replaced("recorded_metrics", recorded(())).narrowed(
        "arm_pairs",
        f"scenario = 'observed' and scorer = '{RECORDED}' "
        f"and baseline = {literal(comparison.scope.baseline)} "
        f"and {one_of('arm', [contrast.arm for contrast in comparison.contrasts])}",
    )


def differences(session: Session, comparison: Comparison) -> list[tuple[Trait, Row]]:
    """Strongest first. Each kind gets an equal part of the error rate, and shares it out."""
    traits = [*recorded_traits(session, comparison), *tasks(comparison)]
    counts = Counter(trait.kind for trait in traits)
    found = [(each, each.measured(ALPHA / len(counts) / counts[each.kind])) for each in traits]
    return sorted(
        (
            (trait, row | {"family_size": len(counts) * counts[trait.kind]})
            for trait, row in found
            if trait.contrast or abs(row["difference"]) > NO_VARIATION
        ),
        key=lambda pair: weakness(pair[1]),
    )


def recorded_traits(session: Session, comparison: Comparison) -> Iterator[Trait]:
    """One that neither arm ever shows is not tested."""
    by_metric = defaultdict(list)
    for side in session.rows(f"select * from task_sides where {BOTH_TRIED} order by task_key"):
        by_metric[side["arm"], side["metric"]].append(side)
    is_pooled = {
        key
        for key, sides in by_metric.items()
        if any(side["highest"] for side in sides)
        and (len(sides) >= FEWEST_TASKS or not key[1].startswith("test:"))
    }
    pooled = session.narrowed("arm_pairs", one_of("metric", {metric for _, metric in is_pooled}))
    evidence = Evidence(pooled, comparison.contrasts[0].is_count_fixed)
    for (arm, metric), sides in by_metric.items():
        kind, _, name = metric.partition(":")
        if (arm, metric) not in is_pooled:
            yield from (Trait(kind, name, [side]) for side in sides if side["highest"])
        elif contrast := evidence.contrast(arm, comparison.scope.baseline, metric, RECORDED):
            yield Trait(kind, name, sides, contrast)


def tasks(comparison: Comparison) -> Iterator[Trait]:
    for contrast in comparison.contrasts:
        sides = contrast.session.rows(
            f"select * from task_sides where {contrast.is_pool} and {BOTH_TRIED}"
        )
        namesakes = Counter(side["task_id"] for side in sides)
        for side in sides:
            name = side["task_key" if namesakes[side["task_id"]] > 1 else "task_id"]
            yield Trait("task", name, [side])


def weakness(row: Row) -> tuple[float, float, int, str, str, str]:
    """The difference over the half of its interval that faces 0. Above 1, it is resolved."""
    size = abs(row["difference"])
    nearest = row["ci_low" if row["difference"] > 0 else "ci_high"]
    half = None if nearest is None else abs(row["difference"] - nearest)
    strength = round(size / half, 9) if half else 0
    names = row["name"], row["arm"], row["task_id"] or ""
    return -strength, -round(size, 9), KINDS.index(row["kind"]), *names
