"""The arguments of `compile`, checked: paths, defines, include folders and options."""

from __future__ import annotations

import enum
import math
import os
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import cast

import numpy as np

from ..errors import ArgumentTypeError, InvalidArgumentError
from .host_compiler import C_SUFFIXES, CXX_SUFFIXES
from .kernel_compiler import KERNEL_SUFFIXES
from .response_files import ResponseFileError, expand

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


def plain_options(options: Iterable[str], folder: Path) -> list[str]:
    """Return `options` as strings, with the words of each ``@file`` in its place."""
    listed = _several(options, "options")
    for option in listed:
        if not isinstance(option, str | os.PathLike) or "\0" in os.fsdecode(option):
            raise ArgumentTypeError(f"options holds {option!r}; pass strings such as '-O3'")
    words = iter(
        expand_response_files(list(map(os.fsdecode, cast(list[PathLike], listed))), folder)
    )
    return [f"{word}={next(words, '')}" if word == "--npu-arch" else word for word in words]


def expand_response_files(options: Sequence[str], folder: Path) -> list[str]:
    """Return the options with the words of each ``@file`` in its place."""
    if not any("@" in option for option in options):
        return list(options)
    try:
        return expand(options, folder)[0]
    except ResponseFileError as error:
        raise InvalidArgumentError(f"the option {error}") from None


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
        text = _as_c(value, f"defines[{name!r}]")
        if not isinstance(name, str) or not re.fullmatch(r"[^\W\d]\w*(\([\w, .]*\))?", name):
            raise InvalidArgumentError(f"defines has the key {name!r}, which is no macro name")
        if re.search(r"[\0\r\n]", text):
            raise InvalidArgumentError(f"defines[{name!r}] is {text!r}; keep it on one line")
        options.append(f"-D{name}={text}")
    return options


def _as_c(value: object, name: str) -> str:
    """Spell a macro's value. Python's spelling may be an unknown name, which #if takes for 0."""
    if isinstance(value, enum.Enum):
        value = value.value
    if (
        isinstance(value, np.generic | np.ndarray)
        and not value.ndim
        and value.dtype.kind not in "mM"
    ):
        value = value.item()
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if value is None or isinstance(value, int):
        number = 1 if value is None else int(value)
        if not -(2**63) <= number < 2**64:
            raise InvalidArgumentError(f"{name} is {number}; pass one that fits in 64 bits")
        # Without its sign, the lowest one is no signed number.
        return f"({number + 1} - 1)" if number == -(2**63) else f"{number}{'U' * (number >= 2**63)}"
    if not isinstance(value, Real | Decimal) or isinstance(value, np.timedelta64):
        raise ArgumentTypeError(
            f"{name} is {reprlib.repr(value)}; pass a number, a bool, or C text in a str"
        )
    if math.isnan(real := float(value)):
        return '__builtin_nan("")'
    return repr(real).replace("inf", "__builtin_inf()")
