"""The text of a file, however an editor or a spreadsheet has saved it."""

from __future__ import annotations

from typing import NamedTuple


class Decoded(NamedTuple):
    """A file's text, without a byte order mark, and the encoding that it had."""

    text: str
    encoding: str


def decode(data: bytes) -> Decoded:
    """Follow the byte order mark, or take the first encoding that fits. The last always does."""
    if data.isascii():  # Importing the library takes longer than preprocessing a source.
        return Decoded(data.decode(), "utf-8")
    # Unlike a statistical detector, this never takes valid UTF-8 for something else.
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=["utf-8", "gb18030", "iso-8859-1"])
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")


def source_text(data: bytes) -> str:
    """Return the text of a source file, with plain line ends."""
    return decode(data).text.replace("\r\n", "\n").replace("\r", "\n")
