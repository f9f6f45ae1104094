"""A sweep as a picture: lines for one parameter, and heat maps for more."""

from __future__ import annotations

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InvalidArgumentError
from .cells import name_of, to_literal
from .columns import Row, result_columns
from .labels import clipped, clipped_apart, width_of
from .tables import rounded

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Normalize
    from matplotlib.figure import Figure

    from .sweep_result import Sweep

_MOST_MAPS = 24
_MOST_TICKS = 16
_BEST = "#d62728"
_GREY = "#dddddd"


class _Axis:
    """The distinct values of a parameter: numbers in rising order, and others as they came."""

    def __init__(self, name: str, rows: list[Row]) -> None:
        self.name = name
        self.values = list({self._key(row): row[name] for row in rows}.values())
        self.is_numeric = all(
            isinstance(value, int | float | np.integer | np.floating)
            and not isinstance(value, bool)
            and (isinstance(value, int) or math.isfinite(value))
            for value in self.values
        )
        if self.is_numeric:
            self.values.sort()
        self._places = {self._key({name: value}): n for n, value in enumerate(self.values)}

    def __len__(self) -> int:
        return len(self.values)

    def place(self, row: Row) -> int:
        return self._places[self._key(row)]

    def label(self, place: int) -> str:
        return self._labels[place]

    @property
    def inches(self) -> float:
        """About how long the longest label is."""
        return 0.075 * max(map(width_of, self._labels))

    @functools.cached_property
    def _labels(self) -> list[str]:
        texts = [f"{each:g}" if isinstance(each, float) else name_of(each) for each in self.values]
        if len(set(texts)) < len(texts):
            texts = [name_of(each) for each in self.values]
        return clipped_apart(texts, 24)

    def mark(self, axis: Any, positions: Any = None, places: Sequence[int] = ()) -> None:
        """Put the name and as many values as fit along an axis of a plot."""
        places = places or range(0, len(self), math.ceil(len(self) / _MOST_TICKS))
        labels = [self.label(place) for place in places]
        axis.set_ticks([positions[n] if positions else n for n in places], labels)
        axis.set_ticks([], minor=True)
        axis.set_label_text(clipped(self.name, 40))

    def _key(self, row: Row) -> object:
        """Tell apart also those arrays and functions that have the same name."""
        value = row[self.name]
        has_only_name = not isinstance(value, str) and to_literal(value)[0] in "'\""
        return id(value) if has_only_name else to_literal(value)


def paint(sweep: Sweep, figure: Figure) -> None:
    """Choose the kind of picture by how many parameters vary."""
    if not sweep.rows:
        raise InvalidArgumentError("this sweep has no points to plot")
    axes = _varying(sweep)
    title = sweep._summary()
    if best := sweep.best:
        point = [f"{clipped(a.name, 24)}={a.label(a.place(best))}" for a in axes]
        title += "\nbest: " + _in_lines([*point, f"{sweep._ranked_time(best)} µs"], 60)
    (_lines if len(axes) == 1 else _heat_maps)(sweep, axes, title, figure)


def _varying(sweep: Sweep) -> list[_Axis]:
    """Return the parameters that tell the points apart. A column of notes does not."""
    axes = [_Axis(name, sweep.rows) for name in sweep.parameters]

    def distinct(some: list[_Axis]) -> int:
        return len({tuple(axis.place(row) for axis in some) for row in sweep.rows})

    points = distinct(axes)
    for axis in axes[::-1]:
        others = [other for other in axes if other is not axis]
        if others and distinct(others) == points:
            axes = others
    return axes or [_Axis("backend", sweep.rows)]


