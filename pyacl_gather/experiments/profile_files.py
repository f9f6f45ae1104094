"""Profiles as JSON. Every version that was ever written must stay readable."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import Any

from ..errors import InvalidArgumentError
from . import files
from .profile_launch import ProfiledLaunch

FORMAT_VERSION = 1

_BLANK = vars(ProfiledLaunch("", ""))


def encode(launches: list[ProfiledLaunch], environment: dict[str, Any]) -> bytes:
    """Return the file, with a line for each launch."""
    header = json.dumps(files.header("profile", FORMAT_VERSION, environment))
    lines = ",\n".join(json.dumps(vars(launch), allow_nan=False) for launch in launches)
    return f'{header[:-1]}, "launches": [\n{lines}\n]}}\n'.encode()


def read(path: Path) -> tuple[list[ProfiledLaunch], dict[str, Any]]:
    """Return the launches and the environment."""
    data = path.read_bytes()
    try:
        document = json.loads(data)
        _check(document)
        return [*map(_launch, document["launches"])], document["environment"]
    except (ValueError, RecursionError) as error:
        raise InvalidArgumentError(f"cannot load {path} as a profile: {error}") from None


def _check(document: object) -> None:
    if not isinstance(document, dict) or document.get("format") != "pyacl_gather.profile":
        raise ValueError("its format is not pyacl_gather.profile; pass a file from Profile.save()")
    if (version := document.get("format_version")) != FORMAT_VERSION:
        raise ValueError(
            f"it has format version {version!r}, and this pyacl_gather reads up to version "
            f"{FORMAT_VERSION}; upgrade pyacl_gather"
        )
    for name, kind in (("launches", list), ("environment", dict)):
        if not isinstance(document.get(name), kind):
            raise ValueError(f"{name} is missing, or not a {kind.__name__}")


def _launch(saved: object) -> ProfiledLaunch:
    # A later release may have added fields, which are passed over.
    if not isinstance(saved, dict) or "kernel" not in saved:
        raise ValueError("a launch is not an object with a kernel")
    known = {name: value for name, value in saved.items() if name in _BLANK}
    for name, value in known.items():
        kinds = (float, int, type(None)) if _BLANK[name] is None else (type(_BLANK[name]),)
        if type(value) not in kinds:
            raise ValueError(f"{name} is {value!r:.40}, where a {kinds[0].__name__} was expected")
    return dataclasses.replace(ProfiledLaunch("", ""), **known)
