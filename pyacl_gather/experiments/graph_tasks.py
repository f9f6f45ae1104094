"""The inside of a graph's launch, as a trace shows it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from .trace_labels import SCOPES, SLOT_ZEROING, category_of, describe, split_label

_MOST_LISTED = 64
_NO_TIMES = "not measured: ACL cannot time the tasks inside a graph"
_PAST_LIMIT = "not measured: the trace holds too many tasks of graphs, so trace fewer launches"


class Replay(NamedTuple):
    """One launch, as native/binding/observe/tracer.cpp reports it."""

    graph: int
    #: For each task its work, lane, name, start and end, on the host's clock. None if not timed.
    times: list[Any] | None
    is_past_limit: bool


class TimedTask(NamedTuple):
    """A task of one launch."""

    name: str
    category: str
    #: Tells apart the streams that took part in the capture.
    lane: str
    start: float
    end: float
    details: dict[str, Any]


class GraphTasks:
    """What was captured into one graph."""

    def __init__(self, captured: list[Any]) -> None:
        self._names: list[str] = []
        self._by_work: dict[int, tuple[str, str, dict[str, Any]]] = {}
        open_scopes: set[int] = set()
        seen = {0}
        for label, work, operands in captured:
            name, origin = split_label(label)
            if name in SCOPES:
                open_scopes ^= {label}
            if name not in SCOPES or label in open_scopes:
                self._names.append(name)
            # `work` is its stream's latest, and so another's if the submission has queued none.
            written = [nbytes for use, nbytes, *_ in operands if use == "writes"]
            if work not in seen and name not in SCOPES and (any(written) or not written):
                self._by_work[work] = name, category_of(name), describe(name, operands) | origin
            seen.add(work)

    def details(self, replay: Replay) -> dict[str, Any]:
        """Return what the slice of the whole launch says about its tasks."""
        listed = self._names[:_MOST_LISTED]
        if rest := len(self._names) - len(listed):
            listed.append(f"and {rest} more")
        if replay.times is not None or not listed:
            return {"tasks": listed}
        return {"tasks": listed, "task times": _PAST_LIMIT if replay.is_past_limit else _NO_TIMES}

    def timed(self, replay: Replay) -> Iterator[TimedTask]:
        """Yield the tasks that have a time. Other code's launches go by the emulator's names."""
        tasks = []
        for work, lane, own_name, start, end in replay.times or ():
            fallback: Any = bytes.fromhex(own_name).decode(errors="replace"), "other", {}
            tasks.append((lane, *self._by_work.get(work, fallback), start, end))
        tilers = {lane for lane, name, *_ in tasks if lane and name == SLOT_ZEROING}
        for lane, name, category, details, start, end in sorted(tasks, key=lambda task: task[0]):
            title = f"graph branch {lane + 1}" if lane else "graph"
            title += " (AI CPU)" * (lane in tilers)
            yield TimedTask(name, category, title, start, end, dict(details))
