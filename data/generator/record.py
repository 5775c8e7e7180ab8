"""A round's files in memory, and their form on disk."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from data.generator.plan import Json, Lane

_compact = json.JSONEncoder(separators=(",", ":")).encode


@dataclass
class Record:
    documents: dict[str, Json]
    streams: dict[Lane, list[Json]] = field(default_factory=dict)
    torn_lines: set[tuple[Lane, str]] = field(default_factory=set)
    """The lane and id of each event of which only the first half reaches the disk."""

    def task_results(self, lane: Lane) -> list[Json]:
        results: list[Json] = self.documents[lane.result_path]["task_results"]
        return results

    def write(self, folder: Path) -> None:
        for path, document in self.documents.items():
            _write(folder / path, _document_text(document))
        for lane, events in self.streams.items():
            _write(folder / lane.stream_path, "\n".join(self._line(lane, e) for e in events))

    def _line(self, lane: Lane, event: Json) -> str:
        line = _compact(event)
        return line[: len(line) // 2] if (lane, event["event_id"]) in self.torn_lines else line


def _document_text(document: Json) -> str:
    """JSON with a line for each key and each item of a list: small, and easy to diff."""

    def text(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n    " + ",\n    ".join(map(_compact, value)) + "\n  ]"
        return _compact(value)

    return "{\n" + ",\n".join(f'  "{key}": {text(v)}' for key, v in document.items()) + "\n}"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n", encoding="utf-8", newline="\n")
