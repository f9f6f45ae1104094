"""The compiled extension, with a plain error where it has not been built."""

from __future__ import annotations

from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .elf import DamagedLibraryError, read_library

try:
    if (_spec := find_spec(".._native", __package__)) and _spec.origin:
        read_library(Path(_spec.origin))
    from .. import _native
except (ImportError, DamagedLibraryError) as error:
    raise ImportError(
        f"the compiled part of pyacl_gather cannot be imported ({error}). In a checkout, run "
        "`make install` and use .venv/bin/python, or start Python in another folder."
    ) from error

ffi = _native.ffi
lib = _native.lib

# An editable install keeps what was built apart from the sources.
BUILT_FILES = Path(_native.__file__).parent


def _load_fast_path() -> Any:
    loader = ExtensionFileLoader("pyacl_gather._fast_path", _native.__file__)
    return loader.create_module(ModuleSpec(loader.name, loader, origin=loader.path))


#: The hot calls, which take Python objects. They are a second module in the extension's file.
fast_path = _load_fast_path()


def decode(text: object) -> str:
    """Return a C string as text, and NULL as the empty one."""
    return str(ffi.string(text).decode(errors="replace")) if text else ""
