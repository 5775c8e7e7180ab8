"""Find Harbor's jobs and trials.

The round is the dataset, the arm is the agent and its model, and a lane is the nth attempt at
each task of a job.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from ingest import files
from ingest.files import first_look
from ingest.formats import transcripts
from ingest.formats.atif import arm_of
from ingest.formats.harbor.outages import OWN_LOGS, outage_in
from ingest.parsing import as_text, object_at
from ingest.source import Given, Source

RESULT, CONFIG = "result.json", "config.json"
JOB_FILES = (RESULT, CONFIG, "job.log", "lock.json")
"""What a job says of itself. Its trials say it all again."""


@dataclass(frozen=True)
class Trial:
    folder: Path
    result: dict[str, Any]
    """Empty if the trial never ended."""
    config: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.result.get("trial_name") or self.config["trial_name"])

    @property
    def job(self) -> str:
        return (as_text(self.config.get("job_id")) or "")[:8]

    @property
    def task_id(self) -> str:
        task = object_at(self.config, "task")
        configured = task.get("name") or PurePosixPath(str(task.get("path") or self.name)).name
        return str(self.result.get("task_name") or configured)

    @property
    def dataset(self) -> str:
        source = self.result.get("source") or object_at(self.config, "task").get("source")
        return (as_text(source) or "harbor").replace("/", "-")


def find_folder(folder: Path, given: Given) -> list[Source | Path] | None:
    if trial_in(folder):
        return [*one_trial(folder.resolve(), given)]
    if not (trials := trials_in(folder)):
        return None
    taken = {*JOB_FILES, *(trial.folder.name for trial in trials)}
    others = (p for p in sorted(folder.iterdir()) if p.name not in taken and p.name[0] != ".")
    return [*sources(trials, given), *others]


def find(path: Path, head: bytes, given: Given) -> list[Source | Path] | None:
    """A result stands for its trial or its job. A trial's trajectory keeps its place in it."""
    folder = path.resolve().parent
    if path.name == RESULT and (trial_in(folder) or b'"n_total_trials"' in head):
        return find_folder(folder, given)
    if folder.name == "agent" and trial_in(folder.parent):
        wanted = (path.resolve(), folder.parent / RESULT)
        return [item for item in one_trial(folder.parent, given) if Path(item.origin) in wanted]
    return None


def one_trial(folder: Path, given: Given) -> Iterator[Source]:
    return sources(trials_in(folder.parent), given, only=folder)


def trial_in(folder: Path) -> Trial | None:
    result = first_look(folder / RESULT)
    if {"trial_name", "task_name"} <= result.keys():
        return Trial(folder, result, object_at(result, "config"))
    config = first_look(folder / CONFIG)
    return Trial(folder, {}, config) if {"trial_name", "task"} <= config.keys() else None


def trials_in(folder: Path) -> list[Trial]:
    """In the order of their ending, so that attempts keep their numbers while a job runs."""
    trials = filter(None, (trial_in(path) for path in folder.iterdir() if path.is_dir()))
    return sorted(trials, key=lambda t: (not t.result, str(t.result.get("finished_at")), t.name))


def sources(trials: list[Trial], given: Given, only: Path | None = None) -> Iterator[Source]:
    attempts: Counter[tuple[str, ...]] = Counter()
    for trial in trials:
        agent, model = agent_of(trial, trials)
        arm, round_id = given.arm or arm_of(agent, model), given.round_id or trial.dataset
        task_id = given.task_id or trial.task_id
        attempts[key := ("" if given.lane_id else trial.job, round_id, arm, task_id)] += 1
        if only and trial.folder != only:
            continue
        if given.lane_id:
            lane_id = given.lane_id + (f"-{attempts[key]}" if attempts[key] > 1 else "")
        elif trial.job and (len(trials) > 1 or (trial.folder.parent / CONFIG).exists()):
            lane_id = f"{arm}-{trial.job}-{attempts[key]}"
        else:  # Away from its job, nothing tells which attempt it was.
            lane_id = f"{arm}-{trial.name}"
        labels = {"arm": arm, "lane_id": lane_id, "task_id": task_id}
        place = f"harbor/{quote(trial.job or 'trials', safe='')}/{quote(trial.name, safe='')}"
        # The configuration stands in for the result, until one arrives and revises it.
        path = trial.folder / (RESULT if (trial.folder / RESULT).exists() else CONFIG)
        own = labels | {"design": given.design or "independent", "model": model}
        if outage := outage_in(trial.folder / "agent"):
            own["outage"] = outage
        yield document(path, round_id, f"{place}/{RESULT}", "harbor", own)
        yield from logs(trial.folder, round_id, place, labels)


def agent_of(trial: Trial, trials: list[Trial]) -> tuple[Any, Any]:
    """Its name and model. A trial that never ended takes them from one configured alike."""
    configured = object_at(trial.config, "agent")
    model = as_text(configured.get("model_name"))
    model = model and model.split("/", 1)[-1]
    for each in (trial, *trials):
        info = object_at(each.result, "agent_info")
        if info and object_at(each.config, "agent") == configured:
            return info.get("name"), object_at(info, "model_info").get("name") or model
    return configured.get("name"), model


def logs(folder: Path, round_id: str, place: str, labels: dict[str, Any]) -> Iterator[Source]:
    for root in (folder / "agent", *sorted(folder.glob("steps/*/agent"))):
        for path in log_files(root) if root.is_dir() else ():
            own_place = f"{place}/{path.relative_to(folder).as_posix()}"
            if path.match("trajectory*.json"):
                # The first trajectory's totals may include those of the others.
                own = labels | {"is_secondary": path.name != "trajectory.json"}
                yield document(path, round_id, own_place, "atif", own)
            elif source := transcripts.source(path, round_id, own_place, labels):
                yield source


def log_files(root: Path) -> Iterator[Path]:
    """The agent's log is written by `tee`, so the output of Harbor's command repeats it."""
    has_own_log = any((root / name).is_file() for name in OWN_LOGS)
    for path in files.walk(root):
        if not path.is_symlink() and not (has_own_log and path.match("command-*/stdout.txt")):
            yield path


def document(path: Path, round_id: str, place: str, reader: str, labels: dict[str, Any]) -> Source:
    load = partial(files.read_document, path)
    return Source(round_id, place, reader, str(path), load, labels=labels)
