"""Sums, means, maxima and minima, with the dtypes and shapes of NumPy 2."""

from __future__ import annotations

import math
import reprlib

import numpy as np

from ...errors import ArgumentTypeError
from ...runtime.arguments import as_int
from ...runtime.dtypes import acl_code, require_no_records
from ...runtime.layout import Ints
from ...runtime.view import View
from . import arithmetic, copies
from .checks import refusal, resolve_axis
from .copies import as_signed, is_wide_unsigned, write_result
from .queue import Queue

_INT64, _UINT64, _FLOAT64 = map(np.dtype, (np.int64, np.uint64, np.float64))


class Reduced:
    """An array, the axes that a reduction takes away, and the shape that remains."""

    def __init__(self, x: View, axis: object, keepdims: object) -> None:
        require_no_records(x.dtype, "x")
        if keepdims not in (True, False):
            raise ArgumentTypeError(f"keepdims is {reprlib.repr(keepdims)}; pass True or False")
        sizes = x.layout.shape
        if axis is None:
            axes = [*range(len(sizes))]
        else:
            named = axis if isinstance(axis, tuple | list) else (axis,)
            axes = sorted(resolve_axis(sizes, as_int(each, "axis"), "axis") for each in named)
        if len(set(axes)) < len(axes):
            raise refusal(f"axis is {axis}; name each axis of {sizes} at most once")
        self.x, self.axes, self.keepdims = x, axes if sizes else [], bool(keepdims)
        self.length = math.prod(sizes[each] for each in self.axes)
        self.shape: Ints = tuple(
            1 if each in axes else size
            for each, size in enumerate(sizes)
            if keepdims or each not in axes
        )

    def require_elements(self, name: str) -> None:
        """Refuse a reduction that has no value for no elements."""
        if self.length == 0:
            raise refusal(
                f"x has shape {self.x.layout.shape}, so {name}() has no elements to choose from; "
                "reduce an axis that is not empty"
            )


def total(queue: Queue, over: Reduced, out: View | None) -> View:
    """Return the sums."""
    x = over.x
    dtype = _UINT64 if x.dtype.kind == "u" else _INT64 if x.dtype.kind in "bi" else x.dtype

    def launch(result: View) -> None:
        values = as_signed(copies.converted(queue, x, dtype)) if is_wide_unsigned(x.dtype) else x
        _add_up(queue, "aclnnReduceSum", over, values, as_signed(result), 0)

    return write_result(queue, out, (over.shape, dtype), (x,), launch)


def mean(queue: Queue, over: Reduced, out: View | None) -> View:
    """Return the averages."""
    x = over.x
    dtype = _FLOAT64 if x.dtype.kind in "biu" else x.dtype

    def launch(result: View) -> None:
        is_taken = x.dtype.kind != "b" and not is_wide_unsigned(x.dtype)
        values = x if is_taken else copies.converted(queue, x, dtype)
        _add_up(queue, "aclnnMean", over, values, result, math.nan)

    return write_result(queue, out, (over.shape, dtype), (x,), launch)


def maximum(queue: Queue, over: Reduced, out: View | None) -> View:
    """Return the largest elements."""
    return _limit(queue, "max", over, out)


def minimum(queue: Queue, over: Reduced, out: View | None) -> View:
    """Return the smallest elements."""
    return _limit(queue, "min", over, out)


def position_of_maximum(queue: Queue, over: Reduced, out: View | None) -> View:
    """Return where the largest elements are, along one axis or in the flattened array."""
    over.require_elements("argmax")

    def launch(result: View) -> None:
        x = as_comparable(queue, over.x)
        if len(over.axes) == 1:
            queue.call("aclnnArgMax", x, over.axes[0], over.keepdims, result)
        else:
            flat = copies.reshaped(queue, x, (over.length,))
            queue.call("aclnnArgMax", flat, 0, False, result.reshape(()))

    return write_result(queue, out, (over.shape, _INT64), (over.x,), launch)


def as_comparable(queue: Queue, x: View) -> View:
    """Return an array in the same order, but not of bool or a wide unsigned type."""
    if x.dtype.kind == "b":
        return View(x.block, np.dtype(np.uint8), x.layout)
    return _with_top_bit_flipped(queue, as_signed(x)) if is_wide_unsigned(x.dtype) else x


def _with_top_bit_flipped(queue: Queue, x: View, out: View | None = None) -> View:
    return arithmetic.binary(queue, arithmetic.ADD, x, np.iinfo(x.dtype).min, out)


def _add_up(queue: Queue, name: str, over: Reduced, x: View, result: View, empty: float) -> None:
    if over.length == 0:
        copies.fill(queue, result, result.dtype.type(empty))
    elif over.axes:
        queue.call(name, x, over.axes, over.keepdims, acl_code(result.dtype), result)
    else:  # To the operator, no axes would mean all.
        copies.copy(queue, result, x)


def _limit(queue: Queue, name: str, over: Reduced, out: View | None) -> View:
    over.require_elements(name)
    x, operator = over.x, f"aclnnA{name}"

    def launch(result: View) -> None:
        if not over.axes:
            copies.copy(queue, result, x)
        elif is_wide_unsigned(x.dtype):
            signed = as_signed(result)
            queue.call(operator, as_comparable(queue, x), over.axes, over.keepdims, signed)
            _with_top_bit_flipped(queue, signed, signed)
        else:
            queue.call(operator, x, over.axes, over.keepdims, result)

    return write_result(queue, out, (over.shape, x.dtype), (x,), launch)
