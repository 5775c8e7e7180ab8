"""M16: does an arm help across the models that ran in both arms?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import hypot

from ledger.engine.session import Row
from ledger.errors import NotFoundError
from ledger.stats import trials
from ledger.stats.contrast import Contrast
from ledger.stats.evidence import parts_of
from ledger.stats.intervals import Estimate, t_quantile
from ledger.stats.methods import Finding
from ledger.stats.slices import Slice
from queries.literals import literal, one_of


@dataclass(frozen=True)
class AcrossModels:
    findings: list[Finding]
    """For these models, and for new ones."""
    models: list[Slice]
    """Each on the tasks that all of them did."""
    task_count: int
    unpaired: list[str]
    """Models that only one of the arms ran."""


def across_models(whole: Contrast) -> AcrossModels:
    session, own = whole.session, f"model_tasks where {whole.is_pool}"
    if not (models := session.values("model", own)):
        raise NotFoundError(
            f"--by model needs models that ran in both {whole.arm} and {whole.baseline}, and tasks "
            "that all of those did. If the arms are models themselves, use `roundledger rank`."
        )
    (spread,) = session.rows(f"select * from model_spreads where {whole.is_pool}")
    common = in_common(whole, own)
    parts = parts_of(whole, [f"model = {literal(model)} and ({common})" for model in models])
    named = {model: part for model, part in zip(models, parts, strict=True) if part}
    these = on_these_models(whole, [*named.values()])
    findings = [
        Finding("M16", "these_models", these),
        Finding("M16", "new_models", on_new_models(these, spread, whole.alpha)),
    ]
    sliced = []
    for model, part in named.items():
        shared = replace(part, family_size=whole.family_size * len(named))
        sliced.append(Slice(model, shared, shared.findings[0]))
    ran = session.values("coalesce(model, '(unknown)')", f"{whole.counted_cells} and is_valid")
    return AcrossModels(findings, sliced, spread["task_count"], sorted({*ran} - {*named}))


def in_common(whole: Contrast, own: str) -> str:
    """The condition on cells that picks the tasks that all models did."""
    places = "concat_ws(chr(10), round_id, task_id)"
    rest = whole.session.values(
        places,
        f"pair_trials where {whole.is_pool} and task_key not in (select task_key from {own})",
    )
    return f"not {one_of(places, rest)}"


def on_these_models(whole: Contrast, parts: list[Contrast]) -> Estimate:
    if whole.pooled:
        session = whole.session.replaced("task_pairs", "select * from model_pairs")
        (row,) = session.rows(f"select * from pooled_differences where {whole.is_pool}")
        return trials.findings(row, whole.alpha, whole.is_count_fixed)[0].estimate
    # Models share no lane, so their errors are independent.
    estimates = [part.findings[0].estimate for part in parts]
    mean = sum(each.difference for each in estimates) / len(estimates)
    if why := next(filter(None, (each.why_no_interval for each in estimates)), None):
        return Estimate(mean, why_no_interval=why)
    return Estimate(mean, hypot(*(each.half_width or 0 for each in estimates)) / len(estimates))


def on_new_models(these: Estimate, spread: Row, alpha: float) -> Estimate:
    models, tasks = spread["model_count"], spread["task_count"]
    if models < 2:
        return Estimate(these.difference, why_no_interval="needs 2 models")
    if these.half_width is None:
        return these
    from_models = t_quantile(models - 1, alpha) * spread["model_variance"] ** 0.5
    from_tasks = t_quantile(tasks - 1, alpha) * spread["new_task_variance"] ** 0.5
    width = hypot(from_models, from_tasks if tasks > 1 else 0)
    return Estimate(these.difference, max(these.half_width, width))
