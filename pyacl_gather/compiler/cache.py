"""Compiled kernels on disk, shared between processes.

An entry is a folder with a library and a manifest. The manifest is written last, and holds the
digest of the library and of every file that went into it. Whatever does not match is built again.
"""

from __future__ import annotations

import atexit
import functools
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from ..runtime import core

_LIBRARY = "kernels.so"
_MANIFEST = "manifest.json"

#: Builds the given library, in a folder of its own, and returns the files that it read.
Builder = Callable[[Path], Iterable[Path]]


def digest(data: bytes) -> str:
    """Return a name for these bytes."""
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: Path) -> str | None:
    """Return the digest of a file, or None if it cannot be read."""
    try:
        return digest(path.read_bytes())
    except OSError:
        return None


def has(key: object) -> bool:
    """Return whether the library for `key` is there, and up to date."""
    return _is_sound(root() / _name(key))


def library(key: object, build: Builder) -> Path:
    """Return the library for `key`, which JSON can hold. Only one process at a time builds it."""
    name = _name(key)
    if _is_sound(entry := root() / name):
        return entry / _LIBRARY
    from filelock import FileLock  # Slow to import, and only a build needs it.

    entry = _writable_entry(name)
    with FileLock(entry / "lock"):
        if not _is_sound(entry):
            _fill(entry, build)
    return entry / _LIBRARY


def keep_text(text: str, name: str) -> Path:
    """Return a file that holds `text`, for the compiler and the debugger to read."""
    data = text.encode(errors="replace")
    entry = f"text-{digest(data)}"
    if file_digest(path := root() / entry / name) != digest(data):
        path = _writable_entry(entry) / name
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            Path(scratch, name).write_bytes(data)
            Path(scratch, name).replace(path)
    return path


def _name(key: object) -> str:
    return digest(json.dumps(key, default=str).encode())


def root() -> Path:
    """Return the cache's folder, which may not exist yet."""
    if named := os.environ.get("PYACL_GATHER_CACHE"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("pyacl_gather")


def _writable_entry(name: str) -> Path:
    entry = root() / name
    try:
        entry.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=entry).close()
    except OSError as error:
        entry = _stand_in(entry.parent, error.strerror) / name
        entry.mkdir(exist_ok=True)
    return entry


@functools.cache
def _stand_in(folder: Path, reason: str) -> Path:
    core.warn(
        f"the kernel cache {folder} cannot be written ({reason}), so the next process will "
        "compile again. Set PYACL_GATHER_CACHE to a folder that can."
    )
    temporary = Path(tempfile.mkdtemp(prefix="kernel-cache-"))
    atexit.register(shutil.rmtree, temporary, ignore_errors=True)
    return temporary


def _is_sound(entry: Path) -> bool:
    try:
        manifest = json.loads((entry / _MANIFEST).read_bytes())
        return _LIBRARY in manifest and all(
            file_digest(entry / path) == expected for path, expected in manifest.items()
        )
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _fill(entry: Path, build: Builder) -> None:
    for left_by_a_killed_build in entry.glob("build-*"):
        shutil.rmtree(left_by_a_killed_build, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="build-", dir=entry) as folder:
        output, manifest = Path(folder, _LIBRARY), Path(folder, _MANIFEST)
        inputs = [path.absolute() for path in build(output)]
        digests = {str(path): file_digest(path) for path in inputs if entry not in path.parents}
        manifest.write_text(json.dumps({_LIBRARY: file_digest(output), **digests}))
        # Renamed, never overwritten: another process may have the old library mapped.
        output.replace(entry / _LIBRARY)
        manifest.replace(entry / _MANIFEST)
