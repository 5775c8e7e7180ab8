"""What an analyst asks, and how it is resolved against the ledger."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass, fields
from typing import TypedDict

from ledger.engine.session import Row, Session
from ledger.errors import NotFoundError, UsageError
from ledger.names import matching, require
from queries.literals import literal, one_of
from queries.metrics import about

Names = str | Sequence[str]

SCORERS = ("check", "judge", "self")
"""Strongest first."""
REAL_BUILDS = {"include": "true", "exclude": "not is_real_build", "only": "is_real_build"}
CELL_FILTERS = {"tasks": "task_id", "repos": "repo_id", "modes": "task_mode", "models": "model"}
OF_OUTCOMES = {"score", "success"}
"""The usual metrics. They need no call or token counted, which is most of a comparison's time."""
NOTHING_RECORDED = (
    "select round_id, lane_id, task_id, scorer as metric, score as amount from outcomes where false"
)


class Options(TypedDict, total=False):
    """The keyword arguments of `Ledger.compare` and its siblings. `Question` describes them."""

    arms: Names
    metrics: Names
    scorer: str | None
    primary: str | None
    primary_arm: str | None
    fixed_rounds: bool
    rounds: Names
    tags: Names
    repos: Names
    tasks: Names
    modes: Names
    models: Names
    real_builds: str | None
    errors: str


@dataclass
class Question:
    baseline: str | None = None
    """Else the one that the rounds declare, else the only arm that is named like a control."""
    arms: Names = ()
    """Else every other arm."""
    metrics: Names = ()
    """Else the primary one. `all` is every metric that has values."""
    scorer: str | None = None
    primary: str | None = None
    primary_arm: str | None = None
    fixed_rounds: bool = False
    """The number of rounds was fixed before any was run, so M4 gives the verdict, not M6."""
    rounds: Names = ()
    """This and the filters below take names or globs. Any one of a filter's values will do."""
    tags: Names = ()
    repos: Names = ()
    tasks: Names = ()
    modes: Names = ()
    models: Names = ()
    real_builds: str | None = None
    """`include`, `exclude` or `only`. Else they are left out, unless there is nothing else."""
    errors: str = "exclude"
    """`exclude` or `fail`: what becomes of attempts where the check or infrastructure broke."""

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self) if field.default == ()):
            if isinstance(value := getattr(self, name), str):
                setattr(self, name, (value,))
        if self.real_builds not in (None, *REAL_BUILDS):
            raise UsageError(f"real_builds must be one of: {', '.join(REAL_BUILDS)}.")
        if self.errors not in ("exclude", "fail"):
            raise UsageError("errors must be exclude or fail.")
        if self.scorer not in (None, *SCORERS):
            raise UsageError(f"The scorer must be one of: {', '.join(SCORERS)}.")


@dataclass(frozen=True)
class Scope:
    """A question with every default filled in."""

    round_ids: list[str]
    baseline: str
    arms: list[str]
    metrics: list[str]
    primary: str
    primary_arm: str | None
    sets_builds_apart: bool
    errors_fail: bool


def scoped(session: Session, question: Question) -> tuple[Session, Scope]:
    """Resolve the question, and give a session whose statistical views are restricted to it."""
    round_ids = matching(question.rounds, session.values("round_id", "current_rounds"), "round")
    if question.tags:
        tags = matching(question.tags, session.values("tag", "round_tags"), "tag")
        tagged = session.values("round_id", f"round_tags where {one_of('tag', tags)}")
        round_ids = [each for each in round_ids if each in tagged]
    if not round_ids:
        raise NotFoundError("No round is left to compare. `roundledger rounds` lists them.")
    chosen = one_of("round_id", round_ids)

    conditions = [chosen]
    for name, column in CELL_FILTERS.items():
        if patterns := getattr(question, name):
            known = session.values(
                column, f"{'lanes' if name == 'models' else 'tasks'} where {chosen}"
            )
            conditions.append(one_of(column, matching(patterns, known, name.removesuffix("s"))))
    builds = question.real_builds
    kinds = session.values("is_real_build", f"tasks where {chosen}")
    sets_builds_apart = builds is None and len(kinds) > 1
    conditions.append(REAL_BUILDS["exclude" if sets_builds_apart else builds or "include"])
    session = session.narrowed("metric_cells", " and ".join(conditions))
    if errors_fail := question.errors == "fail":
        session = session.replaced("error_rule", "select true as errors_fail")

    known_arms = session.values("arm", f"lanes where not is_judge and {chosen}")
    declared = session.rows(f"select * from declared_comparisons where {chosen}")
    # A lane that only a judge has scored has handed in no result.
    scored_arms = session.values(
        "arm",
        f"(select round_id, arm from lanes where has_result and not is_judge "
        f"union select round_id, arm from outcomes) as scored where {chosen}",
    )
    controls = session.values("arm", f"control_names where {chosen}")
    baseline = question.baseline or default_baseline(scored_arms, controls, declared)
    # Arms from other harnesses are often a name and a setting, and the name alone may be enough.
    with_setting = [arm for arm in known_arms if arm.rpartition("-")[0] == baseline]
    if baseline not in known_arms and len(with_setting) == 1:
        (baseline,) = with_setting
    require(baseline, known_arms, "arm", "The selection")
    alongside = f"round_id in (select round_id from lanes where arm = {literal(baseline)})"
    beside = session.values("arm", f"lanes where not is_judge and {chosen} and {alongside}")
    arms = matching(question.arms, known_arms, "arm") if question.arms else beside
    if not (arms := [arm for arm in arms if arm != baseline]):
        raise NotFoundError(f"No other arm shares a round with {baseline}.")

    declared = [d for d in declared if d["baseline"] in (None, baseline)]
    primary_arm = question.primary_arm or agreed({d["primary_arm"] for d in declared})
    if question.primary_arm:
        require(question.primary_arm, arms, "arm", "The comparison")
    stated = question.primary or agreed({d["primary_metric"] for d in declared})
    if {*question.metrics, stated} <= {None, *OF_OUTCOMES}:
        session = session.replaced("recorded_metrics", NOTHING_RECORDED)
    known_metrics = session.values("metric", "metric_cells where is_valid")
    usual = "score" if "score" in known_metrics else "success"
    primary = metric_named(stated or usual, known_metrics)
    metrics = chosen_metrics(question.metrics or [primary], known_metrics, primary)
    if question.primary:
        require(primary, known_metrics, "values for the metric", "The selection")

    pairs = [f"baseline = {literal(baseline)}", one_of("arm", arms), one_of("metric", metrics)]
    primary_arm = primary_arm or (arms[0] if len(arms) == 1 else None)
    scope = Scope(
        round_ids, baseline, arms, metrics, primary, primary_arm, sets_builds_apart, errors_fail
    )
    return session.narrowed("arm_pairs", " and ".join(pairs)), scope


def default_baseline(arms: list[str], controls: list[str], declared: list[Row]) -> str:
    if baseline := agreed({row["baseline"] for row in declared}) or agreed({*arms} & {*controls}):
        return baseline
    if not arms:
        raise NotFoundError("The selection has no results to compare.")
    raise UsageError(f"Name the arm to compare against with --baseline: {', '.join(arms)}.")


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
