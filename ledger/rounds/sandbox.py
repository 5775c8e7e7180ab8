"""What a command may see. bubblewrap hides the rest; the network and credentials stay usable."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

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

    def wrap(self, command: Sequence[str], folder: Path) -> list[str]:
        mounts: list[tuple[Path, list[str]]] = []
        for path in existing(self.hidden):
            mounts.append((path, ["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]))
        mounts += [(path, ["--ro-bind", str(path)]) for path in existing(self.readable)]
        mounts += [(path, ["--bind", str(path)]) for path in existing(self.writable)]
        mounts += [(seen.resolve(), ["--bind", str(real)]) for seen, real in self.swapped.items()]
        # Outer paths first, so that the more exact rule always wins.
        mounts.sort(key=lambda mount: len(mount[0].parts))
        arguments = [word for path, how in mounts for word in (*how, str(path))]
        return ["bwrap", *CONFINEMENT, *arguments, "--chdir", str(folder.resolve()), "--", *command]


def existing(paths: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(path.resolve() for path in paths if path.exists()))


@cache
def is_available() -> bool:
    if not shutil.which("bwrap"):
        return False
    return subprocess.run(["bwrap", *CONFINEMENT, "true"], capture_output=True).returncode == 0
