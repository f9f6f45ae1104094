"""The JSON file of aclInit."""

from __future__ import annotations

import json
import os
from pathlib import Path

from .._toolkit.extension import lib
from ..errors import ArgumentTypeError, InvalidArgumentError


def config_path(config: object) -> Path | None:
    """Return the file that a `config=` argument names."""
    if config is None:
        return None
    if not isinstance(config, str | os.PathLike):
        raise ArgumentTypeError(f"config is {config!r}; pass the path of ACL's JSON file")
    if not Path(config).is_file():
        raise InvalidArgumentError(
            f"config is {str(config)!r}, which is no file; pass the path of ACL's JSON file",
            code=lib.ACL_ERROR_INVALID_FILE,
        )
    return Path(config).resolve()


def default_device(path: Path) -> int:
    """Return the device that the file gives to a thread which has set none, or else 0."""
    try:
        match json.loads(path.read_text("utf-8-sig").strip() or "{}"):
            case {"defaultDevice": {"default_device": named}}:
                if (text := str(named)).isascii() and text.isdigit():
                    return int(text)
                problem = f'its default_device is {named!r}; write a number in quotes, such as "0"'
            case dict():
                return 0
            case _:
                problem = "it does not hold a JSON object"
    except OSError as error:
        problem = f"it cannot be read: {error.strerror}"
    except (ValueError, RecursionError) as error:
        problem = f"it does not hold a JSON object in UTF-8: {error}"
    raise InvalidArgumentError(
        f"config is {str(path)!r}, but {problem}", code=lib.ACL_ERROR_PARSE_FILE
    )
