"""One self-contained page to send to a colleague: no scripts, no requests, no answer key."""

from __future__ import annotations

from ledger.engine.session import Session
from ledger.stats.selection import Filters
from ledger.viewer.answer_key import withholder
from ledger.viewer.overview import overview
from ledger.viewer.rendering import environment


def html_report(session: Session, baseline: str | None, filters: Filters | None = None) -> str:
    context = overview(session, baseline, filters)
    # Tasks are reused, so the keys of other rounds are withheld too.
    withhold = withholder(context["chosen"].whole.of_all_rounds())
    return environment().get_template("page.html").render(context, withhold=withhold, link=nowhere)


def nowhere(page: str, **keys: object) -> None:
    """There is no other page to link to."""
