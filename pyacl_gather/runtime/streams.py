"""Streams, and the events that order and time them."""

from __future__ import annotations

import ctypes
import reprlib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Generic, NoReturn, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._toolkit import kernel_output
from .._toolkit.extension import fast_path, ffi, lib
from .._warnings import warn
from ..errors import ArgumentTypeError, InvalidArgumentError
from . import core
from .arguments import as_int
from .device import Device, DeviceLike, _this_thread, as_device, mixed_devices
from .graphs import Capture, Graph
from .lifecycle import ABANDONED, exit_with_torch_npu
from .memory import Block, DeviceMemory, pinned_extent
from .tensors import takes_tensors


class ForeignStream(Protocol):
    """Another library's stream, such as torch_npu's."""

    @property
    def npu_stream(self) -> int:
        """The aclrtStream. Reading it may hand over launches that were queued on the host."""


class Stream(core.NativeObject):
    """An in-order queue of device work.

    Its work waits, on the device, for work on other streams that writes what it reads, or uses
    what it writes. With ``ordered=False`` it is ACL's bare stream, which waits only where told.

    A ``with`` block owns the stream. `use_stream` makes it current.
    """

    __slots__ = ("_device",)

    def __init__(self, *, device: DeviceLike = None, ordered: bool = True) -> None:
        if not isinstance(ordered, bool | np.bool_):
            raise ArgumentTypeError(f"ordered is {reprlib.repr(ordered)}; pass True or False")
        self._device = as_device(device)
        core.collect()
        self._native = core.create(lib.pg_stream_create, self._device.id, bool(ordered))

    @classmethod
    def from_handle(
        cls, handle: int | ctypes.c_void_p, *, device: DeviceLike = None, owner: object = None
    ) -> Stream:
        """Borrow an aclrtStream; 0 is the default stream.

        A stream from a context of your own needs that context to be current during this call.
        Closing the result waits for our work and destroys nothing; do so before the stream is
        destroyed. `owner` is kept alive for as long as the stream is needed.
        """
        raw = (handle.value or 0) if isinstance(handle, ctypes.c_void_p) else handle
        raw = as_int(raw, "handle")
        if not 0 <= raw < 2**64:
            raise InvalidArgumentError(f"handle is {raw}; pass an aclrtStream as an unsigned int")
        exit_with_torch_npu()  # The stream may be one that it destroys.
        stream = cls.__new__(cls)
        stream._device = as_device(device)
        stream._native = core.create(
            lib.pg_stream_borrow, stream._device.id, ffi.cast("void*", raw)
        )
        if owner is not None:
            core.keep_owner(stream._device.id, raw, owner)
        return stream

    @property
    def handle(self) -> int:
        """The aclrtStream, as an integer."""
        return core.to_int(core.fetch("void*", lib.pg_stream_raw, self._open()))

    @property
    def device(self) -> Device:
        """The device that runs the work."""
        return self._device

    @property
    def _as_parameter_(self) -> ctypes.c_void_p:
        return ctypes.c_void_p(self.handle)

    def synchronize(self, timeout: float | None = None) -> None:
        """Wait for the queued work, for at most `timeout` seconds.

        It raises the first fault of that work, or of other streams' work that it depends on.
        """
        code = lib.ACL_ERROR_RT_STREAM_SYNC_TIMEOUT
        core.wait(lib.pg_stream_wait, self._open(), timeout, "stream", code)

    def query(self) -> bool:
        """Return whether all queued work is done. Faults wait for a synchronisation."""
        return bool(core.fetch("bool", lib.pg_stream_query, self._open()))

    def record_event(self, event: Event | None = None) -> Event:
        """Record `event`, or a new one, behind the work queued so far, and return it."""
        self._open()
        event = Event(device=self._device) if event is None else _as_event(event, "event")
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        """Hold later work back until the event's latest record has passed. The host goes on."""
        if _as_event(event, "event").device != self._device:
            raise mixed_devices("event", event.device, "the stream", self._device)
        core.call(lib.pg_event_hold_up, event._open(), self._open())

    def wait_stream(self, other: StreamLike) -> None:
        """Hold later work back until what is now queued on `other` is done. The host goes on."""
        self._open()
        with Event(device=self._device) as event:
            event.record(other)
            self.wait_event(event)

    def using(self, *arrays: DeviceMemory | NDArray[Any]) -> AbstractContextManager[Stream]:
        """Declare that launches made inside the block, by other code, use these arrays.

        They may be device arrays, NPU tensors, buffers or pinned ndarrays, and count as read and
        written on this stream. Inside the block the stream's context is current.
        """
        return _Using(self, arrays)

    def capture(self) -> AbstractContextManager[Graph]:
        """Record the work that the block queues here, instead of running it, and give its Graph.

        In the block this is the current stream. A stream that waits for captured work joins the
        capture, and must be waited for in turn. A call that would synchronise raises.
        """
        self._open()
        return Capture(self, StreamScope(self), native_stream)

    def close(self) -> None:
        """Finish queued work, raise its fault if any, and destroy the stream. Safe to repeat.

        After a timeout or Ctrl-C, a stream that is still busy is abandoned with a warning.
        """
        self._close(wait=True)

    def __exit__(self, *exc_info: object) -> None:
        self._close(wait=not isinstance(exc_info[1], KeyboardInterrupt))

    def __int__(self) -> NoReturn:
        raise ArgumentTypeError("a Stream is no number; use its .handle")

    def __repr__(self) -> str:
        try:
            state = hex(self.handle)
        except RuntimeError:
            state = "closed"
        return f"<Stream: {state}, device {self._device.id}>"

    def _close(self, *, wait: bool) -> None:
        native, self._native = self._native, None
        if native is None:
            return
        status = lib.PG_PENDING
        try:
            while status == lib.PG_PENDING:
                status = lib.pg_stream_close(native, wait)
        finally:
            if status == lib.PG_PENDING:
                status = lib.pg_stream_close(native, False)
            if status == lib.PG_ABANDONED:
                warn(ABANDONED)
            kernel_output.forward()
        if status == lib.PG_FAILED:
            if lib.pg_is_open(native):  # It is capturing.
                self._native = native
            raise core.failure(status)

    @takes_tensors
    def _extents_of(self, arrays: Sequence[object]) -> list[tuple[Block, Any]]:
        return [self._extent_of(array) for array in arrays]

    def _extent_of(self, array: object) -> tuple[Block, Any]:
        if isinstance(array, DeviceMemory):
            block, view = array._extent()
            if block.device != self._device:
                raise mixed_devices("an array", block.device, "the stream", self._device)
            return block, view
        if isinstance(array, np.ndarray) and (extent := pinned_extent(array)):
            return extent
        raise ArgumentTypeError(
            f"using() got a {type(array).__name__} in ordinary host memory; pass device arrays, "
            "buffers or arrays from pinned_empty()"
        )


