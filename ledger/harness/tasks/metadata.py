"""What a task's `metadata.toml` and a corpus's `corpus.toml` may say."""

from __future__ import annotations

import math
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

STYLE_CLASSES = ("maintainability", "formatting")
FailureClass = Literal[
    "syntax",
    "evaluation",
    "missing-attr",
    "wrong-value",
    "unavailable-helper",
    "impurity",
    "overfit",
    "maintainability",
    "formatting",
]


def matching(pattern: str, rule: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(rule)
        return text

    return AfterValidator(check)


Slug = Annotated[
    str, matching(r"[a-z0-9]+(-[a-z0-9]+)*", "should be words of a-z and 0-9, joined by hyphens")
]
Text = Annotated[str, matching(r"(?s).*\S.*", "should not be blank")]
System = Annotated[
    str, matching(r"any|\w+(-\w+)+", "should be any, or a name such as x86_64-linux")
]
Points = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Criterion(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    id: Slug
    points: Points
    required: bool
    failure_class: FailureClass


class Metadata(BaseModel):
    """Other keys are allowed, since other runners read the same file."""

    model_config = ConfigDict(frozen=True, strict=True)

    id: Slug
    name: Text
    category: Text
    difficulty: Literal["easy", "medium", "hard"]
    timeout_seconds: Annotated[int, Field(gt=0)]
    max_score: Points
    systems: Annotated[list[System], Field(min_length=1)]
    evaluator: Text
    real_build: bool = False
    criteria: list[Criterion] = Field(default=[])

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        for key, values in ("systems", self.systems), ("criteria", [c.id for c in self.criteria]):
            if repeated := [value for value in values if values.count(value) > 1]:
                raise ValueError(f'has "{repeated[0]}" more than once in {key}')
        if not self.criteria:
            return self
        total = sum(criterion.points for criterion in self.criteria)
        if not math.isclose(total, self.max_score):
            raise ValueError(f"has criteria worth {total:g}, but max_score {self.max_score:g}")
        functional = [c for c in self.criteria if c.failure_class not in STYLE_CLASSES]
        if not functional:
            raise ValueError("has only maintainability and formatting criteria")
        if optional := [criterion for criterion in functional if not criterion.required]:
            raise ValueError(
                f"has criteria[{self.criteria.index(optional[0])}].required false, which only "
                "maintainability and formatting criteria may have"
            )
        return self


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    schema_version: int = 1
    id: Text = "tasks"
    version: Text | None = None
    visibility: Text | None = None
