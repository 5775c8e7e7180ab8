"""Synthetic Harbor jobs."""

import json


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def write_trial(job, task, number=1, reward=1, fault=None, has_ended=True, setup=None, **fields):
    """`setup` adds to the trial's configuration, and `fields` to its result."""
    name, setup = f"{task}__{number}", setup or {}
    config = {
        "trial_name": name,
        "job_id": job.name,
        "task": {"path": f"tasks/{task}", "source": "suite"},
        **setup,
        "agent": {"import_path": "agents:Coder", **setup.get("agent", {})},
    }
    result = {
        "id": f"{job.name}/{name}",
        "trial_name": name,
        "task_name": task,
        "config": config,
        "agent_info": {"name": "coder", "model_info": {"name": "m"}},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
        "exception_info": fault and {"exception_type": fault},
        "finished_at": f"2026-01-01T00:00:{number:02}",
    }
    write(job / "result.json", {"n_total_trials": 1})
    write(job / "config.json", {"job_name": job.name})
    write(job / name / "config.json", config)
    if has_ended:
        write(job / name / "result.json", result | fields)
    return job / name


def write_regrade(job, trial, number, reward):
    """As Harbor does, it copies the agent's figures, and forgets its time and its exception."""
    old = json.loads((trial / "result.json").read_text())
    setup = {"agent": old["config"]["agent"], "source_trial": {"trial_id": old["id"]}}
    spent = old.get("agent_result")
    return write_trial(job, old["task_name"], number, reward, setup=setup, agent_result=spent)


def with_agent(**settings):
    return {"agent": settings}
