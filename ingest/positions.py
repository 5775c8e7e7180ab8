"""Find the line on which each item of a list stands in a JSON document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ingest.parsing import object_at


def numbered(
    document: dict[str, Any], content: bytes, key: str, marker: str
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each item under `key`, after the line of its `marker` key and its place, as in `lanes[2]`.

    The JSON parser keeps no positions. Quotes in strings are escaped, so a search finds keys only.
    """
    items = document.get(key)
    if not isinstance(items, list):
        return
    start = re.search(rb'"%b"\s*:\s*\[' % key.encode(), content)
    markers = re.compile(rb'"%b"\s*:' % marker.encode()).finditer(
        content, start.end() if start else 0
    )
    line_no, counted_to = 1, 0
    for index, item in enumerate(map(object_at, items)):
        if marker in item and (found := next(markers, None)):
            line_no += content.count(b"\n", counted_to, found.start())
            counted_to = found.start()
        yield line_no, f"{key}[{index}]", item
