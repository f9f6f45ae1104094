"""Finds the place in the user's own files that a compiler's output is about."""

from __future__ import annotations

import re
from pathlib import Path

from .._toolkit.discovery import Install
from ..errors import CompileError

_PLACE = r"(?P<file>\S.*?):(?P<line>\d+)(?::\d+)?"
_ERROR = re.compile(rf"^{_PLACE}: (?P<text>(?:fatal )?error\b.*)", re.MULTILINE)
_FILE_ERROR = re.compile(r"(.+?\.\w+): error: ")
_ERROR_OR_WARNING = re.compile(r": (?:fatal error|error|warning): ")
# GCC lists instantiations before an error, and clang in notes after it; both innermost first.
_INSTANTIATION = re.compile(rf"^{_PLACE}: +(?:recursively )?(?:required|in) ", re.MULTILINE)
_NOTE = re.compile(rf"^{_PLACE}: note: ", re.MULTILINE)
_INCLUDER = re.compile(rf"^(?:In file included| +) from {_PLACE}[:,]$", re.MULTILINE)
_SYSTEM_HEADER = re.compile(r"^/usr/(include|lib)/|/include/c\+\+/")


def compile_error(output: str, install: Install) -> CompileError:
    """Return the error for a compiler's output. It leads with the user's line, if there is one."""
    error = CompileError(output.strip())
    if first := _ERROR.search(output):
        before = _ERROR_OR_WARNING.split(output[: first.start()])[-1]
        after = _ERROR_OR_WARNING.split(output[first.end() :])[0]
        callers = (
            *_INSTANTIATION.finditer(before),
            *_NOTE.finditer(after),
            *_INCLUDER.finditer(before),
        )
        place = first
        if _is_foreign(first["file"], install):
            own = (each for each in callers if not _is_foreign(each["file"], install))
            place = next((each for each in own if not each["file"].startswith("<")), first)
        error.file, error.line = place["file"], int(place["line"])
        if place is not first:
            error.args = (f"{error.file}:{error.line}: {first['text']}\n{error}",)
    elif whole_file := _FILE_ERROR.match(output):
        error.file = whole_file[1] if Path(whole_file[1]).is_file() else None
    return error


def _is_foreign(file: str, install: Install) -> bool:
    path = Path(file).resolve()
    folders = install.include_dirs if install.is_emulator else (install.root,)
    is_toolkits = any(path.is_relative_to(folder.resolve()) for folder in folders)
    return is_toolkits or bool(_SYSTEM_HEADER.search(str(path)))
