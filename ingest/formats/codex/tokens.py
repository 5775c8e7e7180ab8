"""Codex's counts of tokens, which are alike in all its logs."""

from __future__ import annotations

from typing import Any

KEYS = {
    "input_tokens": "input_tokens",
    "cached_input_tokens": "cached_input_tokens",
    "cache_write_tokens": "cache_write_input_tokens",
    "output_tokens": "output_tokens",
}


def tokens(usage: dict[str, Any]) -> dict[str, Any]:
    """Empty if all are zero, as when a provider reports none or the context window overflowed."""
    counts = {ours: usage.get(theirs) for ours, theirs in KEYS.items()}
    return counts if any(counts.values()) else {}
