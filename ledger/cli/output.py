"""Results go to standard output; progress and warnings go to standard error."""

from __future__ import annotations

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ledger.reports import data, text
from ledger.reports.page import Page, Table

QUIET_SECONDS = 1.0
LOG_SECONDS = 3.0


def say(message: str) -> None:
    print(text.visible(message), file=sys.stderr)


def write(content: str, out: Path | None = None) -> None:
    if out is None:
        sys.stdout.write(content)
    else:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(content, encoding="utf-8", newline="")
        say(f"Wrote {out}")


def show_page(page: Page, form: str, out: Path | None = None) -> None:
    if form == "markdown":
        write(text.markdown(page), out)
    elif out is None and sys.stdout.isatty():
        write(text.terminal(page, min(shutil.get_terminal_size().columns, 100), "\x1b[1m{}\x1b[0m"))
    else:
        write(text.terminal(page, width=1000), out)


def show_json(value: Any, out: Path | None = None) -> None:
    write(data.as_json(value), out)


def show_table(table: Table, form: str, out: Path | None = None) -> None:
    if form == "json":
        show_json([dict(zip(table.columns, row, strict=True)) for row in table.rows], out)
    elif form == "csv":
        write(data.as_csv(table), out)
    else:
        show_page([table], form, out)


@contextmanager
def progress(noun: str) -> Iterator[Callable[[int, int], None]]:
    """Silent for quick work. After that, one line that a terminal redraws and a log repeats."""
    is_terminal = sys.stderr.isatty()
    due = time.monotonic() + (QUIET_SECONDS if is_terminal else LOG_SECONDS)

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (0.1 if is_terminal else LOG_SECONDS)
            print(
                f"{done:,} of {total:,} {noun}", end="\r" if is_terminal else "\n", file=sys.stderr
            )

    try:
        yield report
    finally:
        if is_terminal:
            print("\x1b[K", end="", file=sys.stderr)
