"""Which server to ask, and as whom.

We settle this ourselves and hand it to each library in full. Left alone, each would search in its
own way, and wait on the cloud's metadata service when it found nothing.
"""

from __future__ import annotations

import configparser
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ledger.errors import LedgerError

KEYS = ("access_key_id", "secret_access_key", "session_token")
ENDPOINT = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[\w./-]*)?", re.ASCII)


@dataclass(frozen=True)
class Access:
    endpoint: str
    region: str
    credentials: dict[str, str] = field(repr=False)

    @property
    def settings(self) -> dict[str, str]:
        """As obstore and deltalake both take them."""
        where = {"endpoint": self.endpoint, "region": self.region, "conditional_put": "etag"}
        return {f"aws_{name}": value for name, value in (where | self.credentials).items()}

    @property
    def allows_http(self) -> bool:
        return self.endpoint.startswith("http://")


def from_environment() -> Access:
    region = variable("AWS_REGION", "AWS_DEFAULT_REGION") or "us-east-1"
    endpoint = variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
    if not re.fullmatch(r"[\w-]+", region, re.ASCII):
        raise LedgerError("AWS_REGION must be the name of a region, such as eu-west-1.")
    if endpoint and not ENDPOINT.fullmatch(endpoint):
        raise LedgerError("AWS_ENDPOINT_URL must look like https://HOST:PORT, with no credentials.")
    return Access(endpoint.rstrip("/") or f"https://s3.{region}.amazonaws.com", region, keys())


def keys() -> dict[str, str]:
    found = {key: value for key in KEYS if (value := variable(f"AWS_{key.upper()}"))} or profile()
    if not {"access_key_id", "secret_access_key"} <= found.keys():
        raise LedgerError(
            "There are no credentials for the bucket. Set AWS_ACCESS_KEY_ID and "
            "AWS_SECRET_ACCESS_KEY, or AWS_PROFILE to a profile that has them. For a role or "
            "single sign-on, `aws configure export-credentials --format env` prints them."
        )
    if not all(value.isascii() and value.isprintable() for value in found.values()):
        raise LedgerError("The credentials for the bucket contain a character that no key has.")
    return found


def profile() -> dict[str, str]:
    path = Path(variable("AWS_SHARED_CREDENTIALS_FILE") or "~/.aws/credentials").expanduser()
    name = variable("AWS_PROFILE") or "default"
    file = configparser.RawConfigParser()
    try:
        file.read(path, encoding="utf-8")
    except (configparser.Error, UnicodeError):
        # The parser's own message quotes the line.
        raise LedgerError(f"{path} cannot be read as an AWS credentials file.") from None
    return {key: value for key in KEYS if (value := file.get(name, f"aws_{key}", fallback=""))}


def variable(*names: str) -> str:
    """The first of these that is set."""
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), "")
