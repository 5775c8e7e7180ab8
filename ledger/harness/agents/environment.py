"""Which of the operator's variables a built-in agent gets."""

from __future__ import annotations

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase

ACCOUNT = ("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR")
LOCALE = ("LANG", "LANGUAGE", "LC_*", "LOCALE_ARCHIVE", "TZ")
PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
CERTIFICATES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"),
    *("CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO", "PIP_CERT"),
)
COMMON = (*ACCOUNT, *LOCALE, *PROXIES, *map(str.lower, PROXIES), *CERTIFICATES)


def inherited(names: Iterable[str]) -> dict[str, str]:
    """Those that every program needs, and `names`, in which `*` stands for anything."""
    patterns = (*COMMON, *names)
    return {
        name: value
        for name, value in os.environ.items()
        if any(fnmatchcase(name, pattern) for pattern in patterns)
    }
