"""Functions that compute a new array on the device."""

from __future__ import annotations

import functools
import math
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._toolkit.extension import fast_path
from ..errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError
from ..runtime.arguments import ShapeLike, as_int, as_shape
from ..runtime.device import DeviceLike
from ..runtime.dtypes import device_dtype, stored_dtype
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from ..runtime.view import View
from .device_array import DeviceArray, unwrapped
from .host import as_host
from .ops import arithmetic, copies
from .ops.checks import refusal, resolve_axis
from .ops.copies import write_result
from .ops.operands import as_number, as_operand, as_out, assign, queue_for
from .ops.queue import DType, Queue

_INT64, _FLOAT32, _FLOAT64 = map(np.dtype, (np.int64, np.float32, np.float64))


@takes_tensors
def full(
    shape: ShapeLike,
    value: ArrayLike,
    dtype: DTypeLike | None = None,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
    device: DeviceLike = None,
) -> DeviceArray:
    """Return an array that holds `value` everywhere. By default it has NumPy's dtype for that."""
    value = unwrapped(value, stream)
    if dtype is None:
        dtype = (value if isinstance(value, DeviceArray) else as_host(value, "value")).dtype
    queue = queue_for(stream, out, value, device=device)
    like = as_shape(shape), stored_dtype(dtype)
    return _given_or_new(
        out, write_result(queue, as_out(queue, out), like, (), lambda to: assign(queue, to, value))
    )


def ones(
    shape: ShapeLike,
    dtype: DTypeLike = np.float32,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
    device: DeviceLike = None,
) -> DeviceArray:
    """Return an array of ones."""
    return full(shape, 1, device_dtype(dtype), out=out, stream=stream, device=device)


