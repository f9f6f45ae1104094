"""The stream that takes the work of calls without `stream=`."""

from __future__ import annotations

import reprlib
from contextlib import AbstractContextManager

from .._toolkit.extension import fast_path
from ..errors import ArgumentTypeError
from .device import Device, DeviceLike, as_device
from .streams import AnyStream, ForeignStream, Stream, StreamScope

_default_streams: dict[Device, Stream] = {}


def use_stream(stream: AnyStream) -> AbstractContextManager[AnyStream]:
    """Make `stream`, and its device, this thread's current ones for a ``with`` block.

    Calls without `stream=` then act as if they had been given it. Leaving the block neither waits
    nor closes the stream.
    """
    if not isinstance(stream, Stream) and not hasattr(stream, "npu_stream"):
        raise ArgumentTypeError(
            f"stream is {reprlib.repr(stream)}; pass a Stream, or an object with .npu_stream. "
            "Stream.from_handle(0) is the default stream."
        )
    return StreamScope(stream)


def current_stream(device: DeviceLike = None) -> Stream:
    """Return where this thread's work on `device` goes when a call names no stream.

    That is the stream of the innermost `use_stream` or `Stream.capture` block on that device, or
    else the device's default stream.
    """
    target = as_device(device)
    stream: Stream | ForeignStream | None = fast_path.stream_in_use(target)
    if isinstance(stream, Stream):
        return stream
    if stream is not None:
        return Stream.from_handle(stream.npu_stream, device=target, owner=stream)
    if (default := _default_streams.get(target)) is None or default.is_closed:
        default = _default_streams[target] = Stream.from_handle(0, device=target)
    return default
