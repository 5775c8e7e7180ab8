"""Load a folder of tasks, and choose among them."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ingest.validation import shown, suggestion
from ledger.bundled import bundled
from ledger.errors import UsageError
from ledger.harness.execution.checks import Check
from ledger.harness.tasks.metadata import Manifest, Metadata
from ledger.harness.tasks.options import Options
from ledger.harness.toml import read_toml

STOCK = "data/tasks"


@dataclass(frozen=True)
class Task:
    root: Path
    metadata: Metadata
    check: Check

    @property
    def id(self) -> str:
        return self.metadata.id

    def is_chosen(self, options: Options) -> bool:
        about = self.metadata
        return (
            not {"any", options.nix_system}.isdisjoint(about.systems)
            and any(self.is_named(glob) for glob in options.tasks or ["*"])
            and about.category in (options.categories or [about.category])
            and about.difficulty in (options.difficulties or [about.difficulty])
            and options.real_builds != ("exclude" if about.real_build else "only")
        )

    def is_named(self, glob: str) -> bool:
        return fnmatchcase(self.id, glob) or fnmatchcase(self.root.name, glob)


@dataclass(frozen=True)
class Corpus:
    folder: Path
    manifest: Manifest
    tasks: list[Task]

    @property
    def digest(self) -> str:
        """Of every task, so that a filtered run lands in the same round as a whole one."""
        return digest_of_json(
            [self.manifest.model_dump(), {t.id: t.check.digest for t in self.tasks}]
        )

    def secrets(self) -> list[Path]:
        """A repository's history holds the references too."""
        homes = [self.folder, bundled(STOCK)]
        histories = [parent / ".git" for home in homes for parent in home.parents]
        return [
            *homes,
            *(task.root for task in self.tasks if task.root.parent != self.folder),
            *histories,
        ]

    def choose(self, options: Options) -> list[Task]:
        for glob in options.tasks:
            if not any(task.is_named(glob) for task in self.tasks):
                close = suggestion(glob, [task.id for task in self.tasks])
                raise UsageError(f"{self.folder} has no task {glob}{close}.")
        chosen = [task for task in self.tasks if task.is_chosen(options)]
        if not chosen:
            raise UsageError(
                f"No task in {self.folder} fits the filters and the system {options.nix_system}."
            )
        return chosen


def load(tasks_dir: str | Path) -> Corpus:
    folder = (bundled(STOCK) if tasks_dir == "stock" else Path(tasks_dir).expanduser()).resolve()
    roots = sorted(path for path in folder.glob("*") if path.is_dir() and path.name != ".git")
    if not roots:
        raise UsageError(f"There are no tasks in {folder}. Give --tasks-dir a folder, or stock.")
    tasks: dict[str, Task] = {}
    for task in (load_task(root.resolve()) for root in roots):
        if task.id in tasks:
            raise UsageError(
                f'{task.root / "metadata.toml"} has id "{task.id}", as {tasks[task.id].root} does.'
            )
        tasks[task.id] = task
    beside = folder.parent / "corpus.toml"
    manifest = read_toml(Manifest, beside, UsageError) if beside.exists() else Manifest()
    return Corpus(folder, manifest, list(tasks.values()))


def load_task(root: Path) -> Task:
    path = root / "metadata.toml"
    metadata = read_toml(Metadata, path, UsageError)
    script = Path(os.path.realpath(root / metadata.evaluator))
    is_inside = script.is_relative_to(root) and script.is_file()
    if Path(metadata.evaluator).is_absolute() or not is_inside:
        raise UsageError(
            f"{path} has evaluator {shown(metadata.evaluator)}, which should be the relative path "
            "of a file inside the task."
        )
    if not (root / "prompt.md").is_file():
        raise UsageError(f"{root} lacks prompt.md.")
    for name in ("starter", "reference", "tests"):
        if not (root / name).is_dir():
            raise UsageError(f"{root} lacks the folder {name}.")
    if link := escaping_link(root):
        raise UsageError(f"{link} leads outside its task.")
    return Task(root, metadata, Check.at(script, root, metadata.timeout_seconds))


def escaping_link(folder: Path) -> Path | None:
    links = (path for path in folder.rglob("*") if path.is_symlink())
    return next((p for p in links if not Path(os.path.realpath(p)).is_relative_to(folder)), None)


def listing(options: Options) -> list[dict[str, Any]]:
    return [
        task.metadata.model_dump() | {"task_digest": task.check.digest}
        for task in load(options.tasks_dir).choose(options)
    ]


def digest_of_json(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
