"""How often is a clean study flagged `unequal_endings`? Run `python -m tests.stats.false_alarms`.

Simulated attempts stand in for the view `examined_attempts`, with a round and arms of its own for
each study. From there on the product's own views decide.
"""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import queries
from ledger import Ledger
from queries.literals import literal
from tests.events import assigned, record

STUDIES = {
    "2 arms, 30 tasks, 5 trials": (30, [5, 5]),
    "2 arms, 100 tasks, 1 trial": (100, [1, 1]),
    "2 arms, 30 tasks, 1 trial against 8": (30, [1, 8]),
    "8 arms, 20 tasks, 3 trials": (20, [3] * 8),
}


def attempts(study_count, task_count, trials, slowness):
    """Tasks differ widely in how often they time out. `slowness` adds to the first arm's rate."""
    rng = np.random.default_rng(1)
    shape = (study_count, task_count, sum(trials))
    study, task, trial = np.indices(shape)
    arm = np.repeat(np.arange(len(trials)), trials)[trial]
    is_late = rng.random(shape) < rng.beta(0.5, 3, (*shape[:2], 1)) + slowness * (arm == 0)
    is_error, is_crash, has_tokens = (rng.random(shape) < rate for rate in (0.05, 0.02, 0.9))
    ending = np.select([is_error, is_late, is_crash], ["error", "timed_out", "crashed"], "finished")
    columns = {"study": study, "task_id": task, "arm_no": arm, "ending": ending}
    columns |= {"is_valid": ~is_error, "has_tokens": has_tokens}
    return pl.DataFrame({name: each.ravel() for name, each in columns.items()})


def flagged_share(folder, study_count, task_count, trials, slowness=0):
    path, ledger = Path(folder) / "attempts.parquet", Ledger(Path(folder) / "ledger")
    attempts(study_count, task_count, trials, slowness).with_row_index("seq").write_parquet(path)
    record(ledger, assigned("unused", "unused"))
    simulated = (
        "select *, study as round_id, study || '/' || arm_no as arm, seq as attempt_key, "
        "1 as place_no, false as is_repeat, is_valid as has_score, has_tokens as has_cost, "
        f"'' as source_path, 1 as line_no from {literal(str(path))}"
    )
    # Each study is a ledger of its own, so only its own tests share an error rate.
    before, after = queries.catalog()["unequal_endings"].select.split("over ()")
    flag = f"{before}over (partition by split_part(arm, '/', 1)){after}"
    session = ledger._session().replaced("examined_attempts", simulated)
    session = session.replaced("unequal_endings", flag)
    return len(session.values("round_id", "unequal_endings")) / study_count


if __name__ == "__main__":
    for name, (task_count, trials) in STUDIES.items():
        with tempfile.TemporaryDirectory() as scratch:
            clean = flagged_share(scratch, 4000, task_count, trials)
            slow = flagged_share(scratch, 500, task_count, trials, slowness=0.2)
        print(f"{name}: {clean:.2%} of 4,000 clean; {slow:.0%} of 500 with 20 more in 100 late")
