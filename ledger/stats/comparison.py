"""Answer a question: pick the evidence for each arm and metric, and apply the methods to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ledger.engine.session import Row, Session
from ledger.errors import NotFoundError
from ledger.stats import fairness
from ledger.stats.contrast import CELL, Contrast
from ledger.stats.question import SCORERS, Question, Scope, scoped
from queries.literals import literal, one_of

RECORDED = "recorded"
POOL = ("arm", "metric", "scorer", "max_value")


@dataclass(frozen=True)
class Comparison:
    session: Session
    """Its statistical views hold only what was asked about."""
    scope: Scope
    contrasts: list[Contrast]
    unanswered: list[tuple[str, str, str | None]]
    """The arms, metrics and scorers that were asked for, and that no round can compare."""

    def basis(self, contrast: Contrast) -> Row:
        """Lanes, exclusions and dropped tasks, in the rounds that were used. No copy counts."""
        is_arm = f"arm = {literal(contrast.arm)}"
        (counted,) = self.session.rows(f"""
            select
                count(*) filter (where not is_valid and {is_arm}) as arm_excluded,
                count(*) filter (where not is_valid and not {is_arm}) as baseline_excluded,
                count(distinct round_id || '/' || task_id) as tasks
            from {contrast.counted_cells}
        """)
        last = contrast.running[-1]
        return {
            "round_count": len(contrast.rounds),
            "arm_lanes": sum(row["arm_lanes"] for row in contrast.rounds),
            "baseline_lanes": sum(row["baseline_lanes"] for row in contrast.rounds),
            "arm_excluded": counted["arm_excluded"],
            "baseline_excluded": counted["baseline_excluded"],
            "tasks_dropped": counted["tasks"] - sum(row["task_count"] for row in contrast.rounds),
            **{
                key: last[key]
                for key in ("arm_mean", "baseline_mean", "lowest_difference", "highest_difference")
            },
        }

    def repeating_rounds(self, contrast: Contrast) -> dict[str, list[str]]:
        """The rounds that were left out for being copies, each with the arms that are."""
        unused = f"{contrast.cells} and is_valid and not {one_of('round_id', contrast.round_ids)}"
        found = defaultdict(list)
        for round_id, arm in self.session.tuples(f"""
            select round_id, arm
            from (
                select round_id, arm, {CELL} in (select {CELL} from {contrast.repeats}) as is_copy
                from {unused}
            ) as cells
            group by round_id, arm
            having bool_and(is_copy)
            order by round_id, arm
        """):
            found[round_id].append(arm)
        return found

    def examination(self, contrasts: Sequence[Contrast]) -> fairness.Examination:
        """Of the data behind these contrasts, with the copies of it that were left out."""
        rounds_by_arm: dict[str, set[str]] = defaultdict(set)
        for contrast in contrasts:
            copied = self.session.values("round_id", contrast.repeats)
            for arm in (contrast.arm, contrast.baseline):
                rounds_by_arm[arm] |= {*contrast.round_ids, *copied}
        metrics = {contrast.metric for contrast in contrasts}
        return fairness.of_arms(self.session, rounds_by_arm, metrics, self.scope.baseline)


def compare(session: Session, question: Question) -> Comparison:
    session, scope = scoped(session, question)
    running = pools(session.rows("select * from running_differences order by look"))
    reuse = pools(session.rows("select * from round_pools"))
    per_round = {
        (row["round_id"], *pool_of(row)): row
        for row in session.rows("select * from round_differences")
    }

    contrasts, unanswered = [], []
    for metric in scope.metrics:
        scorer = scorer_for(metric, question.scorer, set(running))
        for arm in scope.arms:
            # Scales are never pooled. The one with the most rounds stands; the rest are listed.
            scales = [key for key in running if key[:3] == (arm, metric, scorer)]
            if not scales:
                unanswered.append((arm, metric, scorer))
                continue
            key = max(scales, key=lambda key: (len(running[key]), running[key][-1]["round_id"]))
            rounds = [per_round[row["round_id"], *key] for row in running[key]]
            evidence = (rounds, running[key], reuse[key][0])
            contrasts.append(
                Contrast(arm, scope.baseline, metric, key[2], *evidence, question.fixed_rounds)
            )
    if not contrasts:
        by = f" by the scorer {question.scorer}" if question.scorer else ""
        raise NotFoundError(
            f"No round has {' or '.join(scope.metrics)}{by} for both {scope.baseline} and another "
            f"arm on the same task and scale.{exclusions(session)} "
            "`roundledger report` shows what each round has."
        )
    return Comparison(session, scope, with_family(contrasts, scope), unanswered)


def exclusions(session: Session) -> str:
    valid = set(session.values("arm", "metric_cells where is_valid"))
    emptied = [arm for arm in session.values("arm", "metric_cells") if arm not in valid]
    return f" Every result of {' and '.join(emptied)} is excluded." if emptied else ""


def scorer_for(metric: str, asked: str | None, available: set[tuple[Any, ...]]) -> str | None:
    """One scorer for all arms, so that their results can be read side by side."""
    scorers = {scorer for _, each, scorer, _ in available if each == metric}
    if RECORDED in scorers:
        return RECORDED
    return asked or next((scorer for scorer in SCORERS if scorer in scorers), None)


def with_family(contrasts: list[Contrast], scope: Scope) -> list[Contrast]:
    """M8: the primary comparison keeps the whole error rate, and all others share one."""
    primary = [c for c in contrasts if (c.arm, c.metric) == (scope.primary_arm, scope.primary)]
    family = [contrast for contrast in contrasts if contrast not in primary]
    return [
        *(replace(contrast, is_primary=True) for contrast in primary),
        *(replace(contrast, family_size=len(family)) for contrast in family),
    ]


def pool_of(row: Row) -> tuple[Any, ...]:
    return tuple(row[key] for key in POOL)


def pools(rows: list[Row]) -> dict[tuple[Any, ...], list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[pool_of(row)].append(row)
    return found
