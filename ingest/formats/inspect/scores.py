"""Pick one of a log's scores, and turn its values into numbers as Inspect does."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ingest.formats.inspect.contents import Json
from ingest.parsing import as_text, object_at, objects_at
from ingest.validation import shown

LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
MEANS = ("accuracy", "mean")


class Choice(NamedTuple):
    """A scorer, and one of its keys if its values are objects."""

    scorer: str
    key: str | None = None

    def __str__(self) -> str:
        return self.scorer if self.key is None else f"{self.scorer}/{self.key}"


Marks = dict[Choice, Any]


def marks_of(sample: Json) -> Marks:
    marks: Marks = {}
    for scorer, score in object_at(sample, "scores").items():
        value = object_at(score).get("value")
        if isinstance(value, float) and math.isnan(value):
            continue  # Unscored. A scorer of objects writes this too, so it is no choice.
        parts = value.items() if isinstance(value, dict) else [(None, value)]
        marks |= {Choice(scorer, key): part for key, part in parts}
    return marks


@dataclass(frozen=True)
class Scoring:
    """How all the samples of one log are scored."""

    header: Json
    asked: str | None
    choices: list[Choice]
    choice: Choice | None
    values: list[Any]
    given_max: float | None

    @classmethod
    def of(cls, header: Json, marks: list[Marks], labels: Mapping[str, Any]) -> Scoring:
        choices = list(dict.fromkeys(choice for each in marks for choice in each))
        if asked := labels.get("score_name"):
            named = [each for each in choices if asked == str(each)]
            named = named or [each for each in choices if asked in each]
            choice = named[0] if len(named) == 1 else None
        else:
            choice = headline(header, choices)
        values = [each[choice] for each in marks if choice and choice in each]
        return cls(header, asked, choices, choice, values, labels.get("max_score"))

    def results(self) -> list[Json]:
        """The log's own figures for this score, one entry for each reducer."""
        stated = objects_at(object_at(self.header, "results"), "scores")
        if self.choice is None:
            return [] if self.choices else stated[:1]
        names = (self.choice.scorer, self.choice.key or self.choice.scorer)
        return [each for each in stated if (each.get("scorer"), each.get("name")) == names]

    @cached_property
    def fallback(self) -> float | None:
        """Inspect's mean takes a value that it cannot read for 0. Another metric may read it."""
        means = [object_at(each, "metrics", name) for each in self.results() for name in MEANS]
        is_plain = any(mean and "to_float" not in object_at(mean, "params") for mean in means)
        return 0.0 if is_plain else None

    @cached_property
    def maximum(self) -> float | None:
        """A log states no scale. Letters are out of 1, and so are numbers that never exceed it."""
        marks = [value for value in self.values if str(value).lower() not in WORDS]
        numbers = [number for value in marks if (number := as_number(value)) is not None]
        if numbers and self.given_max:
            return self.given_max
        return 1.0 if max(numbers, default=0) <= 1 else None

    def notes(self) -> Iterator[str]:
        if self.choice and not self.asked and len(self.choices) > 1:
            yield f"counts the score {self.choice}, of {self.listed()}; --score picks another"
        if self.maximum is None:
            yield "has scores above 1 and no scale, so none passes or fails; --max-score gives one"
        if odd := [value for value in self.values if is_unreadable(value)]:
            fate = "as errors" if self.fallback is None else "as 0, as in Inspect"
            yield (
                f"{len(odd)} of {len(self.values)} scores, such as {shown(odd[0])}, "
                f"are neither a grade nor a number; they count {fate}"
            )

    def listed(self) -> str:
        return ", ".join(map(str, self.choices))


def headline(header: Json, choices: list[Choice]) -> Choice | None:
    """As the log names it, else its first. Never another scorer, if that one scored nothing."""
    spec, results = object_at(header, "eval"), object_at(header, "results")
    stated = object_at(results, "headline") if results else object_at(spec, "headline_metric")
    declared = objects_at(spec, "scorers")
    named = [
        (stated.get("scorer"), stated.get("score")),
        *((each.get("scorer"), each.get("name")) for each in objects_at(results, "scores")),
        *((each.get("score_name") or each.get("name"), stated.get("score")) for each in declared),
    ]
    scorer, key = next((pair for pair in [*named, *choices] if pair[0]), (None, None))
    # Scores are filed under a scorer's name without its package.
    own = [each for each in choices if each.scorer in (scorer, str(scorer).rpartition("/")[2])]
    return next((each for each in own if each.key == key), next(iter(own), None))


def as_score(value: Any) -> float | None:
    text = as_text(value) or ""
    known = LETTERS.get(text, WORDS.get(text.lower()))
    return as_number(value) if known is None else known


def as_number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def is_unreadable(value: Any) -> bool:
    """Null and NaN are how a scorer says that it gives no score."""
    return isinstance(value, str | list) and as_score(value) is None
