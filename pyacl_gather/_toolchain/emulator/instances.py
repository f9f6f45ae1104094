"""AI CPU templates that are launched, but that their .aicpu file does not instantiate.

A linker would only name an undefined symbol, and in a shared library not even that. So each
.aicpu object carries a note for each of its templates, and a link's inputs are checked first.
"""

from __future__ import annotations

import mmap
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..._ascendc.rewrite.notes import NOTE_START

_NOTE = re.compile(NOTE_START + rb"(\S+) in ([^\0]*)\0")
_BINARY = re.compile(r"\.(o|a|so[.\d]*)$")
_SYMBOL = re.compile(r"^[\da-f ]+ ([A-Za-z]) (.+)$", re.MULTILINE)
_RETURN_TYPES = {"int": "int32_t", "unsigned int": "uint32_t"}
_TYPE_NAMES = {
    "pyacl::narrow::Float<pyacl::narrow::Half>": "half",
    "pyacl::narrow::Float<pyacl::narrow::BFloat16>": "bfloat16_t",
    " >": ">",
}


def missing_instantiation(declaration: str, file: object) -> str:
    """Return the error text for an instance, which is declared as ``int32_t f<float>(Args*)``."""
    return (
        f"{file}: error: an instance of an AI CPU template is launched, but this file has no "
        f"instantiation of it. Add this line at its end:\n"
        f"template __global__ __aicpu__ {declaration};"
    )


def find_missing_instances(link_arguments: Sequence[str]) -> str:
    """Return the errors of a link with these arguments, or the empty string."""
    inputs = list(dict.fromkeys(_inputs(link_arguments)))
    errors = []
    for name, file in dict(note for path in inputs for note in _search(path, _NOTE)).items():
        mangled = re.compile(b"%d%sI" % (len(name), re.escape(name)))
        instance = re.compile(rf"(int|unsigned int) ((?:\w+::)*{re.escape(os.fsdecode(name))}<.+)")
        symbols = [each for path in inputs if _search(path, mangled) for each in _symbols(path)]
        defined = {symbol for kind, symbol in symbols if kind != "U"}
        for symbol in dict.fromkeys(symbol for _, symbol in symbols if symbol not in defined):
            if match := instance.fullmatch(symbol):
                errors.append(_explain(match[1], match[2], defined, os.fsdecode(file)))
    return "\n".join(errors)


def _explain(result: str, call: str, defined: set[str], file: str) -> str:
    wanted = f"{_RETURN_TYPES[result]} {_as_written(call)}"
    for other in _RETURN_TYPES:
        if f"{other} {call}" in defined:
            return (
                f"{file}: error: the AI CPU kernel returns {_RETURN_TYPES[other]} here, but is "
                f"launched as {wanted}. Give both declarations the same return type."
            )
    return missing_instantiation(wanted, file)


def _as_written(demangled: str) -> str:
    for name, written in _TYPE_NAMES.items():
        demangled = demangled.replace(name, written)
    return demangled


def _inputs(arguments: Sequence[str]) -> Iterator[Path]:
    words: list[str] = []
    for word in arguments:
        is_list = word.startswith("@") and os.path.isfile(word[1:])  # noqa: PTH113 (never raises)
        words += shlex.split(os.fsdecode(Path(word[1:]).read_bytes())) if is_list else [word]
    folders = [Path(word[2:]) for word in words if word.startswith("-L")]
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith("-l"):
            files = (each / f"lib{word[2:]}.{kind}" for each in folders for kind in ("so", "a"))
            yield from list(filter(os.path.isfile, files))[:1]
        elif before != "-o" and _BINARY.search(word):
            yield Path(word)


def _search(path: Path, pattern: re.Pattern[bytes]) -> list[tuple[bytes, bytes]]:
    with (
        suppress(OSError, ValueError),  # The linker reports a file that is missing or empty.
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return pattern.findall(content)
    return []


def _symbols(path: Path) -> list[tuple[str, str]]:
    """Return each symbol's kind and demangled name. Without nm, the linker has the last word."""
    dynamic = [] if path.suffix in (".o", ".a") else ["--dynamic"]
    command = ["nm", "--demangle", *dynamic, str(path.absolute())]
    try:
        listing = subprocess.run(command, capture_output=True, check=False).stdout
    except OSError:
        return []
    return _SYMBOL.findall(os.fsdecode(listing))
