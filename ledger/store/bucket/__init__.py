"""A ledger in S3-compatible object storage. A ledger in a folder imports none of this."""
