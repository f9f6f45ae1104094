"""A profile as a picture: the pipes of one core over time, and a roofline."""

from __future__ import annotations

from collections import Counter
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from .labels import clipped
from .profile_launch import ProfiledLaunch
from .profile_model import PIPES
from .tables import with_range

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_LINES = 8
_MOST_POINTS = 10
_MOST_BARS = 30
_OTHER = "#bbbbbb"


def paint(
    launches: list[ProfiledLaunch], chosen: ProfiledLaunch, where: str, figure: Figure
) -> None:
    """Draw the pipes of `chosen`, and the longest launches under its roof."""
    if chosen.estimate_us is None:
        _bars(launches, where, figure)
        return
    figure.set_size_inches(9, 7)
    above, below = figure.subplots(2, 1, height_ratios=(2, 3))
    estimate = with_range(chosen.estimate_us, chosen.low_us, chosen.high_us)
    figure.suptitle(
        f"{clipped(chosen.kernel, 50)} on {where}\nestimate {estimate} µs; {chosen.bottleneck}"
    )
    _pipes(above, chosen)
    _roofline(below, launches, chosen)


def _place(each: dict[str, Any]) -> str:
    return f"{clipped(PurePath(each['file']).name, 24)}:{each['line']}" if each["file"] else ""


def _pipes(axes: Axes, launch: ProfiledLaunch) -> None:
    from matplotlib.patches import Patch

    totals: Counter[str] = Counter()
    for each in launch.pipes:
        totals[_place(each)] += each["end_us"] - each["start_us"]
    longest = [place for place, _ in totals.most_common(_MOST_LINES) if place]
    colours = {place: f"C{number + (number > 6)}" for number, place in enumerate(longest)}
    for row, pipe in enumerate(PIPES):
        own = [each for each in launch.pipes if each["pipe"] == pipe]
        axes.broken_barh(
            [(each["start_us"], each["end_us"] - each["start_us"]) for each in own],
            (row - 0.35, 0.7),
            facecolors=[colours.get(_place(each), _OTHER) for each in own] or _OTHER,
            linewidth=0,
        )
    axes.set_yticks(range(len(PIPES)), PIPES)
    axes.set_ylim(len(PIPES) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.set_xlabel("estimated µs")
    is_cut = len(launch.pipes) >= 2000
    axes.set_title("The pipes of one core, " + ("as block 0 begins" if is_cut else "in block 0"))
    handles = [Patch(color=colour, label=place) for place, colour in colours.items()]
    if len(totals) > len(colours):
        handles.append(Patch(color=_OTHER, label="other lines" if colours else "all lines"))
    if handles:
        axes.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _roofline(axes: Axes, launches: list[ProfiledLaunch], chosen: ProfiledLaunch) -> None:
    from matplotlib.ticker import NullFormatter

    peak, bandwidth = chosen.roofline["peak_gops"], chosen.roofline["peak_gb_per_s"]
    ridge = peak / bandwidth
    distinct = {(each.kernel, each.estimate_us): each for each in launches if each.roofline}
    others = sorted(distinct.values(), key=lambda each: -(each.estimate_us or 0))
    others = [each for each in others if each != chosen]
    intensities = [ridge]
    for launch in [chosen, *others][:_MOST_POINTS]:
        # A logarithmic axis has no 0.
        operations, moved = (max(launch.roofline[name], 1) for name in ("operations", "gm_bytes"))
        times = launch.estimate_us, launch.high_us, launch.low_us
        rate, low, high = (operations / (us or 1) / 1e3 for us in times)
        intensities.append(operations / moved)
        axes.errorbar(
            intensities[-1],
            rate,
            [[max(rate - low, 0)], [max(high - rate, 0)]],
            marker="o" if launch is chosen else ".",
            capsize=3,
            label=f"{clipped(launch.kernel, 24)}\n{with_range(times[0], times[2], times[1])} µs",
        )
    left, right = min(intensities) / 4, max(intensities) * 4
    axes.plot([left, ridge, right], [left * bandwidth, peak, peak], "k", label="the model's peaks")
    axes.set(xscale="log", yscale="log", xlim=(left, right))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: f"{value:.10g}")
        axis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("operations for each byte of GM")
    axes.set_ylabel("estimated operations a ns, with range")
    axes.set_title("Roofline")
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _bars(launches: list[ProfiledLaunch], where: str, figure: Figure) -> None:
    totals: dict[str, float] = {}
    for each in launches:
        totals[each.kernel] = totals.get(each.kernel, 0) + (each.measured_us or 0)
    names = sorted(totals, key=totals.__getitem__)[-_MOST_BARS:]
    figure.set_size_inches(7, 1.5 + 0.3 * len(names))
    axes = figure.subplots()
    axes.barh(range(len(names)), [totals[name] for name in names])
    axes.set_yticks(range(len(names)), [clipped(name, 40) for name in names])
    axes.set_xlabel("measured µs, all launches together")
    axes.set_title(f"Launches on {where}")
