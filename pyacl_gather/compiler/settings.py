"""The arguments of `compile`, checked: paths, defines, include folders and options."""

from __future__ import annotations

import os
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .._toolkit.host_compiler import C_SUFFIXES, CXX_SUFFIXES
from .._toolkit.kernel_compiler import KERNEL_SUFFIXES
from ..errors import ArgumentTypeError, InvalidArgumentError

PathLike = str | os.PathLike[str]
Defines = Mapping[str, object] | None

_SUFFIXES = (*KERNEL_SUFFIXES, *CXX_SUFFIXES, *C_SUFFIXES)


def as_path(path: object, name: str) -> Path:
    """Return a path argument, made absolute."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise ArgumentTypeError(f"{name} is {reprlib.repr(path)}; pass a str or a Path")
    return Path(os.fsdecode(path)).absolute()


class MissingFileError(InvalidArgumentError, FileNotFoundError):
    """A path names no file."""

    code = 100003


def as_file(path: object) -> Path:
    """Return a path argument that names a file."""
    file = as_path(path, "path")
    if not os.path.isfile(file):  # noqa: PTH113 (never raises)
        raise MissingFileError(f"there is no file {file}")
    return file


def source_files(paths: Sequence[PathLike]) -> list[Path]:
    """Return the files to compile, each once."""
    if not paths:
        raise ArgumentTypeError("pass the path of at least one source file")
    if any(isinstance(path, str) and "\n" in path and "(" in path for path in paths):
        raise InvalidArgumentError("a path looks like source text; pass that to compile_source()")
    files = list(dict.fromkeys(map(as_file, paths)))
    for file in files:
        if file.suffix not in _SUFFIXES:
            raise InvalidArgumentError(f"{file} must end in one of {' '.join(_SUFFIXES)}")
    return files


def _several(values: object, name: str) -> list[object]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ArgumentTypeError(f"{name} is {values!r}; pass a list, even for one")
    return list(values)


def plain_options(options: Iterable[str]) -> list[str]:
    """Return `options` as strings."""
    listed = _several(options, "options")
    for option in listed:
        if not isinstance(option, str | os.PathLike) or "\0" in os.fsdecode(option):
            raise ArgumentTypeError(f"options holds {option!r}; pass strings such as '-O3'")
    return list(map(str, listed))


def include_options(include_dirs: Iterable[PathLike]) -> list[str]:
    """Return `include_dirs` as options."""
    listed = _several(include_dirs, "include_dirs")
    return [f"-I{as_path(folder, 'an entry of include_dirs')}" for folder in listed]


def define_options(defines: Defines) -> list[str]:
    """Return `defines` as options."""
    if not isinstance(defines, Mapping | None):
        raise ArgumentTypeError(f"defines is {defines!r}; pass a dict such as {{'TILE': 128}}")
    options = []
    for name, value in (defines or {}).items():
        text = "1" if value is None else str(int(value) if isinstance(value, bool) else value)
        if not isinstance(name, str) or not re.fullmatch(r"[^\W\d]\w*(\([\w, .]*\))?", name):
            raise InvalidArgumentError(f"defines has the key {name!r}, which is no macro name")
        if re.search(r"[\0\r\n]", text):
            raise InvalidArgumentError(f"defines[{name!r}] is {text!r}; keep it on one line")
        options.append(f"-D{name}={text}")
    return options
