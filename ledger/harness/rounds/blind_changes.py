"""Choose and clean those of a lane's changes to a repository that a blind judge may see."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ledger.harness.rounds import workspaces
from ledger.harness.rounds.blind_code import CodeRedactor
from ledger.harness.rounds.redaction import Redactor
from ledger.harness.rounds.telltales import Telltales
from ledger.harness.rounds.trees import DELETED, LINK, SUBMODULE, Change, Trees

SETTINGS = frozenset(
    {".gitignore", ".claude", ".codex", ".mcp.json", "CLAUDE.md", "AGENTS.md", "SKILL.md"}
)
"""A tool that installs itself writes to these, and the repository may have had them before."""
DATA = re.compile(
    r"(?i).*\.(nd|geo)?(jsonl?|csv|tsv|db|sqlite3?|idx|index|cache|log|pid|out|tmp|bak|orig|dot)"
    r"|(?!makefile$|dockerfile$|justfile$)[^.]*"
)
"""Names of files that a program is likelier to have written than an author."""


@dataclass(frozen=True)
class Edit:
    change: Change
    added: str
    is_doubtful: bool


@dataclass(frozen=True)
class BlindWork:
    tree: str
    withheld: frozenset[str]
    """The names of the new files and folders that were left out."""
    misfits: list[str]
    """Files whose change does not apply, since the lane began with another version of them."""


class BlindRepo:
    def __init__(self, trees: Trees, telltales: Telltales, redactor: Redactor) -> None:
        self.trees, self._redactor, self._tasks = trees, redactor, telltales.tasks
        self.code = CodeRedactor(telltales, redactor, cache(trees.has_word))
        files = [PurePosixPath(path) for path in trees.paths]
        self._known = {*files, *(folder for path in files for folder in path.parents)}
        self._kinds = {(path.parent, path.suffix) for path in files if path.parent.name}

    def work(self, patch: bytes) -> BlindWork:
        changes, misfits = self.trees.changes(patch)
        edits = [
            edit
            for change in changes
            if not self._is_private(change.path) and (edit := self._cleaned(change))
        ]
        code = "\n".join(edit.added for edit in edits if not edit.is_doubtful)
        kept = [e.change for e in edits if not e.is_doubtful or self._is_needed(e.change, code)]
        tree = self.trees.with_changes(replace(c, path=self.code.renamed(c.path)) for c in kept)
        shown = {part for change in kept for part in PurePosixPath(change.path).parts}
        unseen = ([p for p in self._new_parts(change.path) if p not in shown] for change in changes)
        withheld = frozenset(parts[0] for parts in unseen if parts)
        return BlindWork(tree, withheld, [path for path in misfits if not self._is_private(path)])

    def _cleaned(self, change: Change) -> Edit | None:
        """None if nothing of it is left."""
        if change.mode == DELETED:
            return Edit(change, "", False)
        if change.mode == SUBMODULE:
            return None
        written, before = (as_text(self.trees.read(b)) for b in (change.blob, change.old_blob))
        if change.mode == LINK and not self._stays_inside(change.path, written):
            return None
        if "\0" in written:
            return Edit(change, "", self._is_doubtful(change, written))
        if (text := self.code.clean(change.path, written, before)) != written:
            if not (text.strip() or change.old_blob):
                return None
            change = replace(change, blob=self.trees.store(text.encode(errors="surrogateescape")))
        added = "\n".join(set(text.split("\n")) - set(before.split("\n")))
        return Edit(change, added, self._is_doubtful(change, text))

    def _new_parts(self, path: str) -> list[str]:
        place = PurePosixPath(path)
        return [step.name for step in (*reversed(place.parents), place) if step not in self._known]

    def _is_private(self, path: str) -> bool:
        """A tool's or an agent's own, unless the task is about it."""
        parts = PurePosixPath(path).parts
        if any(part.startswith(".") and self._redactor.tells(part) for part in parts):
            return True
        hidden = [p for p in self._new_parts(path) if p.startswith(".") or p == "node_modules"]
        return any(not is_named(p, self._tasks) for p in (*hidden, *SETTINGS.intersection(parts)))

    def _is_doubtful(self, change: Change, text: str) -> bool:
        """It may be a tool's cache, or a note under the lane's name."""
        path = PurePosixPath(change.path)
        if self._redactor.tells("/".join(self._new_parts(change.path))):
            return True
        is_like_its_neighbours = (path.parent, path.suffix) in self._kinds
        is_data = not change.old_blob and DATA.fullmatch(path.name) and not text.startswith("#!")
        return bool(is_data or "\0" in text) and not (
            is_like_its_neighbours or is_named(path.name, self._tasks)
        )

    def _is_needed(self, change: Change, code: str) -> bool:
        """The lane's other changes name the file, or import it as a module."""
        path = PurePosixPath(self.code.renamed(change.path))
        if is_named(path.name, code):
            return not self._redactor.tells("/".join(self._new_parts(str(path))[:-1]))
        imports = "\n".join(re.findall(r"(?m)^.*\b(?:import|require|mod|use|from)\b.*", code))
        module = path.parent.name if path.stem in ("__init__", "mod", "index") else path.stem
        return not DATA.fullmatch(path.name) and is_named(module, imports)

    def _stays_inside(self, path: str, target: str) -> bool:
        reached = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        return PurePosixPath(reached) in self._known and not target.startswith("/")


@contextmanager
def blind_repo(
    root: Path, repo_id: str, telltales: Telltales, redactor: Redactor
) -> Iterator[BlindRepo]:
    with TemporaryDirectory(dir=root, prefix=".blinding-") as scratch:
        workspaces.untouched(root, repo_id, checkout := Path(scratch, repo_id))
        yield BlindRepo(Trees(checkout), telltales, redactor)


def is_named(name: str, text: str) -> bool:
    return bool(name and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def as_text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")
