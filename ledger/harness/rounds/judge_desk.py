"""Lay out the checkouts that a blind judge may read."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from ingest.formats.protocol.folders import BLIND_MAP, ROUND_FILE
from ledger.files import read_json
from ledger.harness.rounds import blinding, workspaces
from ledger.harness.rounds.blind_changes import blind_repo
from ledger.harness.rounds.fixtures import commit_in
from ledger.harness.rounds.lane_evidence import LaneEvidence
from ledger.harness.rounds.telltales import Telltales

UNTOUCHED = "untouched"
ONE_TIME = (946_684_800, 946_684_800)
"""The start of 2000. Build tools refuse files from before 1980."""


def lay_out(round_root: Path, target: Path) -> None:
    """Fill the empty folder `target`. The blind packet must have been written.

    Nothing is copied from a lane's workspace: its checkout is the untouched tree with the changes
    that the packet shows. A lane with no diff on record gets no folder.
    """
    plan = workspaces.read_plan(round_root / ROUND_FILE)
    aliases = blinding.held(read_json(round_root / BLIND_MAP), "lane_id")
    telltales = Telltales.of(round_root, plan)
    redactor = blinding.redactor_of(plan, telltales, aliases, telltales.tasks)
    for fixture in plan["fixture_repos"]:
        repo_id = fixture["repo_id"]
        if not commit_in(Path(fixture.get("local_path") or repo_id)):
            continue  # The packet has no diffs of it either, and its maker has said so.
        with blind_repo(round_root, repo_id, telltales, redactor) as repo:
            repo.trees.write(repo.trees.untouched, target / UNTOUCHED / repo_id)
            for lane_id in sorted(aliases, key=aliases.__getitem__):
                if (patch := LaneEvidence(round_root, lane_id).patch(repo_id)) is not None:
                    repo.trees.write(repo.work(patch).tree, target / aliases[lane_id] / repo_id)
    for folder, folders, files in os.walk(target):
        for name in (*folders, *files):
            with suppress(NotImplementedError):
                os.utime(Path(folder, name), ONE_TIME, follow_symlinks=False)
