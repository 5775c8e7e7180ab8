"""What a command may see. bubblewrap hides the rest; the network and credentials stay usable."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

NOT_ISOLATED = (
    "bubblewrap is missing or cannot run here, so agents can read hidden files. Their runs are "
    "recorded as not isolated."
)

CONFINEMENT = (
    *("--bind", "/", "/", "--dev", "/dev"),
    # With the caller's /proc, /proc/PID/root would lead around every mask.
    *("--unshare-pid", "--proc", "/proc"),
    # With capabilities, root could unmount the masks.
    *("--cap-drop", "ALL"),
    "--die-with-parent",
)


@dataclass(frozen=True)
class Sandbox:
    hidden: Sequence[Path] = ()
    readable: Sequence[Path] = ()
    """Shown again inside what is hidden."""
    writable: Sequence[Path] = ()
    swapped: Mapping[Path, Path] = field(default_factory=dict)
    """Folders that the command finds at one path, and that really are at another."""

    def wrap(self, command: Sequence[str], folder: Path, report_to: int) -> list[str]:
        """`report_to` is a pipe, whose other end `emptied` needs."""
        mounts: list[tuple[Path, list[str]]] = []
        for path in existing(self.hidden):
            mounts.append((path, ["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]))
        mounts += [(path, ["--ro-bind", str(path)]) for path in existing(self.readable)]
        mounts += [(path, ["--bind", str(path)]) for path in existing(self.writable)]
        mounts += [(seen.resolve(), ["--bind", str(real)]) for seen, real in self.swapped.items()]
        # Outer paths first, so that the more exact rule always wins.
        mounts.sort(key=lambda mount: len(mount[0].parts))
        arguments = [word for path, how in mounts for word in (*how, str(path))]
        arguments += ["--info-fd", str(report_to), "--chdir", str(folder.resolve())]
        return ["bwrap", *CONFINEMENT, *arguments, "--", *command]


@contextmanager
def emptied(report: int) -> Iterator[None]:
    """On leaving, no process of the sandbox is alive.

    bubblewrap exits with the command, and the kernel ends the rest a little later. The sandbox's
    first process dies last, so that is the one to wait for.
    """
    first = None
    # bubblewrap reports nothing if it could not start, and a quick command may be over already.
    with os.fdopen(report) as pipe, suppress(ValueError, psutil.NoSuchProcess):
        first = psutil.Process(json.load(pipe)["child-pid"])
    try:
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            while first and first.is_running() and first.status() != psutil.STATUS_ZOMBIE:
                first.kill()
                time.sleep(0.002)


def existing(paths: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(path.resolve() for path in paths if path.exists()))


def is_available() -> bool:
    trial = ["bwrap", *CONFINEMENT, "true"]
    return bool(shutil.which("bwrap")) and not subprocess.run(trial, capture_output=True).returncode
