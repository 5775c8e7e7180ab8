"""How often does a study of equal arms stop on a verdict? `python -m tests.stats.stopped_studies`.

Simulated scores stand in for the view `metric_cells`, with each study as a metric of its own. From
there on the product's own views and rules say when it stops.
"""

import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from ledger import Ledger
from ledger.stats.intervals import ALPHA
from ledger.stats.stopping import is_fragile
from ledger.stats.study import Study
from queries.literals import literal
from tests.events import record
from tests.stats.studies import LANES, NEW, THESE, rounds

REPETITIONS = 5000
ROUND, ARM, LANE, TASK = 1, 2, 3, 4


class Draws:
    """Arrays over study, round, arm, lane and task."""

    def __init__(self, shape, has_new_tasks):
        self.rng, self.shape = np.random.default_rng(1), shape
        self.task = (ROUND, TASK) if has_new_tasks else (TASK,)
        self.is_arm = np.arange(2).reshape(1, 1, 2, 1, 1)

    def normal(self, sd, *axes):
        sizes = [size if axis in (0, *axes) else 1 for axis, size in enumerate(self.shape)]
        return self.rng.normal(0, sd, sizes)

    def noise(self, sd):
        return self.rng.normal(0, sd, self.shape)

    def chance(self, rate):
        return self.rng.random(self.shape) < rate

    def by_task(self, sd):
        """On new tasks each arm has its own strengths, which even out."""
        own = self.normal(sd / 3, ARM, *self.task) if ROUND in self.task else 0
        return self.normal(sd, *self.task) + own


def coin(rate, other=None):
    return lambda draws: draws.chance(np.where(draws.is_arm, other or rate, rate))


def passes(draws):
    return draws.by_task(1.5) + draws.noise(1) > 0


def whole_lanes(draws):
    return draws.normal(1, ROUND, ARM, LANE) + draws.noise(0) > 0


def marks(draws):
    return np.clip(np.round((60 + draws.by_task(25) + draws.noise(25)) / 25) * 25, 0, 100)


def points(draws):
    lanes = draws.normal(0.8, ROUND, ARM, LANE) + draws.normal(0.35, ROUND, ARM)
    return np.clip(np.round(22.5 + lanes + draws.by_task(0.5) + draws.noise(0.7)), 0, 24)


def steady_points(draws):
    return 20.0 + draws.chance(0.3)


def costs(draws):
    return np.exp(draws.by_task(1) + draws.noise(0.5))


def rare_disasters(draws):
    """The means are equal, though one arm is a little better nine times in ten."""
    return np.where(draws.is_arm, 20.0 * draws.chance(0.9), 18.0)


@dataclass(frozen=True)
class Design:
    rule: dict
    lanes: int
    tasks: int
    values: object
    scorer: str = "check"
    top: float | None = 1
    lost: float = 0


