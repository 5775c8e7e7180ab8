"""A seeded generator of synthetic protocol rounds. The same arguments give the same bytes.

`model` draws what each lane achieved, `streams` acts that out as events, `documents` and
`results` write it down, and `damage` spoils the record in the ways that real agents do.
"""

from data.generator.flaws import Flaw
from data.generator.rounds import write_round
from data.generator.samples import SAMPLES, write_samples

__all__ = ["SAMPLES", "Flaw", "write_round", "write_samples"]
