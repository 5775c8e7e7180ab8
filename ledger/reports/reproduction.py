"""Hold the figures of a saved report against those of a fresh one."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import isclose
from typing import TYPE_CHECKING, Any

from ledger.reports.answer import Answer
from ledger.reports.page import Page, plural
from ledger.store.snapshot import Commit

if TYPE_CHECKING:
    import polars as pl

ABSENT = "(absent)"
PRESENT = "(present)"

PATHS = {"runs_dir", "round_root", "event_log_path", "ignored_result_files", "source_path"}
PROSE = {"public_claim_blockers", "non_claims", "reason", "exclusion_reason", "problem"}
PROVENANCE = {"schema", "round_id", "generated_at", "commit_no", "roundledger_version"}
FILTERS = {"filters", "filter_notes"}
NO_FIGURES = PATHS | PROSE | PROVENANCE | FILTERS | {"ledger", "ledger_commit", "ledger_head"}

MAP_ENDINGS = ("arms", "_counts", "_classes", "_types")
"""The keys of these objects are data, so one that is missing is a difference."""

ROW_NAMES = {
    "": ("round_id", "arm"),
    "lanes": ("lane_id",),
    "scores": ("scorer", "arm"),
    "rates": ("arm", "is_real_build", "grouped_by", "group_name"),
    "studies": ("arm", "is_real_build", "estimate"),
    "corpus_health": ("task_id",),
    "usage": ("arm",),
    "tool_use": ("tool", "arm"),
    "exclusions": ("lane_id", "task_id", "scorer"),
    "corrections": ("correction", "lane_id", "task_id", "subject"),
    "problems": ("source_path", "line_no"),
}
"""What tells the rows of each list apart. The report of all rounds is a list with no name."""


@dataclass(frozen=True)
class Figure:
    path: str
    saved: Any
    recomputed: Any

    @property
    def differs(self) -> bool:
        if {type(self.saved), type(self.recomputed)} in ({float}, {int, float}):
            # A sum of floats depends, in its last digits, on the order of the rows.
            return not isclose(self.saved, self.recomputed, rel_tol=1e-9, abs_tol=1e-12)
        return type(self.saved) is not type(self.recomputed) or self.saved != self.recomputed

    def as_text(self) -> dict[str, str]:
        """The values as JSON spells them, since one column must hold figures of every type."""
        return {
            key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for key, value in vars(self).items()
        }


class Reproduction(Answer):
    def __init__(self, commit: Commit, compared: list[Figure], remarks: list[str]) -> None:
        """`commit` is the state of the ledger whose bytes were read."""
        self.commit, self.compared, self.remarks = commit, len(compared), remarks
        self.differences = [figure for figure in compared if figure.differs]
        self.rows = [figure.as_text() for figure in self.differences]

    @property
    def warnings(self) -> list[str]:
        return self.remarks

    @property
    def ok(self) -> bool:
        return not self.differences

    def page(self) -> Page:
        count = len(self.differences)
        outcome = f"{count:,} differ" if count > 1 else f"{count or 'none'} differs"
        opening = (
            f"Compared {plural(self.compared, 'figure')} with the bytes in the ledger "
            f"as of commit {self.commit.commit_no}: {outcome}."
        )
        return [opening, self.table()] if count else [opening]

    def document(self) -> dict[str, Any]:
        return {
            "compared": self.compared,
            "differences": [vars(figure) for figure in self.differences],
            "commit": self.commit.commit_no,
            "head": self.commit.head,
            "warnings": self.warnings,
        }

    def frame(self) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.rows, dict.fromkeys(("path", "saved", "recomputed"), pl.String))


def figures(saved: Any, fresh: Any, path: str = "", field: str | None = "") -> Iterator[Figure]:
    """Each figure with both its values. `field` is None where the key is data, such as an arm."""
    match saved, fresh:
        case dict(), dict() if field and field.endswith(MAP_ENDINGS):
            for key in saved | fresh:
                both = saved.get(key, ABSENT), fresh.get(key, ABSENT)
                yield from figures(*both, f"{path}.{key}", None)
        case dict(), dict():
            # A field that the saved report lacks is one of our additions, or is newer than it.
            for key in (key for key in saved if key not in NO_FIGURES):
                inner = f"{path}.{key}" if path else key
                yield from figures(saved[key], fresh.get(key, ABSENT), inner, key)
        case list(), list() if field in ROW_NAMES and all(isinstance(row, dict) for row in saved):
            saved, fresh = by_name(saved, ROW_NAMES[field]), by_name(fresh, ROW_NAMES[field])
            for name in saved | fresh:
                both = saved.get(name, ABSENT), fresh.get(name, ABSENT)
                yield from figures(*both, f"{path}[{name}]", None)
        case list(), list():
            yield Figure(path, sorted(saved, key=str), sorted(fresh, key=str))
        case _:
            yield Figure(path, in_brief(saved), in_brief(fresh))


def by_name(rows: list[dict[str, Any]], keys: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    named = {}
    seen: Counter[str] = Counter()
    for row in rows:
        name = "/".join(str(row[key]) for key in keys if row.get(key) is not None)
        seen[name] += 1
        rest = {key: value for key, value in row.items() if key not in keys}
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = rest
    return named


def in_brief(value: Any) -> Any:
    return PRESENT if isinstance(value, dict | list) else value
