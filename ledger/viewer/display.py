"""What `Ledger.show` returns: an attempt that a notebook renders and a terminal prints."""

from __future__ import annotations

from html import escape
from typing import Any

from ledger.engine.session import Session
from ledger.reports import data, text
from ledger.reports.transcripts.attempt import attempts, identified
from ledger.reports.transcripts.shown import Shown

FRAME = '<iframe sandbox srcdoc="{}" style="width: 100%; height: 80vh; border: 0"></iframe>'
"""It keeps the page's styles out of the notebook, and lets nothing in it run."""


class Display:
    def __init__(self, answer: Shown) -> None:
        self.answer = answer

    @classmethod
    def of(cls, session: Session, attempt_id: str, other_id: str | None, is_full: bool) -> Display:
        typed = [attempt_id] if other_id is None else [attempt_id, other_id]
        return cls(Shown(attempts(session, [identified(session, each) for each in typed]), is_full))

    def document(self) -> dict[str, Any]:
        """As `show --format json` prints it."""
        return dict(data.plain(self.answer.document()))

    def __repr__(self) -> str:
        return text.terminal(self.answer.page())

    def _repr_html_(self) -> str:
        from ledger.viewer.rendering import environment
        from ledger.viewer.single_page import nowhere

        page = environment().get_template("notebook.html")
        return FRAME.format(escape(page.render(shown=self.answer, link=nowhere, withhold=str)))
