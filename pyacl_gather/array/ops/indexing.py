"""``x[key]`` and ``x[key] = value``, where the key holds one array of integers."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ...runtime.view import HasView, View
from .. import transfer
from ..dlpack.torch_npu import is_tensor
from . import arithmetic, copies, gathers
from .indices import Bounds, host_index
from .operands import as_source, on_queue
from .queue import Queue
from .scatters import safe_index

_INT64 = np.dtype(np.int64)


class _Selection(NamedTuple):
    """What remains of an array when the rest of the key is applied, and the index for one axis."""

    view: View
    axis: int
    positions: View
    #: None if the index is yet to be checked, and may have negative values.
    check_indices: bool | None


def has_array(key: object) -> bool:
    """Return whether a key picks elements, and so gives no view."""
    return any(map(_is_array, key)) if isinstance(key, tuple) else _is_array(key)


def get(queue: Queue, x: View, key: object, repeated: gathers.Repeated | None = None) -> View:
    """Return a new array with the picked elements."""
    view, axis, index, check_indices = _select(queue, x, key)
    recipe = gathers.take_along(view.dtype, view.layout.shape, axis, index.layout.shape)
    is_as_given = isinstance(key, HasView) and index is key._open()
    return gathers.run(
        queue, recipe, view, index, None, check_indices, repeated=repeated if is_as_given else None
    )


def put(queue: Queue, x: View, key: object, value: object) -> None:
    """Overwrite the picked elements."""
    copies.require_writable(x)
    view, axis, index, check_indices = _select(queue, x, key)
    sizes = view.layout.shape
    before, size, after = sizes[:axis], sizes[axis], sizes[axis + 1 :]
    shape, count = before + index.layout.shape + after, index.layout.size
    source = as_source(queue, value, x.dtype, shape, "value")
    if math.prod(shape) == 0:
        return
    if not isinstance(source, View):
        source = copies.constant(queue, source)
    elif source.dtype != x.dtype or source.overlaps(view):
        source = copies.duplicate(queue, source, x.dtype)
    slices = copies.reshaped(queue, source.broadcast_to(shape), (*before, count, *after))
    index = copies.reshaped(queue, index, (count,))
    if check_indices is None:
        index = safe_index(
            queue,
            copies.converted(queue, index, _INT64),
            Bounds(axis, (size,)),
            None,
            "aclnnInplaceIndexCopy",
            allow_negative=True,
        )
        is_negative = arithmetic.binary(queue, arithmetic.LESS, index, 0)
        shift = arithmetic.binary(queue, arithmetic.MULTIPLY, is_negative, size)
        index = arithmetic.binary(queue, arithmetic.ADD, index, shift)
    target, slices = copies.as_movable(view), copies.as_movable(slices)
    queue.call("aclnnInplaceIndexCopy", target, axis, index, slices)


def _is_array(part: object) -> bool:
    return isinstance(part, HasView | np.ndarray | list | range) or is_tensor(part)


def _select(queue: Queue, x: View, key: Any) -> _Selection:
    parts = list(key) if isinstance(key, tuple) else [key]
    place, *others = (number for number, part in enumerate(parts) if _is_array(part))
    if others:
        raise IndexError(
            "a key can hold only one array; for several axes use gather_nd(), or reshape those "
            "axes into one and compute its index"
        )
    given, parts[place] = parts[place], slice(None)
    layout = x.layout.select(tuple(parts))

    def count_axes(some: list[Any]) -> int:
        return sum(part is None or isinstance(part, slice) for part in some)

    is_after_ellipsis = any(part is Ellipsis for part in parts[:place])
    axis = (
        len(layout.shape) - count_axes(parts[place:])
        if is_after_ellipsis
        else count_axes(parts[:place])
    )
    # NumPy counts integers as arrays then, and if those stand apart, their axes come first.
    picks = [n for n, part in enumerate(parts) if n == place or isinstance(part, int | np.integer)]
    if picks[-1] - picks[0] >= len(picks):
        order = (axis, *(each for each in range(len(layout.shape)) if each != axis))
        layout, axis = layout.transpose(order), 0
    view = x if layout == x.layout else x.with_layout(layout)

    index = given._open() if isinstance(given, HasView) else np.asarray(given)
    if index.dtype.kind == "b":
        raise IndexError(
            "a device array cannot be indexed with a mask, since the host would have to wait for "
            "the result's size; use where(mask, a, b), or index with integers"
        )
    if isinstance(index, View):
        if index.dtype.kind not in "iu" or index.dtype == np.uint64:
            raise IndexError(f"the index has dtype {index.dtype}; convert it with astype(np.int64)")
        index = on_queue(queue, index, "the index")
        return _Selection(
            view,
            axis,
            index if index.dtype == np.int32 else copies.converted(queue, index, _INT64),
            None,
        )
    host = Bounds(axis, (layout.shape[axis],)).portable(
        transfer.readable(host_index(given, "the index"))
    )
    uploaded = queue.empty(host.shape, host.dtype)
    transfer.queue_upload(queue, uploaded, host, given, is_snapshot=True)
    return _Selection(view, axis, uploaded, False)
