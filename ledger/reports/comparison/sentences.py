"""A finding as a sentence."""

from __future__ import annotations

from ledger.reports.page import plural, signed
from ledger.stats import methods
from ledger.stats.contrast import Contrast
from ledger.stats.intervals import Estimate
from queries.metrics import about

SCORED_BY = {
    "check": "scored by checks",
    "judge": "scored by the judge",
    "self": "scored by the agents themselves",
    "recorded": "as recorded",
}


def sentence(contrast: Contrast, finding: methods.Finding) -> str:
    arm, baseline, estimate = contrast.arm, contrast.baseline, finding.estimate
    if (verdict := contrast.verdict(finding)) != "not_resolved":
        claim = f"{arm} is {verdict} than {baseline} on {contrast.metric}"
    else:
        state = "Too early to say" if estimate.why_no_interval == "too early" else "Not resolved"
        claim = f"{state} whether {arm} is better or worse than {baseline} on {contrast.metric}"
    figures, scope = result_in_words(contrast, finding), scope_in_words(contrast, finding)
    evidence = f"{plural(contrast.round_count, 'round')}, {SCORED_BY[contrast.scorer]}"
    return f"{claim}: {figures} for {scope} ({evidence})."


def scope_in_words(contrast: Contrast, finding: methods.Finding) -> str:
    if finding.scope == "future_rounds" and contrast.reuse["set_count"] == 1:
        return "future rounds on these tasks"
    return methods.SCOPES[finding.scope]


def result_in_words(contrast: Contrast, finding: methods.Finding) -> str:
    unit = f" {about(contrast.metric).unit}".rstrip()
    return in_words(finding.estimate, contrast.max_value, unit)


def in_words(estimate: Estimate, max_value: float | None = None, unit: str = "") -> str:
    """The interval is clipped to what is possible, here and only here."""
    if estimate.low is None or estimate.high is None:
        return f"{signed(estimate.difference)}{unit}, no interval ({estimate.why_no_interval})"
    low, high = estimate.low, estimate.high
    if max_value:
        low, high = max(low, -max_value), min(high, max_value)
    bounds = ", ".join(signed(bound).removeprefix("+") for bound in (low, high))
    return f"{signed(estimate.difference)}{unit} [{bounds}]"
