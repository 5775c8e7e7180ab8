"""The filters that every report, ranking and comparison takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TypedDict

from ledger.engine.session import Session
from ledger.errors import NotFoundError, UsageError
from ledger.names import matching
from queries.literals import one_of

Names = str | Sequence[str]

REAL_BUILDS = {"include": "true", "exclude": "not is_real_build", "only": "is_real_build"}
TRAITS = {
    "tasks": ("task", "task_id", "tasks"),
    "repos": ("repo", "repo_id", "tasks"),
    "modes": ("mode", "task_mode", "tasks"),
    "categories": ("category", "category", "tasks"),
    "difficulties": ("difficulty", "difficulty", "tasks"),
    "models": ("model", "model", "lanes"),
}
"""For each filter: what a user calls its values, their column, and the view that has them."""


class Filters(TypedDict, total=False):
    """Keyword arguments of several methods of `Ledger`. `Selection` describes them."""

    arms: Names
    rounds: Names
    tags: Names
    repos: Names
    tasks: Names
    without_tasks: Names
    modes: Names
    categories: Names
    difficulties: Names
    models: Names
    real_builds: str | None
    errors: str


@dataclass(kw_only=True)
class Selection:
    arms: Names = ()
    """This and the filters below take names or globs. Any one of a filter's values will do."""
    rounds: Names = ()
    tags: Names = ()
    repos: Names = ()
    tasks: Names = ()
    without_tasks: Names = ()
    modes: Names = ()
    categories: Names = ()
    difficulties: Names = ()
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


@dataclass(frozen=True)
class Selected:
    """What a selection comes to in one ledger."""

    round_ids: list[str]
    sets_builds_apart: bool
    errors_fail: bool
    without_task_ids: list[str]


def selected(session: Session, selection: Selection) -> tuple[Session, Selected]:
    """A session whose `metric_cells` pass every filter but that of arms."""
    round_ids = chosen_rounds(session, selection)
    chosen = one_of("round_id", round_ids)
    conditions = [
        chosen,
        *trait_conditions(session, selection, "tasks", chosen),
        *trait_conditions(session, selection, "lanes", chosen),
    ]
    if without := unwanted_tasks(session, selection, chosen):
        conditions.append(f"not {one_of('task_id', without)}")

    builds = selection.real_builds
    kinds = session.values("is_real_build", f"tasks where {chosen}")
    sets_builds_apart = builds is None and len(kinds) > 1
    conditions.append(REAL_BUILDS["exclude" if sets_builds_apart else builds or "include"])
    session = session.narrowed("metric_cells", " and ".join(conditions))
    errors_fail = selection.errors == "fail"
    return ruled(session, selection), Selected(round_ids, sets_builds_apart, errors_fail, without)


def ruled(session: Session, selection: Selection) -> Session:
    """A session that follows the rule for errors."""
    if selection.errors == "fail":
        return session.replaced("error_rule", "select true as errors_fail")
    return session


def trait_conditions(session: Session, selection: Selection, of: str, chosen: str) -> list[str]:
    """What the rows of `tasks` or of `lanes` must meet. `chosen` is the condition on rounds."""
    return [
        one_of(column, matching(patterns, session.values(column, f"{view} where {chosen}"), noun))
        for name, (noun, column, view) in TRAITS.items()
        if view == of and (patterns := getattr(selection, name))
    ]


def unwanted_tasks(session: Session, selection: Selection, chosen: str) -> list[str]:
    if not selection.without_tasks:
        return []
    known = session.values("task_id", f"tasks where {chosen}")
    return matching(selection.without_tasks, known, "task")


def chosen_rounds(session: Session, selection: Selection) -> list[str]:
    round_ids = matching(selection.rounds, session.values("round_id", "current_rounds"), "round")
    if selection.tags:
        tags = matching(selection.tags, session.values("tag", "round_tags"), "tag")
        tagged = session.values("round_id", f"round_tags where {one_of('tag', tags)}")
        round_ids = [each for each in round_ids if each in tagged]
    if not round_ids:
        raise NotFoundError("No round is left to compare. `roundledger rounds` lists them.")
    return round_ids
