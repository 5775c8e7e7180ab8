"""A finding as a sentence."""

from __future__ import annotations

from ledger.reports.page import plural, settled, shown, signed
from ledger.stats import methods
from ledger.stats.contrast import Contrast
from ledger.stats.intervals import NO_VARIATION, Estimate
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


def plain_sentence(contrast: Contrast, finding: methods.Finding) -> str:
    """The same finding without signs or brackets, for someone who is watching a study run."""
    arm, baseline, estimate = contrast.arm, contrast.baseline, finding.estimate
    if (verdict := contrast.verdict(finding)) != "not_resolved":
        claim = f"{arm} is {verdict} than {baseline}"
    else:
        claim = f"Not resolved whether {arm} is better or worse than {baseline}"
    top, unit, factor = contrast.max_value, about(contrast.metric).unit, 1
    if top == 1:
        unit, factor = "percentage points", 100
    out_of = f", out of {shown(contrast.mean_scale)}" if top and top != 1 else ""
    out_of = out_of if top else " per task"

    def amount(value: float, unit: str = "") -> str:
        value = settled(factor * (min(top, max(-top, value)) if top else value))
        size = f"{abs(value):,.0f}" if abs(value) >= 100 else shown(float(f"{abs(value):.3g}"))
        return " ".join(filter(None, [size, unit, "lower" if value < 0 else "higher"]))

    is_level = abs(estimate.difference) < NO_VARIATION
    gap = amount(estimate.difference, unit or ("points" if top else "")) + out_of
    if estimate.low is None or estimate.high is None:
        interval = f"no interval: {estimate.why_no_interval}"
    else:
        low, high = amount(estimate.low), amount(estimate.high)
        size, way = low.split()
        interval = f"95% interval {size if high.endswith(way) else low} to {high}"
    return (
        f"{claim} on {contrast.metric}: {'no difference' if is_level else gap} ({interval}), "
        f"after {plural(contrast.round_count, 'round')}."
    )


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
