"""Give a command its own view of the folders in which programs leave files behind."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil


def private_folders(has_overlays: bool) -> list[str]:
    """bubblewrap's arguments. What is there stays readable; what is written goes with the run."""
    named = ("/tmp", "/var/tmp", tempfile.gettempdir(), Path.home())
    folders = {Path(path).resolve() for path in named if Path(path).is_dir()} - {Path("/")}
    mounts = [Path(each.mountpoint) for each in psutil.disk_partitions(all=True)]
    # One inside another gets its own too: an overlay cannot write below another user's folder.
    words = [word for folder in sorted(folders) for word in private(folder, mounts, has_overlays)]
    for path in sockets_in(sorted(folders)):
        words += ["--bind-try", path, path]
    return words


def private(folder: Path, mounts: Sequence[Path], has_overlays: bool) -> Iterator[str]:
    """An overlay cannot show what is mounted inside it, so such a folder is rebuilt by entries."""
    if has_overlays and not any(folder in mount.parents for mount in mounts):
        yield from ("--overlay-src", str(folder), "--tmp-overlay", str(folder))
        return
    yield from ("--tmpfs", str(folder))
    with suppress(PermissionError):
        for entry in sorted(folder.iterdir()):
            if entry.is_symlink():
                yield from ("--symlink", str(entry.readlink()), str(entry))
            elif has_overlays and entry.is_dir() and os.access(entry, os.R_OK | os.X_OK):
                yield from private(entry, mounts, has_overlays)
            else:
                yield from ("--bind-try", str(entry), str(entry))


def sockets_in(folders: Sequence[Path]) -> list[str]:
    """No connection passes through an overlay, and an SSH agent or a display listens in /tmp."""
    listed = (
        line.split(maxsplit=7)[7:] for line in Path("/proc/net/unix").read_bytes().splitlines()
    )
    paths = {Path(os.fsdecode(path)) for found in listed for path in found}
    return sorted(
        str(path)
        for path in paths
        if any(map(path.is_relative_to, folders)) and os.access(path, os.W_OK) and path.is_socket()
    )
