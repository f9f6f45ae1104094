"""What all saved results share: a header, a checked path and a write that loses nothing."""

from __future__ import annotations

import contextlib
import errno
import io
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

_READ_ONLY = "which is read-only; choose another name, or make the file writable"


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
    elif _is_read_only(given):
        problem = _READ_ONLY
    elif not (is_special(given) or os.access(folder, os.W_OK)):
        problem = f"but {folder} is not writable; choose another folder"
    else:
        return given.absolute()
    raise InvalidArgumentError(f"path is {str(given)!r}, {problem}")


def write(path: Path, data: bytes) -> None:
    """Give a file new contents, and keep its links, owner and permissions.

    A failure leaves the old contents whole.
    """
    if (descriptor := _open_descriptor(path)) is not None:
        print(end="", flush=True)
        with os.fdopen(descriptor, "wb", closefd=False) as file:
            file.write(data)
    elif _is_read_only(path):  # It may have become so since `output_path`.
        raise InvalidArgumentError(f"path is {str(path)!r}, {_READ_ONLY}")
    elif is_special(path):
        path.write_bytes(data)
    elif not _replace(path.resolve(), data):
        _overwrite(path, data)


def is_special(path: Path) -> bool:
    """Return whether it is a pipe, a device or this process's own output, which is written once."""
    return (path.exists() and not path.is_file()) or _open_descriptor(path) is not None


def _open_descriptor(path: Path) -> int | None:
    """Return the descriptor behind a name such as /dev/stdout, which may lead to the user's log."""
    is_numbered = str(path.parent) in ("/dev/fd", "/proc/self/fd") and path.name.isdecimal()
    for descriptor in [int(path.name)] if is_numbered else [1, 2]:
        with contextlib.suppress(OSError, OverflowError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _is_read_only(path: Path) -> bool:
    """Root may write any file, but a file that nobody else may write is meant to stay."""
    return path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _replace(target: Path, data: bytes) -> bool:
    """Put a new file in its place in one step. Return False if that would not be the same file."""
    old = target.stat() if target.exists() else None
    if old and old.st_nlink > 1:
        return False
    scratch = target.with_name(f".pyacl-{os.urandom(6).hex()}.tmp")
    try:
        # Nobody may open a private file's successor before it has the same permissions.
        created = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666)
        with os.fdopen(created, "wb") as file:
            if old:
                os.chown(scratch, old.st_uid, old.st_gid)
                shutil.copystat(target, scratch)  # With access lists and other attributes.
            file.write(data)
            file.flush()
            os.utime(scratch)
            os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as error:
        # It is another user's, has an owner that a container does not know, or is mounted there.
        if old and error.errno in (errno.EPERM, errno.EINVAL, errno.EOPNOTSUPP, errno.EBUSY):
            return False
        raise
    finally:
        scratch.unlink(missing_ok=True)
    return True


def _overwrite(path: Path, data: bytes) -> None:
    """Write in place. What lies behind the old end goes first, as only that can fill the disk."""
    with path.open("r+b", buffering=0) as raw:
        size = raw.seek(0, os.SEEK_END)
        try:
            _write_all(raw, data[size:])
        except BaseException:
            raw.truncate(size)
            raise
        raw.seek(0)
        _write_all(raw, data[:size])
        raw.truncate(len(data))


def _write_all(raw: io.FileIO, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[raw.write(rest) :]
    os.fsync(raw.fileno())
