"""Allocations and copies, all within the probe's own memory."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

import pyacl_gather as pg

from ...raw import ffi, lib
from ..cases import Log
from .calls import create, must, pointer, start, stop

_BYTES = 4096


def _allocate() -> Any:
    return ffi.cast("char*", create("aclrtMalloc", _BYTES, lib.ACL_MEM_MALLOC_HUGE_FIRST))


def _location(address: Any) -> int | str:
    attributes = ffi.new("aclrtPtrAttributes*")
    status = lib.aclrtPointerGetAttributes(address, attributes)
    return f"status {status}" if status else int(attributes.location.type)


def locations(log: Log) -> None:
    """Where ACL says that a pointer lies, also after the device's last reset."""
    start()
    on_device = _allocate()
    log.answer("device memory", _location(on_device))
    log.answer("pinned memory", _location(create("aclrtMallocHost", _BYTES)))
    log.answer("ordinary memory", _location(ffi.new("char[]", _BYTES)))
    must("aclrtResetDevice", 0)
    must("aclrtSetDevice", 0)
    log.answer("device memory after the reset", _location(on_device))
    stop()


def double_free(log: Log) -> None:
    """Freeing an idle allocation twice."""
    start()
    must("aclrtFree", address := _allocate())
    log.answer("status", lib.aclrtFree(address))
    stop()


def interior_free(log: Log) -> None:
    """Freeing from the middle of an idle allocation."""
    start()
    log.answer("status", lib.aclrtFree(_allocate() + 64))
    stop()


def host_access(log: Log) -> None:
    """Whether the host's operating system can read through a device pointer."""
    x = pg.asarray(expected := np.arange(1, 65, dtype=np.uint8))
    reading, writing = os.pipe()
    try:
        os.write(writing, ffi.buffer(pointer(x.ptr), x.size))
    except OSError:
        log.answer("readable", False)
    else:
        log.answer("readable", os.read(reading, x.size) == expected.tobytes())


def odd_copies(log: Log) -> None:
    """Copies of nothing, with a destMax beyond the allocation, and between overlapping ranges."""
    host = (np.arange(_BYTES) % 251).astype(np.uint8)
    with pg.Device(), pg.Stream() as stream:
        x, y = pg.asarray(host), pg.asarray(host)
        source, target, queue = pointer(x.ptr), pointer(y.ptr), pointer(stream.handle)
        kind = lib.ACL_MEMCPY_DEVICE_TO_DEVICE
        log.answer("copying 0 bytes", lib.aclrtMemcpy(target, _BYTES, source, 0, kind))
        log.answer("queueing that", lib.aclrtMemcpyAsync(target, _BYTES, source, 0, kind, queue))
        log.answer("setting 0 bytes", lib.aclrtMemset(target, _BYTES, 1, 0))
        log.answer("64 bytes, destMax 1 GiB", lib.aclrtMemcpy(target, 2**30, source, 64, kind))
        status = lib.aclrtMemcpy(pointer(x.ptr + 64), _BYTES - 64, source, _BYTES - 64, kind)
        log.answer("overlapping", status)
        log.answer("that acts as memmove", bool((x.numpy()[64:] == host[:-64]).all()))


CASES = (locations, double_free, interior_free, host_access, odd_copies)
