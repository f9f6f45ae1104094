"""`gather`: aclnnGather for NumPy and device arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._toolkit.extension import lib
from ..array import transfer
from ..array.device_array import DeviceArray, as_host, require_writable_host
from ..array.dtypes import device_dtype
from ..array.view import View, shares_memory
from ..runtime.arguments import as_shape
from ..runtime.device import Device
from ..runtime.streams import StreamLike, device_for, native_stream
from . import indices
from .operators import as_int64, find_operator, overlap_error, require_present

Host = NDArray[Any]


@overload
def gather(
    x: DeviceArray,
    dim: int,
    index: ArrayLike,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
    check_indices: bool = False,
) -> DeviceArray: ...


@overload
def gather(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    *,
    out: DeviceArray | Host | None = None,
    stream: StreamLike = None,
    check_indices: bool = False,
) -> Any: ...


def gather(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    *,
    out: DeviceArray | Host | None = None,
    stream: StreamLike = None,
    check_indices: bool = False,
) -> DeviceArray | Host:
    """Pick elements along one axis: for ``dim=0``, ``out[i, j] = x[index[i, j], j]``.

    `index` has the rank of `x`, and no larger sizes except on `dim`; the result has its shape.
    Host inputs give a NumPy result. Any device input gives a device result, queued on `stream`.
    `out` is filled and returned instead, whichever kind it is.

    Host indices are checked, and may be negative. Device indices must lie in ``[0, n)``, which
    is checked only with `check_indices`, at the cost of a synchronisation.
    """
    dim = as_int64(dim, "dim")
    if (
        isinstance(x, DeviceArray)
        and isinstance(index, DeviceArray)
        and (out is None or isinstance(out, DeviceArray))
    ):
        target = None if out is None else out._open()
        result = _on_device(x._open(), dim, index._open(), target, stream, check_indices)
        return DeviceArray(result) if out is None else out
    return _with_host_arrays(x, dim, index, out, stream, check_indices)


def _on_device(
    x: View, dim: int, index: View, out: View | None, stream: StreamLike, check_indices: bool
) -> View:
    operator = find_operator("aclnnGather")
    indices.require_integers(index.dtype)
    device = x.block.device
    native = native_stream(stream, device, "x")
    if out is None:
        out = View.allocate(index.layout.shape, x.dtype, device, native)
    tensors = (x, index, out)
    operator.check(tensors)
    if check_indices and (axis := _gathered_axis(x.layout.shape, dim, index.layout.shape)):
        distinct = View(index.block, index.dtype, index.layout.without_repeats())
        indices.check_range(transfer.to_numpy(distinct), *axis, lowest=0)
    operator.launch(tensors, [dim], native)
    return out


def _with_host_arrays(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    out: DeviceArray | Host | None,
    stream: StreamLike,
    check_indices: bool,
) -> DeviceArray | Host:
    require_present(x, "x")
    require_present(index, "index")
    on_device = [array for array in (x, index, out) if isinstance(array, DeviceArray)]
    device = device_for(stream, on_device[0].device if on_device else None)
    source = x if isinstance(x, DeviceArray) else as_host(x, "x")
    positions = index if isinstance(index, DeviceArray) else indices.host_index(index)
    device_dtype(source.dtype, "the dtype of x")

    if isinstance(out, DeviceArray | None):
        target = None if out is None else out._open()
    else:
        _check_host_out(out, x=source, index=positions)
        target = View.allocate(out.shape, device_dtype(out.dtype, "the dtype of out"), device)

    if isinstance(positions, DeviceArray):
        index_view = positions._open()
    else:
        axis = _gathered_axis(source.shape, dim, positions.shape)
        # Without an axis stage one is about to refuse the call, and will not look at the values.
        index_view = _upload(
            positions,
            device,
            lambda values: indices.portable(values, *axis) if axis else np.zeros(values.shape, int),
        )
        check_indices = False
    x_view = source._open() if isinstance(source, DeviceArray) else _upload(source, device)

    result = _on_device(x_view, dim, index_view, target, stream, check_indices)
    if out is None:
        return DeviceArray(result) if on_device else transfer.to_numpy(result)
    if not isinstance(out, DeviceArray):
        transfer.download(out, result)
    return out


def _gathered_axis(
    shape: tuple[int, ...], dim: int, index_shape: tuple[int, ...]
) -> tuple[int, int] | None:
    """Return the axis and its size, or None for what stage one refuses. 0-d counts as 1-D."""
    shape, index_shape = shape or (1,), index_shape or (1,)
    rank = len(shape)
    if len(index_shape) != rank or not -rank <= dim < rank or shape[dim] == 0:
        return None
    if any(index_shape[axis] > shape[axis] for axis in range(rank) if axis != dim % rank):
        return None
    return dim % rank, shape[dim]


def _check_host_out(out: Host, **inputs: DeviceArray | Host) -> None:
    require_writable_host(out, "out")
    for name, array in inputs.items():
        if isinstance(array, np.ndarray) and shares_memory(out, array):
            raise overlap_error("out", name)


def _upload(array: Host, device: Device, prepare: Callable[[Host], Host] = np.asarray) -> View:
    """Send an input to the device. What is broadcast stays so, and is sent only once."""
    transfer.wait_for_host(array, lib.pg_prepare_read)
    once = tuple(slice(None) if stride else slice(1) for stride in array.strides)
    values = prepare(array[(*once, ...)])
    view = View.allocate(as_shape(values.shape), device_dtype(values.dtype), device)
    transfer.upload(view, values)
    if values.shape == array.shape:
        return view
    return View(view.block, view.dtype, view.layout.broadcast_to(array.shape))
