"""What all pictures share. matplotlib is optional, and its global state is left alone."""

from __future__ import annotations

import contextlib
import importlib.util
import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import files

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

    # A $ in a user's text is not TeX.
    with rc_context({"text.parse_math": False, "text.usetex": False, "font.size": 9}):
        figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
        yield figure
        picture = io.BytesIO()
        figure.savefig(picture, format=target.suffix[1:].lower())
    files.write(target, picture.getvalue())


def clipped(text: str, most: int) -> str:
    """Return text on one line, of at most this many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"
