"""What Spark costs on a ledger that one machine handles with ease."""

import json

from data.generator import write_round
from tests.benchmarks.measure import best, fresh, ours, row

ROUNDS = 20


def spark(work):
    folder, ledger = fresh(work / "spark-rounds"), fresh(work / "spark-ledger")
    for number in range(ROUNDS):
        name = f"bench-{number:04}"
        write_round(folder / name, name, seed=number, task_count=10, events_per_lane=715)
    ours("ingest", folder, "--ledger", ledger)
    report = ("report", "--format", "json", "--ledger", ledger)
    slow, fast = best(lambda: ours(*report, "--engine", "spark"), lambda: ours(*report), times=2)
    assert json.loads(slow.output) == json.loads(fast.output)
    row(f"Report of {ROUNDS} rounds on Spark / on DuckDB", slow.seconds, fast.seconds, None)
