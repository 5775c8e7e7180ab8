"""Small studies in several formats, for tests of what makes a comparison fair."""

import json

from tests.events import assigned, checked


def arm(name, round_id="r1", tasks=20, models=("m", "m"), each=lambda lane, task: {}):
    """A lane for each model. `each` adds to the result of a lane's task, by their numbers."""
    for lane, model in enumerate(models):
        yield assigned(f"{name}-{lane}", name, round_id=round_id, model=model)
        for task in range(tasks):
            fields = {"passed": (lane + task) % 3 > 0} | each(lane, task)
            yield checked(f"{name}-{lane}", f"t{task}", round_id=round_id, **fields)


def late(below):
    return lambda lane, task: {"timed_out": task < below}


def table(path, arms=("baseline", "tool"), tasks=range(3)):
    rows = [f"{a},{n},t{t},{(n + t) % 2}\n" for a in arms for n in (1, 2) for t in tasks]
    path.write_text("arm,trial,task,passed\n" + "".join(rows))
    return path


def details(ledger, flag):
    return sorted(ledger.sql(f"select detail from evidence_flags where flag = '{flag}'")["detail"])


def trial(job, task, calls=(), **config):
    """A Harbor trial in this job, with a trajectory if it made calls."""
    name = f"{task}__{job.parent.name}{job.name}"
    agent = {"name": "coder", "model_name": "m"} | config.pop("agent", {})
    config |= {"trial_name": name, "agent": agent, "task": {"path": task, "source": "suite"}}
    result = {
        "id": name,
        "trial_name": name,
        "task_name": task,
        "config": config,
        "agent_info": {"name": "coder", "model_info": {"name": agent["model_name"]}},
        "verifier_result": {"rewards": {"reward": 1}},
    }
    made = [
        {"tool_call_id": f"{name}-{n}", "function_name": tool, "arguments": {"command": command}}
        for n, (tool, command) in enumerate(calls)
    ]
    files = {"config.json": config, "result.json": result}
    if calls:
        steps = [{"tool_calls": made}]
        files["agent/trajectory.json"] = {"schema_version": "ATIF-v1.6", "steps": steps}
    for path, document in files.items():
        (job / name / path).parent.mkdir(parents=True, exist_ok=True)
        (job / name / path).write_text(json.dumps(document))
    return job


def session_log(session_id, calls, init):
    """As Claude Code streams it."""
    yield {"type": "system", "subtype": "init", "session_id": session_id, **init}
    for n, (tool, command) in enumerate(calls):
        call = {"type": "tool_use", "id": f"{session_id}-{n}", "name": tool}
        content = [call | {"input": {"command": command}}]
        yield {"type": "assistant", "session_id": session_id, "message": {"content": content}}
