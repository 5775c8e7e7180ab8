"""The tables under the verdict: scores, the audit's flags, and exclusions."""

from __future__ import annotations

from collections import defaultdict

from ledger.engine.session import Row, Session
from ledger.reports.fairness import explanation
from ledger.reports.page import Table
from ledger.reports.round_page import score_table


def scores(session: Session, is_one_round: bool) -> Table:
    """Every scorer for one round. For many, the strongest, with the latest round first."""
    if is_one_round:
        return score_table(session.rows("select * from arm_scores order by scorer, arm"))
    rows = session.rows(
        "select arm_scores.* from arm_scores inner join rounds using (round_id) where is_strongest "
        "order by created_at desc, first_commit desc, round_id desc, arm"
    )
    table = score_table(rows)
    return Table(
        ["round", *table.columns],
        [[row["round_id"], *cells] for row, cells in zip(rows, table.rows, strict=True)],
    )


def flags(session: Session) -> list[Row]:
    """A row for each kind of flag, with its findings. Severities sort from the gravest."""
    kinds: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in session.rows(
        "select * from evidence_flags "
        "order by severity, flag, round_id desc, lane_id, task_id, line_no, detail"
    ):
        kinds[row["flag"], row["severity"]].append(row)
    return [
        {
            "flag": flag,
            "severity": severity,
            "explanation": explanation(flag),
            "round_count": len({row["round_id"] for row in findings}),
            "findings": findings,
        }
        for (flag, severity), findings in kinds.items()
    ]


def exclusions(session: Session) -> list[Row]:
    """A row for each lane and reason, so that an excluded lane is one row and not thirty."""
    return session.rows("""
        select
            round_id,
            lane_id,
            exclusion_reason,
            count(distinct task_id) as task_count,
            min(task_id) as task_id
        from ruled_outcomes
        where not is_valid
        group by round_id, lane_id, exclusion_reason
        order by round_id desc, lane_id, exclusion_reason
    """)
