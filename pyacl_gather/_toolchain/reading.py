"""Read a source with the macros and the search path that a compiler's options give it."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from .._ascendc.preprocessed import Origin
from .._ascendc.source import Source, Style, is_ascend_c
from .._toolkit.chip_table import SIMT_ARCHITECTURE
from ..errors import CompileError, InvalidArgumentError, UnsupportedError
from .dependencies import file_digest
from .host_compiler import CXX_SUFFIXES
from .preprocessor import Preprocessor


class UnsupportedStyleError(UnsupportedError, CompileError):
    """A source cannot be compiled for this chip."""


def read_source(path: Path, preprocessor: Preprocessor, force_simt: bool = False) -> Source:
    """Read a file as a compiler would. Refuse pure SIMT on a chip without."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InvalidArgumentError(f"{path} cannot be read: {error.strerror}") from None
    whole = preprocessor.environment.folder / path
    result, language = preprocessor.run(whole, data), path.suffix
    if language in CXX_SUFFIXES and is_ascend_c(
        result.tokens, (name for name, _ in result.includes)
    ):
        preprocessor, language = replace(preprocessor, is_ascend_c=True), ".asc"
        result = preprocessor.run(whole, data)
    includes = [*preprocessor.forced_includes(), *result.includes]
    searched, system = _sort_includes(whole, includes, preprocessor)
    source = Source(
        path,
        language,
        result.text,
        result.tokens,
        headers={header: file_digest(header) for header in map(Path, result.headers)},
        searched_headers=searched,
        system_headers=system,
        macros=frozenset(result.macros),
        preprocess_at_end=lambda text: preprocessor.run(whole, data, text).after,
    )
    if force_simt and language == ".asc":
        source.style = Style.SIMT
    if source.style is Style.SIMT and preprocessor.arch != SIMT_ARCHITECTURE:
        raise UnsupportedStyleError(
            f"{path} is SIMT code, which needs {SIMT_ARCHITECTURE} (Ascend 950), but the "
            f"architecture is {preprocessor.arch}. If it is SIMD code, mark its kernels __vector__."
        )
    return source


def _sort_includes(
    path: Path, includes: list[tuple[str, str]], preprocessor: Preprocessor
) -> tuple[dict[str, Path], set[str]]:
    """Return the user's headers that the search path leads to, and the names of all others'."""
    origins = preprocessor.origins(path)
    folders = [each for group in preprocessor.include_folders(path).values() for each in group]
    searched, system = {}, set()
    for spelling, includer in includes:
        name = spelling[1:-1]
        beside = [Path(includer).parent / name] * spelling.startswith('"')
        places = [*beside, *(folder / name for folder in folders)]
        header = next(filter(os.path.isfile, places), None)
        if header is None or origins.of(header) is not Origin.USER:
            system.add(name)
        elif header not in beside:
            searched[spelling] = header
    return searched, system
