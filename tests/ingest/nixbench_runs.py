"""Synthetic NixBench runs."""

import json


def result(task_id, passed, returncode=None, **fields):
    check = {
        "returncode": int(not passed) if returncode is None else returncode,
        "timed_out": False,
    }
    agent = {"command": "play", "duration_seconds": 2, "timed_out": False}
    scored = {"passed": passed, "score": 100 * passed, "max_score": 100, "category": "flakes"}
    return {
        "task_id": task_id,
        "solution_mode": "agent",
        "agent": agent,
        "check": check,
        **scored,
        **fields,
    }


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))


def write_run(folder, results, with_summary=True, with_files=True, **metadata):
    if with_summary:
        write(
            folder / "summary.json", {"run_id": folder.name, "metadata": metadata, "tasks": results}
        )
    for each in results if with_files else ():
        write(folder / each["task_id"] / "result.json", each)
