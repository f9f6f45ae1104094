"""The native observers, which put timing events around the work that any thread submits."""

from __future__ import annotations

import contextlib
import json
from typing import Any

from .._toolkit.extension import ffi, lib
from ..errors import AclError
from ..runtime import core


class Observer(core.NativeObject):
    """A timer or a tracer of the native core."""

    __slots__ = ()

    def __init__(self, create: core.Native, *args: Any) -> None:
        self._native = core.create(create, *args)

    def start(self) -> None:
        """Begin to observe."""
        core.call(lib.pg_observer_start, self._open())

    def finish(self) -> None:
        """Stop, synchronise the streams that were used, and raise their first fault."""
        core.call(lib.pg_observer_stop, self._open())
        core.call(lib.pg_observer_wait, self._open())

    def abandon(self, error: BaseException) -> None:
        """Stop after `error`, which stays the one to raise. After Ctrl-C, do not wait."""
        if isinstance(error, Exception):
            with contextlib.suppress(AclError):
                self.finish()

    def report(self) -> Any:
        """Return what was seen."""
        return json.loads(ffi.string(core.fetch("char*", lib.pg_observer_report, self._open())))
