"""What an analyst asks, and how it is resolved against the ledger."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass

from ledger.engine.session import Row, Session
from ledger.errors import LedgerError, NotFoundError, UsageError
from ledger.names import matching, require
from ledger.stats.contrast import CELL
from ledger.stats.selection import Filters, Names, Selected, Selection, selected
from ledger.stats.study import Study, studies, studies_among
from queries.generated import recorded
from queries.literals import literal, one_of
from queries.metrics import METRICS, about

SCORERS = ("check", "judge", "self")
"""Strongest first."""
RECORDED = "recorded"
"""Stands for the scorer of a measure of effort."""


class Options(Filters, total=False):
    """The keyword arguments of `Ledger.compare` and its siblings. `Question` describes them."""

    metrics: Names
    scorer: str | None
    primary: str | None
    primary_arm: str | None
    fixed_rounds: bool


@dataclass
class Question(Selection):
    baseline: str | None = None
    """Else the one that the rounds declare, else the only arm that is named like a control."""
    metrics: Names = ()
    """Else the primary one. `all` is every metric that has values."""
    scorer: str | None = None
    """Else the one that the rounds declare, else the strongest."""
    primary: str | None = None
    primary_arm: str | None = None
    fixed_rounds: bool = False
    """The number of rounds was fixed before any was run, so one look gives the verdict."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scorer not in (None, *SCORERS):
            raise UsageError(f"The scorer must be one of: {', '.join(SCORERS)}.")


@dataclass(frozen=True)
class Scope(Selected):
    """A question with every default filled in."""

    baseline: str
    arms: list[str]
    metrics: list[str]
    primary: str
    primary_arm: str | None
    primary_scorer: str | None
    """None unless the rounds declare one."""
    studies: list[Study]
    """Those that have a round in the selection."""
    whole_study_ids: list[str]
    """Those of which the filters take nothing out."""


def scoped(session: Session, question: Question) -> tuple[Session, Scope]:
    """Resolve the question, and give a session whose statistical views are restricted to it."""
    whole = session
    session, selection = selected(whole, question)
    chosen = one_of("round_id", selection.round_ids)

    known_arms = session.values("arm", f"lanes where not is_judge and {chosen}")
    declared = session.rows(f"select * from declared_comparisons where {chosen}")
    touched = studies(whole, studies_among(declared, question.fixed_rounds))
    intact = [each.study_id for each in touched if has_all(session, selection, whole, each)]
    if not (baseline := question.baseline or usual_baseline(session, chosen)):
        raise no_baseline(scored_arms(session, chosen))
    # Arms from other harnesses are often a name and a setting, and the name alone may be enough.
    with_setting = [arm for arm in known_arms if arm.rpartition("-")[0] == baseline]
    if baseline not in known_arms and len(with_setting) == 1:
        (baseline,) = with_setting
    require(baseline, known_arms, "arm", "The selection")
    alongside = f"round_id in (select round_id from lanes where arm = {literal(baseline)})"
    beside = session.values("arm", f"lanes where not is_judge and {chosen} and {alongside}")
    arms = matching(question.arms, known_arms, "arm") if question.arms else beside
    if not (arms := [arm for arm in arms if arm != baseline]):
        raise NotFoundError(
            f"No other arm shares a round with {baseline}. `roundledger rank` sets the arms of "
            "different rounds side by side, and `ingest --round` puts files in one round."
        )

    declared = [d for d in declared if d["baseline"] in (None, baseline)]
    primary_arm = question.primary_arm or agreed({d["primary_arm"] for d in declared})
    if question.primary_arm:
        require(question.primary_arm, arms, "arm", "The comparison")
    session, metrics, primary = with_metrics(session, question, declared)

    pairs = [f"baseline = {literal(baseline)}", one_of("arm", arms), one_of("metric", metrics)]
    primary_arm = primary_arm or (arms[0] if len(arms) == 1 else None)
    scope = Scope(
        **vars(selection),
        baseline=baseline,
        arms=arms,
        metrics=metrics,
        primary=primary,
        primary_arm=primary_arm,
        primary_scorer=declared_scorer(question, declared),
        studies=touched,
        whole_study_ids=intact,
    )
    return session.narrowed("arm_pairs", " and ".join(pairs)), scope


