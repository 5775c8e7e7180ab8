"""The report with a row for each round and arm."""

from __future__ import annotations

from ledger.engine.session import Row, Session, literal
from ledger.version import VERSION


def overview_query(session: Session) -> str:
    """The protocol's arm figures, the score by the strongest scorer, and where they came from."""
    return f"""
        select
            round_arms.*,
            scores.scorer,
            scores.mean_score,
            scores.max_score,
            scores.valid_count,
            scores.excluded_count,
            scores.success_count as scorer_success_count,
            scores.decided_count as scorer_decided_count,
            stg_rounds.is_synthetic,
            {session.commit.commit_no} as ledger_commit,
            {literal(session.commit.head)} as ledger_head,
            {literal(VERSION)} as roundledger_version
        from round_arms
        inner join stg_rounds on round_arms.round_id = stg_rounds.round_id
        left join arm_scores as scores
            on round_arms.round_id = scores.round_id
            and round_arms.arm is not distinct from scores.arm
            and scores.is_strongest
        order by round_arms.round_id, round_arms.arm = 'adjudication', round_arms.arm
    """


def provenance(session: Session, round_id: str | None) -> Row:
    return {
        "commit": session.commit.commit_no,
        "head": session.commit.head,
        "version": VERSION,
        "arguments": {"round_id": round_id, "as_of": session.commit.commit_no},
    }


def corrections_in_force(session: Session) -> list[Row]:
    return session.rows(
        "select commit_no, round_id, correction, lane_id, task_id, subject, new_value, reason "
        "from corrections where is_in_force order by seq"
    )
