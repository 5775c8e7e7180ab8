"""An MCP server with one tool. As a script it speaks on standard input and output."""

import json
import shlex
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMAND = shlex.join([sys.executable, __file__])
ANSWER = "percent_of in money.py rounds the tax."
LOCATE = {
    "name": "locate",
    "description": "Say where something happens in the code.",
    "inputSchema": {"type": "object", "properties": {"what": {"type": "string"}}},
}


def reply(message):
    if "id" not in message:
        return None
    match message["method"]:
        case "initialize":
            result = {
                "protocolVersion": message["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "codemap", "version": "1"},
            }
        case "tools/list":
            result = {"tools": [LOCATE]}
        case "tools/call":
            result = {"content": [{"type": "text", "text": ANSWER}]}
        case _:
            error = {"code": -32601, "message": "No such method"}
            return {"jsonrpc": "2.0", "id": message["id"], "error": error}
    return {"jsonrpc": "2.0", "id": message["id"], "result": result}


class OverHttp(ThreadingHTTPServer):
    def __init__(self, streams=False):
        super().__init__(("127.0.0.1", 0), Handler)
        self.streams = streams
        self.url = f"http://127.0.0.1:{self.server_port}/mcp"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if message["method"] != "initialize" and self.headers["mcp-session-id"] != "one":
            return self.send_error(400)
        answer, streams = reply(message), self.server.streams
        text = f"event: message\ndata: {json.dumps(answer)}\n\n" if streams else json.dumps(answer)
        self.send_response(200 if answer else 202)
        self.send_header("content-type", "text/event-stream" if streams else "application/json")
        self.send_header("mcp-session-id", "one")
        self.end_headers()
        return self.wfile.write(text.encode() if answer else b"")

    def do_GET(self):
        self.send_error(405)

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    for line in sys.stdin:
        if answer := reply(json.loads(line)):
            print(json.dumps(answer), flush=True)
