"""The core's failures as exceptions. One that follows from a fault has that as its cause."""

from __future__ import annotations

import weakref
from typing import Any

from .._toolkit.extension import decode, lib
from ..errors import AclError, status_error

# Weak, because an exception's traceback holds the user's arrays.
_faults: weakref.WeakValueDictionary[int, AclError] = weakref.WeakValueDictionary()


def last_error() -> AclError:
    """Return the exception for this thread's last failure."""
    error = _exception(lib.pg_last_failure())
    if (cause := lib.pg_last_cause()).code:
        error.__cause__ = _exception(cause)
    return error


def _exception(failure: Any) -> AclError:
    call, text, note = map(decode, (failure.call, failure.text, failure.note))
    error = status_error(
        failure.code,
        call,
        text,
        note,
        is_device_fault=failure.is_device_fault,
        has_gather=failure.has_gather,
    )
    return _faults.setdefault(failure.serial, error) if failure.serial else error