def has_all(session: Session, selection: Selected, whole: Session, study: Study) -> bool:
    """Does the session have just the attempts that the study looks at?"""
    if not {*study.round_ids} <= {*selection.round_ids}:
        return False
    own, _ = selected(whole, Selection(rounds=study.round_ids))
    cells = f"metric_cells where {one_of('round_id', study.round_ids)}"
    left, every = (
        each.replaced("recorded_metrics", recorded([])).values(CELL, cells)
        for each in (session, own)
    )
    return left == every


def declared_scorer(question: Question, declared: list[Row]) -> str | None:
    """It was named together with a metric, so it falls away if `--primary` names another."""
    metric = agreed({row["primary_metric"] for row in declared}) or "score"
    if question.primary and about(question.primary).name != about(metric).name:
        return None
    return agreed({row["primary_scorer"] for row in declared})


def with_metrics(
    session: Session, question: Question, declared: list[Row], also: Sequence[str] = ()
) -> tuple[Session, list[str], str]:
    """A session that counts only what is needed, the metrics asked for, and the primary one."""
    stated = question.primary or agreed({row["primary_metric"] for row in declared})
    needed = {about(name).name for name in (*question.metrics, *also, stated or "score")}
    # A metric's name may turn out to be a dimension's, or a typo that needs all names for a hint.
    whole = "all" in needed or not needed <= METRICS.keys()
    lean = session if whole else session.replaced("recorded_metrics", recorded(needed))
    known = lean.values("metric", "metric_cells where is_valid")
    if not {about(name).name for name in question.metrics} <= {*known}:
        lean, known = session, session.values("metric", "metric_cells where is_valid")
    if others := needed - {"all", *METRICS, *known}:
        behaviours = session.values("behaviour", "known_behaviours")
        for name in others & {*question.metrics}:
            require(name, [*known, *behaviours], "values for the metric", "The selection")
        if wanted := others & {*behaviours}:
            chosen = f"select * from behaviour_metrics where {one_of('metric', wanted)}"
            lean = lean.settled("extra_metrics", chosen)
            known = lean.values("metric", "metric_cells where is_valid")
    primary = metric_named(stated or ("score" if "score" in known else "success"), known)
    metrics = chosen_metrics(question.metrics or [primary], known, primary)
    if question.primary:
        require(primary, known, "values for the metric", "The selection")
    return lean, metrics, primary


def usual_baseline(session: Session, in_rounds: str) -> str | None:
    """The one that the rounds declare, else the only arm that is named like a control."""
    declared = session.values("baseline", f"declared_comparisons where {in_rounds}")
    controls = session.values("arm", f"control_names where {in_rounds}")
    return agreed({*declared}) or agreed({*scored_arms(session, in_rounds)} & {*controls})


def scored_arms(session: Session, in_rounds: str) -> list[str]:
    # A lane that only a judge has scored has handed in no result.
    return session.values(
        "arm",
        f"(select round_id, arm from lanes where has_result and not is_judge "
        f"union select round_id, arm from outcomes) as scored where {in_rounds}",
    )


def no_baseline(arms: list[str]) -> LedgerError:
    if not arms:
        return NotFoundError("The selection has no results to compare.")
    instead = " `roundledger rank` needs none." if len(arms) > 2 else ""
    return UsageError(
        f"Name the arm to compare against with --baseline: {', '.join(arms)}.{instead}"
    )


def agreed(values: Set[str | None]) -> str | None:
    stated = {*values} - {None}
    return stated.pop() if len(stated) == 1 else None


def chosen_metrics(asked: Sequence[str], known: list[str], primary: str) -> list[str]:
    if not known:
        raise NotFoundError("The selection has no valid results to compare.")
    if "all" in asked:
        ranked = sorted(known, key=lambda metric: metric != primary)
        return [metric for metric in ranked if about(metric).is_in_all]
    metrics = list(dict.fromkeys(metric_named(name, known) for name in asked))
    for metric in metrics:
        require(metric, known, "values for the metric", "The selection")
    return metrics


def metric_named(name: str, known: list[str]) -> str:
    """A dimension answers to its own name while the metric of that name has no values."""
    metric, dimension = about(name).name, f"{name}_dimension"
    return dimension if metric not in known and dimension in known else metric
