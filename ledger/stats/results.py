"""A comparison as rows, and as sentences."""

from __future__ import annotations

from math import floor, log10

from ledger.engine.session import Row
from ledger.reports.page import plural
from ledger.stats import caveats, methods
from ledger.stats.comparison import Comparison, Contrast
from ledger.stats.intervals import Estimate

SCORED_BY = {
    "check": "scored by checks",
    "judge": "scored by the judge",
    "self": "scored by the agents themselves",
    "recorded": "as recorded",
}
UNITS = {"time_to_context": " s", "time_to_proof": " s", "agent_time": " s", "cost": " USD"}


def finding_rows(comparison: Comparison) -> list[Row]:
    rows = []
    for contrast in comparison.contrasts:
        basis = caveats.basis(comparison, contrast)
        for position, finding in enumerate(contrast.findings):
            estimate = finding.estimate
            p_value = estimate.p_value and min(1.0, contrast.family_size * estimate.p_value)
            rows.append(
                {
                    **names_of(contrast),
                    "method": finding.method,
                    "scope": finding.scope,
                    **interval(estimate),
                    "p_value": p_value,
                    "verdict": contrast.verdict(finding),
                    "is_headline": position == 0,
                    "is_primary": contrast.is_primary,
                    "family_size": contrast.family_size,
                    "note": estimate.why_no_interval,
                    **basis,
                    "sentence": sentence(contrast, finding),
                    "ledger_head": comparison.session.commit.head,
                }
            )
    return rows


def round_rows(comparison: Comparison) -> list[Row]:
    """Each round alone, and all rounds up to it."""
    rows = []
    for contrast in comparison.contrasts:
        for alone, so_far in zip(contrast.rounds, contrast.running, strict=True):
            running = methods.after_each_round(so_far, contrast.alpha)
            rows.append(
                {
                    **names_of(contrast),
                    "round_id": alone["round_id"],
                    "look": so_far["look"],
                    **interval(methods.one_round(alone, contrast.alpha)[0].estimate),
                    "running_difference": running.difference,
                    "running_low": running.low,
                    "running_high": running.high,
                }
            )
    return rows


def names_of(contrast: Contrast) -> Row:
    return {key: getattr(contrast, key) for key in ("arm", "baseline", "metric", "scorer")}


def interval(estimate: Estimate) -> Row:
    return {"difference": estimate.difference, "ci_low": estimate.low, "ci_high": estimate.high}


def sentence(contrast: Contrast, finding: methods.Finding) -> str:
    arm, baseline, estimate = contrast.arm, contrast.baseline, finding.estimate
    if (verdict := contrast.verdict(finding)) != "not_resolved":
        claim = f"{arm} is {verdict} than {baseline} on {contrast.metric}"
    else:
        state = "Too early to say" if estimate.why_no_interval == "too early" else "Not resolved"
        claim = f"{state} whether {arm} is better or worse than {baseline} on {contrast.metric}"
    figures, scope = result_in_words(contrast, finding), scope_in_words(contrast, finding)
    evidence = f"{plural(len(contrast.rounds), 'round')}, {SCORED_BY[contrast.scorer]}"
    return f"{claim}: {figures} for {scope} ({evidence})."


def scope_in_words(contrast: Contrast, finding: methods.Finding) -> str:
    if finding.scope == "future_rounds" and contrast.reuse["set_count"] == 1:
        return "future rounds on these tasks"
    return methods.SCOPES[finding.scope]


def result_in_words(contrast: Contrast, finding: methods.Finding) -> str:
    unit = UNITS.get(contrast.metric, "")
    return in_words(finding.estimate, contrast.rounds[0]["max_value"], unit)


def in_words(estimate: Estimate, max_value: float | None = None, unit: str = "") -> str:
    """The interval is clipped to what is possible, here and only here."""
    if estimate.low is None or estimate.high is None:
        return f"{signed(estimate.difference)}{unit}, no interval ({estimate.why_no_interval})"
    low, high = estimate.low, estimate.high
    if max_value:
        low, high = max(low, -max_value), min(high, max_value)
    bounds = ", ".join(signed(bound).removeprefix("+") for bound in (low, high))
    return f"{signed(estimate.difference)}{unit} [{bounds}]"


def signed(value: float) -> str:
    """Three decimals, or more where those would show a small cost or a near miss as 0."""
    if 1e-9 < abs(value) < 0.001:
        return f"{value:+.{1 - floor(log10(abs(value)))}f}"
    return f"{value:+,.0f}" if abs(value) >= 1000 else f"{round(value, 3) + 0:+.3f}"
