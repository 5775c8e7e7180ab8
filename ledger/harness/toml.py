"""Read a file of settings into its model, with errors that name the key."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path

from pydantic import ValidationError

from ingest.validation import Model, explain
from ledger.errors import LedgerError


def read_toml(model: type[Model], path: Path, fault: type[LedgerError]) -> Model:
    """Validators get the file's folder as their context."""
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return model.model_validate(values, context=path.parent)
    except OSError as error:
        raise fault(f"{path} cannot be read: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise fault(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        causes = re.sub(r"(?<=[a-z])\.(\d+)\b(?=[ .;]|$)", r"[\1]", explain(model, error))
        raise fault(f"{path} {causes}.") from error
