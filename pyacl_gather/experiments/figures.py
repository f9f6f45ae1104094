"""What all pictures share. matplotlib is optional, and its global state is left alone."""

from __future__ import annotations

import importlib.util
import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from . import files, fonts
from .labels import separate_ticks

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


def draw(path: files.PathLike | None, paint: Callable[[Figure], None]) -> Figure | None:
    """Have `paint` size and fill a new figure. Save that, or without a path return it."""
    target = None if path is None else files.output_path(path, SUFFIXES)
    require_matplotlib()
    from matplotlib import rc_context
    from matplotlib.text import Text

    from .notebook_figure import NotebookFigure

    # A $ in a user's text is not TeX.
    with rc_context({"text.parse_math": False, "text.usetex": False, "font.size": 9}):
        figure = NotebookFigure(dpi=110, layout="constrained")
        paint(figure)
        for text in figure.findobj(Text):
            text.set_text("\n".join(map(fonts.drawable, text.get_text().split("\n"))))
            text.set_fontfamily(fonts.families_for(text.get_text()))
        separate_ticks(figure)
        if target is None:
            return figure
        picture = io.BytesIO()
        figure.savefig(picture, format=target.suffix[1:].lower())
    files.write(target, picture.getvalue())
    return None