StreamLike = Stream | ForeignStream | None


class _Using:
    """Notes the use on entry, for host access inside the block, and again behind the launches."""

    def __init__(self, stream: Stream, arrays: Sequence[object]) -> None:
        self._stream = stream
        self._extents = stream._extents_of(arrays)
        self._tensors = [
            array
            for array, (block, _) in zip(arrays, self._extents, strict=True)
            if block.is_tensor
        ]

    def __enter__(self) -> Stream:
        self._label = core.label("a launch under Stream.using")
        self._note(opens=True)
        self._previous = core.fetch("void*", lib.pg_stream_enter, self._stream._open())
        return self._stream

    def __exit__(self, *exc_info: object) -> None:
        try:
            if not self._stream.is_closed:
                core.flush_owner(self._stream.device.id, self._stream.handle)
                self._note(opens=False)
                self._stream._extents_of(self._tensors)  # Has torch's stream wait for this one.
        finally:
            lib.pg_device_leave(self._previous)
            self._extents, self._tensors = [], []

    def __repr__(self) -> str:
        return "<Stream.using(...): use it in a with statement>"

    def _note(self, *, opens: bool) -> None:
        views = [view for _, view in self._extents]
        core.call(lib.pg_stream_use, self._stream._open(), views, len(views), opens, self._label)


