"""Labels that fit their place in a picture, and can still be told apart."""

from __future__ import annotations

import itertools
import math
import os
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import fonts

if TYPE_CHECKING:
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

_SLANT = 40
_GAP_PIXELS = 3


def clipped(text: str, most: int) -> str:
    """Return text that can be drawn on one line, and is at most this many Latin letters wide."""
    line = fonts.drawable(" ".join(text.split())[: 4 * most])
    if width_of(line) <= most:
        return line
    ends = itertools.accumulate(map(width_of, line))
    return f"{line[: sum(end < most for end in ends)]}…"


def clipped_apart(texts: Sequence[str], most: int) -> list[str]:
    """Clip each text. Those that would then look alike lose their middle, or get a number."""
    labels = [clipped(text, most) for text in texts]
    for places in _alike(labels):
        shared = len(os.path.commonprefix([texts[place] for place in places]))  # noqa: RUF071
        head = most // 3
        for place in places:
            text = texts[place]
            if (cut := min(shared - 2, len(text) - (most - head - 1))) > head:
                labels[place] = clipped(f"{text[:head]}…{text[cut:]}", most)
    for places in _alike(labels):
        for number, place in enumerate(places, 1):
            labels[place] += f" #{number}"
    return labels


def width_of(text: str) -> int:
    """Count the letters of a text, and Chinese ones twice."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def separate_ticks(figure: Figure) -> None:
    """Lay the figure out. Where labels that we have placed collide, slant them, then drop some."""
    from matplotlib.ticker import FixedLocator

    every_axis = (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis))
    ours = [axis for axis in every_axis if isinstance(axis.get_major_locator(), FixedLocator)]
    figure.draw_without_rendering()
    while any([_make_room(axis) for axis in ours]):  # noqa: C419 (each must have its turn)
        figure.draw_without_rendering()


def _alike(labels: list[str]) -> list[list[int]]:
    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[label].append(place)
    return [each for each in places.values() if len(each) > 1]


def _make_room(axis: Axis) -> bool:
    """Return whether anything had to change."""
    labels, ticks = axis.get_ticklabels(), axis.get_ticklocs()
    if len(labels) < 2:
        return False
    is_x = axis is axis.axes.xaxis
    is_slanted = bool(labels[0].get_rotation())
    points = [(tick, tick) for tick in ticks]
    pixels = axis.axes.transData.transform(points)[:, 0 if is_x else 1]
    if is_slanted:
        line = labels[0].get_fontproperties().get_size_in_points() * axis.axes.figure.dpi / 72
        sizes = [line / math.sin(math.radians(_SLANT))] * len(labels)
    else:
        boxes = [label.get_window_extent() for label in labels]
        sizes = [box.width + _GAP_PIXELS if is_x else box.height for box in boxes]
    kept = [0]
    for place in range(1, len(labels)):
        room = abs(pixels[place] - pixels[kept[-1]])
        if room >= (sizes[place] + sizes[kept[-1]]) / 2 + _GAP_PIXELS:
            kept.append(place)
    if len(kept) == len(labels):
        return False
    if is_x and not is_slanted:
        for label in labels:
            label.set(rotation=_SLANT, ha="right", rotation_mode="anchor")
    else:
        texts = [labels[place].get_text() for place in kept]
        axis.set_ticks(ticks[kept], texts)
        for label in axis.get_ticklabels():
            label.set_fontfamily(fonts.families_for(label.get_text()))
    return True
