"""Stand in for a sample that is too large to unpack, with the log's own summary of it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Any

from pydantic_core import from_json

from ingest.parsing import object_at

Json = dict[str, Any]

MARK = "roundledger_summary_only"
UNSURE = "may be invalidated, and is too large to look into"
JOURNAL = re.compile(r"_journal/summaries/(\d+)\.json")
SAME = ("id", "epoch", "uuid", "scores", "metadata", "model_usage", "total_time", "completed_at")
"""A summary has the input cut short, which would pass for a changed task."""


def members_among(names: Collection[str]) -> list[str]:
    """Those that list summaries, oldest first. A run that crashed has only its journal."""
    journal = {int(found[1]): name for name in names if (found := JOURNAL.fullmatch(name))}
    return [*(journal[number] for number in sorted(journal)), *{"summaries.json"} & {*names}]


def by_member(listings: Iterable[bytes]) -> dict[str, Json]:
    """The last summary of each sample, under the name of the sample's member."""
    found = {}
    for listing in map(from_json, listings):
        for said in map(object_at, listing if isinstance(listing, list) else ()):
            found[f"samples/{said.get('id')}_epoch_{said.get('epoch')}.json"] = said
    return found


def stand_in(name: str, summary: Json | None) -> Json:
    if summary is None:
        stem = name.removeprefix("samples/").removesuffix(".json")
        sample_id, _, epoch = stem.rpartition("_epoch_")
        summary = {"id": sample_id or stem, "epoch": int(epoch) if epoch.isdecimal() else 1}
        summary["error"] = "the sample is too large to read, and the log has no summary of it"
    sample = {key: summary[key] for key in SAME if key in summary}
    if summary.get("limit"):
        sample["limit"] = {"type": summary["limit"]}
    return sample | {"error": summary.get("error"), MARK: True}


def doubted(sample: Json, header: Json) -> Json:
    """The header says that some sample was invalidated, but no summary says which."""
    is_unsure = MARK in sample and header.get("invalidated")
    return sample | {"invalidation": UNSURE} if is_unsure else sample
