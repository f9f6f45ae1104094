"""Copies, casts and fills on the device, between views of any layout."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..._opcall.values import ExactScalar
from ...errors import InvalidArgumentError
from ...runtime.dtypes import acl_code, require_no_records
from ...runtime.layout import Ints, Layout
from ...runtime.view import View
from .checks import require_like_result
from .queue import DType, Queue

MAX_OPERATOR_RANK = 8
MEMCPY_ALIGNMENT = 64


def can_memcpy(view: View) -> bool:
    """Return whether every release of ACL queues a copy from or to a view."""
    is_aligned = (view.block.skew + view.byte_offset) % MEMCPY_ALIGNMENT == 0
    return is_aligned and view.layout.is_contiguous


def require_writable(view: View) -> None:
    """Refuse a destination that is a broadcast view."""
    if view.layout.repeats_elements:
        raise InvalidArgumentError(
            f"the destination, {view}, is a broadcast view whose elements overlap; copy into the "
            "array that it was made from"
        )


def is_same(a: View, b: View) -> bool:
    """Return whether two views have the same bytes at the same positions."""
    return (
        a.may_alias(b)
        and (a.layout.shape, a.dtype.itemsize) == (b.layout.shape, b.dtype.itemsize)
        and (a.address, a.layout.runs()) == (b.address, b.layout.runs())
    )


def is_wide_unsigned(dtype: DType) -> bool:
    """Return whether this is uint16, uint32 or uint64, which few operators take."""
    return dtype.kind == "u" and dtype.itemsize > 1


def as_signed(view: View) -> View:
    """Return a wide unsigned type as the signed one."""
    if not is_wide_unsigned(view.dtype):
        return view
    return View(view.block, np.dtype(f"i{view.dtype.itemsize}"), view.layout)


def as_movable(view: View) -> View:
    """Return the same bytes in a dtype that every chip moves. That may add a last axis."""
    if issubclass(view.dtype.type, np.number | np.bool_) and view.dtype != np.complex128:
        return as_signed(view)
    size = math.gcd(view.dtype.itemsize, 8)
    words, (shape, strides, offset) = view.dtype.itemsize // size, view.layout
    if words > 1:
        shape, strides = (*shape, words), (*(stride * words for stride in strides), 1)
    return View(view.block, np.dtype(f"i{size}"), Layout(shape, strides, offset * words))


def copy(queue: Queue, dst: View, src: View) -> None:
    """Overwrite `dst` with `src`, cast and broadcast. The two may overlap."""
    require_writable(dst)
    if dst.layout.size == 0 or (dst.dtype == src.dtype and is_same(dst, src)):
        return
    if dst.overlaps(src):
        src = duplicate(queue, src)
    if src.layout.shape != dst.layout.shape:
        src = src.broadcast_to(dst.layout.shape)
    if dst.dtype != src.dtype:
        require_no_records(src.dtype, "the source")
        require_no_records(dst.dtype, "the destination")
        for to, source in _in_few_axes(dst, src):
            queue.call("aclnnCast", source, acl_code(dst.dtype), to)
    elif can_memcpy(dst) and can_memcpy(src):
        queue.memcpy(dst.native, src.native, "a copy on the device")
    else:
        for to, source in _in_few_axes(as_movable(dst), as_movable(src)):
            queue.call("aclnnInplaceCopy", to, source)


def duplicate(queue: Queue, view: View, dtype: DType | None = None) -> View:
    """Return a new contiguous copy."""
    result = queue.empty(view.layout.shape, view.dtype if dtype is None else dtype)
    copy(queue, result, view)
    return result


def contiguous(queue: Queue, view: View) -> View:
    """Return the view if it is contiguous, else a copy that is."""
    return view if view.layout.is_contiguous else duplicate(queue, view)


def converted(queue: Queue, view: View, dtype: DType) -> View:
    """Return the view if it has that dtype, else a copy that has."""
    return view if view.dtype == dtype else duplicate(queue, view, dtype)


def reshaped(queue: Queue, view: View, shape: Ints) -> View:
    """Return the view in another shape, or a copy if its strides do not allow that."""
    try:
        return view.reshape(shape)
    except InvalidArgumentError:
        return duplicate(queue, view).reshape(shape)


def as_argument(value: np.generic) -> object:
    """Return a number for an aclScalar, such that no chip computes in another dtype for it."""
    return ExactScalar(value) if value.dtype.kind == "c" else value


def fill(queue: Queue, dst: View, value: np.generic) -> None:
    """Set every element to a number of the same dtype."""
    require_writable(dst)
    if dst.dtype.itemsize <= 8 and (movable := as_movable(dst)).dtype != dst.dtype:
        dst, value = movable, np.frombuffer(value.tobytes(), movable.dtype)[0]
    for (to,) in _in_few_axes(dst) if dst.layout.size else ():
        queue.call("aclnnInplaceFillScalar", to, as_argument(value))


def constant(queue: Queue, value: np.generic) -> View:
    """Return a number as a 0-d array."""
    result = queue.empty((), value.dtype)
    fill(queue, result, value)
    return result


def write_result(
    queue: Queue,
    out: View | None,
    like: tuple[Ints, DType],
    inputs: Sequence[object],
    launch: Callable[[View], Any],
    *,
    is_elementwise: bool = False,
) -> View:
    """Have `launch` write a result of that shape and dtype, to `out` or to a new array.

    If `out` overlaps an input, the result takes a detour, so that it is right all the same.
    """
    if out is not None:
        require_like_result(out.layout.shape, out.dtype, *like)
        require_writable(out)
    is_direct = out is not None and not any(
        out.overlaps(each) and not (is_elementwise and is_same(out, each))
        for each in inputs
        if isinstance(each, View)
    )
    result = out if out is not None and is_direct else queue.empty(*like)
    if result.layout.size:
        launch(result)
    if out is None:
        return result
    copy(queue, out, result)
    return out


def _in_few_axes(*views: View) -> Iterator[tuple[View, ...]]:
    """Merge the axes of views of one shape, and cut them up if they still have too many."""
    if len(views[0].layout.shape) <= MAX_OPERATOR_RANK:
        yield views
        return
    axes: list[tuple[int, Ints]] = []
    for axis, size in enumerate(views[0].layout.shape):
        steps = tuple(view.layout.strides[axis] for view in views)
        if axes and axes[-1][1] == tuple(size * step for step in steps):
            axes[-1] = (axes[-1][0] * size, steps)
        elif size > 1:
            axes.append((size, steps))
    outer, inner = axes[:-MAX_OPERATOR_RANK], axes[-MAX_OPERATOR_RANK:]

    def piece(number: int, position: Ints) -> View:
        view = views[number]
        skipped = sum(at * steps[number] for at, (_, steps) in zip(position, outer, strict=True))
        shape, strides = tuple(size for size, _ in inner), tuple(s[number] for _, s in inner)
        return view.with_layout(Layout(shape, strides, view.layout.offset + skipped))

    for position in itertools.product(*(range(size) for size, _ in outer)):
        yield tuple(piece(number, position) for number in range(len(views)))
