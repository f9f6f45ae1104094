"""What all pictures share. matplotlib is optional, and its global state is left alone."""

from __future__ import annotations

import contextlib
import importlib.util
import io
import itertools
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import files, fonts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf")


def require_matplotlib() -> None:
    """Say how to get it, if it is missing."""
    if importlib.util.find_spec("matplotlib") is None:
        raise ModuleNotFoundError(
            "pictures need matplotlib; run pip install matplotlib, which is the extra [plot]",
            name="matplotlib",
        )


@contextlib.contextmanager
def drawing(path: files.PathLike, width: float, height: float) -> Iterator[Figure]:
    """Yield a figure of this size in inches, and save it afterwards."""
    target = files.output_path(path, SUFFIXES)
    require_matplotlib()
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    # A $ in a user's text is not TeX.
    with rc_context({"text.parse_math": False, "text.usetex": False, "font.size": 9}):
        figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
        yield figure
        for text in figure.findobj(Text):
            text.set_text("\n".join(map(fonts.drawable, text.get_text().split("\n"))))
            text.set_fontfamily(fonts.families_for(text.get_text()))
        picture = io.BytesIO()
        figure.savefig(picture, format=target.suffix[1:].lower())
    files.write(target, picture.getvalue())


def clipped(text: str, most: int) -> str:
    """Return text that can be drawn on one line, and is at most this many Latin letters wide."""
    require_matplotlib()
    line = fonts.drawable(" ".join(text.split())[: 4 * most])
    if width_of(line) <= most:
        return line
    ends = itertools.accumulate(map(width_of, line))
    return f"{line[: sum(end < most for end in ends)]}…"


def width_of(text: str) -> int:
    """Count the letters of a text, and Chinese ones twice."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
