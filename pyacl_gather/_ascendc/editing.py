"""The tokens of the user's own files in preprocessed C++, with edits that keep every line.

Text has one character for each byte, so that any encoding passes through unchanged.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

_LINE_MARKER = re.compile(r'^# \d+ "((?:[^"\\\n]|\\.)*)"([ \d]*)$', re.MULTILINE)
# What is never closed runs to the end, so that no text is searched twice.
_TOKEN = re.compile(
    r"""(?P<gap> \s+? (?=^\#) | \s+ | ^\#[^\n]* | //[^\n]* | /\*.*?(?:\*/|\Z) )
      | (?P<prefix>u8|[uUL])?R"(?P<tag>[^\s()\\]{0,16})\((?P<raw>.*?)(?:\)(?P=tag)"|\Z)
      | (?:u8|[uUL])?(?: "(?:[^"\\\n]|\\[^\n])*"? | '(?:[^'\\\n]|\\[^\n])*'? )
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
      | (?P<word> (?: [\w$\x80-\xff] | \\u[\da-fA-F]{4} | \\U00(?:0[\da-fA-F]|10)[\da-fA-F]{4} )+ )
      | :: | -- | -> | << | <= | == | != | .""",
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.ASCII,
)
_ESCAPED_LETTER = re.compile(r"\\u.{4}|\\U.{8}")
_UNROLL = re.compile(r"#\s*pragma\s+(no)?unroll\b")
_DIALECT = re.compile(r"\b__(?:global|ubuf|simt_vf|aicpu)__\b")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_KEYWORD_TEXT = """
    return else do case throw new delete co_return co_await co_yield and or not if while for switch
"""
#: An expression can follow these, though they look like names.
KEYWORDS = frozenset(_KEYWORD_TEXT.split())


def _path(quoted: str) -> Path:
    def unescape(match: re.Match[str]) -> str:
        return chr(int(match[1], 8)) if match[1] else {"n": "\n", "t": "\t"}.get(match[2], match[2])

    name = re.sub(r"\\(?:([0-3]?[0-7]{1,2})|(.))", unescape, quoted).partition("\0")[0]
    return Path(os.fsdecode(name.encode("latin-1")))


def _line_markers(text: str) -> Iterator[re.Match[str]]:
    """Yield the line markers, but not the lines of raw strings that look like one."""
    start = 0
    for marker in _LINE_MARKER.finditer(text):
        if text.find('R"', start, marker.start()) >= 0:
            while start < marker.start() and (token := _TOKEN.match(text, start)):
                start = token.end()
        if start <= marker.start():
            start = marker.end()
            yield marker


def _as_read(match: re.Match[str]) -> str:
    """Return a token on one line, and a name in UTF-8, where GCC writes escapes."""
    if match["word"] and "\\" in match[0]:
        return _ESCAPED_LETTER.sub(_in_utf8, match[0])
    if "\n" not in match[0]:
        return match[0]
    escaped = re.sub(r'[\\"\r\n]', lambda each: f"\\{ord(each[0]):03o}", match["raw"])
    return f'{match["prefix"] or ""}"{escaped}"'


def _in_utf8(escape: re.Match[str]) -> str:
    return chr(int(escape[0][2:], 16)).encode(errors="surrogatepass").decode("latin-1")


def with_absolute_paths(text: str, folder: Path) -> str:
    """Return the text with line markers that hold in any folder, and not only in this one."""
    start = os.fsencode(folder).decode("latin-1").rstrip("/")
    start = re.sub(r'[\\"\n]', lambda match: f"\\{ord(match[0]):03o}", start)
    places = [each.start(1) for each in _line_markers(text) if each[1][:1] not in "/<"]
    return f"{start}/".join(text[a:b] for a, b in pairwise([0, *places, len(text)]))


def files_read(text: str) -> list[Path]:
    """Return the files that the preprocessor included."""
    markers = (marker.groups() for marker in _line_markers(text))
    entered = dict.fromkeys(name for name, flags in markers if "1" in flags and name[:1] != "<")
    return [_path(name) for name in entered]


def _pieces(text: str, include_dir: Path) -> Iterator[tuple[str, bool]]:
    """Cut the text at its line markers, and say of each piece whether the user wrote it."""
    origins, include_dir = ["user"], include_dir.resolve()
    start = 0
    for marker in (*_line_markers(text), None):
        piece = text[start : marker.start() if marker else None]
        if origins[-1] == "ours":
            yield piece.replace("__ubuf__", " " * len("__ubuf__")), False
        else:
            # Build systems also pass the user's own headers with -isystem.
            yield piece, origins[-1] == "user" or bool(_DIALECT.search(piece))
        if marker:
            start = marker.start()
            name, flags = marker.groups()
            if "1" in flags and "3" in flags:
                origins.append("system" if not _is_under(name, include_dir) else "ours")
            elif "1" in flags:
                origins.append("ours" if _is_under(name, include_dir) else "user")
            elif "2" in flags and len(origins) > 1:
                origins.pop()


def _is_under(name: str, folder: Path) -> bool:
    # Build scripts reach our headers through links.
    return name[:1] != "<" and Path(os.path.realpath(_path(name))).is_relative_to(folder)


class Tokens:
    """Indexing gives a token's original text on one line, and an empty string beyond either end."""

    def __init__(self, text: str, include_dir: Path) -> None:
        self._texts: list[str] = []
        self._written: list[str] = []
        self._gaps: list[str] = []
        gap: list[str] = []
        for piece, is_users in _pieces(text, include_dir):
            if not is_users:
                gap.append(piece)
                continue
            for match in _TOKEN.finditer(piece):
                if match["gap"] is None:
                    self._gaps.append("".join(gap))
                    self._texts.append(_as_read(match))
                    self._written.append(match[0])
                    gap.clear()
                elif not _UNROLL.match(match[0]):
                    gap.append(match[0])
        self._tail = "".join(gap)
        self._edited = list(self._written)
        self._before = [""] * len(self._texts)
        self._after = [""] * len(self._texts)
        self._partners = self._pair_brackets()

    def _pair_brackets(self) -> dict[int, int]:
        partners: dict[int, int] = {}
        opened: list[int] = []
        for at, text in enumerate(self._texts):
            if text in _OPENERS.values():
                opened.append(at)
            elif opened and self._texts[opened[-1]] == _OPENERS.get(text):
                partners[at] = opened.pop()
                partners[partners[at]] = at
        return partners

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, at: int) -> str:
        return self._texts[at] if 0 <= at < len(self._texts) else ""

    def find(self, *texts: str, within: range | None = None) -> list[int]:
        """Return the places of these tokens."""
        places = range(len(self)) if within is None else within
        return [at for at in places if self._texts[at] in texts]

    def is_name(self, at: int) -> bool:
        """Whether the token is an identifier, or a keyword that could be part of a type."""
        text = self[at]
        return text not in KEYWORDS and bool(re.fullmatch(r"(?!\d)[\w$\x80-\xff]+", text))

    def partner(self, at: int) -> int:
        """Return the place of the matching bracket, or for any other token its own."""
        return self._partners.get(at, at)

    def outermost(self, start: int, stop: int) -> Iterator[int]:
        """Yield the places in a range, without what follows an opening bracket up to its end."""
        while start < min(stop, len(self)):
            yield start
            start = max(start, self.partner(start)) + 1

    def text(self, start: int, stop: int) -> str:
        """Return a range as it now reads, on one line."""
        text = ""
        for at in range(start, stop):
            token = self._texts[at] if self._edited[at] == self._written[at] else self._edited[at]
            text += " " * bool(self._gaps[at]) + self._before[at] + token + self._after[at]
        return text.strip(" \t\n").replace("\n", " ")

    def replace(self, at: int, text: str) -> None:
        """Change a token."""
        self._edited[at] = text

    def erase(self, start: int, stop: int) -> None:
        """Blank a range, with what was added to it."""
        for at in range(start, stop):
            self._edited[at] = re.sub(".", " ", self._written[at])
            self._before[at] = self._after[at] = ""

    def prepend(self, at: int, text: str) -> None:
        """Add text before a token, and before what was added there."""
        self._before[at] = text + self._before[at]

    def append(self, at: int, text: str) -> None:
        """Add text after a token, and after what was added there."""
        self._after[at] += text

    def render(self) -> str:
        """Return the whole edited source."""
        columns = zip(self._gaps, self._before, self._edited, self._after, strict=True)
        return "".join(map("".join, columns)) + self._tail
