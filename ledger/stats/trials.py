"""Intervals for independent trials, from a row of `pooled_differences`: M3, M10 and M11."""

from __future__ import annotations

from dataclasses import replace

from ledger.engine.session import Row
from ledger.stats.intervals import Estimate, any_look, one_look, widened
from ledger.stats.methods import Finding

TOO_FEW_FOR_LOOKS = "needs more tasks, or --fixed-rounds"


def findings(row: Row, alpha: float, is_count_fixed: bool) -> list[Finding]:
    """The first is the headline. Its scope is the same after any number of rounds."""
    method, dof = "M3" if row["round_count"] == 1 else "M10", row["task_count"] - 1
    looks = looks_at(row, is_count_fixed)
    found = [Finding(method, "new_tasks", on_new_tasks(row, dof, looks, alpha))]
    if dof:
        found.append(Finding(method, "these_tasks", on_these_tasks(row, dof, looks, alpha)))
    if has_families(row):
        found.insert(0, Finding("M11", "new_families", on_new_families(row, dof, looks, alpha)))
    return found


def looks_at(row: Row, is_count_fixed: bool) -> int:
    return 1 if is_count_fixed else int(row["round_count"])


def has_families(row: Row) -> bool:
    return bool(1 < row["family_count"] < row["task_count"])


def headline(row: Row, dof: float, looks: int, alpha: float) -> Estimate:
    return (on_new_families if has_families(row) else on_new_tasks)(row, dof, looks, alpha)


def on_these_tasks(row: Row, dof: float, looks: int, alpha: float) -> Estimate:
    return after_looks(row["difference"], row["these_task_variance"], dof, looks, alpha)


def on_new_tasks(row: Row, dof: float, looks: int, alpha: float) -> Estimate:
    if not dof:
        return Estimate(row["difference"], why_no_interval="needs 2 tasks")
    variance = row["task_variance"] + row["new_task_floor"]
    if looks == 1 or not row["has_same_tasks"]:
        return after_looks(row["difference"], variance, dof, looks, alpha)
    return with_new_draw(row, variance, dof, looks, alpha)


def on_new_families(row: Row, dof: float, looks: int, alpha: float) -> Estimate:
    """Never narrower than for new tasks, nor than after a single look."""
    variance, family_dof = row["family_variance"] + row["new_task_floor"], row["family_dof"]
    later = (
        with_new_draw(row, variance, family_dof, looks, alpha)
        if looks > 1 and row["has_same_tasks"]
        else after_looks(row["difference"], variance, family_dof, looks, alpha)
    )
    candidates = [
        on_new_tasks(row, dof, looks, alpha),
        one_look(row["difference"], variance, family_dof, alpha),
        later,
    ]
    unbounded = [each for each in candidates if each.why_no_interval == TOO_FEW_FOR_LOOKS]
    return unbounded[0] if unbounded else max(candidates, key=lambda each: each.half_width or 0)


def with_new_draw(row: Row, variance: float, dof: float, looks: int, alpha: float) -> Estimate:
    """Rounds that rerun the same tasks look again at the trials, but not at the choice of tasks."""
    these = on_these_tasks(row, row["task_count"] - 1, looks, alpha)
    if these.why_no_interval == "no variation":
        return one_look(row["difference"], variance, dof, alpha)
    return widened(these, max(0, variance - row["these_task_variance"]), dof + 1, alpha / 2)


def after_looks(
    difference: float, variance: float, dof: float, looks: int, alpha: float
) -> Estimate:
    if looks == 1:
        return one_look(difference, variance, dof, alpha)
    estimate = any_look(difference, variance, dof, looks, alpha)
    is_unbounded = estimate.why_no_interval == "too early"
    return replace(estimate, why_no_interval=TOO_FEW_FOR_LOOKS) if is_unbounded else estimate
