"""A Parquet file as the cells that it would have as CSV."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ingest import files, limits
from ingest.formats.table.cells import Grid
from ingest.source import UnusableError

TOO_LARGE = f"unpacks to more than the limit of {limits.describe(limits.DOCUMENT_BYTES)}; split it"


@contextmanager
def opened(source: Any) -> Iterator[pq.ParquetFile]:
    try:
        yield pq.ParquetFile(source)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise UnusableError(f"is not a whole Parquet file ({error}); write it again") from error


def header_of(path: Path) -> list[str]:
    """Only its footer is read, since a file that is none of ours may be of any size."""
    is_packed = files.plain_name(path) != path.name
    with (
        path.open("rb") as plain,
        opened(BytesIO(files.read_document(path)) if is_packed else plain) as file,
    ):
        return [name.strip() for name in file.schema_arrow.names]


def table_in(content: bytes) -> pa.Table:
    with opened(pa.BufferReader(content)) as file:
        about = file.metadata
        sizes = [about.row_group(at).total_byte_size for at in range(about.num_row_groups)]
        if about.num_rows > limits.FILE_LINES:
            raise UnusableError(f"has more than the limit of {limits.FILE_LINES:,} rows; split it")
        if max(sum(sizes), about.num_rows * about.num_columns) > limits.DOCUMENT_BYTES:
            raise UnusableError(TOO_LARGE)
        # One stored value may stand for every row's, so rows are unpacked a few at a time.
        step = 2 * limits.DOCUMENT_BYTES // max([1024, *sizes])
        batches, size = [], 0
        for batch in file.iter_batches(step, use_threads=False):
            batches.append(
                plain := pa.RecordBatch.from_arrays([*map(decoded, batch)], batch.schema.names)
            )
            if (size := size + plain.nbytes) > limits.DOCUMENT_BYTES:
                raise UnusableError(TOO_LARGE)
        if not batches:
            return file.schema_arrow.empty_table()
        whole = pa.Table.from_batches(batches).replace_schema_metadata(file.schema_arrow.metadata)
        whole.validate(full=True)
        return whole


def decoded(column: pa.Array) -> pa.Array:
    if not pa.types.is_dictionary(column.type):
        return column
    is_text = pa.types.is_string_view(column.type.value_type)
    return (column.dictionary.cast(pa.string()) if is_text else column.dictionary).take(
        column.indices
    )


def grid_of(content: bytes) -> Grid:
    """Rows are numbered from 1."""
    table = table_in(content)
    rows = enumerate(zip(*map(as_cells, table.columns), strict=True), start=1)
    body = [(row_no, list(cells)) for row_no, cells in rows if any(cells)]
    return Grid([name.strip() for name in table.column_names], body)


def as_cells(column: pa.ChunkedArray) -> list[str]:
    if pa.types.is_duration(column.type):
        per_second = 1000.0 ** ("s", "ms", "us", "ns").index(column.type.unit)
        column = pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), per_second)
    elif pa.types.is_decimal(column.type):
        column = column.cast(pa.string()).cast(pa.float64())
    try:
        values = column.cast(pa.large_string()).to_pylist()
    except pa.ArrowException:  # Lists and the like, which hold none of our fields.
        values = [None if is_null else "(no text)" for is_null in column.is_null().to_pylist()]
    return ["" if value is None else value.strip() for value in values]


def masked(content: bytes) -> tuple[bytes, int]:
    """The same bytes if no cell holds a credential, else the table written again without them."""
    from ingest.masking import mask

    total = 0

    def clean(value: Any) -> Any:
        nonlocal total
        match value:
            case bytes():
                value, count = mask(value)
                total += count
            case str():
                return clean(value.encode()).decode()
            case dict():
                return {key: clean(each) for key, each in value.items()}
            case list() | tuple():
                return type(value)(map(clean, value))
        return value

    table = table_in(content)
    for at, field in enumerate(table.schema):
        if any(kind in str(field.type) for kind in ("string", "binary", "extension")):
            before, values = total, clean(table.column(at).to_pylist())
            if total > before:
                table = table.set_column(at, field, pa.array(values, field.type))
    table = table.replace_schema_metadata(clean(table.schema.metadata))
    if not total:
        return content, 0
    pq.write_table(table, rewritten := BytesIO())
    return rewritten.getvalue(), total
