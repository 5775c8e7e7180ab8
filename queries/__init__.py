"""The SQL views, one to a file in a folder for each subject. Internal: programs use `ledger`.

An engine provides `stored_facts` and `stored_lines`, the two shelves of the table.
"""

from __future__ import annotations

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from queries import generated
from queries.view import View

SUBJECTS = (
    *("base", "results", "activity", "protocol", "checks", "compare", "audit"),
    *("attachments", "steps", "behaviours"),
)
"""A view reads only views of its own subject, and of those before it."""


@cache
def catalog() -> dict[str, View]:
    """Every view, after those that it reads."""
    written = [
        View.parse(path, subject)
        for subject in SUBJECTS
        for path in sorted((Path(__file__).parent / subject).rglob("*.sql"))
    ]
    views = {view.name: view for view in (*written, *generated.views(written))}
    graph = {name: sorted(view.reads & views.keys()) for name, view in views.items()}
    return {name: views[name] for name in TopologicalSorter(graph).static_order()}


def named_in(query: str) -> list[str]:
    """The views that a query may read. Every word counts, since users write SQL in many ways."""
    words = set(re.findall(r"\w+", query.lower()))
    return [name for name in catalog() if name in words]
