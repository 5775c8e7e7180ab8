"""The pages that show what agents wrote: attempts, searches, and the lines of stored files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ledger.errors import NotFoundError, UsageError
from ledger.operations.export import files_with_keys, is_for_operators
from ledger.operations.replay import shared_table
from ledger.reports.transcripts.attempt import Attempt, attempts, identified
from ledger.reports.transcripts.patterns import AMONG, Sought
from ledger.reports.transcripts.search import Search, in_turn
from ledger.reports.transcripts.shown import Shown
from ledger.stats.filtering import filtered
from ledger.viewer.site.listing import of_task
from ledger.viewer.site.visit import Context, Visit
from queries.literals import literal

MOST_SIBLINGS = 30
HITS_OF_AN_ATTEMPT = 3
LINES_AROUND = 15


def attempt(visit: Visit) -> Context:
    (found,) = read(visit, visit.keys["attempt_id"])
    whole = replace(visit, filters={}, held={}) if visit.filters else visit
    tried = of_task(whole, found.row["task_id"]) if found.row["task_id"] else []
    siblings = [row for row in tried if row["attempt_id"] != found.attempt_id]
    # Those that ended another way say the most when read beside it.
    siblings.sort(key=lambda row: row["outcome"] in (found.row["outcome"], "unscored"))
    return {
        "shown": Shown([found], is_full=True),
        "siblings": siblings[:MOST_SIBLINGS],
        "sibling_count": len(siblings),
        "command": visit.command("show", found.attempt_id),
    }


def pair(visit: Visit) -> Context:
    both = read(visit, visit.keys["attempt_id"], visit.keys["other_id"])
    command = visit.command("show", *(each.attempt_id for each in both))
    return {"shown": Shown(both, is_full=True), "command": command}


def read(visit: Visit, *typed: str) -> list[Attempt]:
    """A writer of many pages reads their attempts ahead, in batches."""
    ahead = visit.held.get("attempts", {})
    if all(each in ahead for each in typed):
        return [ahead[each] for each in typed]
    return read_all(visit, [identified(visit.session, each) for each in typed])


def read_all(visit: Visit, attempt_ids: Sequence[str]) -> list[Attempt]:
    with visit.session.engine.scratch():
        found = attempts(visit.session, attempt_ids)
    return [
        replace(
            each, files=[f for f in each.files if may_show(visit, f["round_id"], f["source_path"])]
        )
        for each in found
    ]


def may_show(visit: Visit, round_id: str, path: str) -> bool:
    """A site that is sent to others holds no file that is only for operators."""
    if visit.is_live:
        return True
    keys = visit.once("keys", lambda: files_with_keys(visit.session))
    return not is_for_operators(round_id, path, keys)


def search(visit: Visit) -> Context:
    keys = visit.keys
    typed, among = keys.get("q", ""), keys.get("in", "all")
    flags = [flag for flag in ("ignore-case", "fixed") if keys.get(flag)]
    words = ["search", *["--in", among] * (among != "all"), *(f"--{flag}" for flag in flags)]
    command = visit.command(*words, "--list", is_filtered=True, ends=["--", typed or "PATTERN"])
    context: Context = {"command": command, "choices": AMONG[:5], "found": None, "complaint": None}
    if not typed:
        return context
    try:
        sought = Sought.of(typed, among, "ignore-case" in flags, "fixed" in flags)
    except UsageError as error:
        return context | {"complaint": str(error)}
    with visit.session.engine.scratch():
        found = Search(filtered(visit.session, visit.filters), sought)
        wanted = {key: keys[key] for key in ("arm", "outcome") if key in keys}
        listed = [row for row in in_turn(found.matching) if wanted.items() <= row.items()]
        context |= visit.paged("search", listed)
        hits: dict[str, list[Context]] = {row["attempt_id"]: [] for row in context["rows"]}
        for hit in found.hits(context["rows"]) if hits else ():
            hits[hit["attempt_id"]].append(hit)
        context["warnings"] = found.warnings
    return context | {"found": found, "hits": hits, "most": HITS_OF_AN_ATTEMPT}


def file(visit: Visit) -> Context:
    round_id, path = visit.keys.get("round", ""), visit.keys.get("path", "")
    line_no = max(1, visit.number("line"))
    named = f"round_id = {literal(round_id)} and source_path = {literal(path)}"
    if not (seqs := visit.session.values("seq", f"current_sources where {named}")):
        raise NotFoundError(f"Round {round_id} has no file {path!r}.")
    first, last = max(1, line_no - LINES_AROUND), line_no + LINES_AROUND + 1
    # A document is one row, at its first line. A stream has a row for each line.
    stored = visit.session.tuples(f"""
        select line_no, raw from stored_rows
        where
            source_seq in ({", ".join(map(str, seqs))}) and raw is not null
            and (line_no = 1 or line_no between {first} and {last})
        order by seq
    """)
    if not stored:
        (digest,) = visit.session.values(
            "body ->> 'stored_digest'", f"stored_facts where seq = {max(seqs)}"
        )
        table, _ = shared_table(visit.session, digest)
        stored = [(1, table)] if table else []
    lines = {
        number: line.decode("utf-8-sig", "replace").rstrip("\r")
        for start, raw in stored
        for number, line in enumerate(raw.removesuffix(b"\n").split(b"\n", last), start)
        if first <= number <= last
    }
    return {
        "round_id": round_id,
        "path": path,
        "line_no": line_no,
        "may_show": may_show(visit, round_id, path),
        "is_text": not any(b"\0" in raw[:1000] for _, raw in stored),
        "lines": [(number, line) for number, line in lines.items() if number < last],
        "back": max(1, first - LINES_AROUND - 1) if first > 1 and visit.is_live else None,
        "on": last + LINES_AROUND if last in lines and visit.is_live else None,
        "command": visit.command("export", round_id, "--out", "FOLDER"),
    }
