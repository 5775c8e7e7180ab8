"""Lay out comparisons, plans and claims for a person."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from ledger.engine.session import Row
from ledger.reports import fairness
from ledger.reports.comparison import caveats, studies
from ledger.reports.comparison.sentences import result_in_words, scope_in_words
from ledger.reports.page import Bullets, Figure, Heading, Page, Table, plural, signed
from ledger.reports.selection_notes import signed_off, warned
from ledger.stats.comparison import Comparison
from ledger.stats.contrast import Contrast
from ledger.stats.methods import Finding
from queries.metrics import about


def comparison_page(
    comparison: Comparison, headlines: list[Row], notes: Page, breakdown: Page
) -> Page:
    first = comparison.contrasts[0]
    page: Page = [headlines[0]["sentence"]] if first.is_primary or len(headlines) == 1 else []
    if len(headlines) > 1:
        table: Page = [Heading(f"Against {first.baseline}"), headline_table(comparison, headlines)]
        # They follow the first verdict that the reader meets.
        page += [*notes, *table] if first.is_primary else [*table, *notes]
        page += shared_error_rates(comparison)
    else:
        page += notes
        page.append("Intervals are at 95%. One that includes 0 does not show the arms to be equal.")
    return (
        page + (breakdown or other_scopes(comparison, headlines)) + closing(comparison, headlines)
    )


def shared_error_rates(comparison: Comparison) -> Page:
    deciding = [each.family_size for each in comparison.contrasts if each.is_deciding]
    rest = [each.family_size for each in comparison.contrasts if not each.is_deciding]
    others = "other " if deciding or comparison.contrasts[0].is_primary else ""
    return [
        f"The {max(sizes)} {which} share one 5% error rate, which widens each."
        for sizes, which in (
            (deciding, "comparisons that the study stops on"),
            (rest, f"{others}comparisons"),
        )
        if max(sizes, default=1) > 1
    ]


def other_scopes(comparison: Comparison, headlines: list[Row]) -> Page:
    rows = [
        [
            *(contrast.arm, contrast.metric, scope_in_words(contrast, finding)),
            "any number of looks" if allows_looks(contrast, finding) else "one look",
            finding.method,
            result_in_words(contrast, finding),
        ]
        for contrast, row in zip(comparison.contrasts, headlines, strict=True)
        if contrast.metric == headlines[0]["metric"] or row["note"] == "too early"
        for finding in worth_showing(contrast)
    ]
    titles = ["arm", "metric", "a claim about", "valid for", "method", "difference [interval]"]
    return [Heading("Other scopes"), Table(titles, rows)] if rows else []


def worth_showing(contrast: Contrast) -> list[Finding]:
    """Beside pooled trials, one method that goes by rounds is enough: it covers their drift."""
    others = contrast.findings[1:]
    by_rounds = [each for each in others if each.method not in ("M3", "M10")]
    return [each for each in others if not contrast.pooled or each not in by_rounds[1:]]


def allows_looks(contrast: Contrast, finding: Finding) -> bool:
    is_sequential = finding.method.startswith(("M6", "M10"))
    return bool(contrast.study) or (is_sequential and not contrast.is_count_fixed)


def headline_table(comparison: Comparison, headlines: list[Row]) -> Table:
    return Table(
        ["arm", "metric", "scorer", "difference [interval]", "verdict", "method", "a claim about"],
        [
            [
                *(row[key] for key in ("arm", "metric", "scorer")),
                result_in_words(contrast, contrast.findings[0]),
                row["verdict"].replace("_", " "),
                row["method"],
                scope_in_words(contrast, contrast.findings[0]),
            ]
            for contrast, row in zip(comparison.contrasts, headlines, strict=True)
        ],
    )


def basis_table(headlines: Sequence[Row]) -> Table:
    def both(row: Row, key: str, form: str = "") -> Figure:
        return Figure(f"{row[f'arm_{key}']:{form}} vs {row[f'baseline_{key}']:{form}}")

    def reach(row: Row) -> str | None:
        if not row["arm_excluded"] + row["baseline_excluded"]:
            return None
        return f"{signed(row['lowest_difference'])} to {signed(row['highest_difference'])}"

    return Table(
        [
            "arm",
            "metric",
            "rounds",
            "lanes",
            "mean",
            "excluded",
            "unknown",
            "tasks dropped",
            "exclusions could give",
        ],
        [
            [
                *(row[key] for key in ("arm", "metric", "round_count")),
                both(row, "lanes"),
                both(row, "mean", f",.{about(row['metric']).decimals}f"),
                both(row, "excluded"),
                both(row, "unknown"),
                row["tasks_dropped"],
                reach(row),
            ]
            for row in headlines
        ],
    )


def plan_page(comparison: Comparison, rows: list[Row], concerns: list[str]) -> Page:
    page: Page = []
    for (arm, metric), group in groupby(rows, lambda row: (row["arm"], row["metric"])):
        plans = list(group)
        title = f"To see {rows[0]['effect']:g} in {metric} between {arm} and {rows[0]['baseline']}"
        page += [Heading(title), *plan_in_words(plans), plan_table(plans)]
    page += fairness.section(concerns)
    page.append(
        "Each count finds the effect four times in five. The cautious one allows for the spread "
        "having been underestimated."
    )
    return page + closing(comparison)


def plan_table(plans: list[Row]) -> Table:
    columns = {"unit": "count", "scope": "a claim about", "have": "have", "needed": "needed"}
    columns |= {"more": "more", "cautious": "cautious", "attempts": "attempts in all"}
    columns |= {"detectable_now": "detectable now", "note": "note"}
    if plans[0]["scope"] is None:
        del columns["scope"], columns["attempts"]
    worded = [plan | {"scope": plan["scope"] and plan["scope"].replace("_", " ")} for plan in plans]
    return Table.of(worded, columns)


def plan_in_words(plans: list[Row]) -> Page:
    first = plans[0]
    if first["scope"] is None:
        return ["More lanes or rounds on the same tasks say no more about new tasks."]
    if first["needed"] is None:
        return []
    said = (
        f"The verdict of `compare` needs about {first['needed']:,} tasks, tried once in each arm: "
        f"{first['attempts']:,} attempts."
    )
    repeats = plans[-2]
    if repeats["needed"] is None:
        is_known = repeats["detectable_now"] is not None
        why = "No number of repeats of the present tasks will do, so add tasks."
        return [f"{said} {why}" if is_known else said]
    than = "New tasks buy more than repeats" if repeats["attempts"] > first["attempts"] else ""
    return [
        f"{said} {than or 'Repeats do as well'}: the present tasks would take "
        f"{plural(repeats['needed'], 'trial')} each, or {repeats['attempts']:,} attempts."
    ]


def claim_page(comparison: Comparison, rows: list[Row], concerns: list[str]) -> Page:
    page: Page = []
    for (arm, metric), group in groupby(rows, lambda row: (row["arm"], row["metric"])):
        checks = list(group)
        blocking = sum(not row["is_met"] for row in checks)
        state = f"is blocked by {plural(blocking, 'requirement')}" if blocking else "is supported"
        page += [
            Heading(f'The claim "{arm} is better than {rows[0]["baseline"]} on {metric}" {state}'),
            Bullets(
                [
                    f"{'met' if r['is_met'] else 'NOT MET'}: {r['requirement']}. {r['detail']}"
                    for r in checks
                ]
            ),
        ]
    return [*page, *fairness.section(concerns), *studies.notes(comparison), *closing(comparison)]


def closing(comparison: Comparison, headlines: Sequence[Row] = ()) -> Page:
    rests_on: Page = [Heading("What it rests on"), basis_table(headlines)] if headlines else []
    return [
        *rests_on,
        *warned(caveats.warnings(comparison)),
        *signed_off(comparison.session, comparison.scope),
    ]
