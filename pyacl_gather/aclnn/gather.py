"""`gather`: aclnnGather for NumPy and device arrays."""

from __future__ import annotations

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ..array import transfer
from ..array.device_array import DeviceArray
from ..array.dtypes import device_dtype
from ..array.view import View
from ..runtime.streams import StreamLike, native_stream
from . import indices, staging
from .operators import as_int64, find_operator
from .staging import Host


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
    source, positions = staging.as_values(x, "x"), staging.as_integers(index, "index")
    device = staging.choose_device(stream, source, positions, out)

    if isinstance(out, DeviceArray | None):
        target = None if out is None else out._open()
    else:
        staging.check_host_out(out, x=source, index=positions)
        target = View.allocate(out.shape, device_dtype(out.dtype, "the dtype of out"), device)

    axis = _gathered_axis(source.shape, dim, positions.shape)
    # Without an axis stage one is about to refuse the call, and will not look at the values.
    index_view = staging.stage_input(
        positions,
        device,
        lambda values: indices.portable(values, *axis) if axis else np.zeros(values.shape, int),
    )
    x_view = staging.stage_input(source, device)
    check_indices = check_indices and isinstance(positions, DeviceArray)
    result = _on_device(x_view, dim, index_view, target, stream, check_indices)
    return staging.deliver(result, out, source, positions)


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
