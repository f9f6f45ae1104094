"""`scatter`, `scatter_add` and `index_add`: the way back from a gather."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._opcall.values import as_int64
from ..array.device_array import DeviceArray
from ..array.ops import copies, index_rules
from ..array.ops.checks import refusal, require_like_result, resolve_axis
from ..array.ops.indices import Bounds
from ..array.ops.operands import as_exact_number, on_queue
from ..array.ops.scatters import safe_index
from ..runtime.dtypes import in_native_order
from ..runtime.layout import Ints
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from ..runtime.view import View
from . import staging
from .staging import Array

#: Takes the shapes of x, index and src, and the axis. Returns the part of src that is used.
_ShapeRule = Callable[[Ints, Ints, Ints | None, int], Ints]


@takes_tensors
def scatter(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    src: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
) -> Any:
    """Return `x` with elements replaced: for ``dim=0``, ``out[index[i, j], j] = src[i, j]``.

    `index` has the rank of `x`, no larger sizes than `src`, and none larger than `x` except on
    `dim`. `src` has the dtype of `x`, or is a number. If an index is repeated, any one of its
    values may win. With ``out=x`` it works in place.

    Host and device arrays, the keywords and the valid indices are as in `gather`. A bad index
    never writes outside the result, unless `check_indices` is False.
    """
    return _run("aclnnScatter", _each_element, x, dim, index, src, out, stream, check_indices)


@takes_tensors
def scatter_add(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    src: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
) -> Any:
    """Like `scatter`, but adds: for ``dim=0``, ``out[index[i, j], j] += src[i, j]``.

    Every repeat of an index counts.
    """
    return _run("aclnnScatterAdd", _each_element, x, dim, index, src, out, stream, check_indices)


@takes_tensors
def index_add(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    src: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
) -> Any:
    """Return `x` with whole slices added: for ``dim=0``, ``out[index[i]] += src[i]``.

    `index` is 1-D, and `src` has the shape of `x`, but with a slice for each index on `dim`. Every
    repeat of an index counts. The rest is as in `scatter`.
    """
    return _run("aclnnIndexAdd", _each_slice, x, dim, index, src, out, stream, check_indices)


def _each_element(x: Ints, index: Ints, src: Ints | None, axis: int) -> Ints:
    sizes = index or (1,)
    for name, shape in (("x", x), ("src", src)):
        limits = sizes if shape is None else shape or (1,)
        fits = len(limits) == len(sizes) and all(
            size <= limit or (name, each) == ("x", axis)
            for each, (size, limit) in enumerate(zip(sizes, limits, strict=True))
        )
        if not fits and 0 not in sizes:
            raise refusal(
                f"index has shape {index}, but {name} has shape {shape}; index needs the same "
                f"rank, and no larger sizes{f' except on axis {axis}' * (name == 'x')}"
            )
    return sizes


def _each_slice(x: Ints, index: Ints, src: Ints | None, axis: int) -> Ints:
    if len(index) > 1:
        raise refusal(f"index has shape {index}, but must be 1-D; reshape it, and src to match")
    shape = (*x[:axis], *(index or (1,)), *x[axis + 1 :])
    if src is not None and (src or (1,)) != shape:
        raise refusal(
            f"src has shape {src}, but must have shape {shape}: that of x, with a slice for each "
            f"index on axis {axis}"
        )
    return shape


def _run(
    operator: str,
    rule: _ShapeRule,
    x: object,
    dim: int,
    index: object,
    src: Any,
    out: Array | None,
    stream: StreamLike,
    check_indices: bool | None,
) -> Array:
    index_rules.as_choice(check_indices)
    base, picks = staging.as_values(x, "x"), staging.as_integers(index, "index")
    dtype, axis = in_native_order(base.dtype), resolve_axis(base.shape, as_int64(dim, "dim"), "dim")
    is_number = isinstance(src, int | float | complex | np.generic)
    number = as_exact_number(src, dtype, "src") if is_number else None
    values = staging.as_values(src, "src", dtype) if number is None else np.asarray(number)
    if in_native_order(values.dtype) != dtype:
        raise refusal(f"src is {values.dtype}, but x is {dtype}; convert it with astype()")
    used = rule(base.shape, picks.shape, None if is_number else values.shape, axis)
    bounds = Bounds(axis, ((base.shape or (1,))[axis],))

    queue = staging.queue_for(stream, base, picks, values, out)
    target = staging.stage_output(out, queue.device) or queue.empty(base.shape, dtype)
    require_like_result(target.layout.shape, target.dtype, base.shape, dtype)
    copies.require_writable(target)
    start = on_queue(queue, staging.stage_input(base, queue), "x")
    positions = _at_least_1d(
        on_queue(queue, staging.stage_input(picks, queue, bounds.portable), "index")
    )
    source = (
        copies.constant(queue, number)
        if number is not None
        else on_queue(queue, staging.stage_input(values, queue), "src")
    )
    if 0 in used:
        copies.copy(queue, target, start)
        return staging.deliver(target, out, base, picks, values)

    part = _at_least_1d(source).layout
    source = (
        source.broadcast_to(used) if is_number else source.with_layout(part._replace(shape=used))
    )
    check = check_indices if isinstance(picks, DeviceArray) else False
    positions = safe_index(queue, positions, bounds, check, operator)
    positions, source = (
        copies.duplicate(queue, each) if each.overlaps(target) else each
        for each in (positions, source)
    )
    # Some of a device's kernels change `self` even if `out` is another tensor.
    copies.copy(queue, target, start)
    whole, source = map(copies.as_signed, (_at_least_1d(target), source))
    attributes = {"aclnnScatter": (0,), "aclnnScatterAdd": (), "aclnnIndexAdd": (1,)}[operator]
    queue.call(operator, whole, axis, positions, source, *attributes, whole)
    return staging.deliver(target, out, base, picks, values)


def _at_least_1d(view: View) -> View:
    return view if view.layout.shape else view.reshape((1,))
