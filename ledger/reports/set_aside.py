"""The part of a report that says which tries were set aside, and what they cost."""

from __future__ import annotations

from collections import Counter

from ledger.engine.session import Row
from ledger.reports.page import Page
from ledger.reports.usage_figures import arms_with_unplaced, spending
from ledger.stats.filtering import Filtered


def set_aside_figures(chosen: Filtered) -> Row | None:
    tries = chosen.session.rows(
        f"select reason, cost_usd from tries_set_aside "
        f"where {chosen.in_lanes} and (task_id is null or {chosen.in_tasks})"
    )
    if not tries:
        return None
    arms = spending(chosen).rows(
        "select cost_usd, is_lower_bound, is_estimated, unknown_cost_count from arm_usage"
    )
    spent = [*tries, *arms]
    (unmetered,) = spending(chosen).tuples("select count(*) from unmetered_runs")[0]
    return {
        "try_count": len(tries),
        "reason_counts": dict(sorted(Counter(row["reason"] for row in tries).items())),
        "cost_usd": total_cost(tries),
        "unknown_cost_count": sum(row["cost_usd"] is None for row in tries),
        "total_cost_usd": total_cost(spent),
        "is_total_lower_bound": any(row["cost_usd"] is None for row in spent)
        or any(row["is_lower_bound"] or row["unknown_cost_count"] for row in arms)
        or bool(unmetered or arms_with_unplaced(chosen)),
        "is_total_estimated": any(row["is_estimated"] for row in arms),
    }


def total_cost(rows: list[Row]) -> float | None:
    known = [row["cost_usd"] for row in rows if row["cost_usd"] is not None]
    return sum(known) if known else None


def set_aside_section(figures: Row | None) -> Page:
    if figures is None:
        return []
    count, cost, total = (figures[key] for key in ("try_count", "cost_usd", "total_cost_usd"))
    reasons = ", ".join(f"{n:,} {reason}" for reason, n in figures["reason_counts"].items())
    price = "an unknown cost" if cost is None else f"a cost of {dollars(cost)}"
    if cost is not None and figures["unknown_cost_count"]:
        price += f" ({figures['unknown_cost_count']:,} unknown)"
    tries = "1 try was" if count == 1 else f"{count:,} tries were"
    said = f"{tries} set aside ({reasons}), at {price}. That is in no arm's figures."
    if total is not None:
        bound = "at least " if figures["is_total_lower_bound"] else ""
        estimate = ", partly estimated from prices" if figures["is_total_estimated"] else ""
        said += f" With it, the total spent is {bound}{dollars(total)}{estimate}."
    return [said]


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
