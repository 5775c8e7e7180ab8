"""One self-contained page to send to a colleague: no scripts, no requests, no answer key."""

from __future__ import annotations

import shlex
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ledger.engine.session import Session
from ledger.reports import fairness
from ledger.reports.page import Table, plural
from ledger.reports.provenance import corrections_in_force, describe_correction, provenance
from ledger.reports.round_document import NON_CLAIMS
from ledger.reports.text import visible
from ledger.stats.fairness import Examination, aware_of_copies
from ledger.viewer import evidence
from ledger.viewer.answer_key import withholder
from ledger.viewer.grid import grid, rounds_of_copies
from ledger.viewer.pictures import pictures
from ledger.viewer.verdict import verdict_of

GRIDS = 3
"""How many of the latest rounds get a grid."""


def html_report(session: Session, baseline: str | None) -> str:
    round_id, session = session.engine.round_id, aware_of_copies(session)
    verdict = verdict_of(session, baseline)
    rounds = session.rows(
        "select * from rounds where not is_retracted order by created_at, first_commit, round_id"
    )
    copies = rounds_of_copies(session) if len(rounds) > 1 else []
    drawn = [row["round_id"] for row in rounds if row["round_id"] not in copies]
    grids = (grid(session, each) for each in reversed(drawn[-GRIDS:]))

    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Tasks are reused, so the keys of other rounds are withheld too.
    withhold = withholder(session.of_all_rounds())
    pages.filters |= {"plural": plural, "withhold": withhold, "numeric_columns": numeric_columns}
    return pages.get_template("page.html").render(
        rounds=rounds,
        verdict=verdict,
        unfair=fairness.OPENING,
        concerns=fairness.concerns(Examination(session)) if verdict.why_none else verdict.concerns,
        figures=list(pictures(session, verdict, is_one_round=len(drawn) == 1)),
        scores=evidence.scores(session, is_one_round=len(rounds) == 1),
        grids=[each for each in grids if each.lanes],
        flags=evidence.flags(session),
        non_claims=NON_CLAIMS,
        exclusions=evidence.exclusions(session),
        corrections=list(map(describe_correction, corrections_in_force(session))),
        problem_count=session.tuples("select count(*) from problems")[0][0],
        origin=provenance(session, round_id),
        command=command(round_id, session.commit.commit_no, baseline),
    )


def command(round_id: str | None, commit_no: int, baseline: str | None) -> str:
    words = ["roundledger", "report", round_id, "--format", "html", "--as-of", str(commit_no)]
    return shlex.join(filter(None, [*words, baseline and "--baseline", baseline]))


def as_text(value: Any) -> str:
    return value if isinstance(value, Markup) else visible(value)


def numeric_columns(table: Table) -> list[bool]:
    return [table.is_numeric(index) for index in range(len(table.columns))]
