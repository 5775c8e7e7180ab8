"""Time whole processes, taking turns so that a slow minute hits both sides alike."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

ROUNDLEDGER = Path(sys.executable).with_name("roundledger")
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | {
    "RUNTIME__DLTHUB_TELEMETRY": "false"
}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: bytes


def run(*command):
    with TemporaryFile() as output, TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors, env=ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
        return Run(seconds, usage.ru_maxrss * 1024, output.read())


def ours(*arguments):
    return run(ROUNDLEDGER, *arguments)


def baseline(*arguments):
    return run(sys.executable, Path(__file__).with_name("baselines.py"), *arguments)


def best(*sides, times=3):
    """The fastest run of each side."""
    turns = [[side() for side in sides] for _ in range(times)]
    return [min(runs, key=lambda each: each.seconds) for runs in zip(*turns, strict=True)]


def fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def row(work, figure, against, target, unit="s", at_least=False):
    ratio = figure / against
    goal, verdict = "none", ""
    if target is not None:
        goal = f"{'at least' if at_least else 'at most'} {target:g}"
        verdict = "met" if (ratio >= target if at_least else ratio <= target) else "MISSED"
    figures = f"{figure:,.2f} / {against:,.2f} {unit}"
    print(f"| {work} | {figures} | {ratio:.2f} | {goal} | {verdict} |", flush=True)
