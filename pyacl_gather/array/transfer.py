"""Copies between views and ndarrays, of any layout.

ACL queues only a copy whose host side is pinned and whose device side has no gaps. So a view with
gaps goes through a dense copy on the device, and ordinary memory through a pinned snapshot.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from .._toolkit import checking
from .._toolkit.extension import ffi, lib
from ..errors import AclError, UnsupportedError
from ..runtime import core
from ..runtime.device import backend
from ..runtime.dtypes import has_address_field
from ..runtime.layout import Layout, Run
from ..runtime.memory import host_address, pinned_array, pinned_extent
from ..runtime.streams import synchronize
from ..runtime.view import View
from ..runtime.waits import may_wait
from .host import is_literal
from .ops import copies
from .ops.copies import MEMCPY_ALIGNMENT, can_memcpy, require_writable
from .ops.queue import Queue

_MAX_2D_WIDTH = 5_000_000
_MAX_2D_HEIGHT = 5_242_880


def upload(dst: View, src: NDArray[Any], stream: Any = None, given: object = None) -> None:
    """Copy from the host. `stream` is a native handle, or None to be done on return.

    `given` is what the user has passed, if `src` was made from that.
    """
    if stream or not may_wait():
        queue_upload(Queue(dst.block.device, stream), dst, src, given, is_snapshot=not stream)
        return
    require_writable(dst)
    readable(src)
    core.call(lib.pg_prepare_write, dst.native)
    if dst.layout.is_contiguous:
        packed = np.ascontiguousarray(src, dst.dtype)
        _copy_contiguous(dst, host_address(packed), lib.ACL_MEMCPY_HOST_TO_DEVICE)
    else:
        rows = _Rows(dst)
        packed = np.ascontiguousarray(src.transpose(rows.axes), dst.dtype)
        rows.copy(host_address(packed), lib.ACL_MEMCPY_HOST_TO_DEVICE)
    core.call(lib.pg_finish_write, dst.native)


def queue_upload(
    queue: Queue, dst: View, src: NDArray[Any], given: object = None, *, is_snapshot: bool
) -> None:
    """Queue a copy from the host. Unless it `is_snapshot`, pinned memory is read when it runs."""
    require_writable(dst)
    if dst.layout.size == 0:
        return
    source = (
        pinned_extent(src)
        if not is_snapshot and src.flags.c_contiguous and _is_queueable(src, dst)
        else None
    )
    is_recorded = source is not None and has_address_field(dst.dtype) and queue.is_capturing
    if source is None:
        if queue.is_capturing and not is_literal(given):
            raise _would_freeze(src)
        staged = pinned_array(src.shape, dst.dtype, dst.block.device)
        np.copyto(staged, readable(src))
        source = pinned_extent(staged)
    assert source is not None
    target = dst if can_memcpy(dst) else queue.empty(dst.layout.shape, dst.dtype)
    if is_recorded:
        core.call(lib.pg_note_address_table, target.block.native)
    queue.memcpy(target.native, source[1], "a copy to the device")
    copies.copy(queue, dst, target)


def download(dst: NDArray[Any], src: View, stream: Any = None) -> None:
    """Copy to the host. Only a pinned `dst` can be filled later than the return."""
    if stream and src.layout.size and _is_queueable(dst, src) and (target := _pinned_rows(dst)):
        queue = Queue(src.block.device, stream)
        source = src if can_memcpy(src) else copies.duplicate(queue, src)
        queue.memcpy(target, source.native, "a copy to the host")
        return
    if stream and src.layout.size and not may_wait() and is_pinned(dst):
        raise UnsupportedError(
            f"the target of this copy, pinned {dst.dtype} with strides {dst.strides}, needs "
            "converting, has uneven gaps, or is not aligned to 64 bytes as CANN 8 needs it. So the "
            "copy would wait, inside no_host_wait(); copy to a whole array from pinned_empty()"
        )
    _wait_for_stream(stream, src)
    core.call(lib.pg_prepare_read, src.native)
    _wait_for_host(dst, lib.pg_prepare_write)
    if src.layout.is_contiguous and dst.flags.c_contiguous and dst.dtype == src.dtype:
        _copy_contiguous(src, host_address(dst), lib.ACL_MEMCPY_DEVICE_TO_HOST)
    else:
        np.copyto(dst, _fetch(View(src.block, src.dtype, src.layout.without_repeats())))


def to_numpy(src: View) -> NDArray[Any]:
    """Return a copy in a new C-ordered ndarray."""
    result = np.empty(src.layout.shape, src.dtype)
    download(result, src)
    return result


def copy_on_device(dst: View, src: View, stream: Any = None) -> None:
    """Copy between views. From one device to another, that goes through the host."""
    require_writable(dst)
    if dst.block.device != src.block.device:
        _wait_for_stream(stream, dst)
        with checking.described(is_relay=True):
            upload(dst, to_numpy(src))
        return
    is_queued = stream or not may_wait()
    if (
        is_queued
        or not (dst.layout.is_contiguous and src.layout.is_contiguous)
        or dst.overlaps(src)
    ):
        copies.copy(Queue(dst.block.device, stream), dst, src)
        if not is_queued:
            core.call(lib.pg_prepare_read, dst.native)
        return
    core.call(lib.pg_prepare_read, src.native)
    core.call(lib.pg_prepare_write, dst.native)
    _copy_contiguous(dst, src.address, lib.ACL_MEMCPY_DEVICE_TO_DEVICE)
    core.call(lib.pg_note_copy, dst.block.native, src.block.native)
    core.call(lib.pg_finish_write, dst.native)


def _copy_contiguous(view: View, other: int, kind: int) -> None:
    if nbytes := view.layout.size * view.dtype.itemsize:  # CANN 8.1 may refuse a count of 0.
        _copy_now(view, view.byte_offset, ffi.cast("void*", other), nbytes, 1, 0, kind)


def _copy_now(view: View, *arguments: Any) -> None:
    if not checking.is_on[0]:
        core.call(lib.pg_copy_now, view.block.native, *arguments)
        return
    with checking.described(view.dtype.itemsize):
        core.call(lib.pg_copy_now, view.block.native, *arguments)


class _Rows:
    """A view without repeats, cut into as few ACL copies as possible.

    The other side of the copies is dense, with the view's axes in the order `axes`.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        outer = view.layout.runs(in_memory_order=True)
        row = outer.pop() if outer and outer[-1].stride == 1 else Run([], 1, 1)
        self._width = row.size * view.dtype.itemsize
        self._column = Run([], 1, 0)
        if outer and self._width <= _MAX_2D_WIDTH:
            self._column = max(outer, key=lambda run: run.size)
            outer.remove(self._column)
        self._outer = outer
        moving = [axis for run in (*outer, self._column, row) for axis in run.axes]
        self.axes = [axis for axis, size in enumerate(view.layout.shape) if size == 1] + moving

    def copy(self, other: int, kind: int) -> None:
        """Make the copies. `other` is the address of the dense side."""
        view, width = self._view, self._width
        item_size = view.dtype.itemsize
        pitch = self._column.stride * item_size
        for offset, height in self._pieces() if view.layout.size else ():
            pointer = ffi.cast("void*", other)
            start = offset * item_size
            _copy_now(view, start, pointer, width, height, pitch, kind)
            other += width * height

    def _pieces(self) -> Iterator[tuple[int, int]]:
        column = self._column
        steps = (range(0, run.size * run.stride, run.stride) for run in self._outer)
        for offsets in itertools.product(*steps):
            for first in range(0, column.size, _MAX_2D_HEIGHT):
                offset = self._view.layout.offset + sum(offsets) + first * column.stride
                yield offset, min(_MAX_2D_HEIGHT, column.size - first)


