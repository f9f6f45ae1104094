"""A trace as a picture."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from .labels import clipped, clipped_apart, width_of
from .timeline import Slice, Timeline

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDTH = 9.0
_LETTERS_ACROSS = 143  # Of the labels on the bars, if the tracks had no names.
_BAR = 0.56
_MOST_TRACKS = 64
_MOST_ARROWS = 200
_COLOURS = ("#8ab8e0", "#f5b26b", "#8fce8f", "#e89a9a", "#c0a8dd", "#7fd3d3", "#e3d06f", "#eeb0d8")
_OTHER = "other work"
_EVENT = "event"
_FIXED_COLOURS = {
    "enqueue": "#555555",
    "synchronize": "#e2e2e2",
    _EVENT: "black",
    _OTHER: "#b9a89a",
}


def paint(timeline: Timeline, title: str, figure: Figure) -> None:
    """Draw a row of bars for each track, and the arrows between them."""
    tracks = timeline.tracks
    if len(tracks) > _MOST_TRACKS:
        title += f", the first {_MOST_TRACKS} of {len(tracks)} tracks"
    rows = {track: row for row, track in enumerate(tracks[:_MOST_TRACKS])}
    slices = [each for each in timeline.slices if each.track in rows]
    first = min((each.start_us for each in slices), default=0.0)
    length = max((each.end_us - first for each in slices), default=0.0) or 1.0
    unit, scale = ("s", 1e-6) if length > 5e6 else ("ms", 1e-3) if length > 5e3 else ("µs", 1.0)

    def position(time: float) -> float:
        return (time - first) * scale

    if any("task times" in each.details for each in slices):
        title += ", without times for the tasks of graphs"
    colours = _choose_colours(slices)
    figure.set_size_inches(_WIDTH, 1.3 + 0.5 * len(rows))
    from matplotlib.patches import Patch

    axes = figure.subplots()
    track_labels = clipped_apart(list(rows), 36)
    across = _LETTERS_ACROSS - 1.3 * max(map(width_of, track_labels))
    bars = defaultdict(list)
    # A block of other code's launches goes first, so that our work in it stays visible.
    for each in sorted(slices, key=lambda each: each.category != "other"):
        width = max(each.end_us - each.start_us, length / 1000)  # At least a pixel.
        name = _EVENT if each.category == "event" else each.name
        name = name if name in colours else _OTHER
        bars[rows[each.track], name].append((position(each.start_us), width * scale))
        if len(each.name) + 1 <= (letters := int(across * width / length)):
            middle = position((each.start_us + each.end_us) / 2)
            _label(axes, each, middle, rows[each.track], letters)
    for (row, name), spans in bars.items():
        # Outlines tell neighbours apart, but would hide a crowd's colour.
        outline = 0.4 if len(slices) < 300 and name != "enqueue" else 0.0
        style = {"facecolor": colours[name], "edgecolor": "#444444", "linewidth": outline}
        axes.broken_barh(spans, (row - _BAR / 2, _BAR), **style)  # type: ignore[arg-type]

    arrows = [each for each in timeline.arrows if all(end.track in rows for end in each)]
    if len(arrows) > _MOST_ARROWS:
        title += f", without its {len(arrows)} event waits"
        arrows = []
    for source, target in arrows:
        tail, head = rows[source.track], rows[target.track]
        edge = _BAR / 2 * ((head > tail) - (head < tail))
        axes.annotate(
            "",
            (position(target.start_us), head - edge),
            (position(source.end_us), tail + edge),
            arrowprops={
                "arrowstyle": "-|>",
                "linewidth": 0.8,
                "shrinkA": 0,
                "shrinkB": 0,
                "color": "black",
            },
        )

    axes.set_yticks(range(len(rows)), track_labels)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlim(-0.01 * length * scale, 1.01 * length * scale)
    axes.set_xlabel(f"{unit} on {title}")
    axes.spines[["top", "right"]].set_visible(False)
    drawn = {name for _, name in bars}
    names = [name for name in colours if name in drawn]
    labels = clipped_apart(names, 34)
    legend = [Patch(color=colours[n], label=label) for n, label in zip(names, labels, strict=True)]
    if legend:
        columns = 4 if max(map(len, labels)) < 24 else 3
        axes.legend(
            handles=legend, loc="lower right", bbox_to_anchor=(1, 1), ncols=columns, frameon=False
        )


def _choose_colours(slices: list[Slice]) -> dict[str, str]:
    """Give a colour of its own to the work that takes longest."""
    totals: defaultdict[str, float] = defaultdict(float)
    for each in slices:
        if each.category != "event" and each.name not in _FIXED_COLOURS:
            totals[each.name] += each.end_us - each.start_us
    longest = set(sorted(totals, key=totals.__getitem__, reverse=True)[: len(_COLOURS)])
    in_order = (name for name in totals if name in longest)
    return dict(zip(in_order, _COLOURS, strict=False)) | _FIXED_COLOURS


def _label(axes: Axes, each: Slice, x: float, y: float, letters: int) -> None:
    """Write the name on a bar, and below it the shape of its result if there is room."""
    arrays = [*each.details.get("writes", ()), *each.details.get("reads", ())]
    shape = next((text for text in arrays if "[" in text), "")
    text = f"{each.name}\n{shape}" if 0 < len(shape) < letters else each.name
    if "task times" in each.details:
        text += "\n" + clipped(", ".join(each.details["tasks"]), letters)
    colour = "white" if each.category == "enqueue" else "black"
    axes.text(x, y, text, ha="center", va="center", fontsize=7, color=colour)
