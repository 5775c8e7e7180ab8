"""Split a stream into lines without copying it, and hold text to the limits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ingest import limits
from ingest.source import UnusableError

JSON_STRING = r'"(?:[^"\\]|\\.)*"'
CHECKED_AT_ONCE = limits.MIB


def split(content: bytes | memoryview, is_stream: bool = True) -> pa.Array:
    """The lines with their line ends, so that joined they are the content again."""
    ends: NDArray[np.int64] = np.empty(0, np.int64)
    if is_stream:
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n")) + 1
    if not is_stream or content[-1:] not in (b"", b"\n"):
        ends = np.append(ends, len(content))
    offsets = np.concatenate(([0], ends)).astype(np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(content)]
    return pa.Array.from_buffers(pa.large_binary(), len(ends), buffers)


def cut(content: bytes | memoryview, sizes: pa.Array) -> pa.Array:
    """Stretches of these sizes, one after the other, and null where a size is null."""
    offsets = np.concatenate(([0], sizes.fill_null(0).to_numpy().cumsum()))
    if offsets[-1] != len(content):
        raise ValueError(f"rows hold {offsets[-1]} of {len(content)} bytes")
    buffers = [sizes.is_valid().buffers()[1], pa.py_buffer(offsets), pa.py_buffer(content)]
    return pa.Array.from_buffers(pa.large_binary(), len(sizes), buffers)


def stretches(content: bytes, size: int) -> Iterator[memoryview]:
    """Whole lines, of at least this size together until the last. No content is one stretch."""
    start, whole = 0, memoryview(content)
    while 0 < (end := content.find(b"\n", start + size - 1) + 1) < len(content):
        yield whole[start:end]
        start = end
    yield whole[start:]


def expand(runs: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    """[(1, 3), (7, 8)] is 1, 2, 3, 7, 8."""
    ranges = [np.arange(first, last + 1) for first, last in runs]
    return np.concatenate([np.empty(0, np.int64), *ranges])


def runs_of(numbers: Sequence[int] | NDArray[np.int64]) -> list[list[int]]:
    """The reverse of `expand`."""
    breaks = np.flatnonzero(np.diff(numbers) != 1) + 1
    return [[int(run[0]), int(run[-1])] for run in np.split(numbers, breaks) if len(run)]


def check_stream(content: bytes) -> int:
    """The number of lines, if the stream is within the limits."""
    if len(content) > limits.FILE_LINES and content.count(b"\n") > limits.FILE_LINES:
        raise UnusableError(limits.too_many_lines())
    count = 0
    for stretch in stretches(content, CHECKED_AT_ONCE):
        count += check_lines(split(stretch), count + 1)
    return count


def check_lines(lines: pa.Array, first_no: int) -> int:
    lengths = np.diff(np.frombuffer(lines.buffers()[1], np.int64))
    for index in np.flatnonzero(lengths > limits.LINE_BYTES):
        raise UnusableError(limits.too_long(f"line {first_no + index}"))
    # A line needs two brackets for each level, so short ones need no look.
    suspects = np.flatnonzero(lengths > 2 * limits.NESTING)
    for index in suspects[openers(lines.take(suspects)) > limits.NESTING] if len(suspects) else ():
        if is_too_deep(lines[index].as_py()):
            raise UnusableError(f"line {first_no + index} {limits.TOO_DEEP}")
    return len(lines)


def check_document(content: bytes) -> None:
    is_json = content[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))
    if is_json and is_too_deep(content):
        raise UnusableError(limits.TOO_DEEP)


def openers(lines: pa.Array) -> NDArray[np.int64]:
    """How many opening brackets each line has, in or out of strings."""
    offsets = np.frombuffer(lines.buffers()[1], np.int64)[: len(lines) + 1]
    positions = np.flatnonzero(folded(lines.buffers()[2]) == ord("{"))
    return np.diff(np.searchsorted(positions, offsets))


def is_too_deep(text: bytes) -> bool:
    if len(text) <= limits.NESTING or np.count_nonzero(folded(text) == ord("{")) <= limits.NESTING:
        return False
    codes = folded(pc.replace_substring_regex(split(text, False), JSON_STRING, b"")[0].as_py())
    brackets = codes[(codes == ord("{")) | (codes == ord("}"))]
    return bool(np.where(brackets == ord("{"), 1, -1).cumsum().max(initial=0) > limits.NESTING)


def folded(text: bytes) -> NDArray[np.uint8]:
    """The bytes, with square brackets turned into curly ones."""
    return np.frombuffer(text, np.uint8) | np.uint8(0x20)
