"""Bring what AI CPU kernels print on a device to the standard output.

No synchronisation fetches that text. CANN links a thread into the kernel's library, which copies it
every 100 ms to the C library's stdout. It never flushes, and at exit it stops without a last copy.
"""

from __future__ import annotations

import atexit
import ctypes
import functools
import time
from pathlib import Path

from .._toolkit.extension import lib
from ..runtime.lifecycle import Runtime, running

# The variable through which CANN gives a kernel its print buffer.
_BUFFER = b"g_aicpuDumpConfig"
# Two of the thread's rounds, since one may have begun just before the kernel printed.
_LAST_COPY = 0.25
_PATIENCE = 1.0
_LINE_BUFFERED = 1

_runtimes: list[Runtime] = []


def watch_output(library: Path) -> None:
    """See to it that a library's text is neither held back nor lost, if it has such a thread."""
    if _BUFFER in library.read_bytes():
        _runtimes[:] = [running()]
        _set_up()


@functools.cache
def _set_up() -> None:
    libc = ctypes.CDLL(None)
    libc.setvbuf(ctypes.c_void_p.in_dll(libc, "stdout"), None, _LINE_BUFFERED, ctypes.c_size_t(0))
    atexit.register(_await_last_copy)  # It runs before the runtime's handler, which ends ACL.


def _await_last_copy() -> None:
    if lib.pg_is_forked():
        return
    deadline = time.monotonic() + _PATIENCE
    for device in () if _runtimes[0].is_closed else tuple(_runtimes[0]._open_devices):
        while lib.pg_device_catch_up(device) == lib.PG_PENDING and time.monotonic() < deadline:
            pass
    time.sleep(_LAST_COPY)
