"""Test the corpus itself: each reference should pass, and each starter should be rejected."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ledger.errors import UsageError
from ledger.harness.tasks.bench import Bench, row_of
from ledger.harness.tasks.options import Options
from ledger.harness.tasks.trials import Result, Trial
from ledger.reports.attempts import Attempts
from ledger.store.location import LOG, Location

TRUSTED_SECONDS = 3600
"""How long a reference's pass vouches for its evaluator. Tools can break under the same name."""


def validate(ledger: Location, options: Options, is_named: bool) -> Attempts:
    # Someone who only tries out their tasks should not get a ledger that they never named.
    bench = Bench(ledger, options, records=is_named or bool(ledger.names(LOG)))
    solution, results = options.solution, options.results
    if solution == "agent":
        raise UsageError("--solution should be reference or starter.")
    setting = {"environment_digest": bench.environment_digest}
    with bench.resumable_ids(bench.metadata(solution), 2, setting) as (own_id, control_id):
        own = Trial(
            results / own_id, bench.tasks, bench.metadata(solution) | setting, takes_diffs=False
        )
        if solution == "reference":
            run_and_warm_up(bench, own)
            return bench.record([as_reference(result) for result in own.results], [own.folder])

        held = {
            r["task_digest"]: (run, r) for run, r in references(bench) if run.name != control_id
        }
        proven = {
            task.id: held[task.check.digest][0]
            for task in bench.tasks
            if task.check.digest in held and is_perfect(held[task.check.digest][1])
        }
        unproven = [task for task in bench.tasks if task.id not in proven]
        control = Trial(
            results / control_id, unproven, bench.metadata("reference") | setting, takes_diffs=False
        )
        run_and_warm_up(bench, control, own)
        proven |= {r["task_id"]: control.folder for r in control.results if is_perfect(r)}
        rows = [as_starter(result, result["task_id"] in proven) for result in own.results]
        folders = {*proven.values(), *(trial.folder for trial in (control, own) if trial.done)}
        return bench.record(rows, sorted(folders))


def run_and_warm_up(bench: Bench, *trials: Trial) -> None:
    """Loading the store's libraries takes as long as several evaluators, so it runs beside them."""
    with ThreadPoolExecutor(1) as loader:
        if bench.records:
            loader.map(
                import_module,
                ("ledger.operations.ingest.paths", "ledger.operations.ingest.selection"),
            )
        bench.run_without_agent(trials)


def references(bench: Bench) -> Iterator[tuple[Path, Result]]:
    """Recent results of references in this same environment, oldest first, with their runs."""
    wanted = bench.metadata("reference") | {"environment_digest": bench.environment_digest}
    written = {path: path.stat().st_mtime for path in bench.options.results.glob("*/summary.json")}
    for path in sorted(written, key=written.__getitem__):
        if time.time() - written[path] < TRUSTED_SECONDS:
            with suppress(ValueError, KeyError, TypeError):
                summary = json.loads(path.read_bytes())
                if summary["metadata"] == wanted:
                    yield from ((path.parent, result) for result in summary["tasks"])


def is_perfect(result: Result) -> bool:
    return bool(result["passed"] and result["score"] == result["max_score"])


def as_reference(result: Result) -> dict[str, Any]:
    row = row_of(result)
    if result["passed"] and not is_perfect(result):
        return row | {"ok": False, "verdict": "passes without full marks"}
    return row


def as_starter(result: Result, reference_passes: bool) -> dict[str, Any]:
    row = row_of(result) | {"ok": False}
    if result["invalid_reason"]:
        return row
    if result["passed"]:
        return row | {"verdict": "passes unsolved"}
    if result["score"] == result["max_score"]:
        return row | {"verdict": "fails with full marks"}
    if not reference_passes:
        return row | {"verdict": "unproven: the reference does not pass"}
    return row | {"ok": True, "verdict": "rejected"}
