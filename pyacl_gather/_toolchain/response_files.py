"""Options that are given as ``@file``, read as GCC reads them."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

_WORD = re.compile(r"""(?:\\.|'(?:\\.|[^\\'])*'?|"(?:\\.|[^\\"])*"?|[^\s\\'"])+""", re.S | re.A)
_QUOTING = re.compile(r"""\\(.)|(['"])((?:\\.|(?!\2).)*)\2?""", re.DOTALL)
# The tools that the compiler runs take such files too.
_PASS_ON = {"-Wl": "-Xlinker", "-Wp": "-Xpreprocessor", "-Wa": "-Xassembler"}


class ResponseFileError(Exception):
    """An ``@file`` cannot be used. The text names it."""


def expand(options: Sequence[str], folder: Path) -> tuple[list[str], list[Path]]:
    """Return the options with the words of each file in its place, and those files."""
    files: list[Path] = []

    def words(given: Sequence[str], open_files: tuple[Path, ...]) -> Iterator[str]:
        for before, option in zip(["", *given], given, strict=False):
            tool, *parts = option.split(",")
            if tool in _PASS_ON and ",@" in option:
                for word in words(parts, open_files):
                    yield from (_PASS_ON[tool], word)
            elif option.startswith("@"):
                files.append(file := folder / option[1:])
                if file in open_files:
                    raise ResponseFileError(f"{option} leads back to itself; remove the loop")
                for place, word in enumerate(words(_read(file, option), (*open_files, file))):
                    yield from (before, word) if place and before in _PASS_ON.values() else (word,)
            else:
                yield option

    return list(words(options, ())), files


def _read(file: Path, option: str) -> list[str]:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise ResponseFileError(f"{option} names {file}: {error.strerror}") from None
    text = os.fsdecode(data.removeprefix(codecs.BOM_UTF8))
    if "\0" in text:
        raise ResponseFileError(f"{option} names {file}, which is not UTF-8 text; save it as that")
    return [_QUOTING.sub(_unquoted, word) for word in _WORD.findall(text)]


def _unquoted(match: re.Match[str]) -> str:
    return match[1] or re.sub(r"\\(.)", r"\1", match[3], flags=re.DOTALL)
