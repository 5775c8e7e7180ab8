"""Everything that a program may rely on, as one fact on each line.

At a release, save them beside this file: `python -m tests.released.surface > COMMIT.txt`.
"""

import dataclasses
import inspect
import typing
from pathlib import Path
from tempfile import TemporaryDirectory

import ledger
import queries
from ingest.events import VOCABULARY
from ledger import Ledger, charts
from ledger.harness.rounds.result_check import Fault as ResultFault
from ledger.harness.tasks.options import Options as TaskOptions
from ledger.operations.copy import Copied
from ledger.operations.rebuild import Rebuilt
from ledger.operations.verify.findings import Fault
from ledger.stats.question import Options as CompareOptions
from tests import reference
from tests.events import assigned, record

RETURNED = {"copy": Copied, "rebuild": Rebuilt, "fault": Fault, "result fault": ResultFault}
"""Types that `Ledger` returns, and `ledger` does not export."""


def facts():
    return sorted({*commands(), *python(), *views(), *events()})


def commands():
    for name, command in {"": reference.root(), **reference.commands()}.items():
        place = f"command roundledger {name}".strip()
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for position, argument in enumerate(arguments, 1):
            yield f"{place} takes argument {position}{'...' * (argument.nargs == -1)}"
        for option in (each for each in command.params if each not in arguments):
            yield from option_facts(place, option)
        needed = [
            each.opts[0] for each in command.params if each.required and each not in arguments
        ]
        count = sum(each.required for each in arguments)
        yield f"{place} needs {count} arguments and {sorted(needed)}"


def option_facts(place, option):
    forms = ["alone"] if option.is_flag else ["with a value", *["repeated"] * option.multiple]
    for flag in (*option.opts, *option.secondary_opts):
        yield from (f"{place} takes {flag} {form}" for form in forms)
    for choice in getattr(option.type, "choices", ()):
        yield f"{place} takes {option.opts[0]} {choice}"
    if option.default not in (None, False, (), []):
        yield f"{place} defaults to {option.opts[0]} {option.default}"
    if option.envvar:
        yield f"{place} reads {option.opts[0]} from {option.envvar}"


def python():
    for name in ledger.__all__:
        exported = getattr(ledger, name)
        yield f"ledger exports {name}"
        yield from (
            f"ledger.{name} is a {base.__name__}"
            for base in exported.__mro__[1:]
            if issubclass(base, Exception)
        )
        if dataclasses.is_dataclass(exported):
            yield from attributes(f"ledger.{name}", exported)
    for name, returned in RETURNED.items():
        yield from attributes(f"a {name}", returned)
    for name in charts.__all__:
        yield from signature(f"ledger.charts.{name}", getattr(charts, name))
    yield from signature("Ledger", Ledger)
    yield from attributes("Ledger", Ledger)
    for name, method in inspect.getmembers(Ledger, inspect.isfunction):
        if not name.startswith("_"):
            yield from signature(f"Ledger.{name}", method)
            yield f"Ledger.{name} returns {inspect.signature(method).return_annotation}"
    yield from (f"comparisons take {name}=" for name in typing.get_type_hints(CompareOptions))
    yield from (f"tasks take {field.name}=" for field in dataclasses.fields(TaskOptions))


def attributes(place, kind):
    names = {*dir(kind), *getattr(kind, "__dataclass_fields__", ())}
    return (f"{place} has {name}" for name in names if not name.startswith("_"))


def signature(place, function):
    parameters = inspect.signature(function).parameters.values()
    for position, each in enumerate(parameters):
        at = "by name" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f"at {position}"
        yield f"{place} takes {each.replace(annotation=each.empty)} {at}"
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    needed = [p.name for p in parameters if p.default is p.empty and p.kind not in variadic]
    yield f"{place} needs {needed}"


def views():
    with TemporaryDirectory() as folder:
        held = Ledger(Path(folder) / "ledger")
        record(held, assigned("a", "plain"))
        columns = held.sql(
            "select table_name, ordinal_position, column_name, data_type "
            "from information_schema.columns"
        )
    public = {name for name, view in queries.catalog().items() if view.is_public}
    for view, position, column, kind in columns.rows():
        if view in public:
            yield f"view {view} has column {position:02} {column} {kind}"


def events():
    for name, model in VOCABULARY.items():
        yield from (f"event {name} takes {field}" for field in model.model_fields)
        needed = [field for field, about in model.model_fields.items() if about.is_required()]
        yield f"event {name} needs {needed}"


if __name__ == "__main__":
    print(*facts(), sep="\n")
