"""Read and hash the sources' bytes, a little ahead of their turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from ingest.source import Refusal, Source, UnusableError
from ledger.operations.ingest.arrivals import Arrived
from ledger.parallel import ahead, grouped
from ledger.store.chain import sha256

FILES_AHEAD, BYTES_AHEAD = 32, 8 << 20
"""What a thread takes at a time. Handing over each small file would cost more than reading it."""


def loaded(sources: Sequence[Source]) -> Iterator[Arrived | Refusal]:
    """In order. The rounds of one table have one `load`, which is called once."""
    files = (list(same) for _, same in groupby(sources, lambda source: source.load))
    return chain.from_iterable(ahead(begun, grouped(files, lambda _: 1, FILES_AHEAD)))


def begun(files: list[list[Source]]) -> Iterator[Arrived | Refusal]:
    """The first files are read now. If they are large, the others wait until they are needed."""
    rest, size = map(load, files), 0
    first: list[Arrived | Refusal] = []
    while size < BYTES_AHEAD and (arrived := next(rest, None)):
        first += arrived
        size += len(arrived[0].content) if isinstance(arrived[0], Arrived) else 0
    return chain(first, chain.from_iterable(rest))


def load(same: list[Source]) -> Sequence[Arrived | Refusal]:
    try:
        content = same[0].load()
    except UnusableError as error:
        return [Refusal(source.origin, str(error)) for source in same]
    digest = sha256(content)
    return [Arrived(source, content, digest) for source in same]
