"""As much of Anthropic's Messages API as Claude Code needs."""

import json

from tests.harness.clis.turns import (
    Call,
    Refuse,
    Request,
    Say,
    Shell,
    Spawn,
    UseSkill,
    UseTool,
    Wait,
)


def read(body, headers):
    asked = json.loads(body)
    blocks = [
        block
        for message in asked["messages"]
        if message["role"] == "user"
        for block in blocks_of(message["content"])
    ]
    return Request(
        model=asked["model"],
        session=headers.get("x-claude-code-session-id", ""),
        prompt="\n".join(block["text"] for block in blocks if block["type"] == "text"),
        results=[str(block["content"]) for block in blocks if block["type"] == "tool_result"],
        body=body,
        key=headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer "),
    )


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def error(failure):
    return {"type": "error", "error": {"type": failure.kind, "message": failure.message}}


def events(request, turn, tokens, number):
    usage = {
        "input_tokens": tokens.fresh,
        "cache_read_input_tokens": tokens.cached,
        "cache_creation_input_tokens": 0,
        "output_tokens": 1,
    }
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": message | {"model": request.model, "usage": usage}}
    if call := as_call(turn):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        reason = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": turn.text if isinstance(turn, Say) else "I will"}
        reason = "refusal" if isinstance(turn, Refuse) else "end_turn"
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": reason, "stop_sequence": None},
        "usage": {"output_tokens": tokens.output},
    }
    yield {"type": "message_stop"}


def as_call(turn):
    match turn:
        case Call():
            return turn
        case Shell(command):
            return Call("Bash", {"command": command})
        case UseTool(server, tool, arguments):
            return Call(f"mcp__{server}__{tool}", arguments)
        case UseSkill(name):
            return Call("Skill", {"skill": name})
        case Spawn(prompt):
            task = {"description": "Help", "prompt": prompt, "run_in_background": False}
            return Call("Agent", task | {"subagent_type": "general-purpose"})
        case Wait():
            return Call("Bash", {"command": "true"})