@takes_tensors
def arange(
    start: float,
    stop: float | None = None,
    step: float = 1,
    dtype: DTypeLike | None = None,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
    device: DeviceLike = None,
) -> DeviceArray:
    """Return ``np.arange(start, stop, step, dtype)``: int64 from integers, and else float64."""
    first, last = (
        (0, _real(start, "stop")) if stop is None else (_real(start, "start"), _real(stop, "stop"))
    )
    stride = _real(step, "step")
    if stride == 0:
        raise refusal("step is 0, so the range would never end; pass another")
    are_integers = all(isinstance(each, int) for each in (first, last, stride))
    item = device_dtype((_INT64 if are_integers else _FLOAT64) if dtype is None else dtype)
    if item.kind in "bc":
        raise refusal(f"dtype is {item}; pass one of integers or floats, and convert with astype()")
    length = max(
        -((first - last) // stride) if are_integers else min((last - first) / stride, 2.0**63), 0
    )
    queue = queue_for(stream, out, device=device)
    like = as_shape(math.ceil(length)), item
    count = functools.partial(
        _count_integers if item.kind in "iu" else _count_floats, queue, first, stride
    )
    return _given_or_new(out, write_result(queue, as_out(queue, out), like, (), count))


@takes_tensors
def concat(
    arrays: Sequence[ArrayLike],
    axis: int | None = 0,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
) -> DeviceArray:
    """Join arrays along an axis, as `np.concatenate` does. With ``axis=None`` it flattens them."""
    done: DeviceArray | None = fast_path.repeat(concat, stream, arrays, axis, out)
    if done is not None:
        return done
    if not isinstance(arrays, list | tuple) or not arrays:
        raise ArgumentTypeError(
            f"arrays is {reprlib.repr(arrays)}; pass a list of one or more arrays",
            code=BAD_OPERATOR_ARGUMENT,
        )
    queue = queue_for(stream, *arrays, out)
    parts = []
    for number, array in enumerate(arrays):
        part = as_operand(queue, array, f"arrays[{number}]")
        if not isinstance(part, View) or (axis is not None and not part.layout.shape):
            raise refusal(f"arrays[{number}] has no axes; give it one with reshape(1)")
        parts.append(
            part if axis is not None else copies.reshaped(queue, part, (part.layout.size,))
        )
    shapes = [part.layout.shape for part in parts]
    along = resolve_axis(shapes[0], as_int(axis or 0, "axis"), "axis")
    for number, shape in enumerate(shapes):
        if (
            len(shape) != len(shapes[0])
            or shape[:along] + shape[along + 1 :] != shapes[0][:along] + shapes[0][along + 1 :]
        ):
            raise refusal(
                f"arrays[{number}] has shape {shape}, but arrays[0] has shape {shapes[0]}; they "
                f"may differ only on axis {along}"
            )
    shape = as_shape(
        (*shapes[0][:along], sum(each[along] for each in shapes), *shapes[0][along + 1 :])
    )
    dtype = _common_dtype([part.dtype for part in parts])

    def launch(result: View) -> None:
        present = (copies.converted(queue, part, dtype) for part in parts if part.layout.size)
        queue.call("aclnnCat", [*map(copies.as_movable, present)], along, copies.as_movable(result))

    result = write_result(queue, as_out(queue, out), (shape, dtype), parts, launch)
    queue.remember(concat, (arrays, axis, out), *(() if out is not None else (result,)))
    return _given_or_new(out, result)


@takes_tensors
def where(
    condition: ArrayLike,
    x: ArrayLike,
    y: ArrayLike,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
) -> DeviceArray:
    """Return `x` where `condition` is not zero, and `y` elsewhere. All three broadcast."""
    args = condition, x, y, out
    done: DeviceArray | None = fast_path.repeat(where, stream, *args)
    if done is not None:
        return done
    queue = queue_for(stream, *args)
    mask, a, b = (
        as_operand(queue, condition, "condition"),
        as_operand(queue, x, "x"),
        as_operand(queue, y, "y"),
    )
    result = arithmetic.where(queue, mask, a, b, as_out(queue, out))
    queue.remember(where, args, *(() if out is not None else (result,)))
    return _given_or_new(out, result)


def _given_or_new(out: DeviceArray | None, result: View) -> DeviceArray:
    return DeviceArray(result) if out is None else out


def _common_dtype(dtypes: list[DType]) -> DType:
    try:
        return np.result_type(*dict.fromkeys(dtypes))
    except TypeError:
        names = " and ".join(dict.fromkeys(map(str, dtypes)))
        raise refusal(
            f"arrays holds {names}, which have no common dtype; use astype() first"
        ) from None


def _real(value: object, name: str) -> Any:
    number = value.item() if isinstance(value, np.generic) else value
    if not isinstance(number, int | float) or (
        isinstance(number, float) and not math.isfinite(number)
    ):
        raise ArgumentTypeError(
            f"{name} is {reprlib.repr(value)}; pass a finite real number",
            code=BAD_OPERATOR_ARGUMENT,
        )
    return number


def _count_integers(queue: Queue, start: float, step: float, result: View) -> None:
    """Take the step from the first two elements, as NumPy does."""
    length, first = result.layout.size, int(start)
    delta = int(start + step) - first
    last = first + (length - 1) * delta
    for name, value in (("start", first), ("the last element", last)):
        as_number(value, result.dtype, name)
    is_direct = (
        result.dtype in (np.int32, np.int64)
        and delta
        and max(map(abs, (first, last, delta))) < np.iinfo(result.dtype).max // 2
    )
    if is_direct:
        queue.call("aclnnArange", first, last + (1 if delta > 0 else -1), delta, result)
        return
    counts = queue.empty((length,), _INT64)
    queue.call("aclnnArange", 0, length, 1, counts)
    for op, number in ((arithmetic.MULTIPLY, delta), (arithmetic.ADD, first)):
        arithmetic.binary(queue, op, counts, (number + 2**63) % 2**64 - 2**63, counts)
    copies.copy(queue, result, counts)


def _count_floats(queue: Queue, start: float, step: float, result: View) -> None:
    """Give the operator whole numbers, so that no rounding can change its length."""
    wide = result.dtype if result.dtype.itemsize >= 4 else _FLOAT32
    first, second = (
        wide.type(as_number(each, result.dtype, "start")) for each in (start, start + step)
    )
    length = result.layout.size
    counts = result if result.dtype == wide else queue.empty((length,), wide)
    if length <= 2**24 or wide == _FLOAT64:
        queue.call("aclnnArange", 0, length, 1, counts)
    else:
        exact = queue.empty((length,), _INT64)
        queue.call("aclnnArange", 0, length, 1, exact)
        copies.copy(queue, counts, exact)
    if length > 1 and second - first != 1:
        arithmetic.binary(queue, arithmetic.MULTIPLY, counts, second - first, counts)
    if first != 0 or step < 0:
        arithmetic.binary(queue, arithmetic.ADD, counts, first, counts)
    copies.copy(queue, result, counts)
