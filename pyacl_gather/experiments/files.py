"""What all saved results share: a header, a checked path and an atomic write."""

from __future__ import annotations

import contextlib
import os
import platform
import reprlib
import shutil
from collections.abc import Collection
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ArgumentTypeError, InvalidArgumentError
from ..runtime.device import backend

PathLike = str | os.PathLike[str]


def environment() -> dict[str, Any]:
    """Describe what timings are taken on, and when."""
    active = backend()
    toolkit = {"backend": active.name, "soc": active.soc, "arch": active.arch}
    return {**toolkit, "cann": active.version, **host_environment()}


def host_environment() -> dict[str, Any]:
    """Describe what can be told without a toolkit."""
    from .. import __version__

    return {
        "pyacl_gather": __version__,
        "python": platform.python_version(),
        "numpy": np.__version__,
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "cpus": len(os.sched_getaffinity(0)),
        "date": datetime.now(timezone.utc).isoformat(timespec="seconds"),
    }


def header(kind: str, version: int, taken_on: dict[str, Any]) -> dict[str, Any]:
    """Return the fields with which a JSON file says what it is."""
    return {"format": f"pyacl_gather.{kind}", "format_version": version, "environment": taken_on}


def as_path(path: object) -> Path:
    """Return a `path` argument."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentTypeError(f"path is {reprlib.repr(path)}; pass a file name")
    return Path(path)


def output_path(path: object, suffixes: Collection[str] = ()) -> Path:
    """Return the absolute path of a file to write, or say why it could not be written."""
    given = as_path(path)
    try:
        with contextlib.suppress(FileNotFoundError):
            given.stat()
    except OSError as error:
        raise InvalidArgumentError(f"path is {str(given)!r}: {error.strerror}") from None
    folder = given.resolve().parent
    if given.is_dir() or str(path).endswith(os.sep):
        problem = "which is a folder; pass a file name"
    elif suffixes and given.suffix.lower() not in suffixes:
        problem = f"which tells no format; end it in {' or '.join(suffixes)}"
    elif not folder.is_dir():
        problem = f"but there is no folder {folder}; create it first"
    elif not (is_special(given) or os.access(folder, os.W_OK)):
        problem = f"but {folder} is not writable; choose another folder"
    else:
        return given.absolute()
    raise InvalidArgumentError(f"path is {str(given)!r}, {problem}")


def write(path: Path, data: bytes) -> None:
    """Replace a file at once, so that a failure leaves the old one whole."""
    if is_special(path):
        path.write_bytes(data)
        return
    target = path.resolve()
    scratch = target.with_name(f".pyacl-{os.urandom(6).hex()}.tmp")
    try:
        with scratch.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def is_special(path: Path) -> bool:
    """Return whether it is a pipe or a device, such as /dev/stdout, which must not be replaced."""
    return path.exists() and not path.is_file()
