"""Compiled kernels on disk, shared between processes.

An entry is a folder with a library and a manifest. The manifest is written last, and holds the
library's digest and its dependencies. Whatever does not match is built again. A process keeps
the entries that it has looked up from being evicted.
"""

from __future__ import annotations

import atexit
import errno
import functools
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from .._warnings import warn
from ..errors import CompileError, ToolkitError
from . import eviction
from .dependencies import Dependencies, digest, file_digest
from .kernel_compiler import is_checkable

_LIBRARY = "kernels.so"
_MANIFEST = "manifest.json"
_T = TypeVar("_T")

#: Builds the given library, in a folder of its own.
Builder = Callable[[Path], Dependencies]


class Entry(NamedTuple):
    """A library, and what it was built from."""

    library: Path
    dependencies: Dependencies


def find(key: object) -> Entry | None:
    """Return the entry for `key`, which JSON can hold, if it is there and up to date."""
    folder, name = root(), _name(key)
    eviction.use(folder, name)
    return _read(folder / name)


def find_or_build(key: object, build: Builder) -> Entry:
    """Return the entry for `key`. Only one process at a time builds it."""

    def build_in(folder: Path) -> Entry:
        from filelock import FileLock  # Slow to import, and only a build needs it.

        with FileLock(folder / "lock"):
            return _read(folder) or _fill(folder, build)

    limit = eviction.limit_bytes()
    if entry := find(key):
        return entry
    try:
        return _write(_name(key), build_in)
    finally:
        eviction.trim(root(), limit)


def keep_text(text: str, name: str) -> Path:
    """Return a file that holds `text`, for the compiler and the debugger to read."""
    data = text.encode(errors="replace")

    def write_in(folder: Path) -> Path:
        if file_digest(folder / name) != digest(data):
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                Path(scratch, name).write_bytes(data)
                Path(scratch, name).replace(folder / name)
        return folder / name

    return _write(f"text-{digest(data)}", write_in)


def _name(key: object) -> str:
    return digest(json.dumps(key, default=str).encode())


def root() -> Path:
    """Return the cache's folder, which may not exist yet."""
    if named := os.environ.get("PYACL_GATHER_CACHE"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("pyacl_gather")


def _write(name: str, write_in: Callable[[Path], _T]) -> _T:
    """Write an entry. If any step of that is refused, do it all in a temporary folder."""
    folder = root()
    eviction.use(folder, name)
    try:
        (folder / name).mkdir(parents=True, exist_ok=True)
        return write_in(folder / name)
    except (OSError, NotImplementedError) as error:  # The second: a file system without locks.
        reason = getattr(error, "strerror", None) or str(error)
    except CompileError as error:
        signs = map(os.strerror, (errno.ENOSPC, errno.EDQUOT))
        if (reason := next((sign for sign in signs if sign in str(error)), None)) is None:
            raise
    try:
        (entry := _stand_in(folder, reason) / name).mkdir(parents=True, exist_ok=True)
        return write_in(entry)
    except OSError as error:
        raise ToolkitError(
            f"neither the kernel cache {folder} ({reason}) nor a temporary folder ({error}) can be "
            "written. Set PYACL_GATHER_CACHE to a folder that can."
        ) from None


@functools.cache
def _stand_in(folder: Path, reason: str) -> Path:
    warn(
        f"the kernel cache {folder} cannot be written ({reason}), so the next process will "
        "compile again. Set PYACL_GATHER_CACHE to a folder that can."
    )
    temporary, owner = Path(tempfile.mkdtemp(prefix="kernel-cache-")), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:  # A forked child may end first.
            shutil.rmtree(temporary, ignore_errors=True)

    return temporary


def _read(folder: Path) -> Entry | None:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        entry = Entry(folder / _LIBRARY, Dependencies(**manifest["dependencies"]))
        is_whole = digest(entry.library.read_bytes()) == manifest["library"]
        return entry if is_whole and not entry.dependencies.first_change() else None
    except (OSError, ValueError, TypeError, AttributeError, KeyError):
        return None


def _fill(folder: Path, build: Builder) -> Entry:
    for left_by_a_killed_build in folder.glob("build-*"):
        shutil.rmtree(left_by_a_killed_build, ignore_errors=True)
    (folder / _MANIFEST).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(prefix="build-", dir=folder) as scratch:
        output, manifest = Path(scratch, _LIBRARY), Path(scratch, _MANIFEST)
        dependencies = build(output)
        content = {"library": file_digest(output), "dependencies": dependencies._asdict()}
        # Without a manifest, the library serves only the caller.
        is_reusable = dependencies.are_known and is_checkable(output)
        # Renamed, never overwritten: another process may have the old library mapped.
        output.replace(folder / _LIBRARY)
        if is_reusable:
            manifest.write_text(json.dumps(content))
            manifest.replace(folder / _MANIFEST)
    return Entry(folder / _LIBRARY, dependencies)
