"""Take out of a lane's code whatever tells its arm, and leave the code able to run."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePosixPath

from ledger.harness.rounds.redaction import MASK, Redactor, whole
from ledger.harness.rounds.telltales import Telltales

NEUTRAL = "extra"
"""In place of a name. It is an ordinary word, since a mask would mark the arm."""

STRING = (
    r"""(?P<string>\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
)
HASHES = r"""(?:^|(?<=[ \t]))\#(?!!).*|^[ \t]*r?(?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?''')"""
SLASHES = r"(?<!:)//.*|/\*[\s\S]*?\*/"
COMMENTS = {
    suffix: pattern
    for suffixes, pattern in (
        (
            "c cc cpp cs css dart go h hpp java js jsx kt mjs cjs php rs scala swift ts tsx zig",
            SLASHES,
        ),
        ("hs lua sql", r"--.*|/\*[\s\S]*?\*/"),
        ("html svg vue xml", r"<!--[\s\S]*?-->"),
        ("adoc md rst txt", r".+"),
    )
    for suffix in suffixes.split()
}
"""By a file's suffix. Any other file is taken to have comments after `#`, and docstrings."""
PROSE = re.compile(
    r"""^[ \t]*(?:r?\"\"\"|r?'''|/\*+|\*(?!/)|//[/!]?|\#+|--|<!--|-(?= ))?[ \t]*"""
    r"""(.*?)[ \t]*(?:\"\"\"|'''|\*+/|-->)?\r?$""",
    re.MULTILINE,
)
"""A line of a comment, with its words apart from its marks."""
SENTENCE = re.compile(r".+?(?:[.!?](?:\s+|$)|$)")
EMPTY_COMMENT = re.compile(
    r"""[ \t]*(?:\#+|//[/!]?|--|^[ \t]*[*-]|/\*+ *\*/|<!-- *-->|r?"{6}|r?'{6})?[ \t]*(?=\r?$)"""
)


class CodeRedactor:
    """A comment loses the sentence with a name in it. Code keeps its shape, under another name.

    `is_common` says whether the untouched tree has a word, which then tells nothing and is needed.
    """

    def __init__(
        self, telltales: Telltales, redactor: Redactor, is_common: Callable[[str], bool]
    ) -> None:
        self._redactor, self._is_common = redactor, is_common
        names = {name for name in (*telltales.names, *telltales.lane_ids) if len(name) > 2}
        ordinary = {name for name in names if name.isalpha()} - telltales.tools
        rare = sorted({*telltales.tools, *names} - ordinary, key=len, reverse=True)
        # A part of an identifier, in snake case or camel case: `trace` is not in `traceback`.
        self._name = re.compile(
            rf"(?:(?<![A-Za-z0-9])|(?=[A-Z]))(?i:mcp__\w+|{'|'.join(map(re.escape, rare))})"
            r"(?![a-z0-9])"
        )
        self._word = re.compile(rf"\w*(?:{self._name.pattern})\w*")
        # An arm called `control` must not cost a lane its `Cache-Control` or `self.control`.
        self._alone = re.compile(rf"(?<![\w-]){whole(ordinary)}(?![\w-])", re.IGNORECASE)

    def clean(self, path: str, text: str, before: str) -> str:
        """The file, of which only the lines that `before` lacks may change."""
        old = set(before.split("\n"))
        suffix = PurePosixPath(path).suffix[1:].lower()
        parts = re.compile(f"(?P<comment>{COMMENTS.get(suffix, HASHES)})|{STRING}", re.MULTILINE)
        text = self._without_sentences(text, parts, old, joins_lines=suffix != "txt")
        strings = parts.sub(lambda part: self._alone.sub(self._neutral_word, part[0]), text)
        return "\n".join(
            line if line in old else self.renamed(self._redactor.relative(changed))
            for line, changed in zip(text.split("\n"), strings.split("\n"), strict=True)
        )

    def renamed(self, text: str) -> str:
        def rename(word: re.Match[str]) -> str:
            is_shared = self._redactor.is_given(word[0]) or self._is_common(word[0])
            return word[0] if is_shared else self._name.sub(neutral, word[0])

        return self._word.sub(rename, text) if self._name.search(text) else text

    def masked(self, text: str) -> str:
        """For the packet, which masks the names in what every lane was given too."""
        return self._name.sub(MASK, text)

    def _neutral_word(self, word: re.Match[str]) -> str:
        return word[0] if self._is_common(word[0]) else neutral(word)

    def _without_sentences(
        self, text: str, parts: re.Pattern[str], old: Collection[str], joins_lines: bool
    ) -> str:
        cut: set[int] = set()
        for places in paragraphs(text, parts, old, joins_lines):
            words = "".join(" " if place is None else text[place] for place in places)
            for sentence in SENTENCE.finditer(words):
                if self._redactor.tells(sentence[0]):
                    cut.update(p for p in places[slice(*sentence.span())] if p is not None)
        return "\n".join(lines_without(text, cut)) if cut else text


def paragraphs(
    text: str, parts: re.Pattern[str], old: Collection[str], joins_lines: bool
) -> Iterator[list[int | None]]:
    """The places of the characters of each run of new comments. None stands for a line's end."""
    places: list[int | None] = []
    end = 0
    for part in parts.finditer(text):
        for prose in PROSE.finditer(part["comment"] or ""):
            start, stop = (part.start() + place for place in prose.span(1))
            if start == stop or line_at(text, start) in old:
                continue
            if not (joins_lines and re.fullmatch(r"[ \t\r]*\n[ \t#/*!]*(-- *)?", text[end:start])):
                yield places
                places = []
            places += (*range(start, stop), None)
            end = stop
    yield places


def line_at(text: str, place: int) -> str:
    end = text.find("\n", place)
    return text[text.rfind("\n", 0, place) + 1 : end if end >= 0 else None]


def lines_without(text: str, cut: Collection[int]) -> Iterator[str]:
    """An emptied comment goes too, and so does its line if nothing else is on it."""
    start = 0
    for line in text.split("\n"):
        kept = "".join(char for place, char in enumerate(line, start) if place not in cut)
        start += len(line) + 1
        if kept == line:
            yield line
        elif (kept := EMPTY_COMMENT.sub("", kept)).strip():
            yield re.sub(r"""(?<=\S) +(?=("{3}|'{3})\r?$)""", "", kept)


def neutral(name: re.Match[str]) -> str:
    if name[0].isupper():
        return NEUTRAL.upper()
    return NEUTRAL.title() if name[0][0].isupper() else NEUTRAL
