"""Carry a query from DuckDB's dialect to Spark's.

sqlglot does most of it. Each rewrite here covers a construct that it lacks, or that would run on
Spark and quietly mean something else.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError

from ledger.errors import LedgerError

END_OF_TEXT = re.compile(r"(\\.|\[[^\]]*\])|\$")
"""A `$` of a pattern, unless it is escaped or in brackets."""


def parse(query: str) -> list[exp.Expr]:
    try:
        return [each for each in sqlglot.parse(query, "duckdb") if each and each.key != "semicolon"]
    except ParseError as error:
        cause = "{description}, at line {line}, column {col}.".format(**error.errors[0])
        raise LedgerError(f"The query failed. {cause}") from error
    except SqlglotError as error:
        raise LedgerError(f"The query failed. {error}") from error


@lru_cache(maxsize=512)
def to_spark(query: str) -> str:
    (tree,) = parse(query)
    # Inner nodes come first, so that a rewrite may copy its arguments.
    for node in reversed(list(tree.walk())):
        name = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
        if name in REWRITES and (rewritten := REWRITES[name](node)) is not node:
            node.replace(rewritten)
    try:
        return str(tree.sql("spark", comments=False, unsupported_level=ErrorLevel.RAISE))
    except SqlglotError as error:
        raise unportable(str(error)) from error


def unportable(cause: str) -> LedgerError:
    return LedgerError(f"The query does not port to Spark: {cause}. Try it with --engine duckdb.")


def call(name: str, *arguments: exp.Expr) -> exp.Expr:
    """A function of Spark's, which sqlglot passes on as it is."""
    return exp.Anonymous(this=name, expressions=[each.copy() for each in arguments])


def fraction_as_double(node: exp.Literal) -> exp.Expr:
    """Both read 0.5 as a decimal, but only Spark goes on to divide and average in decimals."""
    is_fraction = node.is_number and not node.is_int
    return exp.cast(node, "double") if is_fraction else node


def typed_json(node: exp.Anonymous) -> exp.Expr:
    def type_of(shape: Any) -> str:
        if isinstance(shape, dict):
            return f"struct<{', '.join(f'`{key}`: {type_of(shape[key])}' for key in shape)}>"
        if isinstance(shape, list):
            return f"array<{type_of(*shape)}>"
        return str(exp.DataType.build(shape, "duckdb").sql("spark"))

    try:
        text, shape = node.expressions
        return call("from_json", text, exp.Literal.string(type_of(json.loads(shape.name))))
    except (TypeError, ValueError, SqlglotError) as error:
        raise unportable("json_transform needs its types as a literal") from error


def rounded(function: str, number: exp.Expr, places: exp.Expr | None = None) -> exp.Expr:
    """Spark rounds a double as it is printed. DuckDB scales it first, which settles some ties."""
    if places is None or places.name == "0":
        return call(function, number)
    scale = call("pow", exp.Literal.number(10), places)
    return exp.paren(call(function, exp.paren(number) * scale) / scale)


def skipping_nulls(node: exp.ArgMax | exp.ArgMin) -> exp.Expr:
    """DuckDB passes over a row whose value is null, and Spark over one whose order is."""
    is_known = exp.paren(node.this).is_(exp.null()).not_()
    node.set("expression", exp.case().when(is_known, node.expression))
    return node


def java_pattern(node: exp.Func) -> exp.Expr:
    """In Java a carriage return ends a line too, and `$` matches before a final line break."""
    parts = [part for part in node.expression.find_all(exp.Literal) if part.is_string]
    if not any("(?m)" in part.name for part in parts):
        for part in parts:
            part.set("this", END_OF_TEXT.sub(lambda found: found[1] or r"\z", part.name))
    node.set("expression", call("concat", exp.Literal.string("(?d)"), node.expression))
    return node


def replace_all(node: exp.RegexpReplace) -> exp.Expr:
    flags, replacement = node.args.get("modifiers"), node.args.get("replacement")
    if not flags or flags.name != "g" or not replacement or not replacement.is_string:
        raise unportable("regexp_replace needs a literal replacement and the flag 'g' alone")
    in_java = re.sub(r"\\(\d)", r"$\1", replacement.name.replace("$", r"\$"))
    pattern = java_pattern(node).expression
    return call("regexp_replace", node.this, pattern, exp.Literal.string(in_java))


def or_null(node: exp.Try) -> exp.Expr:
    """Spark has no `try`. Its JSON functions give null for bad input by themselves."""
    if isinstance(node.this, exp.JSONExtractScalar) or node.this.name == "from_json":
        return node.this.copy()
    raise unportable("try() can hold only json_transform or ->>")


def decoded(node: exp.Decode) -> exp.Expr:
    """As with `'ignore'`, which sqlglot does not keep: bytes that are not UTF-8 are dropped."""
    text = exp.cast(node.this, "text")
    marks = exp.Literal.string("\ufffd"), exp.Literal.string("")
    mended = call("replace", call("make_valid_utf8", text), *marks)
    return call("coalesce", call("try_validate_utf8", text), mended)


def unordered_list(node: exp.ArrayAgg) -> exp.Expr:
    """sqlglot would drop the order without a word."""
    if isinstance(node.this, exp.Order):
        raise unportable("list() cannot take an order by; use list_sort")
    return node


REWRITES: dict[str, Callable[[Any], exp.Expr]] = {
    "literal": fraction_as_double,
    "json_transform": typed_json,
    "try": or_null,
    "decode": decoded,
    "round": lambda node: rounded("round", node.this, node.args.get("decimals")),
    "round_even": lambda node: rounded("bround", *node.expressions),
    "list_extract": lambda node: call("try_element_at", *node.expressions),
    "epoch_us": lambda node: call("unix_micros", *node.expressions),
    "arrayagg": unordered_list,
    "argmax": skipping_nulls,
    "argmin": skipping_nulls,
    "regexplike": java_pattern,
    "regexpextract": java_pattern,
    "regexpextractall": java_pattern,
    "regexpreplace": replace_all,
}
"""By sqlglot's name for a node, or by the name of a function that it does not know."""
