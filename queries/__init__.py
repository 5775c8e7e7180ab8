"""The SQL views, one to a file, and what each stands on. Internal: programs use `ledger`.

An engine provides `stored_facts` and `stored_lines`, the two shelves of the table. `staging`
unpacks them, `intermediate` joins and judges, and `marts` are the public views.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

LAYERS = ("staging", "intermediate", "marts")

VIEW_FILE = re.compile(
    r"(?P<header>(?:--.*\n)+)create or replace view \w+ as\n(?P<select>(?s:.*));\n"
)
READS_FROM = re.compile(r"\b(?:from|join)\s+(\w+)")


@dataclass(frozen=True)
class View:
    name: str
    layer: str
    header: tuple[str, ...]
    """Its question, then its grain, then notes on its columns."""
    select: str

    @property
    def is_public(self) -> bool:
        return self.layer == "marts"

    @property
    def is_large(self) -> bool:
        """It grows with the lines of streams, so an engine should not keep a copy of it."""
        return any(line.startswith("Large.") for line in self.header)

    @property
    def statement(self) -> str:
        """For another client. Were the inner steps views too, binding would take minutes."""
        form = "view" if self.is_public or self.is_large else "table"
        return f"create or replace {form} {self.name} as\n{self.select};"


@cache
def catalog() -> dict[str, View]:
    """Every view, after those that it reads."""
    views = {
        path.stem: parse(path)
        for layer in LAYERS
        for path in sorted((Path(__file__).parent / layer).glob("*.sql"))
    }
    graph = {name: sorted(read_by(view) & views.keys()) for name, view in views.items()}
    return {name: views[name] for name in TopologicalSorter(graph).static_order()}


def needed_by(query: str) -> list[View]:
    """The views that a query may name, and all that they stand on, in the order to create them."""
    wanted = set(re.findall(r"\w+", query.lower()))
    for view in reversed(catalog().values()):
        if view.name in wanted:
            wanted |= read_by(view)
    return [view for view in catalog().values() if view.name in wanted]


@cache
def read_by(view: View) -> frozenset[str]:
    return frozenset(READS_FROM.findall(re.sub(r"--.*", "", view.select)))


def parse(path: Path) -> View:
    parts = VIEW_FILE.fullmatch(path.read_text(encoding="utf-8"))
    if parts is None:
        raise ValueError(f"{path} must hold a header comment and one `create or replace view`")
    header = tuple(line.removeprefix("--").strip() for line in parts["header"].splitlines())
    return View(path.stem, path.parent.name, header, parts["select"])
