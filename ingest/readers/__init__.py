"""One module for each format. They load on first use, which keeps an idle ingest quick.

A module has some of these functions:

    find(path: Path, head: bytes, given: Given) -> list[Source] | None
        The sources in a file and their place in a round, or None if it is in another format.

    find_folder(folder: Path, given: Given) -> list[Source] | None
        The same for a folder whose files belong together.

    read(content: bytes, piece: Piece) -> Iterator[Reading]
        The events in a document, or in one line of a stream. It uses nothing but its arguments.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from pathlib import Path

    from ingest.source import Given, Piece, Source
    from ingest.validation import Reading

FILE_FORMATS = (
    "archive",
    "native",
    "nixbench_folder",
    "harbor_folder",
    "atif",
    "inspect_log",
    "transcripts",
    "protocol_file",
    "table",
)
"""The modules that are asked, in this order, whether a file is theirs."""

FOLDER_FORMATS = ("nixbench_folder", "harbor_folder")
"""The same for a folder that is not a round."""

STORED_FORMATS = (
    "claude_code",
    "codex",
    "atif",
    "correction",
    "harbor",
    "inspect",
    "native",
    "nixbench",
    "protocol_document",
    "protocol_stream",
    "table",
)
"""The modules that stored sources name as their reader. These names never change."""


class Reader(Protocol):
    def find(self, path: Path, head: bytes, given: Given) -> list[Source] | None: ...

    def find_folder(self, folder: Path, given: Given) -> list[Source] | None: ...

    def read(self, content: bytes, piece: Piece) -> Iterator[Reading]: ...


def load(name: str) -> Reader:
    return cast(Reader, import_module(f"{__name__}.{name}"))
