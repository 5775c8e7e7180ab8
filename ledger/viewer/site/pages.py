"""Every page, by the name that links give it, and how it is rendered."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256

from markupsafe import Markup

from ledger.reports import filter_notes
from ledger.reports.provenance import provenance
from ledger.viewer.rendering import environment
from ledger.viewer.site import listing, overviews, reading, task_grid
from ledger.viewer.site.visit import PARAMETERS, SINGLE, Context, Visit

PAGES: dict[str, tuple[str, Callable[[Visit], Context]]] = {
    "front": ("/", overviews.front),
    "explain": ("/explain", overviews.explain),
    "tasks": ("/tasks", task_grid.tasks),
    "attempts": ("/attempts", listing.attempts),
    "attempt": ("/attempts/<attempt_id>", reading.attempt),
    "pair": ("/attempts/<attempt_id>/<other_id>", reading.pair),
    "search": ("/search", reading.search),
    "flags": ("/flags", overviews.flags),
    "file": ("/file", reading.file),
    "rounds": ("/rounds", overviews.rounds),
    "round": ("/round", overviews.one_round),
}
"""Each has its address, what fills it, and a template of its name."""


def render(page: str, visit: Visit) -> str:
    context = PAGES[page][1](visit)
    origin = provenance(visit.session, None)
    every = visit.once("rounds", lambda: visit.session.rows("select * from current_rounds"))
    shown = {attempt.row["round_id"] for attempt in getattr(context.get("shown"), "attempts", ())}
    about = context.get("rounds") or [row for row in every if row["round_id"] in shown] or every
    return framed(page, visit, {"origin": origin, "synthetic": about, **context})


def framed(page: str, visit: Visit, context: Context) -> str:
    given = {key: visit.filters.get(name) for key, name in PARAMETERS.items()}
    shared = {
        "page": page,
        "synthetic": [],
        "visit": visit,
        "link": visit.link,
        "withhold": visit.withhold,
        "styles": styles(),
        "policy": policy(),
        "filters": filter_notes.in_force(visit.filters),
        "given": {k: [v] if PARAMETERS[k] in SINGLE else v for k, v in given.items() if v},
    }
    return environment().get_template(f"site/{page}.html").render(shared | context)


@cache
def styles() -> Markup:
    sheets = map(environment().get_template, ("style.css", "attempt.css", "site/site.css"))
    return Markup("\n".join(sheet.render() for sheet in sheets))


@cache
def policy() -> str:
    """Nothing runs and nothing loads. Only our own styles apply."""
    digest = b64encode(sha256(styles().encode()).digest()).decode()
    return f"default-src 'none'; style-src 'sha256-{digest}'; form-action 'self'; base-uri 'none'"
