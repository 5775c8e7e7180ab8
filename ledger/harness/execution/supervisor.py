"""Run a command, and leave none of its descendants behind. This file runs as a script.

On Linux, orphans are handed to this process, so a child cannot escape by starting a session of its
own. The first argument is a pipe, which closes when the caller wants it to stop, or dies.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading

import psutil

PR_SET_CHILD_SUBREAPER = 36


def end_descendants() -> None:
    while family := psutil.Process().children(recursive=True):
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(family, timeout=1)


def main(lifeline: int, command: list[str]) -> int:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    child = subprocess.Popen(command, start_new_session=True)

    def stop_when_let_go() -> None:
        os.read(lifeline, 1)
        child.kill()

    threading.Thread(target=stop_when_let_go, daemon=True).start()
    status = child.wait()
    with contextlib.suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL)
    end_descendants()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
