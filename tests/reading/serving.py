"""Serve a ledger on loopback for as long as a test needs it."""

from contextlib import contextmanager
from queue import Queue
from threading import Event, Thread

from ledger.viewer.site.server import site
from ledger.viewer.site.source import Source


@contextmanager
def serving(ledger, **options):
    """Gives the site's address, with no slash at its end."""
    said, stop = Queue(), Event()
    options |= {"browser": False, "stop": stop, "tell": said.put}
    (thread := Thread(target=ledger.view, kwargs=options)).start()
    try:
        yield said.get(timeout=60).split()[1].rstrip("/")
    finally:
        stop.set()
        thread.join()


def client(ledger, baseline=None):
    """It asks the site without a socket."""
    app = site(Source(ledger._location, None, baseline, ledger.path))
    app.testing = True
    return app.test_client()
