"""The estimated pipes that a trace shows for the launches that are also profiled."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from .profile_model import PIPES, Model, why_no_estimate
from .profile_records import Record, Recorder
from .tables import with_range

_PROCESS = 2
_TRACKS = ("launch", *PIPES)
_MOST_EVENTS = 200_000

_open_profiles: list[object] = []
_open_traces: list[TracedPipes] = []


@contextlib.contextmanager
def profile_is_open() -> Iterator[None]:
    """Tell the traces that begin in this block to record launches too."""
    _open_profiles.append(token := object())
    try:
        yield
    finally:
        _open_profiles.remove(token)


def hand_to_traces(records: list[Record]) -> None:
    """Give the records of a profile that has ended to the traces around it."""
    for pipes in tuple(_open_traces):
        pipes.add(records)


class TracedPipes:
    """The profiled launches from the host's time `zero_us` on, until `end`."""

    def __init__(self, zero_us: float) -> None:
        self._zero_us = zero_us
        self._records: dict[tuple[int, int], Record] = {}
        # A profile around the trace ends too late to hand over its records.
        self._recorder = Recorder() if _open_profiles else None
        _open_traces.append(self)

    def add(self, records: list[Record]) -> None:
        """Keep each launch once, however many profiles have seen it."""
        for record in records:
            if not why_no_estimate(record) and record["host_start_ns"] >= self._zero_us * 1e3:
                self._records[record["host_start_ns"], record["number"]] = record

    def end(self) -> list[dict[str, Any]]:
        """Return the events in Chrome's format, in a process of their own."""
        _open_traces.remove(self)
        if self._recorder:
            self.add(self._recorder.end())
        events: list[dict[str, Any]] = []
        free_us = 0.0
        for (host_ns, _), record in sorted(self._records.items()):
            if len(events) > _MOST_EVENTS:
                break
            # The estimate may be longer than the emulator took, and slices must not overlap.
            start = max(host_ns / 1e3 - self._zero_us, free_us)
            own = list(_launch_events(Model(record), round(start, 3)))
            free_us = max(each["ts"] + each["dur"] for each in own)
            events += own
        return [*_names(), *events] if events else []


def _names() -> Iterator[dict[str, Any]]:
    about = {"ph": "M", "ts": 0, "pid": _PROCESS}
    title = "estimates from a model: the pipes of block 0"
    yield {**about, "tid": 1, "name": "process_name", "args": {"name": title}}
    for tid, name in enumerate(_TRACKS, 1):
        yield {**about, "tid": tid, "name": "thread_name", "args": {"name": f"{name} (estimate)"}}
        yield {**about, "tid": tid, "name": "thread_sort_index", "args": {"sort_index": tid}}


def _launch_events(model: Model, origin: float) -> Iterator[dict[str, Any]]:
    def event(track: str, name: str, start: float, end: float, **args: str) -> dict[str, Any]:
        start, end = round(origin + start, 3), round(origin + end, 3)
        place = {"pid": _PROCESS, "tid": _TRACKS.index(track) + 1}
        times = {"ts": start, "dur": round(end - start, 3)}
        return {"ph": "X", "name": name, "cat": "estimate", **times, **place, "args": args}

    kernel = model.record["kernel"]
    estimate = with_range(model.estimate_us, model.low_us, model.high_us)
    details = {"estimate in us": estimate, "bottleneck": model.bottleneck()}
    yield event("launch", kernel, 0, model.estimate_us, **details)
    for each in model.slices():
        name = f"{PurePath(each['file']).name}:{each['line']}" if each["file"] else kernel
        yield event(each["pipe"], name, each["start_us"], each["end_us"], kernel=kernel)
