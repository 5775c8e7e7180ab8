"""Time whole processes, taking turns so that a slow minute hits both sides alike."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

ROUNDLEDGER = Path(sys.executable).with_name("roundledger")
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | {
    "RUNTIME__DLTHUB_TELEMETRY": "false"
}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: bytes


def run(*command, watch=None):
    with TemporaryFile() as output, TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors, env=ENVIRONMENT)
        watched = watch(process.pid) if watch else 0
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
        return Run(seconds, max(usage.ru_maxrss * 1024, watched), output.read())


def ours(*arguments):
    return run(ROUNDLEDGER, *arguments)


def memory_of(*arguments):
    """As `ours`, but the peak is that of the process and its workers together."""
    return run(ROUNDLEDGER, *arguments, watch=peak_of_tree)


def peak_of_tree(pid):
    parent, peak = psutil.Process(pid), 0
    while parent.status() != psutil.STATUS_ZOMBIE:
        with suppress(psutil.Error):
            # A worker's shared pages are libraries, which the parent has loaded too.
            workers = [each.memory_info() for each in parent.children()]
            peak = max(peak, parent.memory_info().rss + sum(w.rss - w.shared for w in workers))
        time.sleep(0.02)
    return peak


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
