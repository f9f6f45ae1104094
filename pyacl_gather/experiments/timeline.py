"""From what the native tracer saw to slices and arrows on one time axis."""

from __future__ import annotations

import bisect
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .graph_tasks import GraphTasks, Replay
from .trace_labels import SCOPES, SLOT_ZEROING, TILING_COPY, category_of, describe, split_label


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
    """As native/binding/observe/tracer.cpp reports it."""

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
    #: A `Replay`, if it is a graph's launch.
    replay: list[Any] | None


class Timeline:
    """A tracer's report, laid out from the host's time `zero` on."""

    def __init__(self, report: Any, zero: float, names: Mapping[tuple[int, int], str]) -> None:
        streams, activities, waits, graphs, left_out = report
        self._zero = zero
        self._activities = [_Activity(*each) for each in activities]
        self._labels = {
            each: split_label(each) for each in {a.label for a in self._activities} - {0}
        }
        self._graphs = [GraphTasks(each) for each in graphs]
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
        self._tracks = _stream_names(streams, names, self._pipeline_roles(), self.host_tracks)
        self.stream_tracks = list(dict.fromkeys(self._tracks))
        #: For each stream's track, those of the graphs that were launched on it, by their lanes.
        self._graph_tracks: dict[str, dict[str, str]] = {each: {} for each in self.stream_tracks}
        self.slices: list[Slice] = []
        #: How many activities were past the limit, and how many the device has given no time.
        self.left_out: int = left_out
        self.untimed = 0
        self._work: defaultdict[int, list[tuple[int, Slice]]] = defaultdict(list)
        self._add_slices()
        self.arrows = [self._arrow(wait, record) for wait, record in self._waits]

    @property
    def tracks(self) -> list[str]:
        """The host's tracks, then each stream's with those of its graphs."""
        groups = ([track, *lanes.values()] for track, lanes in self._graph_tracks.items())
        return [*self.host_tracks, *(track for group in groups for track in group)]

    def _pipeline_roles(self) -> dict[int, str]:
        """Tell a pipeline's streams by the steps of its launches, which one thread makes."""
        roles: dict[int, str] = {}
        tiling_on: dict[int, int] = {}
        for activity in self._activities:
            if not (activity.label and activity.number):
                continue
            name, _ = self._labels[activity.label]
            if name == SLOT_ZEROING:
                tiling_on[activity.thread], roles[activity.stream] = activity.stream, "AI CPU"
            elif name == TILING_COPY or tiling_on.get(activity.thread) not in (
                None,
                activity.stream,
            ):
                tiling_on.pop(activity.thread, None)
                roles.setdefault(activity.stream, "core")
        return roles

    def _timed(self, stream: int, number: int) -> _Activity | None:
        activity = self._submissions.get((stream, number))
        return activity if activity and None not in (activity.start, activity.end) else None

    def _span(self, activity: _Activity) -> tuple[float, float]:
        assert activity.start is not None and activity.end is not None
        shift = self._origins[activity.stream] - self._zero
        return activity.start + shift, activity.end + shift

    def _align_clocks(self) -> None:
        """Each origin is a lower bound. Raise those by which a wait would end before its record."""
        for launch in self._submissions.values():
            # No launch ends before its tasks, whose times are the host's.
            if launch.replay and launch.end is not None:
                ends = (end - launch.end for *_, end in Replay(*launch.replay).times or ())
                self._origins[launch.stream] = max([self._origins[launch.stream], *ends])
        for _ in self._origins:
            is_settled = True
            for wait, record in self._waits:
                if (too_early := self._span(record)[0] - self._span(wait)[1]) > 1e-3:
                    self._origins[wait.stream] += too_early
                    is_settled = False
            if is_settled:
                return

    def _add_slices(self) -> None:
        last_on_host: dict[int, Slice] = {}
        scopes: dict[tuple[int, int], _Activity] = {}
        for activity in self._activities:
            if not activity.label:
                continue
            name, origin = self._labels[activity.label]
            details = describe(name, activity.operands) | origin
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
            if name in SCOPES:
                opening = scopes.pop(key := (activity.stream, activity.label), None)
                if opening is None:
                    scopes[key] = activity
                    continue
                start = self._span(opening)[0]
            work = Slice(
                name, category_of(name), self._tracks[activity.stream], start, end, details
            )
            self.slices.append(work)
            self._work[activity.stream].append((activity.number, work))
            if activity.replay:
                self._add_tasks(work, Replay(*activity.replay))

    def _add_tasks(self, launch: Slice, replay: Replay) -> None:
        graph, lanes = self._graphs[replay.graph], self._graph_tracks[launch.track]
        launch.details |= graph.details(replay)
        for name, category, lane, start, end, details in graph.timed(replay):
            if lane not in lanes:
                track = f"{launch.track}: {lane}"
                while track in self.tracks:  # The user has given a stream this name.
                    track += "'"
                lanes[lane] = track
            span = start - self._zero, end - self._zero
            self.slices.append(Slice(name, category, lanes[lane], *span, details))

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
    streams: list[Any],
    names: Mapping[tuple[int, int], str],
    roles: Mapping[int, str],
    taken: list[str],
) -> list[str]:
    """Name each of the tracer's streams. One that was borrowed several times is one track."""
    has_several_devices = any(device for device, *_ in streams)
    keys = [
        (device, handle, number if is_ours else None)
        for number, (device, handle, is_ours, _) in enumerate(streams)
    ]
    role_of = {keys[number]: role for number, role in roles.items()}
    tracks, seen, unnamed = {}, Counter(taken), 0
    for key in dict.fromkeys(keys):
        device, handle, _ = key
        if (name := names.get((device, handle))) is None:
            if key in role_of:
                name = f"{role_of[key]} stream" + " (default)" * (not handle)
            else:
                unnamed += bool(handle)
                name = f"stream {unnamed}" if handle else "default stream"
            name += f" on device {device}" * has_several_devices
        seen[name] += 1
        tracks[key] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return [tracks[key] for key in keys]


def _continues(previous: Slice, wait: Slice) -> bool:
    is_alike = (previous.category, previous.details) == (wait.category, wait.details)
    return is_alike and math.isclose(previous.end_us, wait.start_us, abs_tol=100)
