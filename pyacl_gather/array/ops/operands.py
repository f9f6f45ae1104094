"""What users pass to an array function: device arrays, host arrays and numbers."""

from __future__ import annotations

import contextlib
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError
from ...runtime.arguments import as_shape
from ...runtime.device import DeviceLike, mixed_devices
from ...runtime.dtypes import device_dtype, is_record, require_no_records
from ...runtime.layout import Ints
from ...runtime.streams import StreamLike, device_for, native_stream
from ...runtime.view import HasView, View
from .. import transfer
from ..dlpack.borrow import borrow_if_foreign
from ..host import as_host, is_literal
from . import copies
from .checks import refusal
from .queue import DType, Queue

#: Python's own numbers are weak, as in NumPy 2: they take the other operand's dtype if they can.
Operand = View | np.generic | int | float | complex
_WEAK = (int, float, complex)


def has_values(value: object) -> bool:
    """Return whether something is a number or an array, or can be read as one."""
    kind = type(value)
    is_array = hasattr(kind, "__array__") or hasattr(kind, "__dlpack__")
    return is_array or isinstance(value, (*_WEAK, list, tuple, range))


def queue_for(stream: StreamLike, *values: object, device: DeviceLike = None) -> Queue:
    """Return the queue on the device of the first device array, else as for a new array."""
    arrays = (each._open().block.device for each in values if isinstance(each, HasView))
    target = device_for(stream, next(arrays, None) if device is None else device)
    return Queue(target, native_stream(stream, target, "the array"))


def on_queue(queue: Queue, view: View, name: str) -> View:
    """Return a view, which must be on the queue's device."""
    if view.block.device._id != queue.device._id:
        raise mixed_devices("the other array", queue.device, name, view.block.device)
    return view


def as_out(queue: Queue, out: object) -> View | None:
    """Return an `out=` argument."""
    if isinstance(out, HasView):
        return on_queue(queue, out._open(), "out")
    if out is not None:
        raise ArgumentTypeError(
            f"out is a {type(out).__name__}; pass a DeviceArray, and download it with copy_to()",
            code=BAD_OPERATOR_ARGUMENT,
        )
    return None


def as_operand(queue: Queue, value: object, name: str) -> Operand:
    """Return a number as it is, and anything else as an array of numbers on the device."""
    if isinstance(value, bool):
        return np.bool_(value)
    if isinstance(value, _WEAK) and not isinstance(value, np.generic):
        return +value  # A subclass, such as an enum, gives the plain number.
    found = _device_or_host(queue, value, name)
    if not isinstance(found, View):
        host = as_host(found, name)
        host = host.astype(device_dtype(host.dtype, f"the dtype of {name}"), copy=False)
        may_change = transfer.is_pinned(host) or (queue.is_capturing and not is_literal(value))
        is_number = host.ndim == 0 and not may_change
        return host.reshape(1)[0] if is_number else _uploaded(queue, host, value)
    require_no_records(found.dtype, name)
    return found


def as_view(queue: Queue, operand: Operand, dtype: DType, name: str = "the number") -> View:
    """Return an operand as an array of that dtype."""
    if isinstance(operand, View):
        return copies.converted(queue, operand, dtype)
    return copies.constant(queue, as_number(operand, dtype, name))


def shape_of(operand: Operand) -> Ints:
    """Return an operand's shape."""
    return operand.layout.shape if isinstance(operand, View) else ()


def kind_of(operand: Operand) -> Any:
    """Return an operand's dtype, or Python's type for a weak number."""
    return operand.dtype if isinstance(operand, View | np.generic) else type(operand)


def as_number(value: Any, dtype: DType, name: str) -> np.generic:
    """Convert a number as NumPy 2 does when it stores one. An integer must fit."""
    if dtype.kind in "iu" and not isinstance(value, complex | np.complexfloating):
        limits = np.iinfo(dtype)
        if (
            not limits.min - 1
            < (value.item() if isinstance(value, np.generic) else value)
            < limits.max + 1
        ):
            raise OverflowError(
                f"{name} is {reprlib.repr(value)}, which {dtype} cannot hold; pass one in "
                f"[{limits.min}, {limits.max}], or widen the array with astype()"
            )
    if isinstance(value, int) and dtype.kind not in "iub":
        value = float(value)
    number: np.generic = as_host(value, name, dtype).reshape(1)[0]
    return number


def as_exact_number(value: Any, dtype: DType, name: str) -> np.generic:
    """Like `as_number`, for any value, and only a float may be rounded."""
    if not isinstance(value, (*_WEAK, np.generic)):
        raise ArgumentTypeError(
            f"{name} is {reprlib.repr(value)}; pass a number", code=BAD_OPERATOR_ARGUMENT
        )
    with contextlib.suppress(OverflowError):
        number = as_number(value, dtype, name)
        if dtype.kind not in "biu" or number == value:
            return number
    raise refusal(f"{name} is {reprlib.repr(value)}, which {dtype} cannot hold; pass such a value")


def assign(queue: Queue, dst: View, value: object, name: str = "value") -> None:
    """Overwrite `dst` as NumPy's ``dst[...] = value`` does."""
    source = as_source(queue, value, dst.dtype, dst.layout.shape, name, dst)
    if isinstance(source, View):
        copies.copy(queue, dst, source)
    else:
        copies.fill(queue, dst, source)


def as_source(
    queue: Queue, value: object, dtype: DType, shape: Ints, name: str, dst: View | None = None
) -> View | np.generic:
    """Return what is assigned to elements of that dtype: a number, or an array that broadcasts.

    A host array may be uploaded straight into `dst`, which is then returned.
    """
    if isinstance(value, (*_WEAK, np.generic)) and not is_record(dtype):
        return as_number(value, dtype, name)
    found = _device_or_host(queue, value, name)
    source = found if isinstance(found, View) else as_host(found, name, dtype)
    given = source.layout.shape if isinstance(source, View) else source.shape
    kept = given[max(len(given) - len(shape), 0) :]
    fits = all(size in (1, wanted) for size, wanted in zip(kept[::-1], shape[::-1], strict=False))
    if not fits or any(size != 1 for size in given[: len(given) - len(kept)]):
        raise refusal(f"{name} has shape {given}, which does not broadcast to {shape}")
    if isinstance(source, View):
        return source if kept == given else source.reshape(kept)
    return _uploaded(queue, source.reshape(kept), value, dst if kept == shape else None)


def _device_or_host(queue: Queue, value: object, name: str) -> Any:
    if not has_values(value) and not isinstance(value, np.generic):
        raise ArgumentTypeError(
            f"{name} is {reprlib.repr(value)}; pass a number, a DeviceArray, an ndarray or a list",
            code=BAD_OPERATOR_ARGUMENT,
        )
    found = value._open() if isinstance(value, HasView) else borrow_if_foreign(value, None)[0]
    if isinstance(found, View):
        return on_queue(queue, found, name)
    return (
        transfer.readable(found)
        if isinstance(found, np.ndarray) and not queue.is_capturing
        else found
    )


def _uploaded(queue: Queue, host: NDArray[Any], given: object, dst: View | None = None) -> View:
    view = dst or queue.empty(as_shape(host.shape), host.dtype)
    transfer.queue_upload(queue, view, host, given, is_snapshot=not queue.is_capturing)
    return view