def _fetch(src: View) -> NDArray[Any]:
    """Return the values of a view without repeats, in whatever order is cheapest."""
    layout = src.layout
    # Many short rows cost more than reading the gaps between them, but the checker would take
    # those reads for the user's.
    if layout.size < layout.span <= 8 * layout.size + 4096 and not checking.is_on[0]:
        hull = _fetch(View(src.block, src.dtype, Layout.dense((layout.span,), layout.offset)))
        opaque = as_strided(hull.view(f"V{src.dtype.itemsize}"), layout.shape, src.byte_strides)
        return opaque.view(src.dtype)
    rows = _Rows(src)
    packed = np.empty([layout.shape[axis] for axis in rows.axes], src.dtype)
    rows.copy(host_address(packed), lib.ACL_MEMCPY_DEVICE_TO_HOST)
    return packed.transpose(np.argsort(rows.axes))


def _would_freeze(src: NDArray[Any]) -> AclError:
    trouble = "is ordinary host memory"
    if pinned_extent(src):
        trouble = "needs converting, has gaps, or is not aligned as CANN 8 needs it"
    return AclError(
        f"the source of this copy, {src.dtype} of shape {src.shape}, {trouble}, so every launch of "
        "the graph would repeat what it holds now. Copy from a whole array from pinned_empty(), "
        "which each launch reads anew, or make the copy before the capture.",
        code=lib.ACL_ERROR_RT_STREAM_CAPTURED,
    )


def _is_queueable(array: NDArray[Any], partner: View) -> bool:
    """Return whether ACL could copy these bytes in the background, if they were pinned."""
    is_aligned = host_address(array) % MEMCPY_ALIGNMENT == 0
    return array.dtype == partner.dtype and (is_aligned or _takes_any_address(backend().version))


def _takes_any_address(version: str) -> bool:
    major = version.partition(".")[0]
    return major.isdecimal() and int(major) >= 9


def _pinned_rows(array: NDArray[Any]) -> Any:
    """Return the native view of a pinned array that is one run of bytes, or evenly spaced ones."""
    extent = pinned_extent(array)
    if extent is None or array.flags.c_contiguous:
        return extent and extent[1]
    runs = Layout((*array.shape, array.itemsize), (*array.strides, 1)).runs()
    rows, row = runs if len(runs) == 2 else (runs[0], Run([], 1, 1))
    is_regular = rows.size * row.size == array.nbytes and row.stride == 1 and rows.stride > row.size
    if not is_regular or row.size > _MAX_2D_WIDTH or rows.size > _MAX_2D_HEIGHT:
        return None
    offset = host_address(array) - extent[0].address
    return extent[0].describe(lib.ACL_UINT8, 1, offset, (rows.size, row.size), (rows.stride, 1))


def is_pinned(array: NDArray[Any]) -> bool:
    """Return whether an ndarray's memory comes from `pinned_empty`."""
    return pinned_extent(array) is not None


def _wait_for_stream(stream: Any, view: View) -> None:
    if stream and view.layout.size:
        synchronize(stream)


def readable(array: NDArray[Any]) -> NDArray[Any]:
    """Return a host array once its values are there: a queued copy may be filling it."""
    _wait_for_host(array, lib.pg_prepare_read)
    return array


def _wait_for_host(array: NDArray[Any], prepare: core.Native) -> None:
    """Wait for queued copies of an ndarray that is pinned, before the host reads or writes it."""
    if extent := pinned_extent(array):
        core.call(prepare, extent[1])
