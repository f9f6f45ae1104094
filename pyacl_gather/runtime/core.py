"""Calling the native core: statuses become exceptions, and waits stay interruptible."""

from __future__ import annotations

import math
import os
import sys
import time
import warnings
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._toolkit import kernel_output
from .._toolkit.extension import decode, ffi, lib
from .._toolkit.loader import require_own_process
from ..errors import ClosedError, InvalidArgumentError, SyncTimeout, status_error

if TYPE_CHECKING:
    from typing_extensions import Self

Native = Callable[..., int]

_PENDING = lib.PG_PENDING
_PACKAGE = f"{Path(__file__).parent.parent}{os.sep}"


def failure(status: int) -> Exception:
    """Return the exception for a status that the core has just given this thread."""
    require_own_process()
    if status == lib.PG_CLOSED:
        return ClosedError(
            "an object in this call, or the runtime that it came from, is closed; create a new one"
        )
    last = lib.pg_last_failure()
    call, text, note = map(decode, (last.call, last.text, last.note))
    return status_error(last.code, call, text, note, is_device_fault=last.is_device_fault)


def call(function: Native, *args: Any) -> None:
    """Call the core until it is done. Between its slices of waiting, Ctrl-C gets through."""
    status = function(*args)
    if not status and not kernel_output.waiting[0]:
        return
    try:
        while status == _PENDING:
            status = function(*args)
    except BaseException:
        lib.pg_give_up()
        kernel_output.forward(unfinished_too=True)
        raise
    try:
        if status:
            raise failure(status)
    finally:
        kernel_output.forward()


def fetch(ctype: str, function: Native, *args: Any) -> Any:
    """Call a function whose last parameter receives a result of type `ctype`."""
    result = ffi.new(ctype + "*")
    call(function, *args, result)
    return result[0]


def create(function: Native, *args: Any) -> Any:
    """Create a native object, which is released when the returned handle is unreferenced."""
    return ffi.gc(fetch("pg_handle", function, *args), lib.pg_drop)


def to_int(pointer: Any) -> int:
    """Return the address in a C pointer."""
    return int(ffi.cast("uintptr_t", pointer))


def wait(function: Native, subject: Any, timeout: float | None, what: str, code: int) -> None:
    """Wait for a stream, event or device, then release what was waiting for that."""
    if timeout is None:
        call(function, subject, math.inf)
    else:
        if not isinstance(timeout, Real) or not timeout >= 0:
            raise InvalidArgumentError(f"timeout is {timeout!r}; pass seconds from 0 up, or None")
        deadline = time.monotonic() + timeout

        def slice_of_wait() -> int:
            status = function(subject, deadline - time.monotonic())
            if status == _PENDING and time.monotonic() >= deadline:
                lib.pg_give_up()
                kernel_output.forward(unfinished_too=True)
                message = f"the {what} was still busy after {timeout:g} s. Its work keeps running."
                raise SyncTimeout(message, code=code)
            return status

        call(slice_of_wait)
    collect()


# The owners of borrowed streams, by device and handle, for as long as the core needs the stream.
_owners: dict[tuple[int, int], object] = {}


def keep_owner(device_id: int, handle: int, owner: object) -> None:
    """Keep the first object that lent us a stream, which may be the one that destroys it."""
    if (device_id, handle) not in _owners:
        _owners[device_id, handle] = owner
        collect()


def collect() -> None:
    """Be a safe point: destroy the streams, events and plans that have become unreferenced."""
    kernel_output.forward()
    if status := lib.pg_collect():
        warn(f"a stream that was dropped without a synchronisation had failed: {failure(status)}")
    for key in tuple(_owners):
        if not lib.pg_stream_is_tracked(key[0], ffi.cast("void*", key[1])):
            _owners.pop(key, None)


def warn(message: str) -> None:
    """Warn, and point at the user's line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


_labels: dict[tuple[str, str, int], Any] = {}


def label(name: str) -> Any:
    """Return the C string under which a fault will name a launch: what it is, and who queued it."""
    frame = sys._getframe(2)
    file = frame.f_code.co_filename
    while file.startswith(_PACKAGE) and frame.f_back:
        frame = frame.f_back
        file = frame.f_code.co_filename
    key = (name, file, frame.f_lineno)
    if (known := _labels.get(key)) is None:
        if len(_labels) > 10_000:
            _labels.clear()
        text = f"{name}, queued at {Path(file).name}:{frame.f_lineno}"
        known = _labels[key] = lib.pg_intern(text.encode(errors="replace"))
    return known


class Closeable:
    """Something with an idempotent `close`, which a `with` block calls."""

    __slots__ = ("__weakref__",)

    @property
    def is_closed(self) -> bool:
        """Whether this object, or the runtime that it came from, has been closed."""
        raise NotImplementedError

    def close(self) -> None:
        """Release the resource. Safe to repeat."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        if self.is_closed:
            raise self._closed_error()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def _closed_error(self) -> ClosedError:
        require_own_process()  # In a forked child everything counts as closed.
        return ClosedError(f"this {type(self).__name__} is closed; create a new one")


class NativeObject(Closeable):
    """A stream, event or plan of the native core."""

    __slots__ = ("_native",)
    _native: Any

    @property
    def is_closed(self) -> bool:
        """Whether this object, or the runtime that it came from, has been closed."""
        return self._native is None or not lib.pg_is_open(self._native)

    def close(self) -> None:
        """Release the object. Safe to repeat."""
        native, self._native = self._native, None
        if native is not None:
            lib.pg_close(native)

    def _open(self) -> Any:
        if (native := self._native) is None:
            raise self._closed_error()
        return native
