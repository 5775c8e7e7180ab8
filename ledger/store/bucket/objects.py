"""A ledger's files as the objects under a prefix. An object appears whole, and then it lasts."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from obstore.exceptions import AlreadyExistsError
from obstore.store import S3Store

from ledger.errors import LedgerError
from ledger.store.bucket.access import from_environment
from ledger.store.bucket.failures import BucketError, failure, is_conflict
from ledger.store.location import Location

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

PROBE = "_conditional_put"
RETRIES = 4
PATIENCE = timedelta(seconds=4)
"""For a connection, and for starting another attempt."""
TIMEOUT = "300s"
"""For a whole request, which may carry a large file over a slow line."""
PAUSES = (0, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
"""The most seconds before each attempt at a put that meets a conflict."""


class Bucket(Location):
    def __init__(self, bucket: str, prefix: str) -> None:
        self.bucket, self.prefix = bucket, prefix
        self.name = self.uri = f"s3://{bucket}/{prefix}".rstrip("/")
        self.access = from_environment()

    @cached_property
    def store(self) -> S3Store:
        """A first request has little time, so that a wrong address does not keep anyone waiting."""
        with self.explained():
            next(iter(self._connect(PATIENCE).list(PROBE)), None)
        return self._connect(TIMEOUT)

    def names(self, folder: str) -> list[str]:
        with self.explained():
            listed = self.store.list_with_delimiter(folder)
        paths = [*listed["common_prefixes"], *(each["path"] for each in listed["objects"])]
        return sorted(path.rpartition("/")[2] for path in paths)

    def has(self, name: str) -> bool:
        with suppress(FileNotFoundError), self.explained():
            return bool(self.store.head(name))
        return False

    def read(self, name: str) -> bytes:
        with self.explained():
            return bytes(self.store.get(name).bytes())

    def read_range(self, name: str, start: int, end: int) -> bytes:
        with self.explained():
            return bytes(self.store.get_range(name, start=start, end=end))

    def write(self, name: str, content: bytes | memoryview) -> None:
        with self.explained():
            self.insist(partial(self.store.put, name, bytes(content), use_multipart=False))

    def replace(self, name: str, content: bytes) -> None:
        self.write(name, content)

    def create(self, name: str, content: bytes) -> bool:
        put = partial(self.store.put, name, content, mode="create", use_multipart=False)
        with self.explained(), suppress(AlreadyExistsError):
            self.insist(put, name)
            return True
        return False

    def insist(self, put: Callable[[], object], name: str | None = None) -> None:
        """S3 answers 412 if a name is taken, and 409 if a put met another request for that name
        and should be sent again. The libraries report both as taken, so look whether it is."""
        for pause in PAUSES:
            time.sleep(random.uniform(pause / 2, pause))
            try:
                put()
                return
            except Exception as error:
                if not is_conflict(error) or (name and self.has(name)):
                    raise
        raise BucketError(
            f"Cannot use {self.uri}: {self.access.endpoint} answered a put with 409 Conflict "
            f"{len(PAUSES)} times. Try again later."
        )

    def move(self, name: str, new_name: str) -> None:
        self.write(new_name, self.read(name))
        self.remove(name)

    def sync(self, name: str) -> None:
        pass

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError), self.explained():
            self.store.delete(name)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """There is no lock: all rests on the server refusing a name that is taken, so try that."""
        if self.create(PROBE, b"\n") and self.create(PROBE, b"\n"):
            raise LedgerError(
                f"{self.access.endpoint} ignores conditional puts, so writers could overwrite each "
                "other's commits. Nothing was stored; use a server that honours If-None-Match."
            )
        yield

    def delta_options(self) -> dict[str, str]:
        return self.access.settings | {
            "allow_http": str(self.access.allows_http).lower(),
            "connect_timeout": f"{PATIENCE.seconds}s",
            "retry_timeout": f"{PATIENCE.seconds}s",
            "max_retries": str(RETRIES),
        }

    def mount(self, database: DuckDBPyConnection, sizes: Mapping[str, int]) -> None:
        from ledger.store.bucket.ranges import RangeFileSystem

        database.register_filesystem(RangeFileSystem(self.uri, self.read_range, sizes))

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, FileNotFoundError) and "NoSuchBucket" not in str(error):
                raise FileNotFoundError(f"A file of the ledger at {self} is missing.") from None
            if found := failure(error, self.uri, self.access):
                raise found from None
            raise

    def _connect(self, timeout: str | timedelta) -> S3Store:
        return S3Store(
            self.bucket,
            prefix=self.prefix or None,
            config=cast(Any, self.access.settings),
            client_options={
                "allow_http": self.access.allows_http,
                "connect_timeout": PATIENCE,
                "timeout": timeout,
            },
            retry_config={"max_retries": RETRIES, "retry_timeout": PATIENCE},
        )
