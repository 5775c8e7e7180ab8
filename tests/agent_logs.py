"""Build synthetic lines of Claude Code's and Codex's logs. Output is a tenth of the input."""

from tests.events import jsonl


def write(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line if isinstance(line, str) else jsonl([line]) for line in lines))
    return path


def spent(tokens, **more):
    return {"input_tokens": tokens, "output_tokens": tokens // 10, **more}


def init(session="s", **fields):
    return {"type": "system", "subtype": "init", "session_id": session, "model": "big", **fields}


def message(message_id, tokens, session="s", model="big", **fields):
    """A message of a stream, with one call. Its output count is a placeholder."""
    call = {"type": "tool_use", "id": f"call-{message_id}", "name": "Read", "input": {}}
    usage = {"input_tokens": tokens, "output_tokens": 1} | fields.pop("usage", {})
    body = {"id": message_id, "model": model, "content": [call], "usage": usage, **fields}
    return {"type": "assistant", "session_id": session, "message": body}


def kept(message_id, tokens, session="s", second=0, **fields):
    """The same message as the project's log keeps it."""
    line = message(message_id, tokens, **{"usage": spent(tokens), **fields})
    del line["session_id"]
    return line | {"sessionId": session, "timestamp": f"2026-03-02T09:00:{second:02}Z"}


def result(total, turn=None, session="s", side=0, **fields):
    """A dollar buys a thousand tokens. `side` is the total of a small model's side calls."""
    totals = {"big": total} | ({"small": side} if side else {})
    return {
        "type": "result",
        "subtype": "success",
        "session_id": session,
        "total_cost_usd": (total + side) / 1000,
        "modelUsage": {k: {"inputTokens": n, "outputTokens": n // 10} for k, n in totals.items()},
        **({} if turn is None else {"usage": spent(turn)}),
        **fields,
    }


def process(thread, total, *items):
    """One run of `codex exec --json`. With no total, it was killed."""
    yield from ({"type": "thread.started", "thread_id": thread}, {"type": "turn.started"})
    for number, item in enumerate(items):
        done = {"id": f"item_{number}", "type": "command_execution", "status": "completed"}
        yield {"type": "item.completed", "item": done | item}
    if total:
        yield {"type": "turn.completed", "usage": spent(total)}


def rollout(line_type, **payload):
    return {"type": line_type, "payload": payload}


def meta(thread, parent=None, **fields):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": parent}}} if parent else "exec"
    return rollout("session_meta", id=thread, source=source, **fields)


def count(total, last):
    info = {"total_token_usage": spent(total), "last_token_usage": spent(last)}
    return rollout("event_msg", type="token_count", info=info)


def call(call_id, name="shell", **fields):
    return rollout("response_item", type="function_call", call_id=call_id, name=name, **fields)


def turn(turn_id, *lines):
    yield rollout("event_msg", type="task_started", turn_id=turn_id)
    yield from lines
    yield rollout("event_msg", type="task_complete", last_agent_message="done")
