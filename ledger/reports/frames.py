"""One method serves Python, which gets a frame, and a command, which gets the whole answer."""

from __future__ import annotations

import inspect
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, cast

from ledger.reports.answer import Answer

if TYPE_CHECKING:
    import polars as pl

P = ParamSpec("P")
A_co = TypeVar("A_co", bound=Answer, covariant=True)


class Method(Protocol[P, A_co]):
    def __call__(_, self: Any, *args: P.args, **kwargs: P.kwargs) -> A_co: ...  # noqa: N805


class Framed(Protocol[P, A_co]):
    """A method under `as_frame`, bound to its ledger."""

    __self__: Any

    @property
    def __wrapped__(self) -> Method[P, A_co]: ...

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> pl.DataFrame: ...


def as_frame(method: Method[P, A_co]) -> Framed[P, A_co]:
    """A frame has no room for the answer's warnings, so they go to the log."""

    @wraps(method)
    def framed(*args: Any, **kwargs: Any) -> pl.DataFrame:
        import logging

        found = method(*args, **kwargs)
        for warning in found.warnings:
            logging.getLogger("roundledger").warning(warning)
        return found.frame()

    shown = inspect.signature(method).replace(return_annotation="pl.DataFrame")
    vars(framed)["__signature__"] = shown
    return cast("Framed[P, A_co]", framed)


def answer(method: Framed[P, A_co], /, *args: P.args, **kwargs: P.kwargs) -> A_co:
    """Call a method of a ledger, as in `answer(ledger.audit, "r1")`, and make no frame."""
    return method.__wrapped__(method.__self__, *args, **kwargs)
