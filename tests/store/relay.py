"""A relay in front of the tests' S3 server, which notes each request and can misbehave."""

from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote

from tests.store.s3 import HOST

CONFLICT = b"<Error><Code>ConditionalRequestConflict</Code></Error>"


@dataclass
class Relay:
    port: int = 0
    fetched: list[tuple[str, int]] = field(default_factory=list)
    """The path of each GET, and the size of its answer."""
    drops_conditions: bool = False
    loses_answer_to: str | None = None
    """The next PUT of a path that ends so succeeds, and is answered with an error."""
    conflicts: dict[str, int] = field(default_factory=dict)
    """How many more PUTs with this in their path are answered with 409, and not carried out."""
    refuses: str | None = None
    """Requests with this in their path get an error that quotes their headers, as S3's do."""


@contextmanager
def relay_to(port):
    relay = Relay()

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path = unquote(self.path)
            if relay.refuses and relay.refuses in path:
                refusal = f"<Error><Code>AccessDenied</Code>{self.headers}</Error>".encode()
                return self.answer(403, [("Content-Length", len(refusal))], refusal)
            for part, count in relay.conflicts.items():
                if self.command == "PUT" and part in path and count:
                    relay.conflicts[part] -= 1
                    return self.answer(409, [("Content-Length", len(CONFLICT))], CONFLICT)
            with closing(HTTPConnection(HOST, port)) as upstream:
                upstream.request(self.command, self.path, body, dict(self.headers))
                response = upstream.getresponse()
                content = response.read()
            if self.command == "GET":
                relay.fetched.append((path, len(content)))
            if self.command == "PUT" and path.endswith(relay.loses_answer_to or ()):
                relay.loses_answer_to = None
                return self.answer(500, [])
            if relay.drops_conditions and response.status == 412:
                return self.answer(200, [("ETag", '"0"')])
            return self.answer(response.status, response.getheaders(), content)

        do_GET = do_PUT = do_HEAD = do_POST = do_DELETE = forward  # noqa: N815

        def answer(self, status, headers, content=b""):
            self.send_response_only(status)
            for name, value in headers:
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):  # A reader may hang up once it has seen enough.
                self.wfile.write(content)

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        relay.port = server.server_port
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield relay
        finally:
            server.shutdown()
