"""Take things out of a ledger: a round's files, all of it as JSONL, or a DuckDB database."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TextIO

import queries
from ingest.readers import archive
from ingest.readers.protocol_folder import OPERATOR_ONLY
from ledger.engine.duck import DuckSession
from ledger.engine.session import Row, Session, literal
from ledger.errors import LedgerError, UsageError
from ledger.store import replay
from ledger.store.snapshot import SHELVES

HOLDING_A_KEY = "stored_facts where kind = 'answer_key' or (body ->> 'is_operator_only') = 'true'"
BUCKET_NOTE = """\
-- The files are in a bucket, and this script holds no credentials. Before it, load DuckDB's httpfs
-- extension and run `create secret (type s3, ...)` with your keys, region and endpoint.
"""


def round_files(session: Session, public: bool = False) -> dict[str, bytes]:
    """The latest revision of each file of the session's round."""
    current = set(session.values("seq", "sources where is_current and reader <> 'correction'"))
    wanted = [item for item in replay.entries(session) if item.seq in current]
    secret = set(session.values("source_path", HOLDING_A_KEY)) if public else set()
    found: dict[str, bytes] = {}
    for entry, content in replay.contents(session, wanted):
        is_secret = entry.path in secret or OPERATOR_ONLY in PurePosixPath(entry.path).parts
        if not (public and is_secret):
            found[entry.path] = found.get(entry.path, b"") + content
    return found


def export_round(session: Session, out: Path, public: bool) -> list[Row]:
    found = round_files(session, public)
    outside_ledger(session, out)
    for name, content in found.items():
        if not (out / name).resolve().is_relative_to(out.resolve()):
            raise LedgerError(f"{name} would land outside {out}. Nothing was written.")
        if (out / name).exists() and (out / name).read_bytes() != content:
            raise LedgerError(
                f"{out / name} exists and differs. Nothing was written; choose another --out."
            )
    for name, content in found.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    return [{"source_path": name, "size_bytes": len(found[name])} for name in sorted(found)]


def export_ledger(session: Session, out: Path) -> list[Row]:
    held = replay.entries(session)
    outside_ledger(session, out)
    with text_file(out) as file:
        file.write(archive.header(len(held)))
        for entry, content in replay.contents(session, held):
            file.writelines(archive.lines_of(vars(entry), content))
    return [{"source_path": item.entry.path, "size_bytes": item.entry.stored_size} for item in held]


def export_views(session: DuckSession, out: Path) -> None:
    """A `.sql` script reads the ledger's present files. A database holds a copy of the rows."""
    statements = [view.statement for view in queries.catalog().values()]
    outside_ledger(session, out)
    if out.suffix == ".sql" or str(out) == "-":
        with text_file(out) as file:
            file.write(f"-- Roundledger's views as of commit {session.commit.commit_no}.\n")
            if not session.snapshot.location.on_disk:
                file.write(BUCKET_NOTE)
            file.write("\n\n".join([*session.shelf_statements, *statements]) + "\n")
        return
    with replacing(out) as draft:
        session.connection.execute(f"attach {literal(str(draft))} as copied")
        for shelf in SHELVES:
            session.connection.execute(f"create table copied.stored_{shelf} as from stored_{shelf}")
        session.connection.execute(
            "\n".join(["use copied;", *statements, "use memory; detach copied"])
        )


def outside_ledger(session: Session, out: Path) -> None:
    location = session.snapshot.location
    if out.parts[:1] == ("s3:",):
        raise UsageError("--out must be on this machine. `roundledger copy` writes to a bucket.")
    if str(out) != "-" and any(map(out.resolve().is_relative_to, location.on_disk)):
        raise UsageError(f"{out} is inside the ledger at {location}. Choose another --out.")


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """A path to write to, which becomes `out` only if all goes well."""
    if out.is_dir():
        raise UsageError(f"{out} is a folder; --out must name a file.")
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".draft-{out.name}")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def text_file(out: Path) -> Iterator[TextIO]:
    if str(out) == "-":
        yield sys.stdout
        return
    import gzip

    with (
        replacing(out) as draft,
        gzip.open(draft, "wt", 3, "utf-8")
        if out.suffix == ".gz"
        else draft.open("w", encoding="utf-8") as file,
    ):
        yield file
