"""What a command may see. bubblewrap hides the rest; the network and credentials stay usable."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from ledger.harness.execution.scratch import private_folders

NOT_ISOLATED = (
    "bubblewrap is missing or cannot run here, so agents can read hidden files. Their runs are "
    "recorded as not isolated."
)
NO_OVERLAYS = (
    "bubblewrap cannot make overlays here; they need version 0.11 and Linux 5.11. So agents share "
    "what they write inside folders that already exist under /tmp and your home folder."
)
WITHHELD_DEVICES = re.compile(
    r"(tty|vcs|pts|ptmx|console|shm|mqueue|k?mem$|port$|kmsg|sg|nvme|bsg)"
)
"""Terminals, memory and raw disks would lead around the masks."""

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

    def wrap(
        self, command: Sequence[str], folder: Path, report_to: int, has_overlays: bool
    ) -> list[str]:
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
        surroundings = [*CONFINEMENT, *devices(), *private_folders(has_overlays)]
        return ["bwrap", *surroundings, *arguments, "--", *command]


def devices() -> list[str]:
    """Such as /dev/kvm and graphics cards, which bubblewrap's own /dev lacks."""
    shown = (
        str(path)
        for path in sorted(Path("/dev").iterdir())
        if not (path.is_symlink() or WITHHELD_DEVICES.match(path.name))
        and (path.is_char_device() or path.is_dir())
    )
    return [word for path in shown for word in ("--dev-bind-try", path, path)]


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
    return bool(shutil.which("bwrap")) and can_start()


def has_overlays() -> bool:
    return can_start(*private_folders(has_overlays=True))


def can_start(*arguments: str) -> bool:
    trial = ["bwrap", *CONFINEMENT, *arguments, "true"]
    return not subprocess.run(trial, capture_output=True).returncode
