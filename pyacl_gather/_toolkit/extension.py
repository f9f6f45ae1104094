"""The compiled extension, with a plain error where it has not been built."""

from __future__ import annotations

from pathlib import Path

try:
    from .. import _native
except ImportError as error:
    raise ImportError(
        f"the compiled part of pyacl_gather cannot be imported ({error}). In a checkout, run "
        "`make install` and use .venv/bin/python, or start Python in another folder."
    ) from error

ffi = _native.ffi
lib = _native.lib

# An editable install keeps what was built apart from the sources.
BUILT_FILES = Path(_native.__file__).parent


def decode(text: object) -> str:
    """Return a C string as text, and NULL as the empty one."""
    return str(ffi.string(text).decode(errors="replace")) if text else ""
