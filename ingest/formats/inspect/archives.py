"""Open Inspect's `.eval` files: ZIP archives of JSON members, packed with Zstandard."""

from __future__ import annotations

import json
import struct
import sys
import zlib
from functools import cached_property
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ingest import limits
from ingest.formats.inspect import summaries
from ingest.source import UnusableError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZIP_ZSTANDARD = 93
LOCAL_HEADER = struct.Struct("<26xHH")
"""What stands before a member: it ends with the lengths of the name and the extra field."""


class Archive:
    """`zipfile` only lists the members: it would neither bound them nor read a second frame."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        try:
            self.entries = ZipFile(BytesIO(content)).infolist()
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise UnusableError("is not a whole .eval archive; it may be cut short") from error
        self.members = {entry.filename: entry for entry in self.entries}
        """Of several entries with one name, the last."""
        sizes = [entry.file_size for entry in self.entries if not is_oversized(entry)]
        require_within_limits(sizes, len(content))

    def read(self, entry: ZipInfo) -> bytes:
        if is_oversized(entry):
            summary = self._summaries.get(entry.filename)
            return json.dumps(summaries.stand_in(entry.filename, summary)).encode()
        damaged = f"has a damaged member {entry.filename}"
        try:
            lengths = LOCAL_HEADER.unpack_from(self._content, entry.header_offset)
            start = entry.header_offset + LOCAL_HEADER.size + sum(lengths)
            content = unpack(self._content[start : start + entry.compress_size], entry)
        except (struct.error, zlib.error, zstd.ZstdError, EOFError, OverflowError) as error:
            raise UnusableError(damaged) from error
        if (len(content), zlib.crc32(content)) != (entry.file_size, entry.CRC):
            raise UnusableError(damaged)
        return content

    @cached_property
    def _summaries(self) -> dict[str, summaries.Json]:
        names = summaries.members_among(self.members)
        try:
            return summaries.by_member(self.read(self.members[name]) for name in names)
        except ValueError as error:
            raise UnusableError(
                f"has summaries of its samples that are not JSON ({error})"
            ) from error


def is_oversized(entry: ZipInfo) -> bool:
    return entry.filename.startswith("samples/") and entry.file_size > limits.DOCUMENT_BYTES


def unpack(packed: bytes, entry: ZipInfo) -> bytes:
    """At most one byte more than the entry declares."""
    if entry.compress_type == ZIP_ZSTANDARD:
        return zstd.ZstdFile(BytesIO(packed)).read(entry.file_size + 1)
    if entry.compress_type == ZIP_DEFLATED:
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, entry.file_size + 1)
    if entry.compress_type == ZIP_STORED:
        return packed
    raise UnusableError(f"packs {entry.filename} by a method that Inspect does not use")


def require_within_limits(sizes: list[int], packed_size: int) -> None:
    if max(sizes, default=0) > limits.DOCUMENT_BYTES:
        limit = f"{limits.describe(limits.DOCUMENT_BYTES)} for one member"
    elif sum(sizes) > limits.FILE_BYTES:
        limit = limits.describe(limits.FILE_BYTES)
    elif sum(sizes) > max(limits.LINE_BYTES, packed_size * limits.EXPANSION):
        limit = f"{limits.EXPANSION} times its size"
    else:
        return
    raise UnusableError(f"unpacks to more than the limit of {limit}")


def masked(content: bytes) -> tuple[bytes, int]:
    """The same bytes if no member holds a credential, else the archive with its members masked.

    A sample that is too large to unpack cannot be searched for any, so its stand-in is stored.
    """
    from ingest.masking import mask

    archive = Archive(content)
    count = sum(mask(archive.read(entry))[1] for entry in archive.entries)
    if not count and not any(map(is_oversized, archive.entries)):
        return content, 0
    rewritten = BytesIO()
    with ZipFile(rewritten, "w") as target:
        for name, entry in archive.members.items():
            # A bare ZipInfo has a fixed date, so the result does not depend on the clock.
            target.writestr(ZipInfo(name), mask(archive.read(entry))[0], ZIP_DEFLATED)
    return rewritten.getvalue(), count
