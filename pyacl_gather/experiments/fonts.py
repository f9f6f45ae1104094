"""Fonts for any text in a picture. matplotlib looks only in those that it is told of."""

from __future__ import annotations

import contextlib
import functools
import unicodedata
from pathlib import Path

# Control codes and non-characters, which XML forbids, and bytes that were no text.
_NEVER_DRAWN = ("Cc", "Cs", "Cn")


def drawable(text: str) -> str:
    """Spell what no installed font can show as Python does, so that labels do not look alike."""
    return "".join(
        letter
        if unicodedata.category(letter) not in _NEVER_DRAWN and _families_with(letter)
        else ascii(letter)[1:-1]
        for letter in text
    )


def families_for(text: str) -> list[str]:
    """Return matplotlib's font families, and then those that the text needs besides."""
    needed = (family for letter in text.replace("\n", "") for family in _families_with(letter))
    return list(dict.fromkeys([*_chosen_families(), *needed]))


def _chosen_families() -> tuple[str, ...]:
    from matplotlib import rcParams

    return tuple(rcParams["font.family"])


def _families_with(letter: str) -> tuple[str, ...]:
    """Return a family that has the letter, if there is one."""
    return _search(letter, _chosen_families())


@functools.cache
def _search(letter: str, chosen: tuple[str, ...]) -> tuple[str, ...]:
    if letter.isascii():
        return chosen
    from matplotlib.font_manager import FontProperties, findfont, get_font

    for family in chosen:
        if get_font(findfont(FontProperties(family=[family]))).get_char_index(ord(letter)):
            return (family,)
    for family, path in _installed():
        with contextlib.suppress(OSError, RuntimeError):  # It has been removed since.
            if get_font(path).get_char_index(ord(letter)):
                return (family,)
    return ()


@functools.cache
def _installed() -> list[tuple[str, str]]:
    """Return the name and file of each family's plain face: sans-serif and Chinese ones first."""
    from matplotlib import get_data_path
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib lists the fonts on its first run, and misses those that are installed later.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with contextlib.suppress(Exception):  # It cannot scale bitmaps, such as coloured emoji.
            fontManager.addfont(path)
    plain: dict[str, str] = {}
    for font in sorted(fontManager.ttflist, key=lambda font: font.weight not in (400, "normal")):
        # Its own are for formulas, or have a box for every letter.
        if font.style == "normal" and not Path(font.fname).is_relative_to(get_data_path()):
            plain.setdefault(font.name, font.fname)
    return sorted(
        plain.items(), key=lambda font: ("Sans" not in font[0], " SC" not in font[0], font)
    )
