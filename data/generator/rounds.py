"""Put one round together."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from data.generator.battery import TASKS
from data.generator.damage import damage
from data.generator.documents import operator_documents
from data.generator.flaws import Flaw
from data.generator.model import add_mishaps, draw_attempts
from data.generator.plan import JUDGE, PRIMARY_LANES, Plan
from data.generator.record import Record
from data.generator.results import judge_result, lane_result
from data.generator.streams import Stream

_FIRST_DAY = datetime(2025, 1, 1, 9, tzinfo=UTC)


def write_round(
    folder: Path,
    round_id: str,
    *,
    seed: int,
    task_count: int = 6,
    events_per_lane: int | None = None,
    flaws: Collection[Flaw] = (),
) -> None:
    """Write a synthetic round directly under `folder`. Consecutive seeds fall on consecutive days.

    `events_per_lane` fills every stream, the judge's too, to exactly that many events; without
    it, a stream holds just enough to back its lane's result.
    """
    if not 1 <= task_count <= len(TASKS):
        raise ValueError(f"task_count is {task_count}; the battery has 1 to {len(TASKS)} tasks")
    rng = Random(seed)
    plan = Plan(round_id, _FIRST_DAY + timedelta(days=seed % 365), TASKS[:task_count])
    attempts = draw_attempts(rng, plan.tasks)
    add_mishaps(attempts, flaws)

    record = Record(operator_documents(plan))
    last_handoff = plan.created_at
    for lane in PRIMARY_LANES:
        stream = Stream(rng, plan, lane, plan.created_at)
        traces = stream.work([a for a in attempts if a.lane == lane], events_per_lane)
        record.streams[lane] = stream.events
        record.documents[lane.result_path] = lane_result(plan, stream, traces)
        last_handoff = max(last_handoff, stream.now)

    stream = Stream(rng, plan, JUDGE, last_handoff + timedelta(minutes=5))
    stream.judge(attempts, events_per_lane)
    record.streams[JUDGE] = stream.events
    record.documents[JUDGE.result_path] = judge_result(plan, stream, attempts)

    damage(record, flaws)
    record.write(folder)
