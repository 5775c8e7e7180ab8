"""Read sources back out of the ledger, as the bytes that were stored."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from ledger.engine.session import Session
from ledger.errors import DamagedError
from ledger.parallel import grouped
from ledger.store.chain import Entry, Stored, sha256
from queries.literals import literal

GROUP_BYTES = 32 << 20


@dataclass(frozen=True)
class Shelved:
    """An entry, and where the ledger has it."""

    commit_no: int
    seq: int
    entry: Entry


def entries(session: Session) -> list[Shelved]:
    rows = session.tuples(
        "select commit_no, seq, body from stored_facts where kind = 'source' order by seq"
    )
    return [Shelved(commit_no, seq, Entry(**json.loads(body))) for commit_no, seq, body in rows]


def contents(session: Session, wanted: Sequence[Shelved]) -> Iterator[Stored]:
    """Each entry with its bytes, which are checked against its digest."""
    table = lru_cache(maxsize=1)(partial(shared_table, session))
    for group in grouped(wanted, lambda item: item.entry.stored_size, GROUP_BYTES):
        parts: dict[int, list[bytes]] = defaultdict(list)
        for source_seq, raw in session.tuples(
            "select source_seq, raw from stored_rows where raw is not null "
            f"and source_seq between {group[0].seq} and {group[-1].seq} order by seq"
        ):
            parts[source_seq].append(raw)
        for item in group:
            content = b"".join(parts[item.seq])
            if item.entry.is_share and not content:
                content, digest = table(item.entry.stored_digest)
            else:
                digest = sha256(content)
            if digest != item.entry.stored_digest:
                raise DamagedError(
                    f"Commit {item.commit_no}: the bytes of {item.entry.path} in round "
                    f"{item.entry.round_id} are not those that were stored."
                )
            yield item.entry, content


def shared_table(session: Session, digest: str) -> tuple[bytes, str]:
    """The bytes of a table that was stored with another of its rounds, and their digest."""
    rows = session.of_all_rounds().tuples(f"""
        select raw from stored_facts where raw is not null and source_seq = (
            select min(seq) from stored_facts
            where kind = 'source' and (body ->> 'stored_digest') = {literal(digest)}
                and (body ->> '$.labels.share') is not null
        )
    """)
    content = b"".join(raw for (raw,) in rows)
    return content, sha256(content)
