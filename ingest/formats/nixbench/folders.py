"""Find NixBench's runs and studies, which our own task runner writes too.

The round is the corpus, the arm is the configuration, and each run is a lane.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from ingest import files
from ingest.files import first_look
from ingest.formats import transcripts
from ingest.formats.nixbench.setups import (
    Json,
    Setup,
    command_of,
    first_command,
    own_arm,
    rounds_of,
    stated,
)
from ingest.formats.nixbench.totals import run_totals, study_totals
from ingest.parsing import as_text, object_at, objects_at
from ingest.source import Found, Given, LeftOut, Run, Source

SUMMARY, RESULT, AGENT_LOG = "summary.json", "result.json", "agent.log"
ALIKE = "which has the same agent command; --arm says otherwise"
UNCHECKED = (
    "names a commit but no digest of its tasks, so it meets every study of as many tasks; "
    "if the tasks changed between them, part them with --round"
)


def find_folder(folder: Path, given: Given) -> list[Found] | None:
    summary = first_look(folder / SUMMARY)
    if "study_id" in summary and "trials" in summary:
        others = (path for path in sorted(folder.glob("[!.]*")) if path.name != SUMMARY)
        return [study(folder, summary, given), *others]
    attempts = sorted(folder.glob(f"*/{RESULT}"))
    first = first_look(attempts[0]) if attempts else {}
    if not ({"run_id", "tasks"} <= summary.keys() or any(map(is_attempt, attempts[:3]))):
        return None
    return list(run(folder, summary, command_of(first), given))


def find(path: Path, head: bytes, given: Given) -> list[Found] | None:
    """A summary or a result that was named by itself."""
    if path.name not in (SUMMARY, RESULT):
        return None
    path = path.absolute()
    sources = find_folder(path.parent if path.name == SUMMARY else path.parent.parent, given) or []
    return [
        source
        for source in sources
        if not isinstance(source, Path)
        and (path.name == SUMMARY or Path(source.origin).parent == path.parent)
    ] or None


def is_attempt(path: Path) -> bool:
    return {"task_id", "solution_mode"} <= first_look(path).keys()


def run(folder: Path, summary: Json, command: str | None, given: Given) -> Iterator[Found]:
    run_id = as_text(summary.get("run_id")) or folder.resolve().name
    model = summary if object_at(summary, "metadata") else like_run(folder, command)
    metadata = object_at(model, "metadata")
    arm = own_arm(metadata, command)
    labels = labels_for(metadata, arm, given) | {"lane_id": given.lane_id or run_id}
    study_id = quote(stated(metadata, "study_id") or "", safe="")
    study_summary = first_look(folder.parent / "studies" / study_id / SUMMARY)
    if object_at(study_summary, "metadata").get("publish") is False:
        labels["is_unpublished"] = True
    round_id, former_round_id = rounds_of(metadata, len(objects_at(model, "tasks")), given)
    whole = Run(f"runs/{quote(run_id, safe='')}", {"arm": arm, "lane_id": run_id})
    setup = {"setup": asdict(Setup.of(arm, metadata, command or first_command(summary)))}
    totals = run_totals(str(folder), summary)
    notes = []
    if model and model is not summary:
        notes = [f"states no configuration; it takes that of run {model.get('run_id')}, {ALIKE}"]
    for path in files.walk(folder):
        inside = path.relative_to(folder)
        if path.is_symlink() or len(inside.parts) > 3:
            yield LeftOut(str(path), "links, and files below a run's own")
            continue
        place = f"{whole.place}/{inside.as_posix()}"
        own = labels | setup if path.name in (SUMMARY, RESULT) else labels
        if inside == Path(SUMMARY):
            kept = (first_look(each).get("task_id") for each in folder.glob(f"*/{RESULT}"))
            own = own | {"has_files": sorted(map(str, kept))}
        load = partial(files.read_document, path)
        source = Source(round_id, place, "nixbench", str(path), load, labels=own)
        if inside.parts[1:] == (AGENT_LOG,):
            task_id = as_text(first_look(path.with_name(RESULT)).get("task_id")) or inside.parts[0]
            whose = {"lane_id": labels["lane_id"], "arm": labels["arm"], "task_id": task_id}
            source = transcripts.source(path, round_id, place, whose) or source
        yield replace(
            source, run=whole, former_round_id=former_round_id, totals=totals, notes=notes
        )
        notes = []


def study(folder: Path, summary: Json, given: Given) -> Source:
    metadata = object_at(summary, "metadata")
    trials = objects_at(summary, "trials") + objects_at(summary, "attempts")
    run_ids = {str(trial.get("run_id")) for trial in trials}
    beside = sorted(each for each in run_ids if (folder.absolute().parent.parent / each).is_dir())
    place = f"studies/{quote(str(summary['study_id']), safe='')}/{SUMMARY}"
    arm = own_arm(metadata, None)
    round_id, former_round_id = rounds_of(metadata, summary.get("task_count"), given)
    return Source(
        round_id,
        place,
        "nixbench",
        str(folder / SUMMARY),
        partial(files.read_document, folder / SUMMARY),
        labels=labels_for(metadata, arm, given) | {"has_files": beside},
        run=Run(place, {"arm": arm}),
        former_round_id=former_round_id,
        totals=study_totals(str(folder), summary, beside),
        notes=[UNCHECKED] if former_round_id else [],
    )


def like_run(folder: Path, command: str | None) -> Json:
    """A run that was cut short has no summary. Another with the same agent command may."""
    for path in sorted(folder.absolute().parent.glob(f"*/{SUMMARY}")) if command else ():
        summary = first_look(path)
        if command in map(command_of, objects_at(summary, "tasks")) and summary.get("metadata"):
            return summary
    return {}


def labels_for(metadata: Json, arm: str, given: Given) -> Json:
    labels = {
        "arm": given.arm or arm,
        "design": given.design or "independent",
        "model": stated(metadata, "model"),
        "is_unpublished": metadata.get("publish") is False,
    }
    return {key: value for key, value in labels.items() if value}
