"""Read a source with the macros and the search path that a compiler's options give it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from .._ascendc.preprocessor import Preprocessor
from .._ascendc.source import Source, Style
from ..errors import CompileError, InvalidArgumentError, UnsupportedError
from .environment import Environment
from .host_compiler import C_SUFFIXES
from .kernel_compiler import SIMT_ARCHITECTURE

_PREPROCESSOR_OPTION = re.compile(
    r"(-[DUI]|-isystem|-iquote|-idirafter|-imacros|--include=|--?include)(.*)", re.DOTALL
)


class UnsupportedStyleError(UnsupportedError, CompileError):
    """A source cannot be compiled for this chip."""


def read_source(path: Path, arch: str, options: Sequence[str], force_simt: bool) -> Source:
    """Read a file as a compiler with these options would. Refuse pure SIMT on a chip without."""
    try:
        source = Source(path, _preprocessor(path, arch, options))
    except OSError as error:
        raise InvalidArgumentError(f"{path} cannot be read: {error.strerror}") from None
    if force_simt and path.suffix == ".asc":
        source.style = Style.SIMT
    if source.style is Style.SIMT and arch != SIMT_ARCHITECTURE:
        raise UnsupportedStyleError(
            f"{path} is SIMT code, which needs {SIMT_ARCHITECTURE} (Ascend 950), but the "
            f"architecture is {arch}. If it is SIMD code, mark its kernels __vector__."
        )
    return source


def _preprocessor(path: Path, arch: str, options: Sequence[str]) -> Preprocessor:
    """Return one that has taken in the options and the environment's search paths."""
    macros, forced = {"__NPU_ARCH__": arch.removeprefix("dav-")}, []
    system = "C_INCLUDE_PATH" if path.suffix in C_SUFFIXES else "CPLUS_INCLUDE_PATH"
    in_search_order = ("-iquote", "-I", "CPATH", "-isystem", system, "-idirafter")
    folders: dict[str, list[str]] = {origin: [] for origin in in_search_order}
    environment = Environment.current()
    for variable in ("CPATH", system):
        folders[variable] = environment.search_folders(variable)
    for option, following in zip(options, [*options[1:], ""], strict=False):
        if match := _PREPROCESSOR_OPTION.fullmatch(option):
            flag, value = match[1], match[2] or following
            if flag == "-D":
                name, has_value, text = value.partition("=")
                macros[name] = text if has_value else "1"
            elif flag == "-U":
                macros.pop(value, None)
            elif flag in folders:
                folders[flag].append(value)
            else:
                forced.append(value)
    searched = [environment.folder / folder for group in folders.values() for folder in group]
    preprocessor = Preprocessor(macros, searched)
    for name in forced:
        preprocessor.force_include(name, environment.folder)
    return preprocessor
