"""Take out of text whatever tells which arm wrote it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

MASK = "masked"
WORD = re.compile(r"[\w-]+(?:\.[\w-]+)*")
SENTENCE = re.compile(r".+?(?:[.!?;](?:\s+|$)|\n|$)", re.DOTALL)
PATH_START = r"""(?<![^\s"'`=(\[,])(?:[^\s"'`=(\[,]*[/\\])?"""
OUTSIDE = re.compile(r"[/\\~]|[A-Za-z]:[/\\]|(lane-prompts|lane-results|event-streams)/")


class Redactor:
    """A mask that only one arm's text carries would give the arm away as the name did.

    So a name is masked only within words that every lane was `given`, such as a seeded file's
    name. Any other mention costs its sentence, and leaves no trace.
    """

    def __init__(
        self,
        tools: Iterable[str],
        names: Iterable[str | None],
        lanes: Mapping[str, str],
        repo_ids: Iterable[str],
        workspace_root: str | None,
        given: Any,
    ) -> None:
        self.renamed: Mapping[str, str] = {}
        """Aliases for whole strings."""
        self._aliases = {lane_id.lower(): alias for lane_id, alias in lanes.items()}
        self._lane = re.compile(whole(lanes), re.IGNORECASE)
        # A short name such as `rg` is part of ordinary words, and an arm called `a` is one.
        patterns = [whole(name for name in [*names, *lanes] if name and len(name) > 2)]
        patterns += [re.escape(tool) if len(tool) > 3 else whole([tool]) for tool in tools]
        self._secret = re.compile("|".join(patterns), re.IGNORECASE)
        root = rf"(?:{re.escape(workspace_root)}[/\\])?" if workspace_root else ""
        self._checkout = re.compile(
            rf"{PATH_START}{root}{whole(lanes)}[/\\]({whole(repo_ids)})([/\\])?"
        )
        self._payloads = re.compile(rf"{PATH_START}(?=benchmark-payloads/)")
        words = WORD.findall(re.sub(r"\\.", " ", json.dumps(given, ensure_ascii=False)))
        self._shared = {
            form
            for word in words
            for form in (word, word.partition(".")[0])
            if self._secret.search(form) and not self._secret.fullmatch(form)
        }

    def mask(self, value: Any) -> Any:
        """What is the same for every lane, with each name masked."""
        if isinstance(value, dict):
            return {self.mask(key): self.mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        if isinstance(value, str):
            return self.renamed.get(value) or self._secret.sub(MASK, self._payloads.sub("", value))
        return value

    def clean(self, value: Any) -> Any:
        """What a lane wrote, less the sentences, items and keys that tell on it."""
        if isinstance(value, dict):
            kept = {self.clean(key): self.clean(item) for key, item in value.items()}
            return {key: item for key, item in kept.items() if key and item not in ("", [], {})}
        if isinstance(value, list):
            return [item for item in map(self.clean, value) if item not in ("", [], {})]
        if isinstance(value, str):
            sentences = SENTENCE.findall(self._neutral(value))
            return "".join(text for text in sentences if not self._secret.search(text)).strip()
        return value

    def paths(self, value: Any) -> list[Any]:
        """Paths within a repository. The others are of the harness, or of the tool's own files."""
        listed = self.clean(value if isinstance(value, list) else [value])
        return [path for path in listed if path and not OUTSIDE.match(str(path))]

    def tells(self, text: str) -> bool:
        """It has a name in it, other than within a word that every lane was given."""
        if not self._secret.search(text):
            return False
        rest = WORD.sub(lambda word: "" if self.is_given(word[0]) else word[0], self.relative(text))
        return bool(self._secret.search(rest))

    def relative(self, text: str) -> str:
        """With paths in a lane's checkout given from its root."""
        if self._lane.search(text):
            text = self._checkout.sub(lambda found: "" if found[2] else found[1], text)
        return self._payloads.sub("", text) if "benchmark-payloads/" in text else text

    def _neutral(self, text: str) -> str:
        text = WORD.sub(
            lambda word: self.mask(word[0]) if self.is_given(word[0]) else word[0],
            self.relative(text),
        )
        return self._lane.sub(lambda lane: self._aliases.get(lane[0].lower(), MASK), text)

    def is_given(self, word: str) -> bool:
        return word in self._shared or word in self.renamed


def whole(names: Iterable[str]) -> str:
    """A pattern for any of the names, where it is not part of a longer word."""
    longest_first = sorted(set(names), key=len, reverse=True)
    return rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![^\W_])"
