"""What a comparison had to leave out, and what else its reader should know."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ledger.reports.page import plural, some
from ledger.stats.comparison import RECORDED, Comparison
from ledger.stats.contrast import CELL, Contrast
from ledger.stats.question import SCORERS
from queries.literals import one_of
from queries.metrics import about


def warnings(comparison: Comparison) -> list[str]:
    said = [
        f"No round has {f'{scorer}-scored ' if scorer in SCORERS else ''}{metric} "
        f"for both {arm} and {comparison.scope.baseline} on the same task."
        for arm, metric, scorer in comparison.unanswered
    ]
    for contrast in comparison.contrasts:
        said += left_out(comparison, contrast)
        said += unequal_weights(comparison, contrast)
        said += inexact_usage(comparison, contrast)
        said += unknown_values(comparison, contrast)
    used = {round_id for contrast in comparison.contrasts for round_id in contrast.round_ids}
    return list(dict.fromkeys([*said, *about_rounds(comparison, one_of("round_id", used))]))


def left_out(comparison: Comparison, contrast: Contrast) -> Iterator[str]:
    missing = [each for each in comparison.scope.round_ids if each not in contrast.round_ids]
    if not missing:
        return
    session = comparison.session
    staffed = set(session.tuples("select distinct round_id, arm from lanes"))
    scored = set(
        session.tuples(f"select distinct round_id, arm from {contrast.cells} and is_valid")
    )
    what = contrast.metric if contrast.scorer == "recorded" else f"{contrast.scorer}-scored results"
    repeating = comparison.repeating_rounds(contrast)

    def why(round_id: str) -> str:
        if arms := repeating.get(round_id):
            whose = f" of {arms[0]}" if len(arms) == 1 else ""
            return f"whose attempts{whose} only repeat those of another round"
        for arm in (contrast.baseline, contrast.arm):
            if (round_id, arm) not in staffed:
                return f"without the arm {arm}"
        lacking = [
            arm for arm in (contrast.baseline, contrast.arm) if (round_id, arm) not in scored
        ]
        if lacking:
            return f"without valid {what}" + (f" for {lacking[0]}" if len(lacking) == 1 else "")
        return f"with {contrast.metric} on another scale, or no task that both arms did"

    reasons = defaultdict(list)
    for round_id in missing:
        reasons[why(round_id)].append(round_id)
    for reason, round_ids in reasons.items():
        yield f"Left out {plural(len(round_ids), 'round')} {reason}: {', '.join(round_ids)}."


def unequal_weights(comparison: Comparison, contrast: Contrast) -> Iterator[str]:
    used = f"{contrast.cells} and is_valid and {one_of('round_id', contrast.round_ids)}"
    mixed = f"{used} group by round_id having count(distinct max_value) > 1"
    if round_ids := comparison.session.values("round_id", mixed):
        yield (
            f"Tasks differ in their top {contrast.metric} in {some(round_ids)}, so those with a "
            "higher one weigh more. --task or --metric success compares like with like."
        )


def inexact_usage(comparison: Comparison, contrast: Contrast) -> Iterator[str]:
    name = about(contrast.metric).name
    arms = one_of("arm", (contrast.baseline, contrast.arm))
    used = f"token_usage where {arms} and {one_of('round_id', contrast.round_ids)}"
    for metrics, mark, said in (
        (["cost"], "is_estimated", "estimated from prices"),
        (["cost", "tokens"], "is_lower_bound", "only a lower bound"),
    ):
        query = f"select arm, count(*) from {used} and {mark} group by arm order by arm"
        if name in metrics and (counts := comparison.session.tuples(query)):
            runs = ", ".join(f"{plural(count, 'run')} of {arm}" for arm, count in counts)
            yield f"The figure for {name} is {said} in {runs}."


def unknown_values(comparison: Comparison, contrast: Contrast) -> Iterator[str]:
    """Even a few, too few to be flagged, may have been the dearest or the slowest."""
    if contrast.scorer != RECORDED:
        return
    arms = one_of("arm", [contrast.arm, contrast.baseline])
    used = one_of("round_id", contrast.round_ids)
    for arm, known, total in comparison.session.tuples(f"""
        select arm, count(distinct known_key), count(distinct attempt_key)
        from (
            select
                arm, attempt_key,
                case when {CELL} in (select {CELL} from {contrast.cells}) then attempt_key end
                    as known_key
            from scored_attempts
            where is_valid and {arms} and {used} and {CELL} in (select {CELL} from metric_cells)
        ) as tried
        group by arm order by arm
    """):
        if unknown := total - known:
            yield (
                f"Left out {unknown:,} of {plural(total, 'valid attempt')} of {arm}, "
                f"for which {contrast.metric} is unknown."
            )


def about_rounds(comparison: Comparison, used: str) -> Iterator[str]:
    session = comparison.session
    compared = f"{used} and task_id in (select task_id from metric_cells)"
    changed = f"tasks where {compared} group by task_id having count(distinct fixture_commit) > 1"
    if task_ids := session.values("task_id", changed):
        yield f"The fixture commit changed between rounds for: {some(task_ids)}."
    if any(contrast.scorer == "check" for contrast in comparison.contrasts):
        checked = session.values("task_id", f"metric_cells where scorer = 'check' and {used}")
        if len(checked) < len(every := session.values("task_id", f"metric_cells where {used}")):
            yield f"Checks cover {len(checked)} of {len(every)} tasks; --scorer picks other scores."
    arms = one_of("arm", [comparison.scope.baseline, *comparison.scope.arms])
    errors = (
        "select arm, count(distinct attempt_key) from outcomes "
        "inner join scored_attempts using (round_id, arm, lane_id, task_id) "
        f"where is_error and {compared} and {arms} group by arm order by arm"
    )
    if counts := [f"{count} of {arm}" for arm, count in session.tuples(errors)]:
        is_strict = comparison.scope.errors_fail
        rule = "count as failures" if is_strict else "are left out; --errors fail scores them 0"
        yield f"Attempts that ended in an error ({', '.join(counts)}) {rule}."
    if comparison.scope.sets_builds_apart:
        yield "Real builds are left out; --real-builds only compares them, or include pools them."
    if synthetic := session.values("round_id", f"current_rounds where is_synthetic and {used}"):
        yield f"Synthetic, and no evidence about any real agent: {plural(len(synthetic), 'round')}."
