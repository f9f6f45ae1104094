"""Bring what the emulator's kernels print to ``sys.stdout``, which need not be descriptor 1."""

from __future__ import annotations

import atexit
import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Any

from .extension import fast_path, ffi

#: ``waiting[0]`` is true while there is text to forward. Reading it costs no call.
waiting: Any = [False]

_take: Callable[..., int] | None = None
_lock = threading.RLock()


def capture(control: Callable[[str, str], Any]) -> None:
    """Make the emulator hold its kernels' output. `control` is that of its Toolkit."""
    global waiting, _take
    flag = ffi.new("const int**")
    control("HoldOutput", "const int**")(flag)
    waiting, _take = flag[0], control("TakeOutput", "int, const char**, size_t*")
    fast_path.watch_output(waiting)


def forward(*, unfinished_too: bool = False) -> None:
    """Write out what finished kernels have printed. When a wait gives up, ask for the rest too."""
    if _take is None or not (unfinished_too or waiting[0]):
        return
    text, size = ffi.new("const char**"), ffi.new("size_t*")
    with _lock:
        if _take(unfinished_too, text, size) or not size[0] or sys.stdout is None:
            return
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        printed = ffi.unpack(text[0], size[0]).decode(errors="replace")
        # A closed stdout must not hide the result of the call that happened to get here.
        with contextlib.suppress(OSError, ValueError):
            sys.stdout.write(printed.encode(encoding, "backslashreplace").decode(encoding))
            sys.stdout.flush()


atexit.register(forward, unfinished_too=True)
