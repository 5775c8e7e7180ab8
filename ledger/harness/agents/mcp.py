"""Ask an MCP server for its tools, as an agent does when it starts."""

from __future__ import annotations

import io
import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil

from ledger.harness.agents.settings import McpServer
from ledger.version import VERSION

Message = dict[str, Any]
Send = Callable[[Message], Iterable[bytes]]
"""It gives the lines that come back, for as long as they are read."""

GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "roundledger", "version": VERSION},
}


class ServerError(Exception):
    """Its text goes on from the server's name."""


def check(server: McpServer, environment: Mapping[str, str], log: Path, seconds: float) -> None:
    """It must list a tool within `seconds`. Standard error goes to `log`."""
    deadline = time.monotonic() + seconds
    if server.url:
        return shake_hands(over_http(server.url, deadline))
    command = [server.command or "", *server.args]
    with over_pipes(command, {**environment, **server.env}, log, deadline) as send:
        return shake_hands(send)


def shake_hands(send: Send) -> None:
    ask(send, "initialize", GREETING)
    with suppress(OSError):
        send({"jsonrpc": "2.0", "method": "notifications/initialized"})
    match ask(send, "tools/list", {}):
        case {"tools": [*tools]} if tools:
            return
    raise ServerError("lists no tools")


def ask(send: Send, method: str, params: Mapping[str, object]) -> object:
    try:
        for line in send({"jsonrpc": "2.0", "id": method, "method": method, "params": params}):
            match parsed(line):
                case {"id": answered, "result": result} if answered == method:
                    return result
                case {"id": answered, "error": error} if answered in (method, None):
                    raise ServerError(f"answered {method} with the error {json.dumps(error)}")
    except (TimeoutError, queue.Empty):
        raise ServerError(f"did not answer {method} in time") from None
    except HTTPError as error:
        raise ServerError(f"answered {method} with HTTP status {error.code}") from error
    except BrokenPipeError:
        pass
    except (OSError, HTTPException) as error:
        raise ServerError(f"cannot be reached: {getattr(error, 'reason', error)}") from error
    raise ServerError(f"ended without answering {method}")


def parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except ValueError:
        return None


def over_http(url: str, deadline: float) -> Send:
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def lines(response: Any) -> Iterator[bytes]:
        with response:
            if response.headers.get_content_type() != "text/event-stream":
                yield response.read()
            for line in response:
                time_left(deadline)
                yield line.removeprefix(b"data:")

    def send(message: Message) -> Iterable[bytes]:
        request = Request(url, json.dumps(message).encode(), headers)
        response = urlopen(request, timeout=time_left(deadline))
        if session := response.headers.get("Mcp-Session-Id"):
            headers["Mcp-Session-Id"] = session
        if "id" in message:
            return lines(response)
        response.close()
        return ()

    return send


@contextmanager
def over_pipes(
    command: list[str], environment: Mapping[str, str], log: Path, deadline: float
) -> Iterator[Send]:
    heard: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen(output: io.RawIOBase) -> None:
        with io.BufferedReader(output) as lines:
            for line in lines:
                heard.put(line)
        heard.put(b"")

    def send(message: Message) -> Iterable[bytes]:
        assert process.stdin
        process.stdin.write(json.dumps(message).encode() + b"\n")
        return iter(lambda: heard.get(timeout=time_left(deadline)), b"")

    with log.open("wb") as errors, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cwd:
        try:
            process = subprocess.Popen(
                command,
                bufsize=0,
                cwd=cwd,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            raise ServerError(f"cannot start {command[0]}: {error.strerror}") from error
        threading.Thread(target=listen, args=(process.stdout,), daemon=True).start()
        try:
            yield send
        finally:
            end(process)


def end(process: subprocess.Popen[bytes]) -> None:
    """Closing its input first lets a server tidy up, as one in a container must."""
    assert process.stdin
    family = []
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(process.pid).children(recursive=True)
    process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.NoSuchProcess):
            while member.is_running() and member.status() != psutil.STATUS_ZOMBIE:
                member.kill()
                time.sleep(0.002)
    process.wait()


def time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds
