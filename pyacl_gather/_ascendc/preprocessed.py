"""What a preprocessor's output tells: which files it has read, and whose they are.

The text has one character for each byte, so that any encoding passes through unchanged.
"""

from __future__ import annotations

import enum
import functools
import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .lexer import lex

# It starts with a literal, and not with ^, since that is searched for many times faster.
_LINE_MARKER = re.compile(r'# (?<![^\n]# )\d+ "((?:[^"\\\n]|\\.)*)"([ \d]*)$', re.MULTILINE)
_RAW_STRING = re.compile(r'R"[^\s()\\"]{0,16}\(')


class Origin(enum.Enum):
    """Who wrote a file."""

    USER = enum.auto()
    TOOLKIT = enum.auto()
    SYSTEM = enum.auto()


class Origins:
    """Tells whose a header is by the folder that it lies in, never by its name."""

    def __init__(self, toolkit: Iterable[Path], users: Iterable[Path] = ()) -> None:
        """`users` are folders of the user's that the compiler treats as the system's."""
        self._toolkit = tuple(map(_as_prefix, toolkit))
        self._users = tuple(map(_as_prefix, users))
        self._resolved = functools.cache(_as_prefix)

    def of(self, header: Path, *, is_systems: bool = False) -> Origin:
        """Return a header's origin. `is_systems` is what the compiler takes it for."""
        real = self._real(header)
        if real.startswith(self._toolkit):
            return Origin.TOOLKIT
        return Origin.SYSTEM if is_systems and not real.startswith(self._users) else Origin.USER

    def name_in_toolkit(self, header: Path) -> str:
        """Return what includes a header of the first of the toolkit's folders."""
        return self._real(header).removeprefix(self._toolkit[0])

    def _real(self, header: Path) -> str:
        # Build scripts reach our headers through links. Resolving them is slow, and folders few.
        folder, _, name = (path := str(header)).rpartition("/")
        return os.path.realpath(path) if os.path.islink(path) else self._resolved(folder) + name  # noqa: PTH114


def _as_prefix(folder: str | Path) -> str:
    return os.path.realpath(folder).rstrip("/") + "/"


class Piece(NamedTuple):
    """The text from one line marker to the next."""

    text: str
    origin: Origin
    #: None in the source itself, and in what the compiler has built in.
    header: Path | None


def pieces(text: str, origins: Origins) -> Iterator[Piece]:
    """Cut the text at its line markers."""
    opened: list[tuple[Origin, Path | None]] = [(Origin.USER, None)]
    start = 0
    for marker in _line_markers(text):
        yield Piece(text[start : marker.start()], *opened[-1])
        start = marker.start()
        name, flags = marker.groups()
        if "1" in flags and name[:1] == "<":
            opened.append((Origin.SYSTEM if "3" in flags else Origin.USER, None))
        elif "1" in flags:
            opened.append((origins.of(header := _path(name), is_systems="3" in flags), header))
        elif "2" in flags and len(opened) > 1:
            opened.pop()
    yield Piece(text[start:], *opened[-1])


def with_absolute_paths(text: str, folder: Path) -> str:
    """Return the text with line markers that hold in any folder, and not only in this one."""
    start = os.fsencode(folder).decode("latin-1").rstrip("/")
    start = re.sub(r'[\\"\n]', lambda match: f"\\{ord(match[0]):03o}", start)
    places = [each.start(1) for each in _line_markers(text) if each[1][:1] not in "/<"]
    return f"{start}/".join(text[a:b] for a, b in pairwise([0, *places, len(text)]))


def marker_at(text: str, offset: int) -> str:
    """Return a line marker, on a line of its own, after which the text could go on from here."""
    *_, last = _line_markers(text[:offset])
    line = int(last[0].split()[1]) + text.count("\n", last.end(), offset) - 1
    return f'\n# {line} "{last[1]}"\n'


def files_read(text: str) -> list[Path]:
    """Return the files that the preprocessor included."""
    markers = (marker.groups() for marker in _line_markers(text))
    entered = dict.fromkeys(name for name, flags in markers if "1" in flags and name[:1] != "<")
    return [_path(name) for name in entered]


@functools.lru_cache(maxsize=4096)
def _path(quoted: str) -> Path:
    def unescape(match: re.Match[str]) -> str:
        return chr(int(match[1], 8)) if match[1] else {"n": "\n", "t": "\t"}.get(match[2], match[2])

    name = re.sub(r"\\(?:([0-3]?[0-7]{1,2})|(.))", unescape, quoted).partition("\0")[0]
    return Path(os.fsdecode(name.encode("latin-1")))


def _line_markers(text: str) -> Iterator[re.Match[str]]:
    """Return the line markers, but not the lines of raw strings that look like one."""
    return _outside_raw_strings(text) if _RAW_STRING.search(text) else _LINE_MARKER.finditer(text)


def _outside_raw_strings(text: str) -> Iterator[re.Match[str]]:
    start = 0
    for marker in _LINE_MARKER.finditer(text):
        if _RAW_STRING.search(text, start, marker.start()):
            ends = (token.end() for token in lex(text, start))
            start = next(end for end in ends if end >= marker.start())
        if start <= marker.start():
            start = marker.end()
            yield marker
