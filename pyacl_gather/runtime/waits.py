"""A block in which the host may not wait for the device."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from .._toolkit.extension import lib


@contextmanager
def no_host_wait() -> Iterator[None]:
    """Raise `AclError` from any call in a ``with`` block that would wait for the device.

    It does so even if the device happens to be idle, and only on this thread. Uploads, copies on
    the device and `zeros` are queued in the block, also without a stream.
    """
    lib.pg_ban_waits(1)
    try:
        yield
    finally:
        lib.pg_ban_waits(-1)


def may_wait() -> bool:
    """Return whether this thread is outside all `no_host_wait` blocks."""
    return not lib.pg_ban_waits(0)
