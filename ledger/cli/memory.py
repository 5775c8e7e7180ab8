"""Settings for a whole process, which a command may change and a library may not."""

from __future__ import annotations

import os


def return_freed_memory() -> None:
    """Arrow's own allocator keeps what is freed. It reads this setting as it is first imported."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
