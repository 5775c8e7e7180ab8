"""How often are equal arms called different? Run with `python -m tests.stats.simulation`.

Simulated scores stand in for the view `metric_cells`, with each repetition as a metric of its own.
From there on the product's own views and methods give the verdicts.
"""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from ledger import Ledger
from ledger.stats import methods
from ledger.stats.intervals import ALPHA, one_look
from queries.literals import literal
from tests.events import assigned, record

LANES, TASKS = 3, 10


def simulated_session(folder, seed, repetitions, rounds, round_sd):
    rng = np.random.default_rng(seed)
    shape = (repetitions, rounds, 2, LANES, TASKS)

    def varying(sd, *axes):
        return rng.normal(
            0, sd, [size if axis in (0, *axes) else 1 for axis, size in enumerate(shape)]
        )

    terms = (
        varying(0.8, 1, 2, 3)
        + varying(0.5, 1, 4)
        + varying(0.3, 1, 2, 4)
        + varying(0.7, 1, 2, 3, 4)
    )
    scores = np.clip(np.round(22.5 + terms + varying(round_sd / np.sqrt(2), 1, 2)), 0, 24)
    indices = np.indices(shape).reshape(5, -1)
    names = ("metric", "round_id", "arm", "lane_id", "task_id")
    cells = pl.DataFrame(dict(zip(names, indices, strict=True))).cast(pl.String)

    ledger = Ledger(Path(folder) / "ledger")
    record(ledger, assigned("unused", "unused"))
    path = Path(folder) / "cells.parquet"
    cells.with_columns(value=scores.ravel()).write_parquet(path)
    simulated = (
        "select *, 'self' as scorer, 24.0::double as max_value, true as higher_is_better, "
        f"true as is_valid from {literal(str(path))}"
    )
    session = ledger._session().replaced("metric_cells", simulated)
    return session.narrowed("arm_pairs", "baseline = '0'")


def is_false(estimate):
    return estimate.verdict(higher_is_better=True) != "not_resolved"


def one_round(folder, repetitions):
    """The share of single rounds whose headline gives a verdict."""
    rows = simulated_session(folder, 1, repetitions, 1, 0).rows("select * from round_differences")
    return sum(is_false(methods.one_round(row, ALPHA)[0].estimate) for row in rows) / repetitions


def fifty_looks(folder, repetitions):
    """The share of series with a verdict at any look: by our headline, and by M4 repeated."""
    session = simulated_session(folder, 2, repetitions, 50, 0.5)
    ours, repeated = set(), set()
    for row in session.rows("select * from running_differences where look > 1"):
        if is_false(methods.after_each_round(row, ALPHA)):
            ours.add(row["metric"])
        if is_false(
            one_look(row["difference"], row["round_variance"] / row["look"], row["look"] - 1, ALPHA)
        ):
            repeated.add(row["metric"])
    return len(ours) / repetitions, len(repeated) / repetitions


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(f"one round, 20,000 repetitions: {one_round(scratch, 20_000):.1%}")
        ours, repeated = fifty_looks(scratch, 2_000)
        print(f"50 looks, 2,000 repetitions: {ours:.1%}; M4 repeated: {repeated:.1%}")
