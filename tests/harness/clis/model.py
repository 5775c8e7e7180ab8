"""A model server on loopback that answers from a script, and counts the tokens that it sends."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

from tests.harness.clis import messages_api, responses_api
from tests.harness.clis.turns import Cut, Fail, Tokens

APIS = {"/v1/messages": messages_api, "/v1/responses": responses_api}


class Model(ThreadingHTTPServer):
    def __init__(self, script):
        """`script` takes a request and gives a turn."""
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.exchanges = []
        """Each request, its turn, and its tokens if the answer was whole."""
        self.lock = threading.Lock()

    @property
    def environment(self):
        url = f"http://127.0.0.1:{self.server_port}"
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy-anthropic",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "dummy-openai",
            "ROUNDLEDGER_CODEX_RETRIES": "0",
        }

    def answer(self, request):
        with self.lock:
            number, turn = len(self.exchanges) + 1, self.script(request)
            # No two answers cost the same, so that one counted in place of another shows.
            tokens = Tokens(fresh=1000 + number, cached=300 + 2 * number, output=40 + 3 * number)
            self.exchanges.append((request, turn, None if isinstance(turn, Cut | Fail) else tokens))
        return turn, tokens, number


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not (api := APIS.get(self.path.partition("?")[0])):
            return self.send_error(404)
        request = api.read(body.decode(), self.headers)
        turn, tokens, number = self.server.answer(request)
        if isinstance(turn, Fail):
            return self.send(turn.status, "application/json", json.dumps(api.error(turn)), number)
        events = islice(api.events(request, turn, tokens, number), 3 if turn == Cut() else None)
        text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return self.send(200, "text/event-stream", text, number, missing=100 * (turn == Cut()))

    def send(self, status, kind, text, number, missing=0):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode()) + missing))
        self.send_header("request-id", f"req_{number}")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
