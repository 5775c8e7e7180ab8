"""Name what an ingest has made ambiguous: copies, overlaps, and arms whose names may mislead."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from shlex import quote

from ingest.formats import traits_of
from ledger.engine.session import Session
from ledger.operations.ingest.changes import Changes
from ledger.reports.page import plural
from queries.literals import literal

COPIES = """
    with placed as (
        select
            round_id, source_path, lane_id, task_id,
            first_value(round_id) over same_attempt as first_round,
            first_value(lane_id) over same_attempt as first_lane
        from keyed_results
        where is_current
        window same_attempt as (partition by attempt_key order by seq)
    )
    select round_id, source_path, first_round, count(distinct (lane_id, task_id)) from placed
    where (round_id, lane_id) <> (first_round, first_lane)
    group by all order by all
"""
FEWEST_TO_OVERLAP = 2


def copies(changes: Changes) -> Iterator[str]:
    counts: Counter[tuple[str, str]] = Counter()
    for round_id, path, other, count in changes.after.tuples(COPIES):
        if (round_id, path) in changes.stored:
            counts[round_id, other] += count
    for (round_id, other), count in counts.items():
        where = "another lane of it" if round_id == other else f"round {other}"
        yield (
            f"Round {round_id} repeats {plural(count, 'attempt')} of {where}. A figure over both "
            "counts them once. If they are separate runs, ingest them again with --distinct."
        )


def overlaps(changes: Changes) -> Iterator[str]:
    """Rows have no ids, so a part of a table cannot be told from a new run with equal results."""
    tables = {
        place: source
        for place, source in changes.stored.items()
        if traits_of(source.reader).may_coincide and not source.labels.get("is_distinct")
    }
    if not tables:
        return
    for round_id, path, other_round, other_path, count in changes.after.tuples(
        overlap_query({round_id or "" for round_id, _ in tables})
    ):
        is_said_of_other = (other_round, other_path) in tables and other_round > round_id
        if (source := tables.get((round_id, path))) and not is_said_of_other:
            yield (
                f"{source.origin}: has {plural(count, 'row')} in common with {other_path} of round "
                f"{other_round}, which is all of one of them, and both count. If one is a part of "
                "the other, `retract` that round; --distinct declares them separate runs."
            )


def overlap_query(round_ids: set[str]) -> str:
    """Pairs of tables in two rounds, of which one has every row of the other, and no copy."""
    return f"""
        with tabled as (
            select
                round_id, source_path, lane_id, task_id, scorer, attempt_key, digest,
                concat_ws(' ', score, final_state, agent_seconds) as verdict,
                count(*) over (partition by round_id, source_path) as row_count
            from latest_results
            inner join (select seq, attempt_key from keyed_results) using (seq)
            left join check_details using (seq)
            inner join (
                select round_id, source_path, digest from current_sources where may_coincide
            ) using (round_id, source_path)
        )
        select ours.round_id, ours.source_path, other.round_id, other.source_path, count(*)
        from tabled as ours inner join tabled as other using (lane_id, task_id, scorer, verdict)
        where ours.round_id in ({", ".join(map(literal, sorted(round_ids)))})
            and ours.round_id <> other.round_id and ours.digest <> other.digest
            and ours.attempt_key <> other.attempt_key
        group by ours.round_id, ours.source_path, other.round_id, other.source_path
        having count(*) = least(min(ours.row_count), min(other.row_count))
            and count(*) >= {FEWEST_TO_OVERLAP}
        order by all
    """


def new_names(before: Session | None, after: Session) -> Iterator[str]:
    """An arm's name gains a setting when another configuration of that name arrives."""
    named = "select setup_id, arm from configuration_names where rename_seq is null order by arm"
    now = dict(after.tuples(named))
    for setup_id, old in before.tuples(named) if before and now else ():
        if now[setup_id] != old:
            yield f"The arm {old} is now {now[setup_id]}, to tell it from a new configuration."


def near_namesakes(changes: Changes) -> Iterator[str]:
    arrived = {result.arm for result in changes.arrived}
    spellings = defaultdict(list)
    for arm in changes.after.values("arm", "lanes"):
        spellings[" ".join(arm.casefold().split())].append(arm)
    for first, *others in spellings.values():
        for other in others if arrived & {first, *others} else ():
            yield (
                f"The arms {first} and {other} differ only in case or spacing, and count as two. "
                f"If they are one: roundledger rename-arm {quote(first)} {quote(other)}"
            )
