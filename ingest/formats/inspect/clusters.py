"""The families that a log declares, as in `stderr(cluster="repo")`: a key of samples' metadata."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from ingest.formats.inspect.contents import Json
from ingest.formats.inspect.scores import Choice
from ingest.parsing import object_at, objects_at
from ingest.validation import shown


def all_keys(header: Json) -> list[str]:
    """Those of every scorer, since only the samples show which one is in use."""
    spec, results = object_at(header, "eval"), object_at(header, "results")
    owners = [spec, *objects_at(spec, "scorers"), *objects_at(results, "scores")]
    return keys_in([each.get("metrics") for each in owners])


def keys_for(header: Json, choice: Choice | None) -> list[str]:
    """Those of one scorer. The metrics of the chosen part of its value come first."""
    if choice is None:
        return []
    parts = computed(header, choice.scorer) or declared(object_at(header, "eval"), choice.scorer)
    parts.sort(key=lambda part: not fnmatchcase(choice.key or choice.scorer, part[0]))
    return keys_in([metrics for _, metrics in parts])


def computed(header: Json, scorer: str) -> list[tuple[str, Any]]:
    """The metrics that Inspect applied, by the name of the score."""
    results = objects_at(object_at(header, "results"), "scores")
    own = (each for each in results if each.get("scorer") == scorer)
    return [(str(each.get("name")), each.get("metrics")) for each in own]


def declared(spec: Json, scorer: str) -> list[tuple[str, Any]]:
    """Those that it would have applied, by a pattern of names. A task's replace its scorers'."""
    metrics = spec.get("metrics") or scorers_by_name(spec).get(scorer, {}).get("metrics")
    parts: list[tuple[str, Any]] = []
    for each in map(object_at, metrics if isinstance(metrics, list) else [metrics]):
        parts += [("*", each)] if isinstance(each.get("name"), str) else each.items()
    return parts


def scorers_by_name(spec: Json) -> dict[str, Json]:
    """As their scores are filed: without the package, and a second `match` as `match1`."""
    named: dict[str, Json] = {}
    for scorer in objects_at(spec, "scorers"):
        name = stem = str(scorer.get("score_name") or scorer.get("name")).rpartition("/")[2]
        number = 0
        while name in named:
            name = f"{stem}{(number := number + 1)}"
        named[name] = scorer
    return named


def keys_in(metrics: Any) -> list[str]:
    """At any depth, since a metric such as `grouped` has another among its arguments."""
    keys, waiting = [], [metrics]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            keys.append(value.get("cluster"))
            value = [part for name, part in value.items() if name != "metadata"]
        if isinstance(value, list):
            waiting.extend(reversed(value))
    return list(dict.fromkeys(key for key in keys if isinstance(key, str)))


def of_sample(sample: Json, keys: Iterable[str]) -> dict[str, str]:
    stated = object_at(sample, "metadata")
    return {key: name for key in keys if (name := name_of(stated.get(key)))}


def name_of(value: Any) -> str | None:
    """As in Inspect, 1 and 1.0 are one cluster, 0 and "" are clusters, and NaN is none."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, str) and value.strip():
        return value
    is_whole = isinstance(value, float) and value.is_integer()
    return json.dumps(int(value) if is_whole else value, ensure_ascii=False, sort_keys=True)


def notes(keys: Sequence[str], stated: Sequence[Mapping[str, str]]) -> Iterator[str]:
    if len(keys) > 1:
        yield (
            f"declares the clusters {', '.join(map(shown, keys))}; "
            "the first gives its tasks' families"
        )
    if keys and (count := sum(keys[0] not in each for each in stated)):
        yield (
            f"declares the cluster {shown(keys[0])}, which the metadata of {count} of "
            f"{len(stated)} samples lacks; those give their task no family"
        )
