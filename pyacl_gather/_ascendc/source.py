"""A source file as the compiler will see it, and the style that it is written in."""

from __future__ import annotations

import enum
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from .lexer import tokenize
from .scanning import find_fields, find_kernels
from .tokens import Tokens, split

_SIMD_WORDS = frozenset({"__vector__", "__cube__", "__mix__", "__simd_vf__", "asc_vf_call"})
_SIMT_BUILT_INS = ("threadIdx", "blockIdx", "blockDim", "gridDim")
_SIMD_BUILT_INS = ("block_idx", "block_num")
_SIMD_HINT = re.compile(r"\b(GM_ADDR|__gm__|__global__ __aicore__)\b")
_KERNEL_HEADER = re.compile(r"\b(kernel_operator(_intf)?\.h|c_api/asc_|simt_api/)")
_LAUNCH = re.compile(r"(?<!operator) << < ([^;]*?) >> > \(")
# What comes before a name that is being declared, but not before a value.
_TYPE = re.compile(
    r"(?<!\S)(?:(?!(?:return|else|do|case|sizeof) )[^\W\d]\w*"
    r"|(?:\w+_t|int|long|short|unsigned|char|float|void|auto|const|dim3) [*&]) $"
)


class Style(enum.Enum):
    """How a file is compiled, and how its kernels are launched."""

    SIMT = "simt"
    SIMD = "simd"
    HYBRID = "hybrid"
    AICPU = "aicpu"
    HOST = "host"


@dataclass(eq=False)
class Source:
    """A file as it was when it was read."""

    path: Path
    #: The suffix of its language: .asc for any file of kernels.
    language: str
    text: str
    #: Those of the user's own files, after preprocessing.
    tokens: Tokens
    #: The digest of each of the user's headers.
    headers: dict[Path, str | None]
    #: For each include that was not found beside its includer: its spelling, and the file.
    searched_headers: dict[str, Path]
    #: The names of the toolkit's and the system's headers that the user's files include.
    system_headers: set[str]
    #: The names of the user's macros.
    macros: frozenset[str]
    #: Returns the tokens that a text would give at the file's end.
    preprocess_at_end: Callable[[str], Tokens]

    def __post_init__(self) -> None:
        self.style = _style(self.language, self.tokens, self.system_headers)
        self.kernels = find_kernels(self.tokens)
        self.words = frozenset(self.tokens)
        self.fields = find_fields(self.tokens)

    def expand(self, text: str) -> Tokens:
        """Return a text's tokens, with the user's macros replaced as at the file's end."""
        tokens = tokenize(text)
        return tokens if self.macros.isdisjoint(tokens) else self.preprocess_at_end(text)


def is_ascend_c(tokens: Tokens, headers: Iterable[str]) -> bool:
    """Return whether what was read as plain C++ needs the device compiler."""
    return (
        "__global__" in tokens
        or any(_KERNEL_HEADER.search(name) for name in headers)
        or bool(_LAUNCH.search(" ".join(tokens)))
    )


def _style(language: str, tokens: Tokens, headers: set[str]) -> Style:
    if language != ".asc":
        return Style.AICPU if language == ".aicpu" else Style.HOST
    if "__simt_vf__" in tokens:
        return Style.HYBRID
    text = " ".join(tokens)
    if (
        any(Path(name).name == "kernel_operator.h" or "c_api/" in name for name in headers)
        or not _SIMD_WORDS.isdisjoint(tokens)
        or "__attribute__ ( ( aiv ) )" in text
    ):
        return Style.SIMD
    if (
        any(_uses_built_in(tokens, name, ".") for name in _SIMT_BUILT_INS)
        or any("simt_api/" in name for name in headers)
        or any(len(split(each.split(), in_templates=True)) == 4 for each in _LAUNCH.findall(text))
    ):
        return Style.SIMT
    if _SIMD_HINT.search(text) or any(_uses_built_in(tokens, name) for name in _SIMD_BUILT_INS):
        return Style.SIMD
    has_core_kernel = tokens.count("__global__") > tokens.count("__aicpu__")
    return Style.SIMT if has_core_kernel else Style.SIMD


def _uses_built_in(tokens: Tokens, name: str, followed_by: str = "") -> bool:
    """Return whether a name is used, other than as a member, in a file that does not declare it."""
    is_used = False
    for place, token in enumerate(tokens):
        if token != name or tokens[place - 1] in (".", "->", "::"):
            continue
        before = " ".join(tokens[max(place - 2, 0) : place]) + " "
        after = "".join(tokens[place + 1 : place + 2])
        if _TYPE.search(before) or after in ("=", "[", "{") or f"{before}{after}".endswith(", ;"):
            return False
        is_used |= after.startswith(followed_by)
    return is_used and all(name not in names for names in find_fields(tokens).values())
