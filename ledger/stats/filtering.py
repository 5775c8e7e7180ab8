"""Restrict what a report reads to the rounds, lanes and tasks that its filters choose.

Only views near the figures are narrowed. Those that name arms and find copies see everything, so a
filter changes neither.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

from ledger.engine.session import Session
from ledger.errors import NotFoundError, UsageError
from ledger.names import matching
from ledger.stats.fairness import LANE, TASK, Examination, aware_of_copies, without_calls
from ledger.stats.selection import (
    REAL_BUILDS,
    Filters,
    Selection,
    chosen_rounds,
    ruled,
    trait_conditions,
    unwanted_tasks,
)
from queries.literals import one_of

ALL = "true"
OF_CELLS = ("ruled_outcomes", "protocol_results", "counted_adjudications", "examined_attempts")
OF_LANES = ("round_lanes", "examined_lanes")


@dataclass(frozen=True)
class Filtered:
    whole: Session
    """With no filter, and no rule for errors. A comparison or a ranking starts from this."""
    filters: Filters
    """Those that are in force, as keyword arguments that JSON can hold."""
    session: Session
    """Its scores, checks, protocol figures and flags follow the filters."""
    in_rounds: str = ALL
    """This and the next two are conditions in SQL, for the views that `session` leaves whole."""
    in_lanes: str = ALL
    in_tasks: str = ALL

    @property
    def is_narrowed(self) -> bool:
        return self.in_lanes != ALL

    @property
    def is_by_task(self) -> bool:
        return self.in_tasks != ALL

    @property
    def in_cells(self) -> str:
        return f"{self.in_lanes} and {self.in_tasks}"

    def examination(self) -> Examination:
        return Examination(without_calls(aware_of_copies(self.session)))


def filtered(whole: Session, filters: Filters | None, kept_arm: str | None = None) -> Filtered:
    """`kept_arm` stays though `arms` does not name it. Real builds stay unless a filter says."""
    selection = Selection(**(filters or {}))
    chosen = Filtered(whole, in_force(selection), ruled(whole, selection))
    if chosen.filters.items() <= {"errors": "fail", "real_builds": "include"}.items():
        return chosen
    if (round_id := whole.engine.round_id) is None:
        return narrowed(with_choices(chosen, selection, kept_arm))
    if selection.rounds:
        raise UsageError(f"--round chooses among all rounds. Leave out either it or {round_id}.")
    try:
        return narrowed(with_choices(chosen, selection, kept_arm))
    except NotFoundError as error:
        raise NotFoundError(str(error).replace("The ledger", f"Round {round_id}", 1)) from error


def in_force(selection: Selection) -> Filters:
    usual = vars(Selection())
    return cast(
        Filters,
        {
            name: value if isinstance(value, str) else list(value)
            for name, value in vars(selection).items()
            if value and value != usual[name]
        },
    )


def with_choices(chosen: Filtered, selection: Selection, kept_arm: str | None) -> Filtered:
    """Narrow `chosen_tasks` and `chosen_lanes`, on which the conditions rest."""
    session = chosen.session
    in_rounds = one_of("round_id", chosen_rounds(session, selection))
    wanted, unwanted = task_conditions(session, selection, in_rounds)
    lanes = [in_rounds, *trait_conditions(session, selection, "lanes", in_rounds)]
    is_asked = "not is_judge"
    if selection.arms:
        known = session.values("arm", f"lanes where not is_judge and {in_rounds}")
        arms = matching(selection.arms, known, "arm")
        is_asked = one_of("arm", arms)
        lanes.append(one_of("arm", [*arms, kept_arm] if kept_arm else arms))
    session = session.narrowed("chosen_tasks", " and ".join([in_rounds, *wanted, *unwanted]))
    in_tasks = ALL
    if wanted or unwanted:
        in_tasks = among_chosen(TASK, or_unlisted=not wanted)
        # A lane that did only other tasks would otherwise count as one that scored 0.
        idle = f"result_count = 0 and {among_chosen('round_id', or_unlisted=not wanted)}"
        lanes.append(f"(chosen_count > 0 or {idle})")
    session = session.narrowed("chosen_lanes", " and ".join(lanes))

    counts = session.values("chosen_count", f"chosen_lanes where {is_asked}")
    if not counts or (in_tasks != ALL and not any(counts) and has_results(session, in_rounds)):
        raise NotFoundError("No result passes all of the filters. Leave one of them out.")
    left = session.values("round_id", "chosen_lanes where not is_judge")
    return replace(
        chosen,
        session=session,
        in_rounds=one_of("round_id", left),
        in_lanes=f"{one_of('round_id', left)} and {LANE} in (select {LANE} from chosen_lanes)",
        in_tasks=in_tasks,
    )


def task_conditions(
    session: Session, selection: Selection, in_rounds: str
) -> tuple[list[str], list[str]]:
    """Of the filters that pick tasks, and of those that only leave some out."""
    wanted = trait_conditions(session, selection, "tasks", in_rounds)
    if selection.real_builds == "only":
        wanted.append(REAL_BUILDS["only"])
    unwanted = [REAL_BUILDS["exclude"]] if selection.real_builds == "exclude" else []
    if without := unwanted_tasks(session, selection, in_rounds):
        unwanted.append(f"not {one_of('task_id', without)}")
    return wanted, unwanted


def among_chosen(key: str, or_unlisted: bool) -> str:
    """A task that only a log names is not in `tasks`. Leaving others out must not lose it."""
    is_chosen = f"{key} in (select {key} from chosen_tasks)"
    return f"({is_chosen} or {key} not in (select {key} from tasks))" if or_unlisted else is_chosen


def has_results(session: Session, in_rounds: str) -> bool:
    return bool(session.tuples(f"select 1 from outcomes where {in_rounds} limit 1"))


def narrowed(chosen: Filtered) -> Filtered:
    any_task = f"(task_id is null or {chosen.in_tasks})"
    findings = f"{chosen.in_rounds} and (lane_id is null or {chosen.in_lanes}) and {any_task}"
    conditions = {
        **dict.fromkeys(OF_CELLS, chosen.in_cells),
        **dict.fromkeys(OF_LANES, chosen.in_lanes),
        **dict.fromkeys(("fairness_flags", "evidence_flags"), findings),
        "corpus_health": f"{chosen.in_rounds} and {chosen.in_tasks}",
        "examined_calls": any_task,
    }
    session = chosen.session
    for view, condition in conditions.items():
        session = session.narrowed(view, condition)
    return replace(chosen, session=session)