def _lines(sweep: Sweep, varying: list[_Axis], title: str, figure: Figure) -> None:
    [x] = varying
    results = result_columns(sweep.parameters)
    positions = [float(value) for value in x.values] if x.is_numeric else list(range(len(x)))
    # Values that grow by factors, as powers of two do, get a logarithmic axis. That has no 0.
    is_log = positions[0] >= 0 and positions[len(x) // 2] < 0.35 * positions[-1]
    if is_log and positions[0] == 0:
        positions, is_log = list(range(len(x))), False
    rows = sorted(sweep.rows, key=x.place)
    good = [row for row in rows if row["error"] is None]
    failed = [positions[x.place(row)] for row in sweep.rows if row["error"] is not None]
    figure.set_size_inches(7, 4 + x.inches / 2)
    axes = figure.subplots()
    if has_estimates := bool(sweep.shortlist):
        middle, low, high = np.array([sweep._estimate(row) or [math.nan] * 3 for row in rows]).T
        axes.errorbar(
            [positions[x.place(row)] for row in rows],
            middle,
            np.maximum([middle - low, high - middle], 0),
            marker="o",
            markersize=4 if len(good) < 50 else 0,
            linestyle="-" if x.is_numeric else ":",
            capsize=3,
            label="estimate and range",
        )
    sides = {"device": "device", "host": "host"}
    if has_estimates:
        sides = {"device": "measured: the host's\ntime to emulate it"}
    for side, label in sides.items() if good else ():
        axes.errorbar(
            [positions[x.place(row)] for row in rows],
            [_time(row, side) for row in rows],
            [(row[results[f"{side}_spread_us"]] or 0) / 2 for row in rows],
            marker="o",
            markersize=4 if len(good) < 50 else 0,
            linestyle="-" if x.is_numeric else ":",
            elinewidth=0.6,
            label=label,
            color="#999999" if has_estimates else None,
        )
    if best := sweep.best:
        time = _ranking(sweep)(best)
        at = positions[x.place(best)], best["host_us"] if math.isnan(time) else time
        axes.plot(*at, "o", markersize=11, fillstyle="none", color=_BEST, label="best")
    if failed:
        foot = {"transform": axes.get_xaxis_transform(), "color": "black"}
        axes.plot(failed, [0.03] * len(failed), "x", label="failed", **foot)  # type: ignore[arg-type]

    axes.set_xscale("log" if is_log else "linear")
    x.mark(axes.xaxis, positions, _spaced(np.log(positions) if is_log else positions))
    drawn = [time for side in sides for time in _times(rows, functools.partial(_time, side=side))]
    if _is_wide(drawn + _times(rows, _ranking(sweep))):
        axes.set_yscale("log")
        _plain_numbers(axes.yaxis)
    else:
        axes.set_ylim(bottom=0)
    axes.set_ylabel("µs" if has_estimates else "µs (median and spread)")
    axes.set_title(title)
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _heat_maps(sweep: Sweep, varying: list[_Axis], title: str, figure: Figure) -> None:
    # The two longest parameters span each map.
    spanning = sorted(varying, key=len, reverse=True)[:2]
    y, x = (axis for axis in varying if axis in spanning)
    others = [axis for axis in varying if axis not in spanning]
    groups = defaultdict(list)
    for row in sweep.rows:
        groups[tuple(axis.place(row) for axis in others)].append(row)
    if len(groups) > _MOST_MAPS:
        raise InvalidArgumentError(
            f"{', '.join(axis.name for axis in others)} would need {len(groups)} heat maps, but "
            f"the most is {_MOST_MAPS}; keep fewer of .rows, or plot them with pandas"
        )
    across = len(groups) if len(groups) <= 3 else math.ceil(math.sqrt(len(groups)))
    down = math.ceil(len(groups) / across)
    width = min(1.3 + 0.6 * len(x), 8) + max(y.inches, x.inches / 2)
    height = min(1.3 + 0.35 * len(y), 6) + x.inches / 2 + 0.15 * len(others)
    figure.set_size_inches(max(across * width + 1, 5.5), down * height + 0.7)
    from matplotlib.colors import LogNorm, Normalize

    ranking, label = _ranking(sweep), "device µs"
    times = _times(sweep.rows, ranking)
    scale = (LogNorm if _is_wide(times) else Normalize)(
        min(times, default=0), max(times, default=1)
    )
    maps = list(figure.subplots(down, across, squeeze=False).flat)
    best, gap = sweep.best, "no work"
    if best and (estimate := sweep._estimate(best)):
        middle, low, high = estimate
        label, gap = "estimated µs", "unknown"
        if middle:
            label += f" (range: {low / middle:.2g}x to {high / middle:.2g}x)"
        title += "\nthe measured times are the host's, and are not drawn"
    for axes, (places, rows) in zip(maps, sorted(groups.items()), strict=False):
        _heat_map(axes, x, y, rows, best, scale, ranking, gap)
        pairs = zip(others, places, strict=True)
        fixed = [f"{clipped(axis.name, 16)}={axis.label(place)}" for axis, place in pairs]
        axes.set_title(_in_lines(fixed, 6 * len(x)), fontsize=9)
    for axes in maps[len(groups) :]:
        axes.set_axis_off()
    if times:
        bar = figure.colorbar(maps[0].images[0], ax=maps, label=label)
        if isinstance(scale, LogNorm):
            _plain_numbers(bar.ax.yaxis)
    figure.suptitle(title)


def _heat_map(
    axes: Axes,
    x: _Axis,
    y: _Axis,
    rows: list[Row],
    best: Row | None,
    scale: Normalize,
    ranking: Callable[[Row], float],
    gap: str,
) -> None:
    from matplotlib import colormaps
    from matplotlib.patches import Rectangle

    times = np.full((len(y), len(x)), np.nan)
    notes = {}
    for row in rows:
        cell = y.place(row), x.place(row)
        times[cell] = np.fmin(times[cell], ranking(row))
        notes[cell] = gap if row["error"] is None else "failed"
        if row is best:
            corner = cell[1] - 0.5, cell[0] - 0.5
            axes.add_patch(
                Rectangle(corner, 1, 1, fill=False, color=_BEST, lw=2, clip_on=False, zorder=3)
            )
    colours = colormaps["viridis_r"].with_extremes(bad=_GREY)
    axes.imshow(times, colours, scale, aspect="auto", origin="lower", interpolation="nearest")
    if len(x) <= 12 and len(y) <= 20:
        for cell in np.ndindex(len(y), len(x)):
            time = times[cell]
            text = notes.get(cell, "") if np.isnan(time) else rounded(time)
            colour = "white" if not np.isnan(time) and scale(time) > 0.45 else "black"
            axes.text(cell[1], cell[0], text, ha="center", va="center", fontsize=8, color=colour)
    x.mark(axes.xaxis)
    y.mark(axes.yaxis)


def _in_lines(parts: list[str], letters: int) -> str:
    """Join with commas, and begin a new line where a part would not fit."""
    lines: list[str] = []
    for part in parts:
        if lines and width_of(f"{lines[-1]}, {part}") <= letters:
            lines[-1] += f", {part}"
        else:
            lines.append(part)
    return ",\n".join(lines)


def _time(row: Row, side: str) -> float:
    """Return NaN, which leaves a gap, where a point has failed or has had nothing to time."""
    return (row["error"] is None and row[f"{side}_us"]) or math.nan


def _ranking(sweep: Sweep) -> Callable[[Row], float]:
    """Return what gives the time by which the best row was chosen."""
    if sweep.shortlist:
        return lambda row: (sweep._estimate(row) or [math.nan])[0]
    return functools.partial(_time, side="device")


def _times(rows: list[Row], time_of: Callable[[Row], float]) -> list[float]:
    return [time for row in rows if not math.isnan(time := time_of(row))]


def _spaced(positions: Any) -> list[int]:
    """Choose those of some rising positions that leave room for their labels."""
    chosen = [0]
    for place, position in enumerate(positions):
        if position - positions[chosen[-1]] > (positions[-1] - positions[0]) / (_MOST_TICKS + 0.5):
            chosen.append(place)
    return chosen


def _is_wide(times: list[float]) -> bool:
    return bool(times) and 20 * min(times) < max(times)


def _plain_numbers(axis: Any) -> None:
    """Label a logarithmic axis without TeX."""
    from matplotlib.ticker import LogLocator, NullFormatter

    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1e4 * low else (1,)))
    axis.set_major_formatter(lambda value, _: f"{value:.10g}")
    axis.set_minor_formatter(NullFormatter())
