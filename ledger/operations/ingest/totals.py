"""Check what was read from a job, log or study against what it says that it adds up to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import isclose
from typing import Any

from ingest.source import Totals
from ledger.engine.session import Session
from ledger.reports.page import plural, shown

Place = tuple[str | None, str]
Sums = Mapping[str, Any]

RESULTS = """
    select
        results.round_id, results.source_path,
        count(*) as attempts,
        count(results.stated_reason) as errors,
        count(*) filter (where not keyed.is_current or keyed.original_path is not null) as replaced,
        sum(results.score) filter (where results.stated_reason is null) as valid_score,
        sum(results.score) as any_score
    from stated_results as results
    inner join keyed_results as keyed using (seq)
    group by all
"""
SPENDING = """
    select
        round_id, source_path, sum(input_tokens) as input_tokens,
        sum(output_tokens) as output_tokens, sum(cost_usd) as cost_usd
    from stated_results inner join token_usage using (round_id, lane_id, task_id)
    group by all
"""
SPENT = {"input_tokens": "input tokens", "output_tokens": "output tokens", "cost_usd": "dollars"}


def differences(session: Session, stated: Mapping[Place, Totals]) -> Iterator[str]:
    """A sentence for each figure of a source that differs from ours."""
    has_spending = any(getattr(totals, key) for totals in stated.values() for key in SPENT)
    ours: dict[Totals, Counter[str]] = defaultdict(Counter)
    for query in [RESULTS, SPENDING] if has_spending else [RESULTS]:
        for row in session.rows(query):
            if totals := stated.get((row.pop("round_id"), row.pop("source_path"))):
                ours[totals].update({key: value for key, value in row.items() if value})
    for totals in dict.fromkeys(stated.values()):
        if sums := ours[totals]:
            found = [*of_count(totals, sums), *of_mean(totals, sums), *of_spending(totals, sums)]
            yield from (f"{totals.origin}: states {sentence}." for sentence in found)


def of_count(totals: Totals, ours: Sums) -> Iterator[str]:
    if totals.attempt_count not in (None, ours["attempts"]):
        is_short = ours["attempts"] < (totals.attempt_count or 0)
        cause = "the rest never ran or are not here" if is_short else "it counted before they ended"
        yield f"{plural(totals.attempt_count or 0, 'attempt')}; we read {ours['attempts']}: {cause}"


def of_mean(totals: Totals, ours: Sums) -> Iterator[str]:
    theirs, valid_count = totals.mean_score, ours["attempts"] - ours["errors"]
    mean = ours["valid_score"] / valid_count if valid_count else None
    if theirs is None or (mean is not None and agree(theirs, mean)):
        return
    errors = plural(ours["errors"], "attempt") + " that ended in an error"
    if totals.method:
        cause = f"its figure is {totals.method}, and ours the mean of all attempts"
    elif ours["errors"] and agree(theirs, ours["valid_score"] / ours["attempts"]):
        cause = f"it scores 0 for {errors}, which we leave out unless you pass --errors fail"
    elif ours["errors"] and agree(theirs, ours["any_score"] / ours["attempts"]):
        cause = f"it counts the scores of {errors}, which we leave out"
    elif totals.attempt_count not in (None, ours["attempts"]):
        cause = "they are of different attempts"
    else:
        cause = "we cannot tell why, so it may have been edited or scored another way"
    own = "unknown" if mean is None else shown(round(mean, 3))
    yield f"a mean score of {shown(round(float(theirs), 3))}; ours is {own}: {cause}"


def of_spending(totals: Totals, ours: Sums) -> Iterator[str]:
    """A replaced result has no usage here, and missing attempts have been named already."""
    if ours["replaced"] or totals.attempt_count not in (None, ours["attempts"]):
        return
    pairs = [
        (f"{amount(theirs)} {unit}", amount(ours[key]))
        for key, unit in SPENT.items()
        if (theirs := getattr(totals, key)) and not isclose(theirs, ours[key], rel_tol=1e-4)
    ]
    if pairs:
        stated, read = (" and ".join(side) for side in zip(*pairs, strict=True))
        yield f"{stated}; ours are {read}: we add up each attempt, by the agent's own log if any"


def agree(theirs: float, ours: float) -> bool:
    """A source may have rounded its figure to three decimals."""
    return isclose(theirs, ours, abs_tol=5e-4)


def amount(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) else shown(float(value))
