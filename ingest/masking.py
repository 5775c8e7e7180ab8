"""Mask unmistakable credentials, because a ledger cannot forget what it has stored.

Nearly all content holds none, so the work has two steps. A *screen* runs over every byte in
RE2, which neither copies the content nor holds the GIL. Only content that fails the screen meets
Python's `re`, which has the lookarounds needed to cut out exactly the secret.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import re2

__all__ = ["mask"]


def mask(content: bytes) -> tuple[bytes, int]:
    """Return the content with each credential replaced by `[masked:<kind>]`, and their count.

    JSON stays valid, every line keeps its number, and masking again changes nothing.
    Content without credentials comes back as the same object.
    """
    if not _screen(_SCREEN).search(content):
        return content, 0
    total = 0
    for rule in _RULES:
        if _screen(rule.screen).search(content):
            content, count = rule.apply(content)
            total += count
    return content, total


@cache
def _screen(pattern: str) -> Any:
    """RE2 passes over clean bytes some forty times as fast as `re`, and lets other threads run."""
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    return re2.compile(pattern.encode(), options)


@dataclass(frozen=True)
class _Rule:
    """One kind of credential. `screen` (RE2) matches wherever `pattern` (`re`) does."""

    kind: str
    screen: str
    pattern: str

    def apply(self, content: bytes) -> tuple[bytes, int]:
        """Replace the group `secret` of every match with a marker and the line breaks it held."""
        marker = f"[masked:{self.kind}]".encode()
        pieces: list[bytes] = []
        position = count = 0
        for match in re.finditer(self.pattern.encode(), content):
            line_breaks = re.findall(_LINE_BREAK.encode(), match["secret"])
            pieces += [content[position : match.start("secret")], marker, *line_breaks]
            position = match.end("secret")
            count += 1
        return (b"".join([*pieces, content[position:]]) if count else content), count


# Each level of JSON quoting doubles the backslashes of an escape.
_ESCAPE = r"\\{1,8}"
_QUOTE = r"""\\{0,8}["']"""
_SLASH = r"\\{0,8}/"
# A line may also end one string of a list and open the next, as in a notebook.
_LINE_BREAK = rf"[\r\n]|{_ESCAPE}[nr](?:{_QUOTE},?(?:\s|{_ESCAPE}n)*{_QUOTE})?"

_TOKEN_OPENERS = (
    r"^",
    r"[^A-Za-z0-9\\]",  # Not a backslash: in `\npm_`, the n belongs to the escape.
    r"\\[bfnrt]",
    r"\\u[0-9A-Fa-f]{4}",
    r"%[0-9A-Fa-f]{2}",
    r"[\[;][0-9]m",  # Terminal colours.
    r"[\[;][0-9]{2}m",
)


def _token(kind: str, prefix: str, body: str) -> _Rule:
    """A credential known by a fixed-width prefix at the start of a word, and a body."""
    # The lookbehinds follow the prefix, since `re` skips quickly to a leading literal.
    starts_a_word = "|".join(f"(?<={opener}{prefix})" for opener in _TOKEN_OPENERS)
    # A body of exact length must end there, or it is a chance stretch of some encoded blob.
    ends = r"(?![\w-]|\[masked:)" if re.search(r"\{\d+\}$", body) else ""
    return _Rule(
        kind,
        screen=f"(?:{'|'.join(_TOKEN_OPENERS)}){prefix}{body}",
        pattern=f"(?P<secret>{prefix}(?:{starts_a_word}){body}){ends}",
    )


def _labelled(kind: str, label: str, value: str, *, unless: str) -> _Rule:
    """A credential known by the label before it, unless the value begins like `unless`."""
    return _Rule(kind, screen=label + value, pattern=f"{label}(?!{unless})(?P<secret>{value})")


def _url_password() -> _Rule:
    """The password of `scheme://user:password@host`, unless it is a placeholder."""
    user = rf":{_SLASH}{_SLASH}[\w.~%+$@{{}}-]*:"
    password = r"(?:[\w.~!+^&=-]|%[0-9A-Fa-f]{2})[\w.~!+^&=%$*():@-]*"
    variable, image_digest = r"%\w+[A-Z_]%@", r"sha256:"
    return _Rule(
        "url-password",
        screen=f"{user}{password}@",
        pattern=f"{user}(?!{variable})(?P<secret>{password})@(?!{image_digest})",
    )


def _private_key() -> _Rule:
    """A PEM block, even when it is indented, numbered, part of a diff or cut short."""
    begin, end = (
        f"-----{word} [A-Z0-9 ]{{0,12}}PRIVATE KEY(?: BLOCK)?-----" for word in ("BEGIN", "END")
    )
    line_number = rf"[0-9]++(?:[\t:]|→|{_ESCAPE}(?:t|u2192))"
    gap = rf"(?:{_LINE_BREAK}|{line_number}|[ \t+]|{_ESCAPE}t|-(?!----END))*+"
    base64 = rf"(?:[A-Za-z0-9+=]|{_SLASH})"
    headers = rf"(?:{gap}(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]{{1,80}}+){{0,3}}"
    full_lines = rf"{gap}{base64}{{40,}}+(?:{gap}{base64}{{16,}}+)*+"
    last_lines = rf"(?:{gap}{base64}++){{0,2}}{gap}{end}"
    return _Rule(
        "private-key",
        screen=begin,
        pattern=f"(?P<secret>{begin}{headers}{full_lines}(?:{last_lines})?)",
    )


_ASSIGNED = rf"(?:{_QUOTE}|[ \t:=,>\]]){{1,24}}"

# Rules run in order. Those whose secret may contain a token come first, so that none of it is
# left behind; `bearer` comes last, so that a provider's token is named for its provider.
_RULES = (
    _private_key(),
    _url_password(),
    _labelled(
        "aws-secret-key",
        rf"(?i:secret[_ -]?access[_ -]?key|aws_secret_key){_ASSIGNED}",
        rf"(?:[A-Za-z0-9+]|{_SLASH}){{40,}}",
        unless=r"[0-9A-Fa-f+]{40}",  # A digest, or a JSON number.
    ),
    _token("jwt", r"eyJ", r"[A-Za-z0-9]{10,}\.eyJ[\w-]{8,}\.[\w-]{16,}"),
    _token("anthropic", r"sk-ant-", r"[a-z]{2,8}[0-9]{2}-[\w-]{32,}"),
    _token("openai", r"sk-", r"(?:proj|svcacct|admin)-[\w-]{40,}"),
    _token("openai", r"sk-", r"[A-Za-z0-9]{48}"),
    _token("github", r"gh[oprsu]_", r"[A-Za-z0-9]{36,}"),
    _token("github", r"github_pat_", r"\w{70,}"),
    _token("gitlab", r"glpat-", r"[\w-]{20,}(?:\.[0-9a-z]{2}\.[0-9a-z]{9,})?"),
    _token("aws-key-id", r"A[KS]IA", r"[A-Z0-9]{16}"),
    _token("google", r"AIza", r"[\w-]{35}"),
    _token("slack", r"xox[abeprs]-", r"[0-9]{1,14}-[A-Za-z0-9-]{20,}"),
    _token("stripe", r"[rs]k_live_", r"[A-Za-z0-9]{24,}"),
    _token("huggingface", r"hf_", r"[A-Za-z0-9]{34}"),
    _token("npm", r"npm_", r"[A-Za-z0-9]{36}"),
    _token("pypi", r"pypi-AgE", r"[\w-]{50,}"),
    _labelled(
        "bearer",
        rf"(?i:authorization{_ASSIGNED}bearer) +",
        rf"(?:[\w.~+-]|{_SLASH}){{20,}}=*",
        unless=r"[A-Za-z_.-]++(?![0-9~+/])|[A-Z0-9]++_[A-Z0-9_]++\b",  # Words, or A_NAME.
    ),
)

_SCREEN = "|".join(f"(?:{rule.screen})" for rule in _RULES)
