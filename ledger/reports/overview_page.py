"""Lay out the report of all rounds for a person."""

from __future__ import annotations

from ledger.engine.session import Row, Session
from ledger.reports.overview import corrections_in_force, overview_query, provenance
from ledger.reports.page import Heading, Page, Table, plural, share
from ledger.reports.round_page import citation, corrections, out_of


def overview_page(session: Session) -> Page:
    rows = [row for row in session.rows(overview_query(session)) if row["arm"] != "adjudication"]
    page: Page = [Heading(f"Arms in {plural(len({row['round_id'] for row in rows}), 'round')}")]
    if rows:
        page.append(arm_table(rows))
        page.append(
            "Scores are over valid outcomes, by the strongest scorer that an arm has: check, then "
            "judge, then self. Events are the median over lanes."
        )
    if synthetic := {row["round_id"] for row in rows if row["is_synthetic"]}:
        page.append(
            f"Synthetic, and no evidence about any real agent: {plural(len(synthetic), 'round')}."
        )
    return [*page, *corrections(corrections_in_force(session)), citation(provenance(session, None))]


def arm_table(rows: list[Row]) -> Table:
    return Table(
        ["round", "arm", "lanes", "scorer", "mean score", "success", "excluded", "events"],
        [
            [
                *(row[key] for key in ("round_id", "arm", "lanes", "scorer")),
                out_of(row["mean_score"], row["max_score"]),
                share(row["scorer_success_count"], row["scorer_decided_count"]),
                row["excluded_count"],
                row["median_all_agent_event_count"] if row["event_log_present_rate"] else None,
            ]
            for row in rows
        ],
    )
