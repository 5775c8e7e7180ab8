"""Lay out comparisons, plans and claims for a person."""

from __future__ import annotations

from itertools import groupby

from ledger.engine.session import Row
from ledger.reports import fairness
from ledger.reports.comparison import caveats
from ledger.reports.comparison.sentences import result_in_words, scope_in_words
from ledger.reports.page import Bullets, Figure, Heading, Page, Table, plural, signed
from ledger.reports.provenance import citation, corrections, corrections_in_force, provenance
from ledger.stats.comparison import Comparison
from queries.metrics import about

LOOKS = {"M6 on M4": "any number of looks", "M6 on M5": "any number of looks"}


def comparison_page(comparison: Comparison, headlines: list[Row], concerns: list[str]) -> Page:
    first, unfair = comparison.contrasts[0], fairness.section(concerns)
    page: Page = [headlines[0]["sentence"]] if first.is_primary or len(headlines) == 1 else []
    if len(headlines) > 1:
        table: Page = [Heading(f"Against {first.baseline}"), headline_table(comparison, headlines)]
        # They follow the first verdict that the reader meets.
        page += [*unfair, *table] if first.is_primary else [*table, *unfair]
        if (family := max(row["family_size"] for row in headlines)) > 1:
            others = "other " if first.is_primary else ""
            page.append(
                f"The {family} {others}comparisons share one 5% error rate, which widens each."
            )
    else:
        page += unfair
        page.append("Intervals are at 95%. One that includes 0 does not show the arms to be equal.")
    detailed = [
        contrast
        for contrast, row in zip(comparison.contrasts, headlines, strict=True)
        if contrast.metric == first.metric or row["note"] == "too early"
    ]
    page += [
        Heading("Other scopes"),
        Table(
            ["arm", "metric", "a claim about", "valid for", "method", "difference [interval]"],
            [
                [
                    c.arm,
                    c.metric,
                    scope_in_words(c, finding),
                    LOOKS.get(finding.method, "one look"),
                    finding.method,
                    result_in_words(c, finding),
                ]
                for c in detailed
                for finding in c.findings[1:]
            ],
        ),
        Heading("What it rests on"),
        basis_table(headlines),
    ]
    return page + closing(comparison)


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


def basis_table(headlines: list[Row]) -> Table:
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
            "tasks dropped",
            "exclusions could give",
        ],
        [
            [
                *(row[key] for key in ("arm", "metric", "round_count")),
                both(row, "lanes"),
                both(row, "mean", f",.{about(row['metric']).decimals}f"),
                both(row, "excluded"),
                row["tasks_dropped"],
                reach(row),
            ]
            for row in headlines
        ],
    )


def plan_page(comparison: Comparison, rows: list[Row], concerns: list[str]) -> Page:
    page: Page = []
    columns = {"unit": "count", "have": "have", "needed": "needed", "more": "more"}
    columns |= {"cautious": "cautious", "detectable_now": "detectable now", "note": "note"}
    for (arm, metric), group in groupby(rows, lambda row: (row["arm"], row["metric"])):
        title = f"To see {rows[0]['effect']:g} in {metric} between {arm} and {rows[0]['baseline']}"
        page += [Heading(title), Table.of(list(group), columns)]
    page += fairness.section(concerns)
    page.append(
        "Each count finds the effect four times in five. The cautious one allows for the spread "
        "having been underestimated. More runs of the same tasks say no more about new tasks."
    )
    return page + closing(comparison)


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
    return page + fairness.section(concerns) + closing(comparison)


def closing(comparison: Comparison) -> Page:
    said = caveats.warnings(comparison)
    session, used = comparison.session, {None, *comparison.scope.round_ids}
    warned: Page = [Heading("Warnings"), Bullets(said)] if said else []
    return [
        *warned,
        *corrections([row for row in corrections_in_force(session) if row["round_id"] in used]),
        citation(provenance(session, None)),
    ]
