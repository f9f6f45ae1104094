"""The core stream of a pipeline that was given none."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import cast

from ..runtime.device import Device
from ..runtime.graphs import Capture, Graph
from ..runtime.streams import Stream, StreamScope, native_stream


class DefaultStream(Stream):
    """A device's default stream. ACL cannot capture that, so during a capture this is another."""

    __slots__ = ("stand_in",)
    stand_in: Stream | None

    @classmethod
    def of(cls, device: Device) -> DefaultStream:
        """Borrow the device's default stream."""
        stream = cast(DefaultStream, cls.from_handle(0, device=device))
        stream.stand_in = None
        return stream

    def capture(self) -> AbstractContextManager[Graph]:
        """Record the block's work on a private stream, which this object stands for meanwhile."""
        return super().capture() if self.stand_in else _StandInCapture(self)


class _StandInCapture(Capture):
    def __init__(self, default: DefaultStream) -> None:
        stream = Stream(device=default.device)
        super().__init__(stream, StreamScope(stream), native_stream)
        self._default, self._borrowed = default, default._open()

    def __enter__(self) -> Graph:
        graph = super().__enter__()
        self._default.stand_in, self._default._native = self._stream, self._stream._native
        return graph

    def __exit__(self, *exc_info: object) -> None:
        self._default.stand_in = None
        if self._default._native is not None:  # Else the pipeline was closed in the block.
            self._default._native = self._borrowed
        with self._stream:
            super().__exit__(*exc_info)
