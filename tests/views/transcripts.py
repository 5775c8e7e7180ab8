"""Build synthetic transcripts in each format, and read their steps back."""

import json
from pathlib import Path

from tests.agent_logs import rollout, write
from tests.ingest.harbor_jobs import write_trial


def said(role, *blocks, **fields):
    """A line of Claude Code's stream. A lone text is a bare prompt."""
    content = blocks[0] if isinstance(blocks[0], str) else list(blocks)
    message = {"content": content, **fields.pop("message", {})}
    return {"type": role, "session_id": "s", "message": message, **fields}


def text(words):
    return {"type": "text", "text": words}


def use(call_id, tool, **arguments):
    return {"type": "tool_use", "id": call_id, "name": tool, "input": arguments}


def reply(call_id, content, is_error=False):
    return {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": is_error}


def item(kind, **payload):
    return rollout("response_item", type=kind, **payload)


def spoken(role, words):
    return item("message", role=role, content=[{"type": "input_text", "text": words}])


def called(call_id, tool, output, **arguments):
    yield item("function_call", call_id=call_id, name=tool, arguments=json.dumps(arguments))
    yield item("function_call_output", call_id=call_id, output=output)


def turn(call_id, tool, arguments, content="", is_error=False, **more):
    """A step of a trajectory, with one call."""
    result = {"source_call_id": call_id, "content": content, **more}
    return {
        "source": "agent",
        "tool_calls": [{"tool_call_id": call_id, "function_name": tool, "arguments": arguments}],
        "observation": {"results": [result | {"extra": {"tool_result_is_error": is_error}}]},
    }


def trajectory(*steps, **fields):
    return {"schema_version": "ATIF-v1.6", "steps": steps, **fields}


def trial_with(job, task, files, **fields):
    """A Harbor trial with these files: a list gives lines, and an object is one line."""
    folder = write_trial(job, task, **fields)
    for name, content in files.items():
        write(folder / name, *(content if isinstance(content, list) else [content]))
    return folder


def ctrf(**statuses):
    tests = [{"name": name, "status": status} for name, status in statuses.items()]
    return {"results": {"tests": tests}}


def beside(ledger, name):
    return Path(ledger.path).parent / name


def ingest_log(ledger, *lines, name="log.jsonl", **labels):
    labels = {"round_id": "r1", "lane_id": "a"} | labels
    return ledger.ingest(write(beside(ledger, name), *lines), **labels)


def steps(ledger, columns="kind, role, tool, text, is_failed"):
    source = "steps join (select attempt_id, lane_id, task_id from attempts) using (attempt_id)"
    return ledger.sql(f"select {columns} from {source} order by lane_id, task_id, step_no").rows()
