"""What a trajectory says that its run spent."""

from __future__ import annotations

from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from ingest.agent_logs import own, total
from ingest.parsing import as_text, object_at, objects_at
from ingest.source import Piece

Json = dict[str, Any]

METRICS = {
    "input_tokens": ["prompt_tokens"],
    "cached_input_tokens": ["cached_tokens"],
    "cache_write_tokens": ["cache_creation_input_tokens", "cache_write_input_tokens"],
    "output_tokens": ["completion_tokens"],
    "cost_usd": ["cost_usd"],
}


def series_of(trajectory: Json, piece: Piece) -> Json:
    """For a run that is spread over several files. Their totals may run on, or each be its own."""
    path, is_continued = PurePosixPath(piece.path), bool(trajectory.get("continued_trajectory_ref"))
    if not (is_continued or "series" in piece.labels or ".cont-" in path.name):
        return {}
    is_loose = path.parent.name == "atif"
    series = piece.labels.get("series") or (path.stem if is_loose else str(path.parent))
    # Terminus numbers its continuations, and its totals run on.
    carries_on = "continuation_index" in object_at(trajectory, "agent", "extra") or None
    return {"series": series, "is_continued": is_continued, "carries_on": carries_on}


def usage(trajectory: Json, steps: list[Json]) -> list[Json]:
    """The stated totals, which may include the sub-agents' already, else the sum of the steps.

    They are split by model if the steps account for them.
    """
    summed = of_steps(steps)
    stated = figures([object_at(trajectory, "final_metrics")], "total_")
    if not any((spent := summed | stated).values()):
        return []  # Producers write zeros for what they did not measure.
    default = as_text(object_at(trajectory, "agent").get("model_name"))
    if spent != summed:
        return [spent | own(summed) | {"model": default}]
    by_model = defaultdict(list)
    for step in filter(lambda step: object_at(step, "metrics"), steps):
        by_model[as_text(step.get("model_name")) or default].append(step)
    shared = own(summed) | {"is_lower_bound": not stated and any(map(refers_away, steps))}
    return [of_steps(part) | shared | {"model": model} for model, part in by_model.items()]


def of_steps(steps: list[Json]) -> Json:
    return figures([object_at(step, "metrics") for step in steps])


def figures(records: list[Json], prefix: str = "") -> Json:
    """Those that are known."""
    flat = [object_at(record, "extra") | record for record in records]
    sums = {ours: total(flat, *(prefix + key for key in keys)) for ours, keys in METRICS.items()}
    known = {name: value for name, value in sums.items() if value is not None}
    uncached = known.get("input_tokens", 0) - known.get("cached_input_tokens", 0)
    if known.get("cache_write_tokens", 0) > uncached:
        known.pop("cache_write_tokens", None)  # Early converters left them out of the input.
    return known


def refers_away(step: Json) -> bool:
    """It started a sub-agent whose trajectory is a file of its own."""
    results = objects_at(object_at(step, "observation"), "results")
    references = (ref for each in results for ref in objects_at(each, "subagent_trajectory_ref"))
    return any(ref.get("trajectory_path") for ref in references)
