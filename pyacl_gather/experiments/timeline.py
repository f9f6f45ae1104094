"""From what the native tracer saw to slices and arrows on one time axis."""

from __future__ import annotations

import bisect
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._toolkit.extension import decode, ffi
from ..array.dtypes import ACL_CODES

# Other code's launches. One submission opens such a scope, and one closes it.
_SCOPES = ("launch under Stream.using", "the producer of a DLPack tensor")
_GRAPH = "graph captured at "
_DTYPE_NAMES = {code: name for name, code in ACL_CODES.items()}


@dataclass
class Slice:
    """Something that took time. Times are microseconds since the trace began."""

    #: The operator or kernel, the kind of copy, or on the host "enqueue" or "synchronize".
    name: str
    #: "copy", "operator", "kernel", "graph", "other", "event", "enqueue" or "wait".
    category: str
    #: The name of the stream, or of the host thread.
    track: str
    start_us: float
    end_us: float
    #: The arrays that it reads and writes, and the line that queued it.
    details: dict[str, Any] = field(default_factory=dict)


class Arrow(NamedTuple):
    """An event wait: from the last work before the record to the first work behind the wait."""

    source: Slice
    target: Slice


class _Activity(NamedTuple):
    """As native/binding/tracer.cpp reports it."""

    label: int
    stream: int
    #: Counts the stream's submissions. It is 0 for what the host did itself.
    number: int
    thread: int
    host_start: float
    host_end: float
    #: On the stream's own clock.
    start: float | None
    end: float | None
    operands: list[Any]


class Timeline:
    """A tracer's report, laid out from the host's time `zero` on."""

    def __init__(self, report: Any, zero: float, names: Mapping[tuple[int, int], str]) -> None:
        streams, activities, waits, left_out = report
        self._zero = zero
        self._activities = [_Activity(*each) for each in activities]
        self._submissions = {(a.stream, a.number): a for a in self._activities if a.number}
        self._origins: list[float] = [origin for *_, origin in streams]
        self._waits = [
            (wait, record)
            for stream, number, recorder, record_number in waits
            if (wait := self._timed(stream, number))
            and (record := self._timed(recorder, record_number))
        ]
        self._align_clocks()

        threads = dict.fromkeys(activity.thread for activity in self._activities) or {0: None}
        self._hosts = {t: f"host thread {n}" if n > 1 else "host" for n, t in enumerate(threads, 1)}
        self.host_tracks = list(self._hosts.values())
        self._tracks = _stream_names(streams, names, self.host_tracks)
        self.stream_tracks = list(dict.fromkeys(self._tracks))
        self.slices: list[Slice] = []
        #: How many activities were past the limit, and how many the device has given no time.
        self.left_out: int = left_out
        self.untimed = 0
        self._work: defaultdict[int, list[tuple[int, Slice]]] = defaultdict(list)
        self._add_slices()
        self.arrows = [self._arrow(wait, record) for wait, record in self._waits]

    def _timed(self, stream: int, number: int) -> _Activity | None:
        activity = self._submissions.get((stream, number))
        return activity if activity and None not in (activity.start, activity.end) else None

    def _span(self, activity: _Activity) -> tuple[float, float]:
        assert activity.start is not None and activity.end is not None
        shift = self._origins[activity.stream] - self._zero
        return activity.start + shift, activity.end + shift

    def _align_clocks(self) -> None:
        """Each origin is a lower bound. Raise those by which a wait would end before its record."""
        for _ in self._origins:
            is_settled = True
            for wait, record in self._waits:
                if (too_early := self._span(record)[0] - self._span(wait)[1]) > 1e-3:
                    self._origins[wait.stream] += too_early
                    is_settled = False
            if is_settled:
                return

    def _add_slices(self) -> None:
        labels = {
            each: _split_label(each) for each in {a.label for a in self._activities if a.label}
        }
        last_on_host: dict[int, Slice] = {}
        scopes: dict[tuple[int, int], _Activity] = {}
        for activity in self._activities:
            if not activity.label:
                continue
            name, origin = labels[activity.label]
            details = _describe(name, activity.operands) | origin
            on_host = self._host_slice(activity, name, details)
            previous = last_on_host.get(activity.thread)
            if on_host.category == "wait" and previous and _continues(previous, on_host):
                previous.end_us = on_host.end_us  # Long waits come back to Python now and then.
                continue
            last_on_host[activity.thread] = on_host
            self.slices.append(on_host)
            if not activity.number:
                continue
            if not self._timed(activity.stream, activity.number):
                self.untimed += 1
                continue
            start, end = self._span(activity)
            if name in _SCOPES:
                opening = scopes.pop(key := (activity.stream, activity.label), None)
                if opening is None:
                    scopes[key] = activity
                    continue
                start = self._span(opening)[0]
            work = Slice(name, _category(name), self._tracks[activity.stream], start, end, details)
            self.slices.append(work)
            self._work[activity.stream].append((activity.number, work))

    def _host_slice(self, activity: _Activity, name: str, details: dict[str, Any]) -> Slice:
        stream = {"stream": self._tracks[activity.stream]} if activity.stream >= 0 else {}
        if activity.number:
            name, category, details = "enqueue", "enqueue", {"work": name, **stream}
        elif activity.operands:
            category = "copy"
        else:
            category, details = "wait", stream
        start, end = activity.host_start - self._zero, activity.host_end - self._zero
        return Slice(name, category, self._hosts[activity.thread], max(start, 0.0), end, details)

    def _arrow(self, wait: _Activity, record: _Activity) -> Arrow:
        before, behind = self._work[record.stream], self._work[wait.stream]
        last = bisect.bisect(before, record.number, key=lambda work: work[0]) - 1
        first = bisect.bisect(behind, wait.number, key=lambda work: work[0])
        # A scope that was open at the wait has begun too early to be the arrow's head.
        has_target = first < len(behind) and behind[first][1].start_us >= self._span(wait)[1]
        return Arrow(
            before[last][1] if last >= 0 else self._mark("record event", record, 0),
            behind[first][1] if has_target else self._mark("wait for event", wait, 1),
        )

    def _mark(self, name: str, activity: _Activity, edge: int) -> Slice:
        """Add an end for an arrow, where the stream has no work to attach it to."""
        time = self._span(activity)[edge]
        self.slices.append(Slice(name, "event", self._tracks[activity.stream], time, time))
        return self.slices[-1]


