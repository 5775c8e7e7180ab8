"""The errors that callers may catch. Each message says what is wrong and what to do."""


class LedgerError(Exception):
    """The base of every error that Roundledger raises on purpose."""


class UsageError(LedgerError):
    """The arguments make no sense together, whatever the ledger holds."""


class NotFoundError(LedgerError):
    """The ledger, or a round, lane, task, arm or commit in it, does not exist."""


class DamagedError(LedgerError):
    """The ledger's files are not as they were written."""
