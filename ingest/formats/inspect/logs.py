"""Find Inspect's logs, in both forms. The round is Inspect's task."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ingest import files, limits
from ingest.formats.inspect import clusters, summaries
from ingest.formats.inspect.archives import masked
from ingest.formats.inspect.arms import LIMITS, arm_label
from ingest.formats.inspect.contents import (
    HEADERS,
    Json,
    edition_of,
    is_archive,
    last_change,
    opened,
)
from ingest.formats.inspect.scores import Scoring, marks_of
from ingest.formats.inspect.totals import totals_of
from ingest.parsing import as_text, object_at, objects_at
from ingest.source import Given, Run, Source, UnusableError


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    suffix = Path(files.plain_name(path)).suffix.lower()
    # An exported round holds its logs under their ids, with no suffix.
    if suffix != ".eval" and not (suffix in (".json", "") and may_be_log(head)):
        return None
    content = files.read(path)
    header, samples = opened(content)
    spec = object_at(header, "eval")
    if not {"task", "model"} <= spec.keys():
        if suffix != ".eval":
            return None
        raise UnusableError("is not an Inspect log: its header names no task and model")
    # A retry, a rescoring and an edit all keep the task_id, so they are editions of one source.
    stated_id = as_text(spec.get("task_id") or spec.get("eval_id"))
    log_id = stated_id or hashlib.sha256(content).hexdigest()[:8]
    place = f"inspect/{quote(log_id, safe='')}"
    own_arm = arm_label(spec)
    labels = {
        "arm": given.arm or own_arm,
        "design": given.design or "independent",
        "lane_id": given.lane_id or f"{given.arm or own_arm}-{log_id[:8]}",
        **given.scoring(),
    }
    changes, marks, oversized, retried_count = [], [], [], 0
    cluster_keys, in_clusters = clusters.all_keys(header), []
    for sample in samples:
        changes.append(last_change(sample))
        marks.append(marks_of(sample))
        in_clusters.append(clusters.of_sample(sample, cluster_keys))
        if summaries.MARK in sample:
            oversized.append(f"{sample.get('id')} (epoch {sample.get('epoch')})")
        retried_count += bool(sample.get("error_retries") and sample.get("model_usage"))
    scoring = Scoring.of(header, marks, labels)
    return [
        Source(
            given.round_id or str(spec["task"]).replace("/", "-"),
            place,
            "inspect",
            str(path),
            partial(files.read, path),
            labels=labels,
            mask=masker(labels),
            run=Run(place, {"arm": own_arm, "lane_id": f"{own_arm}-{log_id[:8]}"}),
            edition=edition_of(header, changes),
            totals=totals_of(str(path), scoring),
            notes=[
                *scoring.notes(),
                *clusters.notes(clusters.keys_for(header, scoring.choice), in_clusters),
                *notes_on(header, len(marks), retried_count),
                *map(note_on_oversized, oversized),
            ],
        )
    ]


def masker(labels: Mapping[str, Any]) -> Callable[[bytes], tuple[bytes, int]]:
    from ingest.masking import mask

    return lambda content: (masked if is_archive(content) else mask)(content)


def may_be_log(head: bytes) -> bool:
    if is_archive(head):
        return any(name.encode() in head for name in HEADERS)
    return all(key in head for key in (b'"eval"', b'"task"', b'"model"', b'"dataset"'))


def notes_on(header: Json, sample_count: int, retried_count: int) -> Iterator[str]:
    if not sample_count and header.get("status") == "success":
        yield "holds no samples, so it adds no attempt; run Inspect with log_samples on"
    if retried_count:
        yield (
            f"retried {retried_count} of {sample_count} samples; the tokens of the failed tries "
            "are in the log's own total, and not in ours"
        )
    updates = objects_at(header, "config_updates")
    changed = [change.get("name") for each in updates for change in objects_at(each, "changes")]
    if moved := [limit for limit in LIMITS if limit in changed]:
        yield f"had {' and '.join(moved)} changed while it ran; its arm is as it was started"


def note_on_oversized(sample: str) -> str:
    return (
        f"has a sample, {sample}, above the limit of {limits.describe(limits.DOCUMENT_BYTES)}. "
        "Only the log's summary of it is read, for its score and tokens. Its calls and transcript "
        "are not read, nor stored without --keep-secrets, so keep the file. If you edit or "
        "rescore that sample, ingest the new log after the old"
    )
