"""Overlap work that releases the interpreter's lock, without running far ahead in memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

In = TypeVar("In")
Out = TypeVar("Out")


def ahead(
    work: Callable[[In], Out], items: Iterable[In], window: int = 2, threads: int = 2
) -> Iterator[Out]:
    """Like `map`, in order and on threads, with up to `window` results held at a time."""
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Out]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) >= window:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def grouped(items: Iterable[In], size: Callable[[In], int], limit: int) -> Iterator[list[In]]:
    """Runs of items, each closed once their sizes reach the limit."""
    group: list[In] = []
    total = 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= limit:
            yield group
            group, total = [], 0
    if group:
        yield group
