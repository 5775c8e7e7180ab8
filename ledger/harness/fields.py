"""The kinds of value in a file of settings. The validation context is that file's folder."""

from __future__ import annotations

import re
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo

from ingest.fields import Name

ID_RULE = "should be up to 100 letters, digits, _, . or -, and start with a letter or digit"


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


def is_id(text: object) -> bool:
    """It is safe as a file name."""
    return isinstance(text, str) and bool(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}", text))


def is_repo_path(text: str) -> bool:
    path = PurePosixPath(text)
    parts = {part.lower() for part in path.parts}
    return bool(parts) and not path.is_absolute() and not parts & {"..", ".git"}


def is_url(location: str) -> bool:
    """Git's own rule: a colon before the first slash."""
    return ":" in location.partition("/")[0]


def _id(text: str) -> str:
    if not is_id(text):
        raise ValueError(ID_RULE)
    return text


def _commit(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{7,64}", text):
        raise ValueError("should be a commit's hash, of at least 7 digits")
    return text.lower()


def _repo_path(text: str) -> str:
    if not is_repo_path(text):
        raise ValueError("should be a relative path inside the repository, and outside .git")
    return text


def _location(text: str, info: ValidationInfo) -> str:
    if text.startswith("-"):
        raise ValueError("should be a git URL or a path")
    if is_url(text):
        return text
    path = _beside_settings(text, info)
    if not path.exists():
        raise ValueError(f"does not exist at {path}")
    return str(path)


def _file(text: Any, info: ValidationInfo) -> Path:
    if not isinstance(text, str):
        raise ValueError("should be a path")
    path = _beside_settings(text, info)
    if not path.is_file():
        raise ValueError(f"is not a file at {path}")
    return path


def _folder(text: Any, info: ValidationInfo) -> Path:
    if not isinstance(text, str):
        raise ValueError("should be a path")
    path = _beside_settings(text, info)
    if not path.is_dir():
        raise ValueError(f"is not a folder at {path}")
    return path


def _beside_settings(text: str, info: ValidationInfo) -> Path:
    return Path(info.context or ".", Path(text).expanduser()).resolve()


Id = Annotated[str, AfterValidator(_id)]
Commit = Annotated[str, AfterValidator(_commit)]
RepoPath = Annotated[str, AfterValidator(_repo_path)]
Location = Annotated[Name, AfterValidator(_location)]
File = Annotated[Path, BeforeValidator(_file)]
Folder = Annotated[Path, BeforeValidator(_folder)]
