"""The attempts behind a figure."""

from __future__ import annotations

from collections import Counter, defaultdict

from ledger.engine.session import Row
from ledger.reports.page import plural
from ledger.stats.filtering import filtered
from ledger.viewer.site.visit import Context, Visit
from ledger.viewer.verdict import baseline_of
from queries.literals import literal, one_of

COLUMNS = {"round": "round_id", "arm": "arm", "lane": "lane_id", "task": "task_id"}
"""A link's keys that name a place."""
TRAITS = {
    "behaviour": ("that show", "behaviours where behaviour"),
    "ending": ("with the ending", "attempts where ending"),
    "test": ("that fail the test", "test_results where status = 'failed' and test"),
}
"""Its other keys, each with its words and the query that finds such attempts."""


def roster(visit: Visit) -> list[Row]:
    """Every attempt that passes the filters, with the baseline's."""

    def read() -> list[Row]:
        kept = baseline_of(visit.session, visit.baseline, visit.filters)
        chosen = filtered(visit.session, visit.filters, kept)
        return chosen.session.rows(f"""
            select
                placed.*, task_keys.task_key,
                place_no > min(place_no) over (partition by arm, attempt_key) as is_copy
            from (select * from attempt_outcomes where {chosen.in_cells}) as placed
            left join task_keys using (round_id, task_id)
            order by task_id, arm, round_id, lane_id
        """)

    return visit.once("roster", read)


def of_task(visit: Visit, task: str | None) -> list[Row]:
    """By its id, or by its key where benchmarks share an id."""

    def index() -> dict[str | None, list[Row]]:
        found = defaultdict(list)
        for row in roster(visit):
            for name in {row["task_id"], row["task_key"]}:
                found[name].append(row)
        return found

    return visit.once("by task", index).get(task, [])


def attempts(visit: Visit) -> Context:
    keys = visit.keys
    rows = of_task(visit, keys["task"]) if "task" in keys else roster(visit)
    places = {COLUMNS[key]: keys[key] for key in COLUMNS if key in keys}
    others = {column: name for column, name in places.items() if column != "task_id"}
    rows = [row for row in rows if all(row[column] == name for column, name in others.items())]
    conditions = [f"{column} = {literal(name)}" for column, name in places.items()]
    said = [f"of {key} {keys[key]}" for key in COLUMNS if key in keys]
    for key, (words, source) in TRAITS.items():
        if key in keys:
            having = f"{source} = {literal(keys[key])}"
            ids = {*visit.session.values("attempt_id", having)}
            rows = [row for row in rows if row["attempt_id"] in ids]
            conditions.append(f"attempt_id in (select attempt_id from {having})")
            said.append(f"{words} {keys[key]}")
    tally = Counter(row["outcome"] for row in rows)
    if outcome := keys.get("outcome"):
        rows = [row for row in rows if row["outcome"] == outcome]

    context = visit.paged("attempts", rows)
    if (
        visit.filters
        or outcome
        or any(row["task_id"] != keys.get("task", row["task_id"]) for row in rows)
    ):
        conditions = [one_of("attempt_id", [row["attempt_id"] for row in context["rows"]])]
    query = " where ".join(filter(None, ["select * from attempts", " and ".join(conditions)]))
    return context | {
        "title": " ".join([plural(tally.total(), "attempt"), ", ".join(said)]).rstrip(),
        "uncounted": sum(not row["is_valid"] or row["is_copy"] for row in rows),
        "tally": sorted(tally.items()),
        "command": visit.command("sql", query),
    }
