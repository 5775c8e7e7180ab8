"""Correct the record. Each of these appends an event."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger.api.twins.base import Base

if TYPE_CHECKING:
    from ledger.api.results import IngestSummary


class Corrections(Base):
    def retract(self, round_id: str, *, reason: str) -> IngestSummary:
        """Take a round out of every figure. Its events stay."""
        from ledger.api.correcting import set_retracted

        return set_retracted(self._snapshot(), round_id, True, reason or "")

    def restore(self, round_id: str, *, reason: str | None = None) -> IngestSummary:
        """Undo `retract`."""
        from ledger.api.correcting import set_retracted

        return set_retracted(self._snapshot(), round_id, False, reason)

    def exclude(
        self,
        round_id: str | None = None,
        *,
        lane_id: str | None = None,
        task_id: str | None = None,
        reason: str,
    ) -> IngestSummary:
        """Leave out a lane, a task, or one lane's task. With no round, a task in every round."""
        from ledger.api.correcting import set_excluded

        return set_excluded(self._snapshot(), round_id, lane_id, task_id, True, reason or "")

    def include(
        self,
        round_id: str | None = None,
        *,
        lane_id: str | None = None,
        task_id: str | None = None,
        reason: str | None = None,
    ) -> IngestSummary:
        """Undo the `exclude` that had the same round, lane and task."""
        from ledger.api.correcting import set_excluded

        return set_excluded(self._snapshot(), round_id, lane_id, task_id, False, reason)

    def rename_arm(
        self,
        old: str,
        new: str,
        *,
        round_id: str | None = None,
        lane_id: str | None = None,
        reason: str | None = None,
    ) -> IngestSummary:
        """Rename an arm in a round, or move one lane. With no round, an alias for every round."""
        from ledger.api.correcting import rename_arm

        return rename_arm(self._snapshot(), old, new, round_id, lane_id, reason)

    def tag(self, round_id: str, *tags: str, reason: str | None = None) -> IngestSummary:
        """Label a round."""
        from ledger.api.correcting import set_tags

        return set_tags(self._snapshot(), round_id, tags, True, reason)

    def untag(self, round_id: str, *tags: str, reason: str | None = None) -> IngestSummary:
        """Undo `tag`."""
        from ledger.api.correcting import set_tags

        return set_tags(self._snapshot(), round_id, tags, False, reason)

    def synonym(
        self, event_type: str, activity: str, *, reason: str | None = None
    ) -> IngestSummary:
        """Say which activity an event type stands for, in every round."""
        from ledger.api.correcting import add_synonym

        return add_synonym(self._snapshot(), event_type, activity, reason)
