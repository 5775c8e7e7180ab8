"""Lay out the checkouts that a blind judge may read."""

from __future__ import annotations

import shutil
from pathlib import Path

from ingest.formats.protocol.folders import ROUND_FILE
from ledger.harness.rounds import workspaces

UNTOUCHED = "untouched"


def lay_out(round_root: Path, target: Path) -> None:
    """Fill the empty folder `target`. The blind packet must have been written."""
    for repo in workspaces.read_plan(round_root / ROUND_FILE)["fixture_repos"]:
        checkout = target / UNTOUCHED / repo["repo_id"]
        workspaces.untouched(round_root, repo["repo_id"], checkout)
        shutil.rmtree(checkout / ".git")
