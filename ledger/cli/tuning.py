"""Settings that suit a short, busy process. Only the command sets them, never the library."""

import ctypes
import gc
import sys

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    # A command makes many small objects and hardly any cycles, so collecting often is a waste.
    gc.set_threshold(200_000, 50, 50)
    # Threads that hash, scan and compress should not wait long for one that reads documents.
    sys.setswitchinterval(0.0002)
    # glibc would give each file's memory back to the kernel, and fault it in again for the next.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_TRIM_THRESHOLD, 128 << 20)
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
