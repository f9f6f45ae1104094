"""A source file as the compiler will see it, and the style that it is written in."""

from __future__ import annotations

import enum
import re
from pathlib import Path

from .preprocessor import Preprocessor
from .scanning import field_names, find_kernels
from .tokens import Tokens, decode, split

_SIMD_WORDS = frozenset({"__vector__", "__cube__", "__mix__", "__simd_vf__", "asc_vf_call"})
_SIMT_BUILT_INS = ("threadIdx", "blockIdx", "blockDim", "gridDim")
_SIMD_BUILT_INS = ("block_idx", "block_num")
_SIMD_HINT = re.compile(r"\b(GM_ADDR|__gm__|__global__ __aicore__)\b")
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


class Source:
    """A file as it was when it was read."""

    def __init__(self, path: Path, preprocessor: Preprocessor) -> None:
        self.path = path
        self.text = decode(path.read_bytes())
        preprocessor.feed(self.text, path)
        tokens = preprocessor.tokens
        #: The digest of each of the user's headers.
        self.headers = preprocessor.files
        self.searched_headers = preprocessor.searched
        self.style = _style(path, tokens, preprocessor.headers)
        self.kernels = find_kernels(tokens, preprocessor.first_guess)
        self.tokens = tokens
        #: Replaces the macros in some tokens, as at the file's end.
        self.expand = preprocessor.expand
        self.system_headers = preprocessor.headers
        self.words = frozenset(tokens)
        #: All that may be a field of some struct, and for each whether it may be a bit-field.
        self.field_names = field_names(tokens)


def _style(path: Path, tokens: Tokens, headers: set[str]) -> Style:
    if path.suffix != ".asc":
        return Style.AICPU if path.suffix == ".aicpu" else Style.HOST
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
    return is_used and name not in field_names(tokens)
