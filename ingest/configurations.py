"""Tell apart the ways in which an agent was set up, and put each setting in a few characters."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ingest.records import ConfigurationSeen, LaneConfigured
from ingest.validation import Reading

VALUE_WIDTH = 32


@dataclass(frozen=True)
class Configuration:
    """Its arm is `name`, plus the settings that differ among a ledger's others of that name."""

    name: str
    settings: tuple[str, ...]
    scope: str | None = None
    """As in `ConfigurationSeen`."""
    conditions: tuple[str, ...] = ()
    """What it ran on. They name no arm, but an arm that mixes them is flagged."""

    @classmethod
    def of(
        cls,
        name: str,
        settings: Mapping[str, Any],
        scope: str | None = None,
        conditions: Mapping[str, Any] | None = None,
    ) -> Configuration:
        """Leave out defaults, and whatever does not change what an agent does."""
        return cls(name, listed(settings), scope, listed(conditions or {}))

    @property
    def digest(self) -> str:
        return digest_of([self.name, self.settings, self.scope], 16)

    def of_lane(self, lane_id: str, is_labelled: bool) -> Iterator[Reading]:
        same: dict[str, Any] = {"configuration": self.digest, "name": self.name}
        same["scope"], both = self.scope, [*self.settings, *self.conditions]
        yield 1, LaneConfigured(lane_id=lane_id, is_labelled=is_labelled, settings=both, **same)
        if not is_labelled:
            yield 1, ConfigurationSeen(settings=list(self.settings), **same)


def listed(settings: Mapping[str, Any]) -> tuple[str, ...]:
    stated = {key: value for key, value in settings.items() if value not in (None, "", [], {})}
    return tuple(sorted(setting(json.dumps({key: value})) for key, value in stated.items()))


@lru_cache
def setting(as_json: str) -> str:
    """A long or nested value stands as a digest.

    A finder sees a file before it is masked and a reader after, so both mask to agree.
    """
    from ingest.masking import mask

    ((key, value),) = json.loads(mask(as_json.encode())[0]).items()
    items = value if isinstance(value, list) else [value]
    text = "+".join(item if isinstance(item, str) else json.dumps(item) for item in items)
    is_plain = text.isprintable() and not any(isinstance(item, dict | list) for item in items)
    return f"{key}={text if is_plain and len(text) <= VALUE_WIDTH else digest_of(value, 8)}"


def is_labelled(labels: Mapping[str, Any], own_arm: str) -> bool:
    """Release f832083 did not store which labels the operator gave."""
    return "arm" in labels["given"] if "given" in labels else labels["arm"] != own_arm


def digest_of(value: Any, length: int) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]
