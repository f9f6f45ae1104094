"""Calling the native core: statuses become exceptions, and waits stay interruptible."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any, cast

from .._toolkit import kernel_output
from .._toolkit.extension import fast_path, ffi, lib
from .._toolkit.loader import require_own_process
from .._warnings import warn
from ..errors import ArgumentTypeError, ClosedError, DeviceFault, InvalidArgumentError, SyncTimeout
from .faults import last_error

if TYPE_CHECKING:
    from typing_extensions import Self

Native = Callable[..., int]

_PENDING = lib.PG_PENDING
_PACKAGE = f"{Path(__file__).parent.parent}{os.sep}"


def failure(status: int) -> BaseException:
    """Return the exception for a status that the core has just given this thread."""
    require_own_process()
    if status == lib.PG_INTERRUPTED:
        _give_up()
        return cast(BaseException, fast_path.take_interruption())
    if status == lib.PG_CLOSED:
        return ClosedError(
            "an object in this call, or the runtime that it came from, is closed; create a new one"
        )
    return last_error()


def call(function: Native, *args: Any) -> None:
    """Call the core until it is done. Between its slices of waiting, Ctrl-C gets through."""
    status = function(*args)
    if not status and not kernel_output.waiting[0]:
        return
    try:
        while status == _PENDING:
            status = function(*args)
    except BaseException:
        _give_up()
        raise
    _conclude(status)


def _give_up() -> None:
    lib.pg_give_up()
    kernel_output.forward(unfinished_too=True)


def _conclude(status: int) -> None:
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
    try:
        _wait(function, subject, timeout, what, code)
    except DeviceFault:
        collect()
        raise
    collect()


def _wait(function: Native, subject: Any, timeout: float | None, what: str, code: int) -> None:
    if timeout is None:
        call(function, subject, math.inf)
    else:
        if not isinstance(timeout, Real) or not timeout >= 0:
            raise InvalidArgumentError(f"timeout is {timeout!r}; pass seconds from 0 up, or None")
        deadline = time.monotonic() + timeout

        def slice_of_wait() -> int:
            status = function(subject, deadline - time.monotonic())
            if status == _PENDING and time.monotonic() >= deadline:
                _give_up()
                message = f"the {what} was still busy after {timeout:g} s. Its work keeps running."
                raise SyncTimeout(message, code=code)
            return status

        call(slice_of_wait)


# The owners of borrowed streams, by device and handle, for as long as the core needs the stream.
_owners: dict[tuple[int, int], object] = {}


def keep_owner(device_id: int, handle: int, owner: object) -> None:
    """Keep the first object that lent us a stream, which may be the one that destroys it."""
    if (device_id, handle) not in _owners:
        _owners[device_id, handle] = owner
        collect()


def flush_owner(device_id: int, handle: int) -> None:
    """Have a borrowed stream's owner hand over the launches that it holds on the host."""
    getattr(_owners.get((device_id, handle)), "npu_stream", None)


#: What later layers have to release, and cannot in a finalizer.
at_safe_points: list[Callable[[], None]] = []


def collect() -> None:
    """Be a safe point: destroy the streams, events and plans that have become unreferenced."""
    kernel_output.forward()
    for release in at_safe_points:
        release()
    if status := lib.pg_collect():
        warn(f"a stream that was dropped without a synchronisation had failed: {failure(status)}")
    for key in tuple(_owners):
        if not lib.pg_stream_is_tracked(key[0], ffi.cast("void*", key[1])):
            _owners.pop(key, None)


def _label_at(name: str, frame: FrameType, is_outermost: bool) -> Any:
    file = frame.f_code.co_filename
    if file.startswith(_PACKAGE) and not is_outermost:
        return None
    text = f"{name}, queued at {file.rpartition(os.sep)[2]}:{frame.f_lineno}"
    return lib.pg_intern(text.encode(errors="replace"))


fast_path.introduce_core(
    FrameType,
    *map(ffi.typeof, ("void*", "pg_handle", "const char*")),
    *(_owners, _label_at, _conclude, _give_up),
)

#: Returns the C string under which a fault will name a launch: what it is, and who queued it.
label: Callable[[str], Any] = fast_path.label


class Closeable:
    """Something with an idempotent `close`, which a `with` block calls."""

    __slots__ = ("__weakref__",)
    _INSTEAD_OF_COPY = "share this one, or create another"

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

    def __reduce__(self) -> str:
        # A copy would share the native object, and closing either would close both.
        raise ArgumentTypeError(
            f"a {type(self).__name__} cannot be duplicated this way; {self._INSTEAD_OF_COPY}"
        )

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
