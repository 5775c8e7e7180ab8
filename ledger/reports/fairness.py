"""What makes a comparison unfair, in a few lines to stand directly under its verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import queries
from ledger.engine.session import Row
from ledger.reports.page import Bullets, Page, plural, some
from ledger.stats.fairness import Examination
from ledger.stats.reruns import Rerun

OPENING = "The comparison may not be fair:"
MOST_LINES = 6
"""Of one flag."""


def concerns(examined: Examination) -> list[str]:
    """A line for each finding about whole arms, and one for all of a flag's lanes or tasks."""
    said = []
    for flag, group in groupby(examined.rows(), itemgetter("flag")):
        title, _, advice = explanation(flag).partition(". ")
        findings = list(group)
        if any(row["lane_id"] for row in findings):
            lines = [of_lanes(findings, examined.attempts_touched(flag))]
        elif any(row["task_id"] for row in findings):
            lines = [of_tasks(findings)]
        else:
            lines = list(of_arms(findings))
        lines = [f"{title.removesuffix('.')} ({flag}): {line}." for line in lines]
        said += [*lines[:-1], f"{lines[-1]} {advice}".rstrip()]
    return said


def of_reruns(reruns: Iterable[Rerun]) -> list[str]:
    rounds = {each.round_id: each for each in reruns}.values()
    listed = [f"{r.round_id} ({r.rerun_count:,} of {plural(r.task_count, 'task')})" for r in rounds]
    said = (
        f"Tasks seem to have been picked for a rerun by their results, in round {some(listed)}. "
        "Pooled, only those get a second chance, which shifts the means. Use --round to look at "
        "the rerun alone, or at the other rounds without it."
    )
    return [said] if listed else []


def section(said: Sequence[str]) -> Page:
    return [OPENING, Bullets(said)] if said else []


def explanation(flag: str) -> str:
    """What a fairness flag means, and what to do about it. Empty for any other flag."""
    return queries.catalog()[flag].fairness or ""


def of_lanes(findings: list[Row], touched: list[tuple[str, int, int]]) -> str:
    first = findings[0]
    task = f", task {first['task_id']}" if first["task_id"] else ""
    example = f"lane {first['lane_id']} of round {first['round_id']}{task}: {first['detail']}"
    counts = [
        f"{named:,} of {plural(total, 'attempt')} in {arm}" for arm, named, total in touched
    ] or [plural(len({(row["round_id"], row["lane_id"]) for row in findings}), "lane")]
    return f"{some(counts)}. {'For example, in' if len(findings) > 1 else 'In'} {example}"


def of_tasks(findings: list[Row]) -> str:
    example = f"{findings[0]['task_id']} {findings[0]['detail']}"
    if len(findings) == 1:
        return example
    task_ids = sorted({row["task_id"] for row in findings})
    return f"{plural(len(task_ids), 'task')} ({some(task_ids, 3)}). For example, {example}"


def of_arms(findings: list[Row]) -> Iterator[str]:
    """The same finding in several rounds is said once."""
    details = sorted(Counter(row["detail"] for row in findings).items())
    shown = details if len(details) <= MOST_LINES else details[: MOST_LINES - 1]
    for detail, count in shown:
        yield f"{detail}, in each of {count} rounds" if count > 1 else detail
    if rest := len(details) - len(shown):
        yield f"{rest:,} more findings; `roundledger audit` lists them, and --arm picks an arm's"
