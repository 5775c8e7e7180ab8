"""The summary of a `run-all`, with its estimates, as NixBench writes one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ledger.harness.tasks.trials import Trial, now


def study_summary(
    study_id: str, metadata: Mapping[str, Any], trials: Sequence[Trial]
) -> dict[str, Any]:
    """A trial with an invalid measurement is listed under `attempts`, and enters no estimate."""
    finished = [trial for trial in trials if not trial.waiting]
    counted = [totals(trial) for trial in finished if not invalid_reasons(trial)]
    return {
        "schema_version": 1,
        "study_id": study_id,
        "created_at": now(),
        "metadata": metadata,
        "task_count": len(trials[0].tasks),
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
        "estimates": estimates(counted) if counted else {},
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


def estimates(trials: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, float | None]]:
    """By the view `check_studies`, with these trials in place of a ledger's."""
    from ledger.engine.duck import view_over

    alike = {"round_id": "", "arm": "", "is_real_build": False, "is_whole": True}
    figures = ("task_count", "passed_tasks", "score_rate")
    given = [
        alike | {"seconds": float(trial["agent_time_seconds"])} | {k: trial[k] for k in figures}
        for trial in trials
    ]
    kept = ("mean", "standard_deviation", "ci95_low", "ci95_high", "ci95_margin")
    found = {}
    for row in view_over("check_studies", "check_trials", given):
        values = [trial[row["estimate"]] for trial in trials]
        spread = {"n": len(values), "min": min(values), "max": max(values)}
        found[row["estimate"]] = spread | {key: row[key] for key in kept}
    return found
