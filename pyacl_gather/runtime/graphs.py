"""Graphs: work that is recorded once, and then launched with one call."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._toolkit.extension import decode, fast_path, ffi, lib
from ..errors import ArgumentTypeError
from . import core
from .device import Device
from .tensors import HeldTensors

if TYPE_CHECKING:
    from .streams import Stream, StreamLike, StreamScope

#: Gives the core's handle for a `stream=` argument, as `streams.native_stream` does.
_NativeStream = Callable[["StreamLike", Device, str], Any]

_MOST_NAMED_LAUNCHES = 8


class Graph(core.NativeObject):
    """The work that `Stream.capture` has recorded.

    It keeps all that the work uses alive, until it is closed and its last launch has finished.
    """

    __slots__ = ("_device", "_held", "_name", "_native_stream")
    _device: Device
    _held: HeldTensors | None
    _name: str
    _native_stream: _NativeStream
    _INSTEAD_OF_COPY = "share this one, or capture the work again"

    def __init__(self) -> None:
        raise ArgumentTypeError("a Graph comes from `with stream.capture() as graph:`")

    @property
    def device(self) -> Device:
        """The device that runs the work."""
        return self._device

    def launch(self, stream: StreamLike = None) -> None:
        """Queue all the work on `stream`. It sees what its inputs hold when it runs.

        It is ordered with other streams as one operator would be. Launches of one graph never
        overlap: on another stream, a launch waits for the one before.
        """
        if held := self._held:
            stream = held.choose_stream(stream)
        elif fast_path.launch_graph(self._native, self._device, self._name, stream):
            return
        target = self._native_stream(stream, self._device, "the graph")
        launch = functools.partial(
            core.call, lib.pg_graph_launch, self._open(), target, core.label(self._name)
        )
        held.launch(target, launch) if held else launch()

    def close(self) -> None:
        """Let go of what the work uses, once its last launch has finished. Safe to repeat."""
        super().close()
        self._held = None

    def __repr__(self) -> str:
        return f"<Graph: device {self._device.id}{', closed' if self.is_closed else ''}>"


class Capture:
    """The block of `Stream.capture`."""

    def __init__(
        self, stream: Stream, scope: StreamScope[Stream], native_stream: _NativeStream
    ) -> None:
        self._stream = stream
        self._scope = scope
        self._native_stream = native_stream
        self._graphs: list[Graph] = []

    def __repr__(self) -> str:
        return f"<capture of {self._stream!r}: use it in a with statement>"

    def __enter__(self) -> Graph:
        core.collect()
        graph = Graph.__new__(Graph)
        graph._device = self._stream.device
        graph._native_stream, graph._held = self._native_stream, None
        graph._name = _reworded(core.label("graph captured"))
        graph._native = core.create(lib.pg_capture_begin, graph._device.id, self._stream._open())
        self._scope.__enter__()
        self._graphs.append(graph)
        return graph

    def __exit__(self, error_type: object, *exc_info: object) -> None:
        graph = self._graphs.pop()
        self._scope.__exit__()
        if error_type is not None or graph.is_closed:
            graph.close()
            return
        labels, count = ffi.new("const char***"), ffi.new("size_t*")
        try:
            core.call(lib.pg_capture_end, graph._native, labels, count)
        except BaseException:
            graph.close()
            raise
        graph._held = HeldTensors.in_graph(graph._device, graph._native)
        names = [_reworded(labels[0][i]) for i in range(min(count[0], _MOST_NAMED_LAUNCHES))]
        if count[0] > len(names):
            names.append(f"and {count[0] - len(names)} more")
        graph._name += f" ({', '.join(names) or 'empty'})"


def _reworded(label: Any) -> str:
    return decode(label).replace(", queued at ", " at ")
