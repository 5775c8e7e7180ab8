"""Score a round folder through the views of a ledger that lasts only as long as that takes."""

from __future__ import annotations

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ingest.formats.protocol.folders import PARTS, RESULTS, RUNS
from ingest.source import Given
from ledger.engine.opening import open_session
from ledger.errors import LedgerError, NotFoundError
from ledger.operations.ingest.paths import ingest
from ledger.progress import Tell
from ledger.reports.round_document import round_report
from ledger.store.location import Folder
from ledger.store.snapshot import Snapshot


def score(
    runs_dir: Path, round_root: Path | None, round_id: str | None, tell: Tell
) -> dict[str, Any]:
    """The protocol's report. The root defaults to the parent."""
    root = round_root or runs_dir.resolve().parent
    for flag, folder in (("--runs-dir", runs_dir), ("--round-root", root)):
        if not folder.is_dir():
            raise NotFoundError(f"{flag} {folder} is not a folder.")
    with TemporaryDirectory(prefix="roundledger-") as scratch:
        staged = Path(scratch, "rounds", root.resolve().name)
        stage(runs_dir, root, staged)
        ledger = Folder(Path(scratch, "ledger"))
        if not any(path.is_file() for path in staged.rglob("*")):
            raise NotFoundError(f"{runs_dir} holds no lane results, and {root} no round.")
        summary = ingest(ledger, [staged], Given(round_id))
        problems = [
            problem.replace(str(staged / RESULTS), str(runs_dir)).replace(str(staged), str(root))
            for problem in summary.problems
        ]
        if not summary.rounds:
            raise LedgerError("\n".join([*problems, f"Nothing in {root} could be scored."]))
        round_id = summary.rounds[0]
        report = round_report(open_session(Snapshot(ledger), None, round_id), round_id)
    for problem in problems:
        tell(problem)
    return report | {"runs_dir": str(runs_dir), "round_root": str(root)}


def stage(runs_dir: Path, root: Path, staged: Path) -> None:
    """Lay the files out as a round. A link that leaves it stays a link, which ingest skips."""
    (staged / RESULTS).mkdir(parents=True)
    parts = {name: root / name for name in (*PARTS, RUNS)} | {RESULTS: runs_dir}
    for name, source in parts.items():
        if source.is_file():
            shutil.copy(source, staged / name, follow_symlinks=False)
        elif source.is_dir():
            (staged / name).mkdir(exist_ok=True)
            for path in filter(Path.is_file, source.iterdir()):
                is_inside = path.resolve().is_relative_to(root.resolve())
                shutil.copy(path, staged / name, follow_symlinks=is_inside)
