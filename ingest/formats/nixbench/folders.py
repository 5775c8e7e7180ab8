"""Find NixBench's runs and studies, which our own task runner writes too.

The round is the corpus, the arm is the configuration, and each run is a lane.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ingest import files
from ingest.files import first_look
from ingest.formats import transcripts
from ingest.parsing import as_text, object_at, objects_at
from ingest.source import Given, Source

SUMMARY, RESULT, AGENT_LOG = "summary.json", "result.json", "agent.log"


def find_folder(folder: Path, given: Given) -> list[Source] | None:
    summary = first_look(folder / SUMMARY)
    if "study_id" in summary and "trials" in summary:
        return [study(folder, summary, given)]
    attempts = sorted(folder.glob(f"*/{RESULT}"))
    first = first_look(attempts[0]) if attempts else {}
    if not ({"run_id", "tasks"} <= summary.keys() or any(map(is_attempt, attempts[:3]))):
        return None
    return list(run(folder, summary, command_of(first), given))


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    """A summary or a result that was named by itself."""
    if path.name not in (SUMMARY, RESULT):
        return None
    path = path.absolute()
    sources = find_folder(path.parent if path.name == SUMMARY else path.parent.parent, given) or []
    return [
        source
        for source in sources
        if path.name == SUMMARY or Path(source.origin).parent == path.parent
    ] or None


def is_attempt(path: Path) -> bool:
    return {"task_id", "solution_mode"} <= first_look(path).keys()


def run(
    folder: Path, summary: dict[str, Any], command: str | None, given: Given
) -> Iterator[Source]:
    run_id = as_text(summary.get("run_id")) or folder.resolve().name
    metadata = object_at(summary, "metadata") or metadata_of_like_run(folder, command)
    labels = labels_for(metadata, command, given) | {"lane_id": given.lane_id or run_id}
    study_id = quote(as_text(metadata.get("study_id")) or "", safe="")
    study_summary = first_look(folder.parent / "studies" / study_id / SUMMARY)
    if object_at(study_summary, "metadata").get("publish") is False:
        labels["is_unpublished"] = True
    for path in files.walk(folder):
        inside = path.relative_to(folder)
        if path.is_symlink() or len(inside.parts) > 3:
            continue
        own = labels
        if inside == Path(SUMMARY):
            kept = (first_look(each).get("task_id") for each in folder.glob(f"*/{RESULT}"))
            own = labels | {"has_files": sorted(map(str, kept))}
        place = f"runs/{quote(run_id, safe='')}/{inside.as_posix()}"
        if inside.parts[1:] == (AGENT_LOG,):
            task_id = as_text(first_look(path.with_name(RESULT)).get("task_id")) or inside.parts[0]
            whose = {"lane_id": labels["lane_id"], "arm": labels["arm"], "task_id": task_id}
            if transcript := transcripts.source(path, round_of(metadata, given), place, whose):
                yield transcript
                continue
        load = partial(files.read_document, path)
        yield Source(round_of(metadata, given), place, "nixbench", str(path), load, labels=own)


def study(folder: Path, summary: dict[str, Any], given: Given) -> Source:
    metadata = object_at(summary, "metadata")
    run_ids = [
        str(t.get("run_id")) for key in ("trials", "attempts") for t in objects_at(summary, key)
    ]
    beside = sorted(
        {run_id for run_id in run_ids if (folder.absolute().parent.parent / run_id).is_dir()}
    )
    return Source(
        round_of(metadata, given),
        f"studies/{quote(str(summary['study_id']), safe='')}/{SUMMARY}",
        "nixbench",
        str(folder / SUMMARY),
        partial(files.read_document, folder / SUMMARY),
        labels=labels_for(metadata, None, given) | {"has_files": beside},
    )


def metadata_of_like_run(folder: Path, command: str | None) -> dict[str, Any]:
    """A run that was cut short has no summary. Another with the same agent command may."""
    for path in sorted(folder.absolute().parent.glob(f"*/{SUMMARY}")) if command else ():
        summary = first_look(path)
        if command in map(command_of, objects_at(summary, "tasks")) and summary.get("metadata"):
            return object_at(summary, "metadata")
    return {}


def command_of(result: dict[str, Any]) -> str | None:
    return as_text(object_at(result, "agent").get("command"))


def round_of(metadata: dict[str, Any], given: Given) -> str:
    """Results on different versions of a corpus do not meet."""
    corpus = as_text(metadata.get("corpus_id")) or "nixbench"
    version = as_text(metadata.get("corpus_digest") or metadata.get("corpus_revision"))
    default = f"{corpus}-{version.removeprefix('sha256:')[:12]}" if version else corpus
    return given.round_id or as_text(metadata.get("round_id")) or default


def labels_for(metadata: dict[str, Any], command: str | None, given: Given) -> dict[str, Any]:
    def stated(*keys: str) -> str | None:
        return next(filter(None, (as_text(metadata.get(key)) for key in keys)), None)

    name, effort = stated("series", "model", "label", "configuration_id"), stated("effort")
    if name and effort and effort != "default":
        name = f"{name}-{effort}"
    digest = stated("agent_command_sha256") or hashlib.sha256((command or "").encode()).hexdigest()
    labels: dict[str, Any] = {
        "arm": given.arm or stated("arm") or name or f"agent-{digest[:8]}",
        "design": given.design or "independent",
        "model": stated("model"),
        "is_unpublished": metadata.get("publish") is False,
    }
    return {key: value for key, value in labels.items() if value}
