"""Check and look after a ledger's files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.api.twins.base import Base, StrPath
from ledger.errors import UsageError
from ledger.store.location import locate

if TYPE_CHECKING:
    import polars as pl

    from ledger.store.copying import Copied
    from ledger.store.findings import Verification
    from ledger.store.rebuilding import Rebuilt


class Upkeep(Base):
    def verify(
        self, *, head: str | None = None, progress: Callable[[int, int], None] | None = None
    ) -> Verification:
        """Check every commit, file and value, and that `head` is the head of some commit."""
        from ledger.store.verification import verify

        return verify(self._location, head, progress)

    def repair(self) -> list[str]:
        """Set aside a torn last commit. Returns what was done and lost, in sentences."""
        from ledger.store.repair import repair

        return repair(self._location)

    def rebuild(
        self,
        out: StrPath,
        *,
        without: str | Sequence[str] = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> Rebuilt:
        """Read the stored bytes afresh into a new ledger, less the ROUND/PATH globs `without`.

        The result has the new ledger's `commit` and `head`, and the sources `left_out`.
        """
        from ledger.store.rebuilding import rebuild

        if not str(out):
            raise UsageError("--out cannot be empty.")
        patterns = [without] if isinstance(without, str) else without
        return rebuild(self._snapshot(), locate(out), patterns, progress)

    def copy(
        self, destination: StrPath, *, progress: Callable[[int, int], None] | None = None
    ) -> Copied:
        """Copy the ledger to a folder or a bucket, or bring an earlier copy up to date.

        The result has the copy's `commit` and `head`, and how many data `files` were sent.
        """
        from ledger.store.copying import copy

        if not str(destination):
            raise UsageError("The destination cannot be empty.")
        return copy(self._location, locate(destination), progress or (lambda done, total: None))

    def compact(self) -> tuple[int, int]:
        """Merge small files and delete those merged over an hour ago. Returns how many of each."""
        from ledger.store.compaction import compact, sweep

        self._snapshot()
        merged = 0
        with self._location.turn():
            while count := compact(self._snapshot(), at_least=2):
                merged += count
            return merged, sweep(self._snapshot())

    def reproduce(self, report: StrPath) -> pl.DataFrame:
        """The figures of a saved JSON report that the ledger's raw bytes do not give, as text."""
        import logging

        import polars as pl

        from ledger.api.reproducing import reproduce

        done = reproduce(self._snapshot(), Path(report))
        for warning in done.warnings:
            logging.getLogger("roundledger").warning(warning)
        schema = dict.fromkeys(("path", "saved", "recomputed"), pl.String)
        return pl.DataFrame([figure.as_text() for figure in done.differences], schema=schema)
