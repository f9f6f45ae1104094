"""Test controls of the emulator. On CANN each raises `UnsupportedError`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from ._toolkit import active_toolkit
from ._toolkit.extension import decode, fast_path, ffi, lib
from ._toolkit.loader import ACL_FUNCTIONS, check_status, error_text
from .errors import InvalidArgumentError
from .runtime import core
from .runtime.arguments import as_int
from .runtime.streams import StreamLike, device_for, native_stream

__all__ = ["fail_next", "live_objects", "paused"]

# These return no status, or only an earlier call's.
_CANNOT_FAIL = frozenset(
    {
        "aclDataTypeSize",
        "aclFloat16ToFloat",
        "aclFloatToFloat16",
        "aclGetRecentErrMsg",
        "aclrtGetLastError",
        "aclrtPeekAtLastError",
    }
)


@contextlib.contextmanager
def paused(stream: StreamLike = None) -> Iterator[None]:
    """Hold back all that is queued on `stream` inside the block, to force an ordering in a test.

    Work that was queued before still runs. Waiting inside the block for work that is held back
    never ends, unless the wait has a timeout.
    """
    toolkit = active_toolkit()
    pause, resume = (toolkit.control(name, "void*") for name in ("PauseStream", "ResumeStream"))
    device = device_for(stream)
    native = native_stream(stream, device, "the current device")
    raw = core.fetch("void*", lib.pg_stream_raw, native) if native else ffi.NULL
    core.call(lib.pg_stream_fence, device.id, native)  # Others can still wait for earlier work.
    with device:
        check_status("pyaclEmuPauseStream", pause(raw))
    try:
        yield
    finally:
        previous: Any = ffi.new("void**")
        # The stream, or the whole runtime, may have been closed inside the block.
        if lib.pg_device_enter(device.id, previous) == lib.PG_OK:
            if resume(raw):
                error_text()
            lib.pg_device_leave(previous[0])


def fail_next(function: str, code: int) -> None:
    """Make the next call of the C function named `function` fail with status `code`.

    The call has no other effect, except that a failed stage two frees a one-shot executor, as on
    a device. A function that returns a pointer returns NULL. The launch of a kernel counts as
    "aclrtLaunchKernel".
    """
    order = active_toolkit().control("FailNext", "const char*, int")
    candidates = sorted(ACL_FUNCTIONS - _CANNOT_FAIL | {"aclrtLaunchKernel"})
    if function not in candidates:
        import difflib

        close = difflib.get_close_matches(str(function), candidates, 1) or ["aclrtMalloc"]
        raise InvalidArgumentError(
            f"function is {function!r}; name an ACL function that can fail, such as {close[0]!r}"
        )
    if not 0 < as_int(code, "code") < 2**31:
        raise InvalidArgumentError(f"code is {code}; pass a status above 0, such as 207001")
    name = "a" + function[1:]  # AclSetTensorAddr and its like are other names for the same.
    fast_path.forget()  # A remembered call would skip stage one.
    check_status("pyaclEmuFailNext", order(name.encode(), code))


def live_objects() -> dict[str, int]:
    """Count the emulator's live objects by kind: streams, events, allocations, tensors and more.

    Memory in the pool's cache is still allocated; `empty_cache` frees it. The executors that are
    kept for repeated operator calls are destroyed first.
    """
    count = active_toolkit().control("LiveObjects", "const char**")
    fast_path.forget()
    core.collect()
    report = ffi.new("const char**")
    check_status("pyaclEmuLiveObjects", count(report))
    return {kind: int(number) for kind, number in map(str.split, decode(report[0]).splitlines())}
