"""Refuse a library that would crash the dynamic loader, or that it would give the wrong code."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .elf import DamagedLibraryError, SharedLibrary, read_library
from .extension import ffi, lib

# The loader has read it at the process's start.
_LIBRARY_PATH = [Path(each) for each in os.environ.get("LD_LIBRARY_PATH", "").split(":") if each]


class LoadError(Exception):
    """A library did not load. The text has the reason."""


class UnsafeLibraryError(LoadError):
    """It was refused before the loader saw it. The text has the remedy too."""


class _File(NamedTuple):
    path: Path
    inode: tuple[int, int]
    digest: bytes


#: The user's libraries that are loaded, by their inodes and by the names that lead to them.
Loaded = dict[str | tuple[int, int], _File]
_loaded: Loaded = {}


def inspect(path: Path, toolkit: Path) -> Loaded:
    """Check a library and those that it needs. Return what to `remember` once it has loaded."""
    found: Loaded = {}
    try:
        for name, file, library in _needed_files(path):
            if not file.is_relative_to(toolkit):  # Those are large, and nobody rebuilds them.
                found = _compare(name, file, library) | found
    except DamagedLibraryError as error:
        raise UnsafeLibraryError(str(error)) from None
    return found


def remember(found: Loaded) -> None:
    """Note libraries that have loaded. They stay for good."""
    for key, file in found.items():
        _loaded.setdefault(key, file)


def _needed_files(path: Path) -> Iterator[tuple[str, Path, SharedLibrary]]:
    """Yield each with the name that it is needed by. The system's own folders are not searched."""
    pending, seen = [("", path, tuple[Path, ...]())], set[str]()
    for name, file, inherited in pending:
        yield name, file, (library := read_library(file))
        rpath = (*library.rpath, *inherited)
        folders = (
            [*_LIBRARY_PATH, *library.runpath] if library.runpath else [*rpath, *_LIBRARY_PATH]
        )
        for needed in library.needed:
            paths = [Path(needed)] if "/" in needed else [folder / needed for folder in folders]
            first = next(filter(os.path.isfile, paths), None)
            if first and needed not in seen and (needed in _loaded or not _is_loaded(needed)):
                pending.append((needed, first, rpath))
            seen.add(needed)


def _is_loaded(name: str) -> bool:
    return bool(lib.pg_dlopen(os.fsencode(name), False, True, ffi.new("const char**")))


def _compare(name: str, path: Path, library: SharedLibrary) -> Loaded:
    import hashlib  # Slow to import.

    try:
        status, digest = path.stat(), hashlib.sha256(path.read_bytes()).digest()
    except OSError:
        return {}
    file = _File(path, (status.st_dev, status.st_ino), digest)
    if _loaded.get(file.inode, file).digest != digest:
        raise UnsafeLibraryError(
            f"{path} was overwritten while this process had it loaded. Restart Python, and next "
            "time delete the old file first"
        )
    # The loader takes whichever library it has under that name, and never looks at the file.
    if (other := _loaded.get(name, file)).digest != digest:
        what = "an older build of it" if other.path == path else f"{other.path} under that name"
        raise UnsafeLibraryError(
            f"{path} is needed, but this process has loaded {what}, whose code would run instead. "
            "Restart Python, give the library another name, or link it as an archive"
        )
    keys = () if name in _loaded else (file.inode, name, library.soname)
    return {key: file for key in keys if key}