class Event(core.NativeObject):
    """A point in a stream that the host or other streams can wait for.

    It can be recorded again and again. One that never was counts as complete.
    """

    __slots__ = ("_device", "_has_timing")

    def __init__(self, enable_timing: bool = False, *, device: DeviceLike = None) -> None:
        self._device = as_device(device)
        self._has_timing = bool(enable_timing)
        core.collect()
        self._native = core.create(lib.pg_event_create, self._device.id)

    @property
    def handle(self) -> int:
        """The aclrtEvent, as an integer."""
        return core.to_int(core.fetch("void*", lib.pg_event_raw, self._open()))

    @property
    def device(self) -> Device:
        """The device whose streams can record it and wait for it."""
        return self._device

    @property
    def _as_parameter_(self) -> ctypes.c_void_p:
        return ctypes.c_void_p(self.handle)

    def record(self, stream: StreamLike = None) -> None:
        """Place the event behind the work queued so far on `stream`."""
        core.call(lib.pg_event_record, self._open(), native_stream(stream, self._device, "event"))

    def synchronize(self, timeout: float | None = None) -> None:
        """Wait for the latest record, for at most `timeout` seconds.

        It raises a fault of the work before the record, whatever has been queued since.
        """
        code = lib.ACL_ERROR_RT_EVENT_SYNC_TIMEOUT
        core.wait(lib.pg_event_wait, self._open(), timeout, "event's stream", code)

    def query(self) -> bool:
        """Return whether the stream has passed the latest record."""
        return bool(core.fetch("bool", lib.pg_event_query, self._open()))

    def elapsed_time(self, end: Event) -> float:
        """Return the milliseconds from this event to `end`. Both must be complete."""
        if not (self._has_timing and _as_event(end, "end")._has_timing):
            raise InvalidArgumentError(
                "elapsed_time needs both events made with enable_timing=True"
            )
        if end.device != self._device:
            raise mixed_devices("end", end.device, "this event", self._device)
        return float(core.fetch("float", lib.pg_event_elapsed, self._open(), end._open()))

    def __int__(self) -> NoReturn:
        raise ArgumentTypeError("an Event is no number; use its .handle")

    def __repr__(self) -> str:
        return f"<Event: device {self._device.id}{', closed' if self.is_closed else ''}>"


def _as_event(event: object, name: str) -> Event:
    if not isinstance(event, Event):
        raise ArgumentTypeError(f"{name} is {reprlib.repr(event)}; pass an Event")
    return event


def native_stream(stream: StreamLike, device: Device, user: str) -> Any:
    """Return the core's handle for a `stream=` argument. `user` names what is on `device`."""
    if stream is None and (stream := fast_path.stream_in_use(device)) is None:
        return ffi.NULL
    if isinstance(stream, Stream):
        if stream._device._id != device._id:
            raise mixed_devices(user, device, "stream", stream._device)
        return stream._open()
    return _borrow(stream, getattr(stream, "npu_stream", None), device)


def _borrow(stream: object, handle: int | None, device: Device) -> Any:
    if handle is None:
        raise ArgumentTypeError(
            f"stream is {reprlib.repr(stream)}; pass a Stream, an object with .npu_stream, or "
            "None. Stream.from_handle() wraps a raw handle."
        )
    return Stream.from_handle(handle, device=device, owner=stream)._native


fast_path.introduce_streams(Device, Stream, _borrow, "npu_stream")


def device_for(stream: StreamLike, device: DeviceLike = None) -> Device:
    """Return where a new array goes: on `device`, else the stream's, else the current one."""
    return as_device(stream.device if device is None and isinstance(stream, Stream) else device)


AnyStream = TypeVar("AnyStream", bound=Stream | ForeignStream)


class StreamScope(Generic[AnyStream]):
    """The block of `use_stream`."""

    def __init__(self, stream: AnyStream) -> None:
        self._stream = stream
        self._entry = (device_for(stream), None)

    def __repr__(self) -> str:
        return f"<use_stream({self._stream!r}): use it in a with statement>"

    def __enter__(self) -> AnyStream:
        device = self._entry[0]
        native_stream(self._stream, device, "the block")
        fast_path.push_stream(device, self._stream)
        _this_thread.entered.append(self._entry)
        return self._stream

    def __exit__(self, *exc_info: object) -> None:
        fast_path.pop_stream(self._stream)
        entered = _this_thread.entered
        if places := [place for place, entry in enumerate(entered) if entry is self._entry]:
            del entered[places[-1]]


def synchronize(native: Any) -> None:
    """Wait for the stream behind a handle that is not NULL."""
    core.wait(lib.pg_stream_wait, native, None, "stream", 0)


def is_capturing(native: Any) -> bool:
    """Return whether the stream behind a handle records its work into a graph."""
    return bool(native and core.fetch("bool", lib.pg_stream_is_capturing, native))
