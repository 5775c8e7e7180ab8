"""What `verify` finds."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    commit: int | None
    """None if the damage hides which commit it was."""
    file: str | None
    """Relative to the ledger's folder."""
    cause: str

    def __str__(self) -> str:
        commit = None if self.commit is None else f"Commit {self.commit}"
        place = ", ".join(filter(None, [commit, self.file]))
        return f"{place}: {self.cause}." if place else f"{self.cause}."


@dataclass(frozen=True)
class Verification:
    """What `verify` checked, and what it found."""

    commit: int
    """The last commit that could be read."""
    head: str
    faults: list[Fault]
    """Each has a `commit`, a `file` and a `cause`."""
    notes: list[str]
    """What could not be checked, and where a given head was found."""

    @property
    def ok(self) -> bool:
        """No fault was found."""
        return not self.faults
