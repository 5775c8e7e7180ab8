"""The part of a report that says how many of each arm's lanes used the tool under test."""

from __future__ import annotations

from ledger.engine.session import Row, Session
from ledger.reports.page import Heading, Page, Table, plural, share
from ledger.reports.unknowns import with_unknown

COUNTS = (
    *("lane_count", "known_count", "used_count", "own_word_count"),
    *("run_count", "used_run_count"),
)


def tool_use_figures(session: Session) -> list[Row]:
    """Added up over the session's rounds."""
    sums = ", ".join(f"cast(sum({name}) as bigint) as {name}" for name in COUNTS)
    return session.rows(
        f"select tool, arm, {sums} from tool_use group by tool, arm order by tool, arm"
    )


def tool_use_section(rows: list[Row]) -> Page:
    known = {row["tool"] for row in rows if row["known_count"]}
    if not (rows := [row for row in rows if row["tool"] in known]):
        return []
    # Where each task has a run of its own, one use in thirty would pass for the whole lane's.
    by_run = any(row["run_count"] > row["known_count"] - row["own_word_count"] for row in rows)
    table = Table(
        ["tool", "arm", "lanes that used it", *(["runs that used it"] if by_run else []), "source"],
        [
            [
                row["tool"],
                row["arm"],
                with_unknown(
                    share(row["used_count"], row["known_count"]),
                    row["lane_count"] - row["known_count"],
                ),
                *([share(row["used_run_count"], row["run_count"])] if by_run else []),
                source(row),
            ]
            for row in rows
        ],
    )
    return [Heading("Use of the tool"), table]


def source(row: Row) -> str | None:
    if not row["run_count"]:
        return "the lanes' own word" if row["own_word_count"] else None
    told = f"; own word for {plural(row['own_word_count'], 'lane')}"
    return "transcripts" + (told if row["own_word_count"] else "")
