"""Run an agent on the tasks: once, or as a study of several trials."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from ledger.errors import UsageError
from ledger.rounds.tasks.bench import Bench, Outcome, row_of
from ledger.rounds.tasks.grading import SHELL_COULD_NOT_RUN
from ledger.rounds.tasks.trials import Trial, now, write_json


def run(bench: Bench, *, as_study: bool) -> Outcome:
    options = bench.options
    if options.solution == "agent" and not (options.agent_cmd or "").strip():
        raise UsageError("Give --agent-cmd, or --solution reference or starter.")
    if options.solution != "agent" and options.agent_cmd:
        raise UsageError(f"--solution {options.solution} runs no agent; drop --agent-cmd.")
    if options.trials < 1:
        raise UsageError("--trials should be at least 1.")
    metadata = bench.metadata(options.solution)
    with bench.resumable_ids(1 + options.trials, as_study) as (study_id, *run_ids):
        study = options.results / "studies" / study_id
        within = {"study_id": study_id} if as_study else {}
        trials = [
            Trial(options.results / run_id, bench.tasks, metadata | within | {"trial": number})
            for number, run_id in enumerate(run_ids, 1)
        ]

        def save_study() -> None:
            if as_study:
                write_json(study / "summary.json", study_summary(study_id, metadata, trials))

        bench.run(trials, save_study)
        save_study()
        tell_of_failed_commands(bench, trials)
        rows = [
            {"trial": trial.metadata["trial"], **row_of(result)}
            for trial in trials
            for result in trial.results
        ]
        return bench.record(rows, [trial.folder for trial in trials] + [study] * as_study)


def tell_of_failed_commands(bench: Bench, trials: Sequence[Trial]) -> None:
    agents = [result["agent"] for trial in trials for result in trial.results if result["agent"]]
    if failed := [agent for agent in agents if agent["returncode"] and not agent["timed_out"]]:
        code, log = failed[0]["returncode"], failed[0]["log_path"]
        bench.tell(
            f"The agent's command failed in {len(failed)} of {len(agents)} attempts. "
            f"The first exited with {code}; see {log}"
        )
        if code in SHELL_COULD_NOT_RUN:
            bench.tell("It runs in the work folder, so give an executable's absolute path.")


def study_summary(
    study_id: str, metadata: Mapping[str, Any], trials: Sequence[Trial]
) -> dict[str, Any]:
    """A trial with an invalid measurement is listed under `attempts`, and enters no estimate."""
    finished = [trial for trial in trials if not trial.waiting]
    counted = [totals(trial) for trial in finished if not invalid_reasons(trial)]
    task_count = len(trials[0].tasks)
    ceilings = {
        "passed_tasks": task_count,
        "score_rate": 1,
        "agent_time_seconds": math.inf,
        "agent_seconds_per_task": math.inf,
    }
    return {
        "schema_version": 1,
        "study_id": study_id,
        "created_at": now(),
        "metadata": metadata,
        "task_count": task_count,
        "trial_count": len(counted),
        "trials": counted,
        "attempts": [
            {
                "run_id": trial.folder.name,
                "measurement_status": "invalid" if invalid_reasons(trial) else "valid",
                "included_in_trials": not invalid_reasons(trial),
                "exclusion_reasons": invalid_reasons(trial),
            }
            for trial in finished
        ],
        "estimates": {
            name: estimate([trial[name] for trial in counted], ceiling)
            for name, ceiling in ceilings.items()
            if counted
        },
    }


def invalid_reasons(trial: Trial) -> list[str]:
    return sorted({result["invalid_reason"] for result in trial.results} - {None})


def totals(trial: Trial) -> dict[str, Any]:
    summary = trial.summary()
    agents = [result["agent"] for result in trial.results if result["agent"]]
    seconds = sum(agent["duration_seconds"] for agent in agents)
    return {key: summary[key] for key in ("run_id", "created_at", "score", "max_score")} | {
        "passed_tasks": summary["passed"],
        "failed_tasks": summary["failed"],
        "task_count": len(trial.tasks),
        "score_rate": summary["score"] / summary["max_score"],
        "agent_time_seconds": seconds,
        "agent_seconds_per_task": seconds / len(trial.tasks),
        "timeouts": sum(agent["timed_out"] for agent in agents),
    }


def estimate(values: Sequence[float], ceiling: float) -> dict[str, float | None]:
    count, mean = len(values), statistics.fmean(values)
    found = {"n": count, "mean": mean, "min": min(values), "max": max(values)}
    if count == 1:
        return found | dict.fromkeys(("standard_deviation", "ci95_low", "ci95_high", "ci95_margin"))
    from ledger.stats.intervals import t_quantile

    # The format rounds t as a printed table does.
    t = round(t_quantile(count - 1), 3) if count - 1 <= 30 else 1.96
    deviation = statistics.stdev(values)
    margin = t * deviation / math.sqrt(count)
    return {
        **found,
        "standard_deviation": deviation,
        "ci95_low": max(mean - margin, 0),
        "ci95_high": min(mean + margin, ceiling),
        "ci95_margin": margin,
    }
