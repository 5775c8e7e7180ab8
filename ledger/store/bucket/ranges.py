"""Serve DuckDB the byte ranges that it asks for, in place of an extension it would download."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from fsspec.spec import AbstractBufferedFile, AbstractFileSystem

KEPT_RANGES = 512
KEPT_RANGE_BYTES = 256 << 10


class RangeFileSystem(AbstractFileSystem):  # type: ignore[misc]
    """Only a snapshot's files. The log gave their sizes, so opening one takes no request."""

    protocol = "s3"
    cachable = False

    def __init__(
        self, uri: str, read_range: Callable[[str, int, int], bytes], sizes: Mapping[str, int]
    ) -> None:
        super().__init__()
        self.uri, self.read_range, self.file_sizes = uri, read_range, sizes
        # Many views read the same few columns of the facts.
        self.read_small = lru_cache(KEPT_RANGES)(read_range)

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        if (size := self.file_sizes.get(self._name(path))) is None:
            raise FileNotFoundError(path)
        return {"name": self._strip_protocol(path), "size": size, "type": "file"}

    def modified(self, path: str) -> datetime:
        """A data file never changes."""
        return datetime(2000, 1, 1, tzinfo=UTC)

    def cat_file(self, path: str, start: int, end: int) -> bytes:
        read = self.read_small if end - start <= KEPT_RANGE_BYTES else self.read_range
        try:
            return read(self._name(path), start, end)
        except FileNotFoundError:
            raise FileNotFoundError(f"{self._name(path)} is missing") from None

    def _open(self, path: str, mode: str = "rb", **_: Any) -> AbstractBufferedFile:
        return AbstractBufferedFile(self, path, mode, cache_type="none")

    def _name(self, path: str) -> str:
        return f"s3://{self._strip_protocol(path)}".removeprefix(f"{self.uri}/")
