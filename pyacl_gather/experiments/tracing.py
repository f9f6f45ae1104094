"""`trace`: a timeline of the host and the streams, in Chrome's trace format."""

from __future__ import annotations

import functools
import json
import reprlib
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, overload

from .._toolkit.extension import lib
from ..errors import AclError, ArgumentTypeError, InvalidArgumentError
from ..runtime.streams import Stream
from . import figures, files
from .observers import Observer
from .timeline import Slice, Timeline
from .trace_pipes import TracedPipes

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from typing_extensions import Self

#: Version 2 adds the estimated pipes. A trace without them is written as version 1.
FORMAT_VERSION = 2

_PROCESS = 1
_TICK = 0.001  # The format's finest step, a nanosecond.


def trace(path: files.PathLike | None = None) -> Trace:
    """Return a context manager that records all threads' copies, operators, kernels and waits.

    Leaving it synchronises the streams that were used, and writes `path`, also after an error:
    a picture for ``.png``, ``.svg`` or ``.pdf``, and else JSON that Perfetto opens. If the
    trace lacks any work, that is then an error. The JSON also shows the estimated pipes of the
    launches that a `profile` sees.
    """
    return Trace(path)


class Trace:
    """What `trace` records. It can be read once its ``with`` block has ended."""

    def __init__(self, path: files.PathLike | None) -> None:
        self._path = None if path is None else files.output_path(path)
        self._is_picture = self._path is not None and self._path.suffix.lower() in figures.SUFFIXES
        if self._is_picture:
            figures.require_matplotlib()
        self._names: dict[tuple[int, int], str] = {}
        self._tracer: Observer | None = None
        self._timeline: Timeline | None = None
        self._pipes: TracedPipes | None = None
        self._estimates: list[dict[str, Any]] = []

    @property
    def slices(self) -> list[Slice]:
        """All that took time, each with `name`, `track`, `start_us`, `end_us` and `details`."""
        return self._finished().slices

    def name_stream(self, stream: Stream, name: str) -> None:
        """Name a stream's track, before the block ends, in place of the name that it would get."""
        if not isinstance(stream, Stream):
            raise ArgumentTypeError(f"stream is {reprlib.repr(stream)}; pass a Stream")
        if self._timeline is not None:
            raise InvalidArgumentError("this trace has ended; name its streams inside the block")
        self._names[stream.device.id, stream.handle] = str(name)

    def save(self, path: files.PathLike) -> None:
        """Write the JSON. A failure leaves an existing file as it was."""
        measured = _events(self._finished(), self._title())
        events = ",\n".join(map(json.dumps, [*measured, *self._estimates]))
        header = files.header("trace", FORMAT_VERSION if self._estimates else 1, self._environment)
        about = json.dumps(header | ({"incomplete": gaps} if (gaps := self._gaps()) else {}))
        text = (
            f'{{"traceEvents": [\n{events}\n],\n"displayTimeUnit": "ns",\n"otherData": {about}}}\n'
        )
        files.write(files.output_path(path), text.encode())

    @overload
    def plot(self, path: None = None) -> Figure: ...
    @overload
    def plot(self, path: files.PathLike) -> None: ...
    def plot(self, path: files.PathLike | None = None) -> Figure | None:
        """Draw the timeline into a ``.png``, ``.svg`` or ``.pdf`` file. Needs matplotlib.

        Without a path it returns the figure, which a notebook shows.
        """
        from .timeline_plot import paint

        return figures.draw(path, functools.partial(paint, self._finished(), self._title()))

    def __enter__(self) -> Self:
        if self._tracer is not None or self._timeline is not None:
            raise InvalidArgumentError("this trace has been used; call trace() again")
        self._environment = files.environment()
        self._tracer = Observer(lib.pg_tracer_create)
        self._zero = time.clock_gettime(time.CLOCK_MONOTONIC) * 1e6
        self._tracer.start()
        self._pipes = TracedPipes(self._zero)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        assert self._tracer is not None and self._pipes is not None
        if lib.pg_is_forked():
            return
        with self._tracer as tracer:
            try:
                tracer.finish() if error is None else tracer.abandon(error)
            finally:
                self._estimates, self._pipes = self._pipes.end(), None
                self._timeline = Timeline(tracer.report(), self._zero, self._names)
                if self._path:
                    (self.plot if self._is_picture else self.save)(self._path)
        if error is None and (gaps := self._gaps()):
            raise AclError(f"the trace is incomplete: {gaps}. All else is in it.")

    def __getstate__(self) -> dict[str, Any]:
        if self._tracer is not None and self._timeline is None:
            raise ArgumentTypeError("this trace is recording; copy it after its with block")
        return vars(self) | {"_tracer": None, "_names": dict(self._names)}

    def __repr__(self) -> str:
        if (timeline := self._timeline) is None:
            return f"<Trace: {'recording' if self._tracer else 'not started'}>"
        counts: dict[str, list[Any]] = {
            "slice": timeline.slices,
            "stream": timeline.stream_tracks,
            "wait": timeline.arrows,
        }
        text = ", ".join(f"{len(of)} {what}{'s' * (len(of) != 1)}" for what, of in counts.items())
        return f"<Trace: {text} on {self._title()}>"

    def _finished(self) -> Timeline:
        if self._timeline is None:
            raise InvalidArgumentError("this trace has not ended; read it after its with block")
        return self._timeline

    def _title(self) -> str:
        return "{backend} ({soc})".format(**self._environment) + ", incomplete" * bool(self._gaps())

    def _gaps(self) -> str:
        timeline, gaps = self._finished(), []
        if timeline.left_out:
            gaps.append(f"it was full before its last {timeline.left_out} slices, so trace less")
        if timeline.untimed:
            gaps.append(f"{timeline.untimed} launches are missing, since they got no time")
        return "; ".join(gaps)


def _events(timeline: Timeline, title: str) -> Iterator[dict[str, Any]]:
    """Yield the tracks' names, the slices, and two ends for each arrow."""
    names = timeline.tracks
    tracks = {name: {"pid": _PROCESS, "tid": number} for number, name in enumerate(names, 1)}
    first = {"ph": "M", "ts": 0, **tracks[names[0]]}
    yield {**first, "name": "process_name", "args": {"name": f"pyacl_gather on {title}"}}
    for name, track in tracks.items():
        about = {"ph": "M", "ts": 0, **track}
        yield {**about, "name": "thread_name", "args": {"name": name}}
        yield {**about, "name": "thread_sort_index", "args": {"sort_index": track["tid"]}}

    for each in sorted(timeline.slices, key=lambda each: (each.start_us, -each.end_us)):
        start, end = _span(each)
        times = {"ts": start, "dur": round(end - start, 3), **tracks[each.track]}
        yield {"ph": "X", "name": each.name, "cat": each.category, **times, "args": each.details}

    for number, (source, target) in enumerate(timeline.arrows, 1):
        # An end attaches to the slice that is open at its time.
        arrow = {"name": "event wait", "cat": "event", "id": number}
        yield {"ph": "s", **arrow, "ts": round(_span(source)[1] - _TICK, 3), **tracks[source.track]}
        yield {"ph": "f", "bp": "e", **arrow, "ts": _span(target)[0], **tracks[target.track]}


def _span(each: Slice) -> tuple[float, float]:
    start = round(each.start_us, 3)
    return start, round(max(each.end_us, start + _TICK), 3)
