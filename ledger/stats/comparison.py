"""Answer a question: pick the evidence for each arm and metric, and apply the methods to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ledger.engine.session import Session
from ledger.errors import NotFoundError
from ledger.stats import fairness
from ledger.stats.contrast import CELL, Contrast
from ledger.stats.evidence import Evidence
from ledger.stats.question import RECORDED, SCORERS, Question, Scope, scoped
from queries.literals import literal, one_of


@dataclass(frozen=True)
class Comparison:
    session: Session
    """Its statistical views hold only what was asked about."""
    scope: Scope
    contrasts: list[Contrast]
    unanswered: list[tuple[str, str, str | None]]
    """The arms, metrics and scorers that were asked for, and that no round can compare."""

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
    evidence = Evidence(session, question.fixed_rounds)
    contrasts, unanswered = [], []
    for metric in scope.metrics:
        scorer = scorer_for(question.scorer, evidence.scorers(metric), scope.primary_scorer)
        for arm in scope.arms:
            if scorer and (contrast := evidence.contrast(arm, scope.baseline, metric, scorer)):
                contrasts.append(under_its_study(contrast, scope, evidence.scorers(metric)))
            else:
                unanswered.append((arm, metric, scorer))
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


def scorer_for(asked: str | None, scorers: set[str], declared: str | None = None) -> str | None:
    """One scorer for all arms, so that their results can be read side by side."""
    if RECORDED in scorers:
        return RECORDED
    return asked or next((each for each in (declared, *SCORERS) if each in scorers), None)


def under_its_study(contrast: Contrast, scope: Scope, scorers: set[str]) -> Contrast:
    """It comes under a study's rule if it has all of that study, and no other round."""
    for study in scope.studies:
        is_whole = study.is_rule_kept and study.study_id in scope.whole_study_ids
        if not (is_whole and {*contrast.round_ids} <= {*study.round_ids}):
            continue
        own = f"{contrast.is_pool} and study_id = {literal(study.study_id)}"
        looks = contrast.session.rows(f"select * from {study.view} where {own} order by look")
        if len(looks) < len(contrast.rounds):
            continue
        is_deciding = (
            contrast.arm in study.deciding_arms
            and contrast.baseline == study.baseline
            and study.is_about(contrast.metric)
            and contrast.scorer == scorer_for(study.primary_scorer, scorers)
        )
        pooled = contrast.pooled if study.has_sweeps else None
        return replace(contrast, study=study, looks=looks, is_deciding=is_deciding, pooled=pooled)
    return contrast


def with_family(contrasts: list[Contrast], scope: Scope) -> list[Contrast]:
    """M8: the primary comparison keeps the whole error rate, and all others share one.

    Those that a study stops on keep the share that they have there, whatever else is asked.
    """
    first, family = [], []
    for contrast in contrasts:
        if contrast.study and contrast.is_deciding:
            count = len(contrast.study.deciding_arms)
            first.append(replace(contrast, is_primary=count == 1, family_size=count))
        elif contrast.study is None and is_primary(contrast, scope):
            first.append(replace(contrast, is_primary=True))
        else:
            family.append(contrast)
    return [*first, *(replace(contrast, family_size=len(family)) for contrast in family)]


def is_primary(contrast: Contrast, scope: Scope) -> bool:
    is_scorer = scope.primary_scorer is None or contrast.scorer in (scope.primary_scorer, RECORDED)
    return is_scorer and (contrast.arm, contrast.metric) == (scope.primary_arm, scope.primary)
