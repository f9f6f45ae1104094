"""The C functions for probes: past the package's own checks, with statuses as they come."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import pyacl_gather as pg

from ..._toolkit.loader import check_status
from ...raw import ffi, lib

NULL = ffi.NULL


def must(name: str, *arguments: object) -> None:
    """Make a call that is not in question, and raise if it fails."""
    check_status(name, getattr(lib, name)(*arguments))


def create(name: str, *arguments: object) -> Any:
    """Return the pointer that a function leaves in its first parameter."""
    result = ffi.new("void**")
    must(name, result, *arguments)
    return result[0]


def ask(ctype: str, function: Callable[..., int], *arguments: object) -> Any:
    """Return what a function leaves in its last parameter, or else its status as text."""
    result = ffi.new(f"{ctype}*")
    status = function(*arguments, result)
    return f"status {status}" if status else result[0]


def start() -> None:
    """Open device 0 without the package's runtime."""
    must("aclInit", NULL)
    must("aclrtSetDevice", 0)


def stop() -> None:
    """Undo `start`."""
    must("aclrtResetDevice", 0)
    must("aclFinalize")


def pointer(address: int) -> Any:
    """Return the `ptr` of an array, or the `handle` of a stream or event, as a C value."""
    return ffi.cast("void*", address)


def describe(array: pg.DeviceArray, size: int = 0, stride: int = 1, offset: int = 0) -> Any:
    """Return a 1-D aclTensor in a float32 array; by default, all of it."""
    shape, kind = [size or array.size], lib.ACL_FLOAT
    layout = ([stride], offset, lib.ACL_FORMAT_ND, [array.size], 1)
    return lib.aclCreateTensor(shape, 1, kind, *layout, pointer(array.ptr))


class Abs:
    """Stage one of aclnnAbs."""

    def __init__(self, tensors: Sequence[Any]) -> None:
        size, executor = ffi.new("uint64_t*"), ffi.new("aclOpExecutor**")
        self.status: int = lib.aclnnAbsGetWorkspaceSize(*tensors, size, executor)
        self.executor, self._size = executor[0], size[0]
        self._workspace = pg.DeviceBuffer(max(self._size, 1))

    def launch(self, stream: Any) -> None:
        """Run stage two. Keep this object until the stream is done."""
        check_status("aclnnAbsGetWorkspaceSize", self.status)
        must("aclnnAbs", pointer(self._workspace.ptr), self._size, self.executor, stream)
