"""Compiled kernels on disk, shared between processes.

An entry is a folder with a manifest and one file: a library, or a preprocessed source. The manifest
is written last, and holds the file's digest and its dependencies. Whatever does not match is built
again. A process keeps the entries that it has looked up from being evicted.
"""

from __future__ import annotations

import atexit
import contextlib
import errno
import functools
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from .._warnings import warn
from ..errors import CompileError, ToolkitError
from . import eviction
from .dependencies import Dependencies, Search, digest, file_digest
from .environment import Environment
from .kernel_compiler import is_checkable
from .settings import expand_response_files

_LIBRARY = "kernels.so"
_MANIFEST = "manifest.json"
_T = TypeVar("_T")

#: Builds the given file, in a folder of its own.
Builder = Callable[[Path], Dependencies]


class Entry(NamedTuple):
    """A file, and what it was built from."""

    file: Path
    dependencies: Dependencies


def find(key: object, file: str = _LIBRARY) -> Entry | None:
    """Return the entry for `key`, which JSON can hold, if it is there and up to date."""
    folder, name = root(), _name(key)
    eviction.use(folder, name)
    return _read(folder / name, file)


def find_or_build(key: object, build: Builder, file: str = _LIBRARY) -> Entry:
    """Return the entry for `key`. Only one process at a time builds it."""

    def build_in(folder: Path) -> Entry:
        from filelock import FileLock  # Slow to import, and only a build needs it.

        with FileLock(folder / "lock"):
            return _read(folder, file) or _fill(folder, file, build)

    limit = eviction.limit_bytes()
    if entry := find(key, file):
        return entry
    try:
        return _write(_name(key), build_in)
    finally:
        eviction.trim(root(), limit)


def start_search(
    environment: Environment, toolkit: Path, words: Sequence[str], is_relative: bool
) -> Search:
    """Start to gather what a command depends on. With `is_relative` its folder may matter."""
    search = Search(environment.folder, toolkit)
    search.add_folders([*environment.search_folders(), *["."] * is_relative])
    search.add_options(expand_response_files(words, environment.folder))
    return search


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


def keep_links(links: Mapping[str, Path], folders: Sequence[str]) -> Path:
    """Return a folder that holds symbolic links of these names, and empty folders."""

    def write_in(entry: Path) -> Path:
        folder = entry / "links"
        for name in folders:
            (folder / name).mkdir(parents=True, exist_ok=True)
        for name, target in links.items():
            with contextlib.suppress(FileExistsError):
                (folder / name).symlink_to(target)
        return folder

    return _write(f"links-{_name([links, folders])}", write_in)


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


def _read(folder: Path, file: str) -> Entry | None:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        entry = Entry(folder / file, Dependencies(**manifest["dependencies"]))
        is_whole = digest(entry.file.read_bytes()) == manifest["digest"]
        return entry if is_whole and not entry.dependencies.first_change() else None
    except (OSError, ValueError, TypeError, AttributeError, KeyError):
        return None


def _fill(folder: Path, file: str, build: Builder) -> Entry:
    for left_by_a_killed_build in folder.glob("build-*"):
        shutil.rmtree(left_by_a_killed_build, ignore_errors=True)
    (folder / _MANIFEST).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(prefix="build-", dir=folder) as scratch:
        output, manifest = Path(scratch, file), Path(scratch, _MANIFEST)
        dependencies = build(output)
        content = {"digest": file_digest(output), "dependencies": dependencies._asdict()}
        # Without a manifest, the file serves only the caller.
        is_reusable = dependencies.are_known and (file != _LIBRARY or is_checkable(output))
        # Renamed, never overwritten: another process may have the old library mapped.
        output.replace(folder / file)
        if is_reusable:
            manifest.write_text(json.dumps(content))
            manifest.replace(folder / _MANIFEST)
    return Entry(folder / file, dependencies)
