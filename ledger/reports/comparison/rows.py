"""A comparison as rows, for programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil

from ledger.engine.session import Row
from ledger.reports.comparison.sentences import sentence
from ledger.stats import methods
from ledger.stats.basis import basis
from ledger.stats.contrast import Contrast
from ledger.stats.evidence import parts_of
from ledger.stats.intervals import Estimate
from queries.literals import one_of


def finding_rows(contrast: Contrast, findings: list[methods.Finding]) -> list[Row]:
    """The first is the headline."""
    rests_on = basis(contrast)
    return [
        {
            **contrast.names,
            "method": finding.method,
            "scope": finding.scope,
            **interval(finding.estimate),
            "p_value": (p := finding.estimate.p_value) and min(1.0, contrast.family_size * p),
            "verdict": contrast.verdict(finding),
            "is_headline": position == 0,
            "is_primary": contrast.is_primary,
            "family_size": contrast.family_size,
            "note": finding.estimate.why_no_interval,
            **{key: value for key, value in rests_on.items() if not key.endswith("_unknown")},
            "sentence": sentence(contrast, finding),
            "ledger_head": contrast.session.commit.head,
            **{key: value for key, value in rests_on.items() if key.endswith("_unknown")},
        }
        for position, finding in enumerate(findings)
    ]


def round_rows(contrast: Contrast, most_looks: int | None = None) -> Iterator[Row]:
    """Each round alone, and all rounds up to it.

    Trials are pooled afresh for each look, so `most_looks` spaces those out and leaves gaps.
    """
    ids = [row["round_id"] for row in contrast.looks] if contrast.study else contrast.round_ids
    if contrast.pooled:
        alone = headlines(contrast, [[each] for each in ids])
    else:
        rounds = sorted(contrast.rounds, key=lambda row: ids.index(row["round_id"]))
        alone = [methods.one_round(row, contrast.alpha)[0].estimate for row in rounds]
    looks: Sequence[int] = range(len(ids))
    if contrast.study:
        running = [contrast.study.estimate(row, contrast.alpha) for row in contrast.looks]
    elif contrast.pooled:
        looks = looks[:: -ceil(len(ids) / (most_looks or len(ids)))]
        running = headlines(contrast, [ids[: look + 1] for look in looks])
    else:
        running = [methods.after_each_round(row, contrast.alpha) for row in contrast.running]
    so_far = dict(zip(looks, running, strict=True))
    for look, round_id in enumerate(ids):
        pooled = so_far.get(look)
        yield {
            **contrast.names,
            "round_id": round_id,
            "look": look + 1,
            **interval(alone[look]),
            "running_difference": pooled and pooled.difference,
            "running_low": pooled and pooled.low,
            "running_high": pooled and pooled.high,
        }


def headlines(contrast: Contrast, round_sets: list[list[str]]) -> list[Estimate]:
    parts = parts_of(contrast, [one_of("round_id", each) for each in round_sets])
    return [(part or contrast).findings[0].estimate for part in parts]


def interval(estimate: Estimate) -> Row:
    return {"difference": estimate.difference, "ci_low": estimate.low, "ci_high": estimate.high}
