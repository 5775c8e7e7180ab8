"""As much of OpenAI's Responses API as Codex needs, for models that call tools from JavaScript."""

import json

from tests.harness.clis.turns import Refuse, Request, Say, Shell, Spawn, UseSkill, UseTool, Wait


def read(body, headers):
    asked = json.loads(body)
    items = asked["input"]
    said = [i for i in items if i.get("role") == "user" or i["type"] == "agent_message"]
    return Request(
        model=asked["model"],
        session=headers.get("session-id", ""),
        prompt="\n".join(
            part.get("text") or part.get("encrypted_content", "")
            for item in said
            for part in item["content"]
        ),
        results=[str(item["output"]) for item in items if item["type"].endswith("call_output")],
        body=body,
        key=headers.get("authorization", "").removeprefix("Bearer "),
    )


def error(failure):
    return {"error": {"type": failure.kind, "code": failure.kind, "message": failure.message}}


def events(request, turn, tokens, number):
    response = {"id": f"resp_{number}", "model": request.model}
    item = {"id": f"item_{number}"} | as_item(turn, f"call_{number}")
    usage = {
        "input_tokens": tokens.fresh + tokens.cached,
        "input_tokens_details": {"cached_tokens": tokens.cached},
        "output_tokens": tokens.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": tokens.fresh + tokens.cached + tokens.output,
    }
    yield {"type": "response.created", "response": response}
    yield {"type": "response.in_progress", "response": response}
    yield {"type": "response.output_item.added", "output_index": 0, "item": item}
    if isinstance(turn, Refuse):
        reason = {"code": "invalid_prompt", "message": "The prompt goes against the usage policy."}
        yield {"type": "response.failed", "response": response | {"error": reason}}
        return
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def as_item(turn, call_id):
    def script(tool, arguments):
        source = f"text(await tools.{tool}({json.dumps(arguments)}))"
        return {"type": "custom_tool_call", "call_id": call_id, "name": "exec", "input": source}

    def team(name, **arguments):
        call = {"type": "function_call", "call_id": call_id, "namespace": "collaboration"}
        return call | {"name": name, "arguments": json.dumps(arguments)}

    match turn:
        case Shell(command):
            return script("exec_command", {"cmd": command, "yield_time_ms": 30000})
        case UseTool(server, tool, arguments):
            return script(f"mcp__{server}__{tool}", arguments)
        case UseSkill(name):
            return script("exec_command", {"cmd": f"cat $CODEX_HOME/skills/{name}/SKILL.md"})
        case Spawn(prompt):
            return team("spawn_agent", task_name="helper", message=prompt, fork_turns="none")
        case Wait():
            return team("wait_agent", timeout_ms=10000)
    text = {"type": "output_text", "text": turn.text if isinstance(turn, Say) else "I will"}
    return {"type": "message", "role": "assistant", "content": [text]}
