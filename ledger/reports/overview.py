"""The report with a row for each round and arm."""

from __future__ import annotations

from functools import cached_property

from ledger.engine.session import Row, Session
from ledger.reports import fairness
from ledger.reports.answer import Query
from ledger.reports.page import Heading, Page, Table, plural, share
from ledger.reports.provenance import citation, corrections, corrections_in_force, provenance
from ledger.reports.round_document import round_report
from ledger.reports.round_page import out_of, round_page
from ledger.stats.fairness import Examination, aware_of_copies
from ledger.version import VERSION
from queries.literals import literal


class Report(Query):
    """The page and the JSON of a single round say much more than its rows."""

    def __init__(self, session: Session, round_id: str | None) -> None:
        super().__init__(session, overview_query(session))
        self.round_id = round_id

    @cached_property
    def warnings(self) -> list[str]:
        return fairness.concerns(Examination(aware_of_copies(self.session)))

    def document(self) -> Row | list[Row]:
        return round_report(self.session, self.round_id) if self.round_id else self.rows

    def page(self) -> Page:
        if self.round_id:
            return round_page(round_report(self.session, self.round_id), self.warnings)
        return overview_page(self.session, self.rows, self.warnings)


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
            current_rounds.is_synthetic,
            {session.commit.commit_no} as ledger_commit,
            {literal(session.commit.head)} as ledger_head,
            {literal(VERSION)} as roundledger_version
        from round_arms
        inner join current_rounds on round_arms.round_id = current_rounds.round_id
        left join arm_scores as scores
            on round_arms.round_id = scores.round_id
            and round_arms.arm is not distinct from scores.arm
            and scores.is_strongest
        order by round_arms.round_id, round_arms.arm = 'adjudication', round_arms.arm
    """


def overview_page(session: Session, arms: list[Row], concerns: list[str]) -> Page:
    rows = [row for row in arms if row["arm"] != "adjudication"]
    page: Page = [Heading(f"Arms in {plural(len({row['round_id'] for row in rows}), 'round')}")]
    if rows:
        page += [arm_table(rows), *fairness.section(concerns)]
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
