"""How large input may be. Each limit is far above real use."""

MIB = 1 << 20

LINE_BYTES = 32 * MIB
DOCUMENT_BYTES = 128 * MIB
FILE_BYTES = 1024 * MIB
FILE_LINES = 5_000_000
NESTING = 400
EXPANSION = 250
"""How many times its size a compressed file may unpack to, once past `LINE_BYTES`."""

TOO_DEEP = f"nests deeper than the limit of {NESTING} levels"


def describe(size: int) -> str:
    return f"{size // MIB:,} MiB"


def too_many_lines() -> str:
    return f"has more than the limit of {FILE_LINES:,} lines"


def too_long(line: str) -> str:
    return f"{line} is longer than the limit of {describe(LINE_BYTES)}"
