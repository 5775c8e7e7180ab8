"""Harbor's Agent Trajectory Interchange Format."""

from ingest.formats.atif.loose import arm_of, find
from ingest.formats.atif.trajectories import read
from ingest.formats.atif.transcript import steps

__all__ = ["arm_of", "find", "read", "steps"]
