"""Synthetic Inspect logs."""

import json
import struct
import zlib

from ingest.formats.inspect.archives import zstd


def header(log_id="log1", **spec):
    named = {"task": "suite", "task_id": log_id, "model": "lab/m", "dataset": {}}
    return {"version": 2, "status": "success", "eval": named | spec}


def sample(task_id, value="C", epoch=1, **fields):
    return {"id": task_id, "epoch": epoch, "scores": {"match": {"value": value}}, **fields}


def call(call_id, **fields):
    return {"event": "tool", "id": call_id, "function": "bash", "arguments": {}, **fields}


def write_eval(path, head, *samples, header_name="header.json", others=()):
    """As Inspect packs it, with each member in two Zstandard frames."""
    members = [(f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in samples]
    members += others
    body = directory = b""
    for name, document in [*members, (header_name, head)]:
        text = json.dumps(document).encode()
        packed = zstd.compress(text[:10]) + zstd.compress(text[10:])
        sizes = (zlib.crc32(text), len(packed), len(text), len(name))
        common = struct.pack("<5H3L2H", 63, 0, 93, 0, 33, *sizes, 0)
        directory += b"PK\1\2?\0" + common + struct.pack("<10xL", len(body)) + name.encode()
        body += b"PK\3\4" + common + name.encode() + packed
    count = len(members) + 1
    end = b"PK\5\6" + struct.pack("<4x2H2L2x", count, count, len(directory), len(body))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(body + directory + end)
    return path


def scores(ledger):
    return ledger.sql("select task_id, score, is_error from outcomes order by all").rows()


def arms(ledger):
    return sorted(set(ledger.sql("select arm from outcomes")["arm"]))


def at(second):
    return f"2026-01-01T00:00:{second:02}+00:00"
