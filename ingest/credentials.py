"""What each kind of credential looks like, in plain text or inside strings of JSON."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """`screen` (RE2) matches wherever `pattern` (`re`) does, whose group `secret` is masked."""

    kind: str
    screen: str
    pattern: str


# Each level of JSON quoting doubles the backslashes of an escape.
ESCAPE = r"\\{1,8}"
QUOTE = r"""\\{0,8}["']"""
SLASH = r"\\{0,8}/"
# A line may also end one string of a list and open the next, as in a notebook.
LINE_BREAK = rf"[\r\n]|{ESCAPE}[nr](?:{QUOTE},?(?:\s|{ESCAPE}n)*{QUOTE})?"
URL_USER = rf":{SLASH}{SLASH}[\w.~%+$@{{}}-]*:"

TOKEN_OPENERS = (
    r"^",
    r"[^A-Za-z0-9\\]",  # Not a backslash: in `\npm_`, the n belongs to the escape.
    r"\\[bfnrt]",
    r"\\u[0-9A-Fa-f]{4}",
    r"%[0-9A-Fa-f]{2}",
    r"[\[;][0-9]m",  # Terminal colours.
    r"[\[;][0-9]{2}m",
)


def token(kind: str, prefix: str, body: str, *, ends: str = "") -> Rule:
    """A credential known by a fixed-width prefix at the start of a word, and a body."""
    # The lookbehinds follow the prefix, since `re` skips quickly to a leading literal.
    starts_a_word = "|".join(f"(?<={opener}{prefix})" for opener in TOKEN_OPENERS)
    # A body of exact length must end there, or it is a chance stretch of some encoded blob.
    ends = r"(?![\w-]|\[masked:)" if re.search(r"\{\d+\}$", body) else ends
    return Rule(
        kind,
        screen=f"(?:{'|'.join(TOKEN_OPENERS)}){prefix}{body}",
        pattern=f"(?P<secret>{prefix}(?:{starts_a_word}){body}){ends}",
    )


def labelled(kind: str, label: str, value: str, *, unless: str) -> Rule:
    """A credential known by the label before it, unless the value begins like `unless`."""
    return Rule(kind, screen=label + value, pattern=f"{label}(?!{unless})(?P<secret>{value})")


def url_password() -> Rule:
    """The password of `scheme://user:password@host`, unless it is a placeholder."""
    password = r"(?:[\w.~!+^&=-]|%[0-9A-Fa-f]{2})[\w.~!+^&=%$*():@-]*"
    variable, image_digest = r"%\w+[A-Z_]%@", r"sha256:"
    return Rule(
        "url-password",
        screen=f"{URL_USER}{password}@",
        pattern=f"{URL_USER}(?!{variable})(?P<secret>{password})@(?!{image_digest})",
    )


def punctuated_url_password() -> Rule:
    """One that should have been escaped. It must be told from a port, a path and an address."""
    letter = rf"""(?:[^\x00-\x20"'`@\\]|'\w|{SLASH}|{ESCAPE}u[0-9A-Fa-f]{{4}})"""
    start = rf"(?:(?!:{SLASH}{SLASH}|\$[{{(]){letter})++"
    # An @ is part of it, unless a host seems to follow: one with a path, a query or a neighbour.
    rest = rf"@(?![\w.:-]+[?;]\w+=)(?:(?![,|']|{SLASH}){letter})*+(?=@)"
    port = r"(?:[0-9]{2,5}|(?i:\w*port))(?![\w#!$%^&*@.~+=-])"
    placeholder = r"\$[A-Za-z_]\w*|%[a-z]|%\w+%|[#%]?[{(<\[][^@/\s]{0,64}[})>\]]s?|[^\w@]{1,64}"
    unless = rf"{port}|{SLASH}|(?:{placeholder})(?:{SLASH}|(?!{rest})@)"
    return Rule(
        "url-password",
        screen=f"{URL_USER}{letter}+@",
        pattern=rf"{URL_USER}(?!{unless})(?P<secret>{start}(?:{rest})*+)(?<!/)@(?!sha256:)",
    )


def bare_bearer() -> Rule:
    """With no header to vouch for it, a value that reads as words or a number is prose."""
    word = r"(?>(?:[a-z]{1,16}|[A-Z]{1,16}(?![a-z]))?(?:[0-9]?[A-Z][a-z]{2,15})*[0-9]*)"
    return labelled(
        "bearer",
        rf"(?i:bearer(?: +|%20|[_ -]?token{ASSIGNED}))",
        BEARER,
        unless=rf"(?:{word}(?:[_.~+-]|{SLASH}))*+{word}(?!\w)|[0-9.eE+-]++(?!\w)",
    )


def private_key() -> Rule:
    """A PEM block, even when it is indented, numbered, part of a diff or cut short."""
    begin, end = (
        f"-----{word} [A-Z0-9 ]{{0,12}}PRIVATE KEY(?: BLOCK)?-----" for word in ("BEGIN", "END")
    )
    line_number = rf"[0-9]++(?:[\t:]|→|{ESCAPE}(?:t|u2192))"
    gap = rf"(?:{LINE_BREAK}|{line_number}|[ \t+]|{ESCAPE}t|-(?!----END))*+"
    base64 = rf"(?:[A-Za-z0-9+=]|{SLASH})"
    headers = rf"(?:{gap}(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]{{1,80}}+){{0,3}}"
    full_lines = rf"{gap}{base64}{{40,}}+(?:{gap}{base64}{{16,}}+)*+"
    last_lines = rf"(?:{gap}{base64}++){{0,2}}{gap}{end}"
    return Rule(
        "private-key",
        screen=begin,
        pattern=f"(?P<secret>{begin}{headers}{full_lines}(?:{last_lines})?)",
    )


ASSIGNED = rf"(?:{QUOTE}|[ \t:=,>\]]){{1,24}}"
BEARER = rf"(?:[\w.~+-]|{SLASH}){{20,}}=*"
SESSION = rf"(?:[A-Za-z0-9+]|{SLASH}|%2[BFbf]){{60,}}(?:=|%3[Dd])*"

# Rules run in order. A released rule never changes, and a new one goes at the end. Masking what
# an earlier release stored then gives the same bytes as masking its file, so the two still match.
RULES = (
    private_key(),
    url_password(),
    labelled(
        "aws-secret-key",
        rf"(?i:secret[_ -]?access[_ -]?key|aws_secret_key){ASSIGNED}",
        rf"(?:[A-Za-z0-9+]|{SLASH}){{40,}}",
        unless=r"[0-9A-Fa-f+]{40}",  # A digest, or a JSON number.
    ),
    token("jwt", r"eyJ", r"[A-Za-z0-9]{10,}\.eyJ[\w-]{8,}\.[\w-]{16,}"),
    token("anthropic", r"sk-ant-", r"[a-z]{2,8}[0-9]{2}-[\w-]{32,}"),
    token("openai", r"sk-", r"(?:proj|svcacct|admin)-[\w-]{40,}"),
    token("openai", r"sk-", r"[A-Za-z0-9]{48}"),
    token("github", r"gh[oprsu]_", r"[A-Za-z0-9]{36,}"),
    token("github", r"github_pat_", r"\w{70,}"),
    token("gitlab", r"glpat-", r"[\w-]{20,}(?:\.[0-9a-z]{2}\.[0-9a-z]{9,})?"),
    token("aws-key-id", r"A[KS]IA", r"[A-Z0-9]{16}"),
    token("google", r"AIza", r"[\w-]{35}"),
    token("slack", r"xox[abeprs]-", r"[0-9]{1,14}-[A-Za-z0-9-]{20,}"),
    token("stripe", r"[rs]k_live_", r"[A-Za-z0-9]{24,}"),
    token("huggingface", r"hf_", r"[A-Za-z0-9]{34}"),
    token("npm", r"npm_", r"[A-Za-z0-9]{36}"),
    token("pypi", r"pypi-AgE", r"[\w-]{50,}"),
    labelled(
        "bearer",
        rf"(?i:authorization{ASSIGNED}bearer) +",
        BEARER,
        unless=r"[A-Za-z_.-]++(?![0-9~+/])|[A-Z0-9]++_[A-Z0-9_]++\b",  # Words, or A_NAME.
    ),
    punctuated_url_password(),
    token("aws-session", r"[AFI][Qgw]o(?:Jb3JpZ2lu|GZXIvYXdz|DYXdzE\w{3})", SESSION),
    labelled(
        "aws-session",
        rf"(?i:(?:session|security)[_ -]?token){ASSIGNED}",
        SESSION,
        unless=r"[0-9A-Fa-f+]{40}|[A-Za-z/]++(?![0-9+%\\])",  # A digest, a number, or words.
    ),
    token("google-oauth", r"ya29\.", r"(?:[a-z]\.)?[\w-]{20,}(?:\.[\w-]{20,})*"),
    token(
        "google-oauth", r"1", rf"(?:{SLASH}|%2[Ff]){{2}}0[\w-]{{40,}}", ends=r"(?![\w+/=-]|\\+/)"
    ),
    token("google-oauth", r"GOCSPX-", r"[\w-]{28,}"),
    token("openrouter", r"sk-or-v1-", r"[A-Za-z0-9]{48,}"),
    token("groq", r"gsk_", r"[A-Za-z0-9]{48,}"),
    token("xai", r"xai-", r"\w{70,}"),
    token("deepseek", r"sk-", r"[a-z0-9]{32}"),
    bare_bearer(),
)
