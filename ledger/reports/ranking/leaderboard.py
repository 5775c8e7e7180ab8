"""Lay out a ranking for a person."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from ledger.engine.session import Row
from ledger.reports.comparison.sentences import SCORED_BY, in_words
from ledger.reports.page import Figure, Heading, Page, Table, plural, settled, shown, some
from ledger.reports.ranking import caveats
from ledger.stats.ranking.contest import Contest
from ledger.stats.ranking.pairs import RATIOS, Pair
from ledger.stats.ranking.standings import Ranking
from queries.metrics import about

CLAIMS = {
    "new_tasks": "new tasks like these",
    "new_families": "new families of tasks like these",
    "these_tasks": "these tasks",
    "future_rounds": "future rounds",
}


def in_groups(ranking: Ranking) -> list[list[Row]]:
    return [list(rows) for _, rows in groupby(ranking.rows, itemgetter("group_no"))]


def opening(ranking: Ranking) -> list[str]:
    """Where there are groups, the reader must know of them before any verdict."""
    said, notes = verdicts(ranking), list(caveats.about_tasks(ranking))
    return [*notes, *said] if len(ranking.contest.groups) > 1 else [*said, *notes]


def verdicts(ranking: Ranking) -> list[str]:
    groups = [rows for rows in in_groups(ranking) if len(rows) > 1]
    is_split = len(ranking.contest.groups) > 1
    said = [
        (f"Group {rows[0]['group_no']}: " if is_split else "") + verdict(ranking.contest, rows)
        for rows in groups
    ]
    if len(ranking.rows) == 1:
        said.append("There is only one arm, so there is nothing to rank it against.")
    return said


def verdict(contest: Contest, rows: list[Row]) -> str:
    first, contenders = rows[0], [row["arm"] for row in rows if row["rank_best"] == 1]
    basis = f"{plural(first['task_count'], 'shared task')}, {SCORED_BY[contest.scorer]}"
    if first["rank_worst"] == 1:
        return (
            f"{first['arm']} is better than every other arm on {contest.metric}, at "
            f"{mean_of(first)} ({basis})."
        )
    leaders = [row["arm"] for row in rows if row["place"] == 1]
    could = f"Any of the {len(rows)} may be best."
    if len(contenders) < len(rows):
        could = f"{len(contenders)} of the {len(rows)} may be best: {some(contenders, 8)}."
    state = (
        f"Not resolved which arm is best on {contest.metric}."
        if len(contenders) > 1
        else f"Only {contenders[0]} may be best on {contest.metric}."
    )
    who = f"{leaders[0]} leads" if len(leaders) == 1 else f"{some(leaders)} share the lead"
    said = f"{state} {who} with {mean_of(first)} ({basis})."
    if len(contenders) > 1:
        said += f" {could}"
    if not {*leaders} & {*contenders}:
        said += " Go by the ranks: they compare like with like, and the means do not."
    return said


def tables(ranking: Ranking) -> Page:
    groups, page = in_groups(ranking), list[Heading | Table | str]()
    for rows in (rows for rows in groups if len(rows) > 1):
        group = f"Group {rows[0]['group_no']}" if len(groups) > 1 else "Arms"
        page += [Heading(f"{group}, best first"), table(ranking.contest, rows)]
    if alone := [rows[0] for rows in groups if len(rows) == 1]:
        page += [Heading("Not ranked, each on its own tasks"), table(ranking.contest, alone)]
    return [*page, " ".join(legend(ranking))]


def table(contest: Contest, rows: list[Row]) -> Table:
    """A column that says nothing of any arm is left out."""
    k, is_alone = contest.try_count, rows[0]["place"] is None
    shows_passes = k > 1 or any(row["pass_at_k"] != row["mean"] for row in rows)
    columns: dict[str, Callable[[Row], object]] = {
        "place": itemgetter("place"),
        "arm": itemgetter("arm"),
        contest.metric: mean_of,
        "95% interval": interval_of,
        "ranks": lambda row: span(row["rank_best"], row["rank_worst"]),
        "on these tasks": lambda r: span(r["rank_best_these_tasks"], r["rank_worst_these_tasks"]),
        f"pass@{k}": lambda row: percent(row["pass_at_k"]) if shows_passes else None,
        f"pass^{k}": lambda row: percent(row["pass_hat_k"]) if k > 1 else None,
        "USD an attempt": lambda row: dollars(row["mean_cost"]),
        "USD a success": lambda row: dollars(row["cost_per_success"]),
        "frontier": itemgetter("is_on_frontier"),
        "beaten by": itemgetter("beaten_by"),
        "tasks": lambda row: row["task_count"] if is_alone else None,
        "attempts": itemgetter("attempt_count"),
    }
    cells = {title: list(map(cell, rows)) for title, cell in columns.items()}
    kept = {title: column for title, column in cells.items() if {*column} != {None}}
    counts = {"excluded": "excluded_count", "unknown": "unknown_count"}
    for title, key in (counts | {"tasks set aside": "tasks_set_aside"}).items():
        if any(row[key] for row in rows):
            kept[title] = [row[key] for row in rows]
    return Table([*kept], list(zip(*kept.values(), strict=True)))


def legend(ranking: Ranking) -> Iterator[str]:
    contest, rows, k = ranking.contest, ranking.rows, ranking.contest.try_count
    yield "Each task weighs the same."
    if scopes := {p.scope for p in ranking.pairs if p.figure == "mean" and p.is_headline}:
        claim = " or ".join(CLAIMS[scope] for scope in sorted(scopes))
        yield f"Ranks are the places that an arm could hold on {claim}; all hold at once, at 95%."
        if contest.is_independent:
            yield '"On these tasks" is the same for a rerun of just these.'
    if k > 1:
        yield f"pass@{k} is the chance that some of {k} tries pass, and pass^{k} that all do."
    if any(row["is_on_frontier"] is not None for row in rows):
        yield "An arm is on the frontier if no other was as cheap an attempt and as good, in this"
        yield "sample. It is beaten only if another is resolved to be both better and cheaper."


def pair_table(ranking: Ranking, pairs: list[Pair]) -> Page:
    contest, k = ranking.contest, ranking.contest.try_count
    figures = {"mean": contest.metric, "pass_at_k": f"pass@{k}", "pass_hat_k": f"pass^{k}"}
    figures |= {"cost": "cost of an attempt", "cost_per_success": "cost of a success"}

    def result(pair: Pair) -> str:
        if pair.figure in RATIOS:
            return ratio_in_words(pair)
        top = ranking.standings[pair.arm]["max_value"] if pair.figure == "mean" else 1
        return in_words(pair.estimate, top)

    return [
        Heading("Each arm against those below it"),
        Table(
            ["arm", "against", "figure", "a claim about", "difference [interval]", "verdict"],
            [
                [
                    *(pair.arm, pair.other, figures[pair.figure], CLAIMS[pair.scope]),
                    *(result(pair), pair.verdict.replace("_", " ")),
                ]
                for pair in pairs
            ],
        ),
        "For each figure, all the pairs of a group share one 5% error rate, which widens each.",
    ]


def ratio_in_words(pair: Pair) -> str:
    ratio, low, high = pair.values
    if low is None:
        return f"{ratio:.3g} times, no interval ({pair.estimate.why_no_interval})"
    return f"{ratio:.3g} times [{low:.3g}, {high:.3g}]"


def mean_of(row: Row) -> Figure:
    top = row["max_value"]
    unit = f"/ {shown(top)}" if top and top != 1 else about(row["metric"]).unit
    return Figure(f"{amount(row, row['mean'])} {unit}".rstrip())


def interval_of(row: Row) -> Figure | None:
    """Clipped to what is possible, here and only here."""
    low, high, top = row["ci_low"], row["ci_high"], row["max_value"]
    if low is None:
        return None
    if top:
        low, high = max(0, low), min(top, high)
    return Figure(f"{amount(row, low)} to {amount(row, high)}")


def amount(row: Row, value: float) -> str:
    if row["max_value"] == 1:
        return f"{settled(value * 100):.1f}%"
    return f"{settled(value):,.{about(row['metric']).decimals}f}"


def percent(value: float | None) -> Figure | None:
    return None if value is None else Figure(f"{settled(value * 100):.1f}%")


def dollars(value: float | None) -> Figure | None:
    return None if value is None else Figure(f"{settled(value):,.{2 if value >= 1 else 4}f}")


def span(best: int | None, worst: int | None) -> Figure | None:
    return None if best is None else Figure(best if best == worst else f"{best} to {worst}")
