"""Synthetic studies with transcripts of a real size, and their logs in other shapes."""

import json
import sys
from functools import wraps
from itertools import islice
from pathlib import Path

from tests.benchmarks.measure import run

MAKE_JOBS = Path(__file__).parents[3] / "shared/tools/make_jobs.py"
BASELINE = "careful+model-a"
TASKS = 200
LOGS = "*/*/agent/claude-code.txt"


def needs_a_study(part):
    @wraps(part)
    def guarded(work):
        if MAKE_JOBS.exists():
            return part(work)
        return print(f"| {part.__name__}: not run, as ../shared is absent | | | | |")

    return guarded


def study(work, tasks=TASKS):
    """Harbor jobs of two arms, with five attempts at each task."""
    jobs = work / f"jobs-{tasks}"
    if not (jobs / "planted.json").exists():
        run(sys.executable, MAKE_JOBS, jobs, str(tasks))
    return jobs


def project_logs(work, count):
    """The same runs, as Claude Code keeps them for a project."""
    folder = work / f"projects-{count}/app"
    folder.mkdir(parents=True, exist_ok=True)
    for log in islice(sorted(study(work).glob(LOGS)), count):
        said = [line for line in map(json.loads, log.open("rb")) if "message" in line]
        parents = [None, *(line["uuid"] for line in said)]
        session = said[0]["session_id"]
        with (folder / f"{session}.jsonl").open("w") as file:
            for number, line in enumerate(said):
                line["sessionId"], line["parentUuid"] = line.pop("session_id"), parents[number]
                line["timestamp"] = f"2026-03-02T09:{number // 60:02}:{number % 60:02}.000Z"
                print(json.dumps(line | {"cwd": "/app", "isSidechain": False}), file=file)
    return folder


def long_transcript(work, size):
    """Many runs' lines in one file."""
    path = work / "long.jsonl"
    with path.open("wb") as file:
        for log in sorted(study(work).glob(LOGS)):
            if file.tell() < size:
                file.write(log.read_bytes())
    return path
