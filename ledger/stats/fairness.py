"""Which fairness flags touch the data that is being looked at?

The flags are raised anew on just that data. So their counts are its own, and a filter that leaves
the cause out clears the flag.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import queries
from ledger.engine.session import Row, Session
from queries.literals import literal, one_of, table_of
from queries.metrics import OF_OUTCOMES

LANE = "concat_ws(chr(10), round_id, lane_id)"
TASK = "concat_ws(chr(10), round_id, task_id)"
NO_CALLS = "select round_id, lane_id, task_id, 0 as call_count from outcomes where false"
NO_USAGE = (
    "select round_id, lane_id, task_id, 0 as input_tokens, 0 as output_tokens, score as cost_usd, "
    "false as is_estimated from outcomes where false"
)
"""Stand-ins for calls and tokens where no flag turns on them, since counting them takes long."""


@dataclass(frozen=True)
class Examination:
    session: Session
    """Its views `examined_lanes` and `examined_attempts` hold the data."""
    findings: str = "fairness_flags"
    """As SQL to follow `from`."""

    def rows(self) -> list[Row]:
        return self.session.rows(
            f"select * from {self.findings} order by flag, round_id, lane_id, task_id, detail"
        )

    def attempts_touched(self, flag: str) -> list[tuple[str, int, int]]:
        """For a flag that names lanes: each such arm, the attempts named, and all of its own."""
        return self.session.tuples(f"""
            with named as (
                select distinct tried.seq
                from (select * from {self.findings}) as found
                inner join examined_attempts as tried
                    on found.round_id = tried.round_id and found.lane_id = tried.lane_id
                    and coalesce(found.task_id = tried.task_id, true)
                where found.flag = {literal(flag)}
            )
            select arm, count(named.seq), count(*)
            from examined_attempts left join named on examined_attempts.seq = named.seq
            group by arm having count(named.seq) > 0 order by arm
        """)


def of_arms(
    session: Session,
    rounds_by_arm: Mapping[str, Collection[str]],
    metrics: Collection[str],
    baseline: str | None = None,
) -> Examination:
    """These arms in these rounds, as far as the session's `metric_cells` has them.

    With a baseline, each arm is set only against that.
    """
    chosen = " or ".join(
        f"arm = {literal(arm)} and {one_of('round_id', round_ids)}"
        for arm, round_ids in sorted(rounds_by_arm.items())
    )
    in_tasks = f"{TASK} in (select {TASK} from metric_cells)"
    session = (
        session.narrowed(
            "examined_lanes", f"({chosen}) and {LANE} in (select {LANE} from metric_cells)"
        )
        .narrowed("examined_attempts", in_tasks)
        .narrowed("examined_calls", f"task_id is null or {in_tasks}")
        .narrowed("mishaps", f"metric is null or {one_of('metric', metrics)}")
    )
    if {*metrics} <= OF_OUTCOMES:
        session = without_calls(session).replaced("token_usage", NO_USAGE)
    if baseline is not None:
        session = session.narrowed("shared_tasks", f"{literal(baseline)} in (arm, other_arm)")
    return Examination(session, f"fairness_flags where task_id is null or {in_tasks}")


def without_calls(session: Session) -> Session:
    return session.replaced("call_counts", NO_CALLS)


def aware_of_copies(session: Session) -> Session:
    """A session that reads one round cannot see which of its attempts stand in other rounds."""
    if (round_id := session.engine.round_id) is None:
        return session
    whole, own = session.of_all_rounds(), f"round_id = {literal(round_id)}"
    # Few rounds have copies, and this tells without reading the logs of all the others.
    shared = f"attempt_key in (select attempt_key from keyed_results where not {own})"
    if not (
        session.tuples("select 1 from unscored_attempts limit 1")
        or whole.tuples(f"select 1 from keyed_results where {own} and {shared} limit 1")
    ):
        return session
    twins = whole.rows(f"select * from attempt_twins where {own} order by lane_id, task_id")
    if not twins:
        return session
    typed = f"select * from ({queries.catalog()['attempt_twins'].select}) as unseen where false"
    return session.replaced("attempt_twins", f"{typed} union all {table_of(twins)}")
