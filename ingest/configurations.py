"""Tell apart the ways in which an agent was set up, and put each setting in a few characters."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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

    @classmethod
    def of(cls, name: str, settings: Mapping[str, Any], scope: str | None = None) -> Configuration:
        """Leave out defaults, and whatever does not change what an agent does."""
        stated = {key: value for key, value in settings.items() if value not in (None, "", [], {})}
        listed = sorted(setting(key, value) for key, value in stated.items())
        return cls(name, tuple(listed), scope)

    @property
    def digest(self) -> str:
        return digest_of([self.name, self.settings, self.scope], 16)

    def of_lane(self, lane_id: str, is_labelled: bool) -> Iterator[Reading]:
        same: dict[str, Any] = {"settings": self.settings, "scope": self.scope}
        same["configuration"] = self.digest
        yield 1, LaneConfigured(lane_id=lane_id, is_labelled=is_labelled, **same)
        if not is_labelled:
            yield 1, ConfigurationSeen(name=self.name, **same)


def setting(key: str, value: Any) -> str:
    """A long or nested value stands as a digest.

    A finder sees a file before it is masked and a reader after, so both mask to agree.
    """
    from ingest.masking import mask

    ((key, value),) = json.loads(mask(json.dumps({key: value}).encode())[0]).items()
    items = value if isinstance(value, list) else [value]
    text = "+".join(item if isinstance(item, str) else json.dumps(item) for item in items)
    is_plain = text.isprintable() and not any(isinstance(item, dict | list) for item in items)
    return f"{key}={text if is_plain and len(text) <= VALUE_WIDTH else digest_of(value, 8)}"


def is_labelled(labels: Mapping[str, Any], own_arm: str) -> bool:
    """Release f832083 did not store which labels the operator gave."""
    return "arm" in labels["given"] if "given" in labels else labels["arm"] != own_arm


def digest_of(value: Any, length: int) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]
