"""Render rows for programs and spreadsheets."""

from __future__ import annotations

import csv
import json
import math
from datetime import date, time
from decimal import Decimal
from io import StringIO
from typing import Any

from ledger.reports.page import Table

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_json(value: Any) -> str:
    return json.dumps(plain(value), indent=2) + "\n"


def as_csv(table: Table) -> str:
    text = StringIO()
    csv.writer(text).writerows(map(cell, row) for row in (table.columns, *table.rows))
    return text.getvalue()


def cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    value = plain(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and (
        value.startswith(FORMULA_STARTS) or value.lstrip().startswith("=")
    ):
        return "'" + value
    return value


def plain(value: Any) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case dict():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="backslashreplace")
    return str(value)