def _stream_names(
    streams: list[Any], names: Mapping[tuple[int, int], str], taken: list[str]
) -> list[str]:
    """Name each of the tracer's streams. One that was borrowed several times is one track."""
    has_several_devices = any(device for device, *_ in streams)
    keys = [
        (device, handle, number if is_ours else None)
        for number, (device, handle, is_ours, _) in enumerate(streams)
    ]
    tracks, seen, unnamed = {}, Counter(taken), 0
    for key in dict.fromkeys(keys):
        device, handle, _ = key
        if (name := names.get((device, handle))) is None:
            unnamed += bool(handle)
            name = f"stream {unnamed}" if handle else "default stream"
            name += f" on device {device}" * has_several_devices
        seen[name] += 1
        tracks[key] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return [tracks[key] for key in keys]


def _split_label(address: int) -> tuple[str, dict[str, str]]:
    """Return the name in a label, and the details that it gives."""
    name, _, place = decode(ffi.cast("char*", address)).partition(", queued at ")
    details = {"queued at": place} if place else {}
    if name.startswith(_GRAPH):
        return "graph", {"captured at": name.removeprefix(_GRAPH), **details}
    return name.removeprefix("a "), details


def _category(name: str) -> str:
    if name == "graph":
        return name
    if re.search(r"^zeros$|^zeroing |copy (to|on) the ", name):
        return "copy"
    return "operator" if name.startswith("aclnn") else "other" if name in _SCOPES else "kernel"


def _describe(name: str, operands: list[Any]) -> dict[str, Any]:
    """Return details such as ``{"reads": ["float32[4, 2]"], "shapes": [[4, 2]]}``."""
    # The host's end of a copy has no shape here. A queued copy lists its destination first.
    if name == "copy to the device":
        operands = operands[:1]
    elif name == "copy to the host":
        operands = [["reads", *operands[-1][1:]]]
    details: dict[str, Any] = {}
    shapes = []
    for use, nbytes, dtype, rank, shape in operands:
        text = f"{nbytes} bytes"
        if rank >= 0 and dtype in _DTYPE_NAMES and use != "workspace":
            sizes = [*map(str, shape), *["..."] * (rank > len(shape))]
            text = f"{_DTYPE_NAMES[dtype]}[{', '.join(sizes)}]"
            shapes.append(shape)
        details.setdefault(use, []).append(text)
    return details | ({"shapes": shapes} if shapes else {})


def _continues(previous: Slice, wait: Slice) -> bool:
    is_alike = (previous.category, previous.details) == (wait.category, wait.details)
    return is_alike and math.isclose(previous.end_us, wait.start_us, abs_tol=100)
