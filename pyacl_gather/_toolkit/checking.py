"""Tell the emulator's checker what only Python knows: the user's line, and the size of elements."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .extension import ffi, lib

#: ``is_on[0]`` is true while the checker runs. Reading it costs no call.
is_on: Any = [False]

_NOT_THE_USERS = (f"{Path(__file__).parent.parent}{os.sep}", contextlib.__file__)
_thread = threading.local()


def connect(get_table: Any) -> None:
    """Take the emulator's optional table, given the address of pyaclEmuGetChecker."""
    global is_on
    is_on = ffi.cast("const bool*", lib.pg_bind_checker(ffi.cast("void*", get_table)))


@contextlib.contextmanager
def described(item_size: int = 0, *, is_relay: bool = False) -> Iterator[None]:
    """Describe the ACL calls of the block. A relay's data only passes through the host.

    Of nested blocks the outermost counts.
    """
    if not is_on[0] or getattr(_thread, "is_describing", False):
        yield
        return
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(_NOT_THE_USERS):
        frame = frame.f_back
    try:
        _thread.is_describing = True
        file = os.fsencode(frame.f_code.co_filename)
        lib.pg_tell_checker(file, frame.f_lineno, item_size, is_relay)
        yield
    finally:
        lib.pg_tell_checker(ffi.NULL, 0, 0, False)
        _thread.is_describing = False
