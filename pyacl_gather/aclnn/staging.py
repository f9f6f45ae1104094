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
from ..array.host import as_exact, as_host, require_writable_host
from ..array.ops import indices
from ..array.ops.queue import Queue
from ..runtime.arguments import as_shape
from ..runtime.device import Device, mixed_devices
from ..runtime.dtypes import device_dtype, require_no_records
from ..runtime.streams import StreamLike, device_for, native_stream
from ..runtime.view import View, shares_memory
from ..runtime.waits import may_wait

Host = NDArray[Any]
Array = DeviceArray | Host


def as_values(values: object, name: str, for_lists: np.dtype[Any] | None = None) -> Array:
    """Return an input as an array of a dtype that a device can hold.

    A list gets the dtype `for_lists`, if that is given.
    """
    if isinstance(values := unwrapped(values), DeviceArray):
        require_no_records(values.dtype, name)
        return values
    require_present(values, name)
    host = (
        as_exact(values, name, for_lists)
        if for_lists is not None and not hasattr(values, "dtype")
        else as_host(values, name)
    )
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


def queue_for(stream: StreamLike, *arrays: Array | None, name: str = "x") -> Queue:
    """Return the queue for work on these arrays, of which `name` is the first."""
    device = choose_device(stream, *arrays)
    return Queue(device, native_stream(stream, device, name))


def stage_input(array: Array, queue: Queue, prepare: Callable[[Host], Host] = np.asarray) -> View:
    """Return an input on the device. What is broadcast stays so, and is sent only once."""
    if isinstance(array, DeviceArray):
        return array._open()
    once = tuple(slice(None) if stride else slice(1) for stride in array.strides)
    values = prepare(transfer.readable(array)[(*once, ...)])
    view = View.allocate(as_shape(values.shape), device_dtype(values.dtype), queue.device)
    if may_wait():
        transfer.upload(view, values)
    else:
        transfer.queue_upload(queue, view, values, is_snapshot=True)
    return view if values.shape == array.shape else view.broadcast_to(array.shape)


def stage_output(out: Array | None, device: Device, **inputs: Array) -> View | None:
    """Return where the device writes a result that goes to `out`, if there is one."""
    if out is None:
        return None
    if isinstance(out, DeviceArray):
        if out.device != device:
            raise mixed_devices(next(iter(inputs), "x"), device, "out", out.device)
        return out._open()
    check_host_out(out, **inputs)
    return View.allocate(out.shape, device_dtype(out.dtype, "the dtype of out"), device)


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
