"""What a comparison and a ranking both say of the data that they were given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ledger.engine.session import Session
from ledger.reports import errored
from ledger.reports.page import Bullets, Heading, Page, plural, some
from ledger.reports.provenance import (
    citation,
    corrections,
    corrections_in_force,
    provenance,
    synthetic_note,
)
from ledger.stats.selection import Selected
from queries.literals import one_of
from queries.metrics import about


def about_rounds(
    session: Session,
    selection: Selected,
    round_ids: Sequence[str],
    arms: Sequence[str],
    metrics: Sequence[str],
) -> Iterator[str]:
    used = one_of("round_id", round_ids)
    trials = session.values("round_id", f"current_rounds where {used} and design = 'independent'")
    if trials and (lanes := [each for each in round_ids if each not in trials]):
        yield (
            f"Independent trials ({some(trials)}) are treated as lanes, since other rounds have "
            f"lanes ({some(lanes)}). With --round on the trials alone, they are pooled."
        )
    compared = f"{used} and task_id in (select task_id from metric_cells)"
    changed = f"tasks where {compared} group by task_id having count(distinct fixture_commit) > 1"
    if task_ids := session.values("task_id", changed):
        yield f"The fixture commit changed between rounds for: {some(task_ids)}."
    cell = "concat_ws(chr(10), round_id, lane_id, task_id)"
    errors = (
        "select arm, count(distinct attempt_key) from outcomes "
        "inner join scored_attempts using (round_id, arm, lane_id, task_id) "
        f"where is_error and {used} and {one_of('arm', arms)} "
        f"and {cell} in (select {cell} from metric_cells) group by arm"
    )
    yield from errored.in_words(dict(session.tuples(errors)), selection.errors_fail, metrics)
    if task_ids := selection.without_task_ids:
        yield (
            f"--without-task left out {plural(len(task_ids), 'task')} ({some(task_ids)}). The "
            "intervals do not allow for a choice that was made after seeing the results."
        )
    if selection.sets_builds_apart:
        yield "Real builds are left out; --real-builds only compares them, or include pools them."
    if synthetic := session.values("round_id", f"current_rounds where is_synthetic and {used}"):
        yield synthetic_note(len(synthetic))


def inexact_usage(
    session: Session, metric: str, round_ids: Sequence[str], arms: Sequence[str]
) -> Iterator[str]:
    name = about(metric).name
    used = f"token_usage where {one_of('arm', arms)} and {one_of('round_id', round_ids)}"
    for metrics, mark, said in (
        (["cost"], "is_estimated", "estimated from prices"),
        (["cost", "tokens"], "is_lower_bound", "only a lower bound"),
    ):
        query = f"select arm, count(*) from {used} and {mark} group by arm order by arm"
        if name in metrics and (counts := session.tuples(query)):
            runs = ", ".join(f"{plural(count, 'run')} of {arm}" for arm, count in counts)
            yield f"The figure for {name} is {said} in {runs}."


def warned(said: Sequence[str]) -> Page:
    return [Heading("Warnings"), Bullets(said)] if said else []


def signed_off(session: Session, selection: Selected) -> Page:
    used = {None, *selection.round_ids}
    return [
        *corrections([row for row in corrections_in_force(session) if row["round_id"] in used]),
        citation(provenance(session, None)),
    ]
