"""What a table's columns are called, and where its header is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ingest.formats.table.cells import TRUTHS, Row, rows
from ingest.source import UnusableError
from ingest.validation import shown

MAIN = {
    "round": "round round_id",
    "arm": "arm configuration configuration_id config series model agent",
    "lane": "lane lane_id run_id run trial trial_id epoch attempt seed",
    "task": "task task_id task_name instance_id sample_id problem_id",
    "passed": "passed pass success is_success resolved solved correct",
    "score": "score reward points",
    "max_score": "max_score max_points",
    "seconds": "seconds agent_seconds duration_seconds",
    "error": "error invalid_reason exception",
    "scorer": "scorer",
    "model": "model model_name",
    "category": "category",
    "difficulty": "difficulty",
    "input_tokens": "input_tokens prompt_tokens tokens_in",
    "output_tokens": "output_tokens completion_tokens tokens_out",
    "cost": "cost cost_usd total_cost_usd",
}
"""Two of these headers show that a file is meant as results."""

CACHE = {
    "cached_input_tokens": "cached_input_tokens cache_read_tokens cache_read_input_tokens "
    "input_tokens_cache_read cached_tokens cached_prompt_tokens cache_hit_tokens cache_tokens "
    "n_cache_tokens cache_read cache_reads cached_input",
    "cache_write_tokens": "cache_write_tokens cache_write_input_tokens cache_creation_tokens "
    "cache_creation_input_tokens input_tokens_cache_write cache_write cache_writes cache_creation",
    "uncached_input_tokens": "uncached_input_tokens fresh_input_tokens cache_miss_tokens",
}
COUNTS = {
    "passes": "passes n_passes num_passes n_passed num_passed n_pass pass_count passed_count "
    "successes n_successes num_successes n_success success_count n_correct num_correct "
    "n_resolved n_solved",
    "trials": "trials n_trials num_trials trial_count total_trials attempts n_attempts "
    "num_attempts attempt_count runs n_runs num_runs epochs samples n_samples num_samples n",
}
HEADERS = {field: names.split() for field, names in (MAIN | CACHE | COUNTS).items()}
"""Each field, and the headers that stand for it, best first."""

GROUPS = {
    "family": ["task_family", "family", "cluster"],
    "repo": ["repo", "repo_id", "repository"],
    "mode": ["task_mode", "mode"],
}
"""These stand apart: they have no say in whether a file is results, or in which attempts it has."""

INDEX = re.compile(r"|#|index\d*|idx|row(no|nr|num|number|id)?|unnamed:\d+|(index)?level\d+")
HEADER_WITHIN_ROWS = 30


def folded(header: str) -> str:
    return re.sub(r"[\s_.()-]+", "", header.casefold())


def names_of(fields: Iterable[str]) -> set[str]:
    return {folded(name) for field in fields for name in HEADERS[field]}


def recognise(header: Sequence[str], fields: Iterable[str] = HEADERS) -> dict[str, str]:
    present = {folded(name): name for name in header}
    return {
        field: present[folded(name)]
        for field in fields
        for name in reversed(HEADERS[field])
        if folded(name) in present
    }


def locate(text: str, chosen: Iterable[str]) -> tuple[str, Row] | None:
    """The delimiter and the header: the early row that has the most names that we know.

    Where the other headers are arms or tasks, it has only one, and is wider than any above.
    """
    known = (names_of(HEADERS) | set(map(folded, chosen))) - {""}
    also_cells = {*TRUTHS, "error"}
    stated = re.match(r'"?sep=([^\r\n"])', text, re.IGNORECASE)
    best, highest = None, (0, 1, 0)
    for delimiter in stated[1] if stated else ",;\t|":
        widest = 1
        for row in islice(rows(text, delimiter), HEADER_WITHIN_ROWS):
            found = known & set(map(folded, row[1]))
            width = max(at for at, cell in enumerate(row[1], start=1) if cell)
            rank = len(found - also_cells), len(found), width if len(found) == 1 else 0
            if rank > highest and (len(found) > 1 or (rank[0] and width > widest)):
                best, highest = (delimiter, row), rank
            widest = max(widest, width)
    return best


def position(header: Sequence[str], name: str, flag: str) -> int:
    found = [at for at, each in enumerate(header) if folded(each) == folded(name)]
    if len(found) > 1:
        raise UnusableError(f"has {len(found)} columns named {shown(name)}; rename all but one")
    if not found:
        raise UnusableError(f"has no column {shown(name)}; {flag} takes: {listed(header, 30)}")
    return found[0]


def listed(names: Iterable[str], most: int = 6) -> str:
    shown_names = [name if name.isprintable() else shown(name) for name in names if name]
    more = f" and {len(shown_names) - most:,} more" if len(shown_names) > most else ""
    return ", ".join(name[:60] for name in shown_names[:most]) + more
