"""One self-contained page to send to a colleague: no scripts, no requests, no answer key."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ledger.api.history import describe_correction
from ledger.reports.html import evidence
from ledger.reports.html.answer_key import withholder
from ledger.reports.html.figures import figures
from ledger.reports.html.grid import grid
from ledger.reports.html.verdict import verdict_of
from ledger.reports.overview import corrections_in_force, provenance
from ledger.reports.page import Table, plural
from ledger.reports.protocol import NON_CLAIMS
from ledger.reports.text import visible

if TYPE_CHECKING:
    from ledger import Ledger

GRIDS = 3
"""How many of the latest rounds get a grid."""


def html_report(
    ledger: Ledger,
    round_id: str | None = None,
    as_of: int | str | None = None,
    baseline: str | None = None,
) -> str:
    session = ledger._session(as_of, round_id)
    # First, since a comparison narrows views before anything else has read them.
    verdict = verdict_of(session, baseline)
    rounds = session.rows(
        "select * from rounds where not is_retracted order by created_at, first_commit, round_id"
    )
    grids = (grid(session, row["round_id"]) for row in reversed(rounds[-GRIDS:]))

    pages = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Tasks are reused, so the keys of other rounds are withheld too.
    withhold = withholder(ledger._session(session.commit.commit_no))
    pages.filters |= {"plural": plural, "withhold": withhold, "numeric_columns": numeric_columns}
    return pages.get_template("page.html").render(
        rounds=rounds,
        verdict=verdict,
        figures=list(figures(session, verdict, is_one_round=len(rounds) == 1)),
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
