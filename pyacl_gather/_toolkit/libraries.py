"""Open shared libraries, along with those of the toolkit that they need."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from . import load_checks
from .discovery import Install
from .extension import decode, ffi, lib
from .load_checks import LoadError


def open_own(install: Install, path: Path, *, share_symbols: bool) -> Any:
    """Return the handle of one of the toolkit's own libraries."""
    # Another library may have loaded the emulator from elsewhere, and there can be only one.
    if install.is_emulator and (
        loaded := lib.pg_dlopen(os.fsencode(path.name), False, True, ffi.new("const char**"))
    ):
        return loaded
    return load(install, str(path), share_symbols=share_symbols)


def load(
    install: Install, path: str, *, share_symbols: bool, tried: frozenset[str] = frozenset()
) -> Any:
    """Return the handle of any library. `tried` names the dependencies that are under way."""
    error, files = ffi.new("const char**"), load_checks.inspect(Path(path), install.root)
    while not (library := lib.pg_dlopen(os.fsencode(path), share_symbols, False, error)):
        # CANN's libraries find each other through LD_LIBRARY_PATH, which a running process cannot
        # change, and on 8.1 set_env.sh leaves the driver's off it. The loader's text starts with
        # the name that it misses, and is content once that library is loaded.
        reason = decode(error[0])
        name = reason.partition(":")[0]
        dependency = None if "/" in name or name in tried else install.dependency(name)
        if dependency is None:
            raise LoadError(f"{path} did not load: {reason}")
        tried |= {name}
        load(install, str(dependency), share_symbols=share_symbols, tried=tried)
    load_checks.remember(files)
    return library


def first_symbol(libraries: list[Any], name: str) -> Any:
    """Return a symbol's address in the first library that has it, or NULL."""
    addresses = (lib.pg_dlsym(library, name.encode()) for library in libraries)
    return next(filter(None, addresses), ffi.NULL)