ROUNDS, SWEEPS, BATCHES = LANES, THESE | {"max_rounds": 10}, NEW | {"max_rounds": 10}
JUDGED, OF_100, COST = ("judge", 24), ("check", 100), ("recorded", None)
DESIGNS = {
    "2 lanes, 1 task, half pass": Design(ROUNDS, 2, 1, coin(0.5)),
    "2 lanes, 1 task, nine in ten pass": Design(ROUNDS, 2, 1, coin(0.9)),
    "1 lane, 1 task, half pass": Design(ROUNDS, 1, 1, coin(0.5)),
    "1 lane, 4 tasks that pass or fail together": Design(ROUNDS, 1, 4, whole_lanes),
    "2 lanes, 1 task, marks out of 100": Design(ROUNDS, 2, 1, marks, *OF_100),
    "2 lanes, 1 task, judged 20 or 21": Design(ROUNDS, 2, 1, steady_points, *JUDGED),
    "3 lanes, 10 tasks, judged": Design(ROUNDS, 3, 10, points, *JUDGED),
    "2 lanes, 3 tasks, cost": Design(ROUNDS, 2, 3, costs, *COST),
    "2 lanes, 1 task, rare disasters": Design(ROUNDS, 2, 1, rare_disasters, *JUDGED),
    **{
        f"{name} of {tasks}, {kind}": Design(rule, 1, tasks, *how)
        for name, rule, counts in (("sweeps", SWEEPS, (2, 3, 6, 30)), ("batches", BATCHES, (2, 8)))
        for kind, how in {
            "pass or fail": (passes,),
            "marks out of 100": (marks, *OF_100),
            "judged": (marks, "judge", 100),
            "cost": (costs, *COST),
        }.items()
        for tasks in counts
    },
    "sweeps of 30, a fifth unmeasured": Design(SWEEPS, 1, 30, passes, lost=0.2),
    "batches of 8, a fifth unmeasured": Design(BATCHES, 1, 8, passes, lost=0.2),
    "3 sweeps of 30, pass or fail": Design(THESE | {"max_rounds": 3}, 1, 30, passes),
    "3 sweeps of 6, cost": Design(THESE | {"max_rounds": 3}, 1, 6, costs, *COST),
}
UNEQUAL = {
    "2 lanes, 1 task, 20% against 80%": Design(ROUNDS, 2, 1, coin(0.2, 0.8)),
    "sweeps of 6, 40% against 70%": Design(SWEEPS, 1, 6, coin(0.4, 0.7)),
    "batches of 8, 40% against 70%": Design(BATCHES, 1, 8, coin(0.4, 0.7)),
}


def simulated_session(folder, design, repetitions):
    count, has_new_tasks = design.rule["max_rounds"], design.rule["scope"] == "new_tasks"
    draws = Draws((repetitions, count, 2, design.lanes, design.tasks), has_new_tasks)
    study, number, arm, lane, task = np.indices(draws.shape).reshape(5, -1)
    cells = pl.DataFrame(
        {
            "metric": study,
            "round_no": number + 1,
            "arm_no": arm,
            "lane_id": 2 * lane + arm,
            "task_id": task + number * design.tasks * has_new_tasks,
        }
    ).cast(pl.String)
    path, ledger = Path(folder) / "cells.parquet", Ledger(Path(folder) / "ledger")
    values, is_lost = design.values(draws).astype(float), draws.chance(design.lost)
    cells.with_columns(value=values.ravel(), is_valid=~is_lost.ravel()).write_parquet(path)
    record(ledger, *rounds(count, design.rule, {"keen": [[]], "plain": [[]]}))
    simulated = (
        "select *, 's-' || lpad(round_no, 2, '0') as round_id, true as higher_is_better, "
        f"if(arm_no = '1', 'keen', 'plain') as arm, '{design.scorer}' as scorer, "
        f"cast({literal(design.top)} as double) as max_value from {literal(str(path))}"
    )
    session = ledger._session().replaced("metric_cells", simulated)
    return session.narrowed("arm_pairs", "baseline = 'plain' and scenario = 'observed'")


def verdicts(folder, design, repetitions):
    """The shares that stop on a verdict and on one with no warning, and their mean length."""
    session = simulated_session(folder, design, repetitions)
    (row,) = session.rows("select * from studies")
    study, looks = Study(**row, round_ids=[], arms=["keen"]), defaultdict(list)
    for row in session.rows(f"select * from {study.view} order by look"):
        looks[row["metric"]].append(row)
    endings = [ending(study, rows) for rows in looks.values()]
    return np.mean(endings, axis=0)


def ending(study, rows):
    last = next((row for row in rows if study.stop(row, ALPHA)), rows[-1])
    is_verdict = study.stop(last, ALPHA) == "verdict"
    is_warned = is_fragile(study.estimate(last, ALPHA), last["value_count"], last["max_value"])
    return is_verdict, is_verdict and not is_warned, last["look"]


if __name__ == "__main__":
    for name, design in (DESIGNS | UNEQUAL).items():
        with tempfile.TemporaryDirectory() as scratch:
            share, unwarned, length = verdicts(scratch, design, REPETITIONS)
        print(
            f"{name}: {share:.1%} verdicts, {unwarned:.1%} unwarned; {length:.1f} rounds",
            flush=True,
        )
