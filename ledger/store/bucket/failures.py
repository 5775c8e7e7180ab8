"""Say why a request failed. A server's answer may quote our keys, so only its code is passed on."""

from __future__ import annotations

import re

from deltalake.exceptions import CommitFailedError, DeltaError
from obstore.exceptions import AlreadyExistsError

from ledger.errors import LedgerError
from ledger.store.bucket.access import Access

FAILED_REQUEST = re.compile(r"Error performing (?:.+ request|[A-Z]+ http)|Generic S3 error")
STATUS = re.compile(r"status code: (\d{3})")
LAYOUT = re.compile(r"\n\s*(?:\x1b\[\d+m)*↳(?:\x1b\[\d+m)* ")
"""deltalake breaks a message at each colon, and draws an arrow there."""
CODE = re.compile(r"<Code>(\w+)</Code>")
RELAYED = re.compile(r"BucketError: (.+)")
"""DuckDB passes on the errors of our file system as text."""


class BucketError(LedgerError, OSError):
    """The bucket cannot be used. As with a failing disk, that does not make the ledger damaged."""


def failure(error: Exception, uri: str, access: Access) -> BucketError | None:
    """None if the error is about something else."""
    text = LAYOUT.sub(": ", str(error))
    if relayed := RELAYED.search(text):
        return BucketError(relayed[1])
    if not FAILED_REQUEST.search(text):
        return None
    return BucketError(f"Cannot use {uri}: {cause(text, access)}")


def is_conflict(error: Exception) -> bool:
    """Whether a put was answered with 409 or 412. deltalake passes on neither status."""
    is_first_commit = isinstance(error, DeltaError) and "Invalid table version: 0" in str(error)
    return is_first_commit or isinstance(error, AlreadyExistsError | CommitFailedError)


def cause(text: str, access: Access) -> str:
    status, code = ((found[1] if (found := p.search(text)) else "") for p in (STATUS, CODE))
    server = access.endpoint
    if code == "NoSuchBucket":
        return f"{server} has no such bucket. Check its name, or create it first."
    if code == "AuthorizationHeaderMalformed" or "redirect" in text.lower():
        return f"the bucket is not in {access.region}. Set AWS_REGION to its region."
    if status in ("401", "403") or code in ("ExpiredToken", "InvalidToken"):
        return (
            f"{server} refused the credentials ({code or status}). Check AWS_ACCESS_KEY_ID, "
            "AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, and what the bucket lets them do."
        )
    if status:
        answer = f"{status} {code}".strip()
        return f"{server} answered {answer}. Check AWS_ENDPOINT_URL, or try again later."
    return (
        f"{server} cannot be reached, or is no S3 server. "
        "Check AWS_ENDPOINT_URL, the network and the server's certificate."
    )
