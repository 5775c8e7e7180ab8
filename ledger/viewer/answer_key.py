"""Keep the names of answer-key files out of free text."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from ledger.engine.session import Session

WITHHELD = "[answer-key file]"


def withholder(session: Session) -> Callable[[str], str]:
    """Replaces a key's path, or its file name under any folder."""
    listed = session.values("file_path", "named_paths where list_name = 'expected_files'")
    names = {*listed, *(path.name for path in map(PurePosixPath, listed) if path.suffix)} - {""}
    if not names:
        return str
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])(?:[\w.\\/-]*[\\/])?(?:{any_name})(?![\w-])")
    return lambda text: pattern.sub(WITHHELD, text or "")
