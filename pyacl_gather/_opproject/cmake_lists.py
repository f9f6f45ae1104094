"""What a project's CMake files say about its macros and kernel files. They are read, not run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .._text import source_text
from .._toolkit.chips import config_name
from ..errors import UnsupportedError

_TOKEN = re.compile(r'#\[(=*)\[.*?\]\1\]|#[^\n]*|[()]|(?:"(?:\\.|[^"\\])*"|\\.|[^\s()#"\\])+', re.S)
_BLOCKS = ("if", "foreach", "while", "function", "macro")
_KERNEL_COMMANDS = (
    *("npu_op_kernel_options", "npu_op_kernel_sources", "add_ops_compile_options"),
    "add_kernel_sources",
)
_HOST_DEFINITIONS = ("add_compile_definitions", "target_compile_definitions")
_HOST_OPTIONS = ("add_definitions", "add_compile_options", "target_compile_options")
# The vendor's templates set these for CANN's own headers and libraries.
_TOOLKIT_MACRO = re.compile(r"-D(_|OP_(TILING|PROTO)_LIB\b|ACLNN_WITH_BINARY\b|google=)")


class KernelSetting(NamedTuple):
    """A kernel's file, or options for it."""

    #: Empty for every operator.
    op_type: str = ""
    #: As AddConfig names them. Empty for every chip.
    chips: tuple[str, ...] = ()
    file: Path | None = None
    options: tuple[str, ...] = ()

    def applies(self, op_type: str, chip: str) -> bool:
        """Return whether it is meant for this operator on this chip."""
        return self.op_type in ("", op_type) and (not self.chips or chip in self.chips)


class _Command(NamedTuple):
    name: str
    words: list[str]
    file: Path
    #: Whether it stands in an if(), a loop or a function, so that it may not run.
    is_conditional: bool

    def values(self, keyword: str) -> list[str]:
        """Return the words between a keyword and the next."""
        rest = self.words[self.words.index(keyword) + 1 :] if keyword in self.words else []
        ends = (at for at, word in enumerate(rest) if re.fullmatch(r"[A-Z][A-Z_]+", word))
        return rest[: next(ends, None)]


def read_settings(
    root: Path, given: Sequence[str]
) -> tuple[tuple[str, ...], tuple[KernelSetting, ...]]:
    """Return the host's macros and the kernels' settings. The options `given` have priority."""
    host: list[str] = []
    kernels = []
    for folder in (root, root / "op_host", root / "op_kernel"):
        for command in _commands(folder / "CMakeLists.txt"):
            if command.name in _KERNEL_COMMANDS:
                kernels.append(_kernel_setting(command, root, given))
            elif command.name in _HOST_OPTIONS:
                host += _macros(command, command.words, root, given)
            elif command.name in _HOST_DEFINITIONS:
                words = command.words[command.name.startswith("target") :]
                names = (each for each in words if each not in ("PRIVATE", "PUBLIC", "INTERFACE"))
                host += _macros(command, [f"-D{n.removeprefix('-D')}" for n in names], root, given)
    return tuple(dict.fromkeys(host)), tuple(kernels)


def _kernel_setting(command: _Command, root: Path, given: Sequence[str]) -> KernelSetting:
    first = {"npu_op_kernel_options": 1, "add_ops_compile_options": 0}.get(command.name)
    named = command.values("OP_TYPE") if first is None else command.words[first:]
    op_type = named[0] if named and named[0] != "ALL" and "${" not in named[0] else ""
    units = command.values("COMPUTE_UNIT") + command.values("COMPUTE_UNITS")
    # A list in a variable is, in practice, all that the project is built for.
    chips = () if any("${" in each for each in units) else tuple(map(config_name, units))
    names = command.values("KERNEL_FILE") + command.values("KERNEL_SRC")
    file = Path(root, "op_kernel", *command.values("KERNEL_DIR")[:1], *names[:1])
    words = [word for each in command.values("OPTIONS") for word in _split(each)]
    options = _macros(command, words, root, given)
    if not command.is_conditional:
        options += _include_folders(command, words, root)
    return KernelSetting(op_type, chips, file if file.is_file() else None, tuple(options))


def _split(word: str) -> list[str]:
    return re.split(r"[\s;]+(?=-)", word)


def _macros(command: _Command, words: list[str], root: Path, given: Sequence[str]) -> list[str]:
    """Return the -D options that surely hold. One in doubt is refused if the sources use it."""
    macros, settled = [], {each[2:].partition("=")[0] for each in given if each.startswith("-D")}
    for word in words:
        found = re.match(r"-D(\w+)", word)
        if not found or found[1] in settled or _TOOLKIT_MACRO.match(word):
            continue
        if not command.is_conditional and "$" not in word:
            macros.append(word)
        elif _is_tested(found[1], root):
            raise UnsupportedError(
                f"{command.file} sets {word}, which depends on how CMake is run. Give the value "
                f"in defines={{{found[1]!r}: ...}}, or build the project with its CMake files"
            )
    return macros


def _include_folders(command: _Command, words: list[str], root: Path) -> list[str]:
    places = {"CURRENT_SOURCE": command.file.parent, "CURRENT_LIST": command.file.parent}
    folders = (
        re.sub(
            r"\$\{(?:CMAKE_|PROJECT_)(\w*)_DIR\}", lambda m: str(places.get(m[1], root)), word[2:]
        )
        for word in words
        if word.startswith("-I")
    )
    return [f"-I{command.file.parent / each}" for each in folders if "${" not in each]


def _is_tested(macro: str, root: Path) -> bool:
    name = re.compile(rf"\b{macro}\b".encode())
    files = (each for part in ("op_host", "op_kernel") for each in (root / part).rglob("*.[ch]*"))
    return any(name.search(each.read_bytes()) for each in files if each.is_file())


def _commands(file: Path) -> Iterator[_Command]:
    text = source_text(file.read_bytes()) if file.is_file() else ""
    words: list[str] = []
    name, parentheses, blocks = "", 0, 0
    for token in (each[0] for each in _TOKEN.finditer(text) if not each[0].startswith("#")):
        if token == "(":
            parentheses += 1
        elif token == ")":
            parentheses -= 1
            if not parentheses:
                blocks += (name in _BLOCKS) - (name[:3] == "end" and name[3:] in _BLOCKS)
                yield _Command(name, words, file, blocks > 0)
        elif parentheses:
            is_quoted = token.startswith('"') and token.endswith('"')
            words.append(re.sub(r"\\(\W)", r"\1", token[1:-1] if is_quoted else token))
        else:
            name, words = token.lower(), []
