"""Tell whether `rebuild` would change a figure of a ledger that an earlier release wrote."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from itertools import takewhile

from ingest.formats import FORMATS, READERS_VERSION
from ledger.engine.duck import DuckEngine
from ledger.engine.session import Session
from ledger.operations import replay
from ledger.reports.page import plural
from ledger.reports.text import visible
from ledger.store import log
from ledger.store.snapshot import Snapshot
from queries.literals import literal, one_of

TRIAL_BYTES = 4 << 20
"""Up to this much is read again to find out. More would hold up every command."""
FIGURES = """
    select round_id, arm, lane_id, task_id, score, is_valid, duplicate_of is null, call_count,
        round(cost_usd, 6)
    from attempts
    union all
    select round_id, arm, null, null, input_tokens, is_lower_bound, null, output_tokens,
        round(cost_usd, 6)
    from arm_usage
    union all
    select round_id, flag, lane_id, task_id, null, null, null, null, null from evidence_flags
    union all
    select round_id, family, null, task_id, null, null, null, null, null
    from tasks where family is not null
"""


def warn(snapshot: Snapshot) -> None:
    """Through the log, which reaches standard error in a command and a notebook alike."""
    if said := notice(snapshot):
        logging.getLogger("roundledger").warning(visible(said))


def notice(snapshot: Snapshot) -> str | None:
    if not (outdated := outdated_commits(snapshot)):
        return None
    session = Session(DuckEngine(snapshot, snapshot.last))
    revised = " or ".join(
        f"(reader = {literal(name)} and commit_no <= {last_before(each.revised_in, outdated)})"
        for name, each in FORMATS.items()
    )
    rounds = session.values(
        "round_id",
        f"current_sources inner join (select seq from sources where {revised}) using (seq)",
    )
    if not rounds:
        return None
    changed = changed_rounds(session, rounds)
    if changed == []:
        return None
    verb, rounds = ("may change", rounds) if changed is None else ("changes", changed)
    named = ", ".join(rounds[:3]) + (", ..." if len(rounds) > 3 else "")
    return (
        f"An earlier release read files that this one reads better, which {verb} the figures of "
        f"{plural(len(rounds), 'round')} ({named}). `roundledger rebuild --out NEW` reads them "
        "again into a new ledger, with the same heads."
    )


def outdated_commits(snapshot: Snapshot) -> dict[int, int]:
    """The version of the readers of each. They come first, so a new ledger costs one look."""
    records = (log.read(snapshot.location, v).ours for v in range(1, snapshot.last.version + 1))
    appends = (each for each in records if each.get("action") == "append")
    outdated = takewhile(lambda each: each.get("readers", 0) < READERS_VERSION, appends)
    return {each["commit_no"]: each.get("readers", 0) for each in outdated}


def last_before(version: int, commits: Mapping[int, int]) -> int:
    return max(
        (commit_no for commit_no, readers in commits.items() if readers < version), default=0
    )


def changed_rounds(session: Session, rounds: list[str]) -> list[str] | None:
    """Those whose figures differ once they are read again in memory. None if they are too large."""
    wanted = [item for item in replay.entries(session) if item.entry.round_id in (None, *rounds)]
    if sum(item.entry.stored_size for item in wanted) > TRIAL_BYTES:
        return None
    from ledger.engine.memory import session_on

    afresh = session_on(session, list(replay.contents(session, wanted)))
    query = f"select * from ({FIGURES}) where {one_of('round_id', rounds)}"
    return sorted({row[0] for row in {*session.tuples(query)} ^ {*afresh.tuples(query)}})
