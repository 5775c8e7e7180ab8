"""Arrow's own allocator keeps what is freed. It reads this setting as it is first imported."""

from __future__ import annotations

import os

SYSTEM_POOL = {"ARROW_DEFAULT_MEMORY_POOL": "system"}


def return_freed_memory() -> None:
    """For the whole process, so a command may call it and a library may not."""
    for name, value in SYSTEM_POOL.items():
        os.environ.setdefault(name, value)
