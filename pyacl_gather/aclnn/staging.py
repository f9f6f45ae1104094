"""Host arrays as arguments of device work: inputs are sent over, and the result is fetched."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._opcall.roles import overlap_error
from .._opcall.values import require_present
from ..array import transfer
from ..array.device_array import DeviceArray, unwrapped
from ..array.host import as_host, require_writable_host
from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError
from ..runtime.arguments import as_shape
from ..runtime.device import Device
from ..runtime.dtypes import device_dtype, in_native_order, require_no_records
from ..runtime.layout import Ints
from ..runtime.streams import StreamLike, device_for
from ..runtime.view import View, shares_memory
from . import indices

Host = NDArray[Any]
Array = DeviceArray | Host


def refusal(message: str) -> InvalidArgumentError:
    """Build the error for a dtype or shape that does not fit, with stage one's code."""
    return InvalidArgumentError(message, code=BAD_OPERATOR_ARGUMENT)


def as_values(values: object, name: str) -> Array:
    """Return an input as an array of a dtype that a device can hold."""
    if isinstance(values := unwrapped(values), DeviceArray):
        require_no_records(values.dtype, name)
        return values
    require_present(values, name)
    host = as_host(values, name)
    require_no_records(host.dtype, name)
    device_dtype(host.dtype, f"the dtype of {name}")
    return host


def as_integers(values: object, name: str) -> Array:
    """Return an input as an array of integers. On the host they may be of any size."""
    if isinstance(values := unwrapped(values), DeviceArray):
        indices.require_integers(values.dtype, name)
        return values
    require_present(values, name)
    return indices.host_index(values, name)


def choose_device(stream: StreamLike, *arrays: Array | None) -> Device:
    """Return the device of the first device array, else the stream's, else the current one."""
    devices = (array.device for array in arrays if isinstance(array, DeviceArray))
    return device_for(stream, next(devices, None))


def stage_input(array: Array, device: Device, prepare: Callable[[Host], Host] = np.asarray) -> View:
    """Return an input on the device. What is broadcast stays so, and is sent only once."""
    if isinstance(array, DeviceArray):
        return array._open()
    once = tuple(slice(None) if stride else slice(1) for stride in array.strides)
    values = prepare(transfer.readable(array)[(*once, ...)])
    view = View.allocate(as_shape(values.shape), device_dtype(values.dtype), device)
    transfer.upload(view, values)
    if values.shape == array.shape:
        return view
    return View(view.block, view.dtype, view.layout.broadcast_to(array.shape))


def dense(view: View, stream: Any) -> View:
    """Return the view if it is contiguous, else a copy that is. `stream` is a native handle."""
    if view.layout.is_contiguous:
        return view
    copy = View.allocate(view.layout.shape, view.dtype, view.block.device)
    transfer.copy_on_device(copy, view, stream)
    return copy


def check_like_result(
    out_shape: Ints, out_dtype: np.dtype[Any], shape: Ints, dtype: np.dtype[Any], name: str = "out"
) -> None:
    """Refuse an `out` of another shape or dtype than the result has."""
    if out_shape != shape or in_native_order(out_dtype) != dtype:
        raise refusal(
            f"{name} is {out_dtype} of shape {out_shape}, but the result is {dtype} of shape "
            f"{shape}; pass such an array, or None"
        )


def check_host_out(out: Host, **inputs: Array) -> None:
    """Refuse an `out` on the host that cannot be written, or that overlaps an input."""
    require_writable_host(out, "out")
    for name, array in inputs.items():
        if isinstance(array, np.ndarray) and shares_memory(out, array):
            raise overlap_error("out", name)


def deliver(result: View, out: Array | None, *inputs: Array) -> Array:
    """Return what the caller gets: `out`, else a device array if any input is one, else NumPy."""
    if out is None:
        on_device = any(isinstance(array, DeviceArray) for array in inputs)
        return DeviceArray(result) if on_device else transfer.to_numpy(result)
    if not isinstance(out, DeviceArray):
        transfer.download(out, result)
    return out
