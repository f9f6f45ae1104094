"""The tokens of the user's own files in preprocessed C++, with edits that keep every line.

Text has one character for each byte, so that any encoding passes through unchanged.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from .lexer import lex, tokenize, unescaped
from .preprocessed import Origin, Origins, pieces

_UNROLL = re.compile(r"#\s*pragma\s+(no)?unroll\b")
_DIALECT = re.compile(r"\b__(?:global|ubuf|sim[td]_vf|aicpu)__\b")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_KEYWORD_TEXT = """
    return else do case throw new delete co_return co_await co_yield and or not if while for switch
"""
#: An expression can follow these, though they look like names.
KEYWORDS = frozenset(_KEYWORD_TEXT.split())


def _as_read(match: re.Match[str]) -> str:
    """Return a token on one line, and a name in UTF-8, where GCC writes escapes."""
    if match["word"] and "\\" in match[0]:
        return re.sub(r"(\\u.{4}|\\U.{8})+", _in_utf8, match[0])
    if "\n" not in match[0]:
        return match[0]
    escaped = re.sub(r'[\\"\r\n]', lambda each: f"\\{ord(each[0]):03o}", match["raw"])
    return f'{match["prefix"] or ""}"{escaped}"'


def _in_utf8(escapes: re.Match[str]) -> str:
    return unescaped(escapes[0]).encode(errors="surrogatepass").decode("latin-1")


def _pieces(text: str, include_dir: Path) -> Iterator[tuple[str, bool]]:
    """Cut the text at its line markers, and say of each piece whether the user wrote it."""
    for piece in pieces(text, Origins(toolkit=[include_dir])):
        if piece.origin is Origin.TOOLKIT:
            yield piece.text.replace("__ubuf__", " " * len("__ubuf__")), False
        else:
            # Build systems also pass the user's own headers with -isystem.
            yield piece.text, piece.origin is Origin.USER or bool(_DIALECT.search(piece.text))


class Tokens:
    """Indexing gives a token's original text on one line, and an empty string beyond either end."""

    def __init__(self, text: str, include_dir: Path | None = None) -> None:
        """Without `include_dir`, the folder of our headers, all the text counts as the user's."""
        self._texts: list[str] = []
        self._written: list[str] = []
        self._gaps: list[str] = []
        gap: list[str] = []
        for piece, is_users in _pieces(text, include_dir) if include_dir else [(text, True)]:
            if not is_users:
                gap.append(piece)
                continue
            for match in lex(piece):
                if match["gap"] is None:
                    self._gaps.append("".join(gap))
                    self._texts.append(_as_read(match))
                    self._written.append(match[0])
                    gap.clear()
                else:
                    gap.append(" " * len(match[0]) if _UNROLL.match(match[0]) else match[0])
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

    def offset(self, at: int) -> int:
        """Return where a token starts in the text, before any edit."""
        return sum(map(len, self._gaps[: at + 1])) + sum(map(len, self._written[:at]))

    def words(self, within: range) -> list[str]:
        """Return a range as `tokenize` would."""
        return tokenize(self.text(within.start, within.stop))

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
