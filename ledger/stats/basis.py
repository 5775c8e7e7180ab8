"""What a contrast rests on: its lanes, means, exclusions, unknown values and dropped tasks."""

from __future__ import annotations

from ledger.engine.session import Row
from ledger.stats.contrast import CELL, Contrast
from queries.literals import literal, one_of

EXTREMES = ("lowest_difference", "highest_difference")


def basis(contrast: Contrast) -> Row:
    """In the rounds that it uses. No copy counts."""
    is_arm, lane = f"arm = {literal(contrast.arm)}", "concat_ws(chr(10), round_id, lane_id)"
    (counted,) = contrast.session.rows(f"""
        select
            count(distinct case when is_valid and {is_arm} then {lane} end) as arm_lanes,
            count(distinct case when is_valid and not {is_arm} then {lane} end) as baseline_lanes,
            count(*) filter (where not is_valid and {is_arm}) as arm_excluded,
            count(*) filter (where not is_valid and not {is_arm}) as baseline_excluded,
            count(distinct concat_ws(chr(10), round_id, task_id)) as tasks
        from {contrast.counted_cells}
    """)
    if means := contrast.pooled:
        (extremes,) = contrast.session.rows(
            f"select * from pooled_extremes where {contrast.is_pool} "
            f"and part_no = {means['part_no']}"
        )
        means = contrast.looks[-1] if contrast.study else means
        dropped = extremes["tried_task_count"] - means["task_count"]
    else:
        means = extremes = contrast.running[-1]
        dropped = counted["tasks"] - sum(row["task_count"] for row in contrast.rounds)
        for key in ("arm_lanes", "baseline_lanes"):
            counted[key] = sum(row[key] for row in contrast.rounds)
    del counted["tasks"]
    unknown = {arm: total - known for arm, known, total in known_values(contrast)}
    return {
        "round_count": contrast.round_count,
        **counted,
        "tasks_dropped": dropped,
        **{key: means[key] for key in ("arm_mean", "baseline_mean")},
        **{key: extremes[key] for key in EXTREMES},
        "arm_unknown": unknown.get(contrast.arm, 0),
        "baseline_unknown": unknown.get(contrast.baseline, 0),
    }


def known_values(contrast: Contrast) -> list[tuple[str, int, int]]:
    """For each arm: its valid attempts that have the metric, and all its valid attempts."""
    arms = one_of("arm", [contrast.arm, contrast.baseline])
    used = one_of("round_id", contrast.round_ids)
    return contrast.session.tuples(f"""
        select arm, count(distinct known_key), count(distinct attempt_key)
        from (
            select
                arm, attempt_key,
                case when {CELL} in (select {CELL} from {contrast.cells}) then attempt_key end
                    as known_key
            from scored_attempts
            where
                is_valid and {arms} and {used}
                and {CELL} in (select {CELL} from metric_cells where {contrast.condition})
        ) as tried
        group by arm order by arm
    """)
