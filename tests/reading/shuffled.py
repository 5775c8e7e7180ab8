"""How often does `explain` resolve anything once the arms' labels are shuffled within each task?

python -m tests.reading.shuffled LEDGER BASELINE RUNS
"""

import sys

from ledger import Ledger
from ledger.stats.comparison import compare
from ledger.stats.explaining.differences import differences, with_traits
from ledger.stats.question import Question

SHUFFLED = """
    with places as (
        select
            round_id, task_id, lane_id,
            row_number() over (partition by round_id, task_id order by lane_id) as own_no,
            row_number() over (
                partition by round_id, task_id order by md5(concat({seed}, '/', attempt_id))
            ) as new_no
        from scored_attempts
    )
    select cells.* replace (other.lane_id as lane_id, lanes.arm as arm)
    from ({cells}) as cells
    inner join places as own using (round_id, task_id, lane_id)
    inner join places as other
        on own.round_id = other.round_id and own.task_id = other.task_id
        and own.new_no = other.own_no
    inner join lanes on other.round_id = lanes.round_id and other.lane_id = lanes.lane_id
"""
"""Each attempt takes the lane, and so the arm, of another attempt at its task."""


def false_alarms(ledger, baseline, runs):
    whole, question = ledger._session(), Question(baseline)
    whole.table("select count(*) from trait_metrics")
    cells, count = whole._view("metric_cells").select, 0
    for seed in range(runs):
        with whole.engine.scratch():
            session = whole.replaced("metric_cells", SHUFFLED.format(seed=seed, cells=cells))
            comparison = compare(session, question)
            found = differences(with_traits(session, question, comparison), comparison)
        assert {row["kind"] for _, row in found} >= {"behaviour", "test", "task"}
        count += any(row["is_resolved"] for _, row in found)
    return count


if __name__ == "__main__":
    path, baseline, runs = sys.argv[1:]
    print(f"{false_alarms(Ledger(path), baseline, int(runs))} of {runs} runs resolve something")
