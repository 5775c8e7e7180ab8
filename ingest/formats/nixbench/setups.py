"""Which round and arm a run belongs to, by what its metadata says."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ingest.configurations import Configuration
from ingest.parsing import as_text, object_at, objects_at
from ingest.source import Given
from ingest.validation import Reading

Json = dict[str, Any]

SETTINGS = {
    "model": "model_id",
    "effort": "effort",
    "network": "network_policy",
    "kind": "harness_id",
    "agent_version": "harness_version",
    "agent_timeout_seconds": "agent_timeout_seconds",
    "system": "system",
    "isolation_profile": "isolation_profile",
    "tool_policy": "tool_policy",
    "agent_adapter": "agent_adapter",
    "agent_adapter_sha256": "agent_adapter_sha256",
    "wrapper_prompt_sha256": "wrapper_prompt_sha256",
    "protocol_id": "id",
}
"""Each one's key in the metadata, and in the newer form's `protocol`."""
UNSTATED = ("unknown", "unverified", "default", "nixbench", "legacy-incomplete")


@dataclass(frozen=True)
class Setup:
    """A run's configuration. It is stored as a label where it is taken from another run."""

    name: str
    settings: list[str]
    is_named: bool
    """Its author named the arm. In the older form a series is such a name."""

    @classmethod
    def of(cls, name: str, metadata: Json, command: str | None) -> Setup:
        from ingest.masking import mask

        protocol = object_at(metadata, "protocol")
        settings = {key: protocol.get(alias, metadata.get(key)) for key, alias in SETTINGS.items()}
        # A finder sees the command before it is masked, and a reader after.
        digest = command and hashlib.sha256(mask(command.encode())[0]).hexdigest()
        settings["command"] = (stated(metadata, "agent_command_sha256") or digest or "")[:8]
        if not protocol:
            # It covers the corpus too, so it would split an arm between rounds.
            settings["configuration"] = metadata.get("configuration_id")
        known = {key: value for key, value in settings.items() if value not in UNSTATED}
        is_series = stated(metadata, "series") and not stated(metadata, "configuration_id")
        is_named = bool(stated(metadata, "arm") or is_series)
        return cls(name, list(Configuration.of(name, known).settings), is_named)

    def of_lane(self, lane_id: str, is_labelled: bool) -> Iterator[Reading]:
        configuration = Configuration(self.name, tuple(self.settings))
        return configuration.of_lane(lane_id, is_labelled or self.is_named)


def stated(metadata: Mapping[str, Any], *keys: str) -> str | None:
    return next(filter(None, (as_text(metadata.get(key)) for key in keys)), None)


def command_of(result: Json) -> str | None:
    return as_text(object_at(result, "agent").get("command"))


def first_command(summary: Json) -> str | None:
    return next(map(command_of, objects_at(summary, "tasks")), None)


def own_arm(metadata: Json, command: str | None) -> str:
    """The label that a run gets when the operator gives none."""
    name = stated(metadata, "series", "model", "label", "configuration_id")
    effort = stated(metadata, "effort")
    if name and effort and effort != "default":
        name = f"{name}-{effort}"
    digest = hashlib.sha256((command or "").encode()).hexdigest()
    digest = stated(metadata, "agent_command_sha256") or digest
    return stated(metadata, "arm") or name or f"agent-{digest[:8]}"


def rounds_of(metadata: Json, task_count: Any, given: Given) -> tuple[str, str | None]:
    """Its round, and the one that release f832083 gave it if that is another.

    Versions of a corpus do not meet. A commit is no version, since most change no task; without
    a digest, NixBench goes by the number of tasks.
    """
    if named := given.round_id or stated(metadata, "round_id"):
        return named, None
    corpus = stated(metadata, "corpus_id") or "nixbench"
    if not (version := stated(metadata, "corpus_digest", "corpus_revision")):
        return corpus, None
    versioned = f"{corpus}-{version.removeprefix('sha256:')[:12]}"
    if stated(metadata, "corpus_digest") or not task_count:
        return versioned, None
    return f"{corpus}-{task_count}-tasks", versioned
