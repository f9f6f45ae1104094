"""`gather_rows` and `gather_v2`: whole slices of an array, with zeros for a bad index."""

# mypy: disable-error-code="overload-overlap"
from __future__ import annotations

import math
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ..aclnn.overloads import Out, Tensor
from ..aclnn.staging import Array, Host, as_integers, as_values
from ..array.device_array import DeviceArray
from ..array.ops.checks import refusal
from ..array.ops.indices import padded
from ..array.transfer import readable
from ..runtime.arguments import as_int
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from .recipes import repeat
from .shipped import ShippedKernel

_SOURCES = {"dav-2201": "gather_simd.asc", "dav-3510": "gather_simt.asc"}
_ROWS = ShippedKernel("gather_rows", ("x", "index"), _SOURCES)
_V2 = ShippedKernel("gather_v2", ("x", "index"), _SOURCES)
_INDEX_DTYPES = tuple(map(np.dtype, (np.int32, np.uint32, np.int64)))


# fmt: off
@overload
def gather_rows(
    x: ArrayLike, index: ArrayLike, *, out: Out, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None,
) -> Out: ...
@overload
def gather_rows(
    x: DeviceArray, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None,
) -> DeviceArray: ...
@overload
def gather_rows(
    x: ArrayLike, index: DeviceArray, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None,
) -> DeviceArray: ...
@overload
def gather_rows(
    x: Tensor, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None,
) -> Array: ...
@overload
def gather_rows(
    x: ArrayLike, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None,
) -> Host: ...
# fmt: on
@takes_tensors
def gather_rows(
    x: ArrayLike,
    index: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    blocks: int | None = None,
    threads: int | None = None,
) -> Array:
    """Pick rows: ``out[i] = x[index[i]]``, of shape ``index.shape + x.shape[1:]``.

    A device index is int32, uint32 or int64. An index outside ``[0, len(x))``, negative included,
    gives a row of zeros.
    """
    done: DeviceArray | None = repeat(_ROWS, None, stream, (x, index, out), blocks, threads)
    if done is not None:
        return done
    key = (x, index, out), blocks, threads
    _ROWS.require_chip()
    table, positions = table_and_index(x, index)
    row_bytes = math.prod(table.shape[1:]) * table.itemsize
    limit = index_limit(len(table), positions.dtype)
    sizes = (positions.size, row_bytes, limit, positions.itemsize)
    shape = positions.shape + table.shape[1:]
    return _ROWS.run(
        (table, positions), sizes, shape, table.dtype, out, stream, blocks, threads, key
    )


# fmt: off
@overload
def gather_v2(
    x: ArrayLike, index: ArrayLike, axis: int = 0, batch_dims: int = 0, *, out: Out,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> Out: ...
@overload
def gather_v2(
    x: DeviceArray, index: ArrayLike, axis: int = 0, batch_dims: int = 0, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> DeviceArray: ...
@overload
def gather_v2(
    x: ArrayLike, index: DeviceArray, axis: int = 0, batch_dims: int = 0, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> DeviceArray: ...
@overload
def gather_v2(
    x: Tensor, index: ArrayLike, axis: int = 0, batch_dims: int = 0, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> Array: ...
@overload
def gather_v2(
    x: ArrayLike, index: ArrayLike, axis: int = 0, batch_dims: int = 0, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> Host: ...
# fmt: on
@takes_tensors
def gather_v2(
    x: ArrayLike,
    index: ArrayLike,
    axis: int = 0,
    batch_dims: int = 0,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    blocks: int | None = None,
    threads: int | None = None,
) -> Array:
    """Pick slices along `axis`, with separate indices for each of the first `batch_dims` axes.

    The result has the shape ``x.shape[:axis] + index.shape[batch_dims:] + x.shape[axis + 1:]``.
    A negative `axis` counts from the rank of `x`, and a negative `batch_dims` from that of `index`.
    Indices are as in `gather_rows`: one outside ``[0, x.shape[axis])`` gives zeros.
    """
    done: DeviceArray | None = repeat(
        _V2, None, stream, (x, index, out), axis, batch_dims, blocks, threads
    )
    if done is not None:
        return done
    key = (x, index, out), axis, batch_dims, blocks, threads
    _V2.require_chip()
    table, positions = table_and_index(x, index)
    axis, batch_dims = _resolve_axes(table.shape, positions.shape, axis, batch_dims)
    rows, row, picks = table.shape[axis], table.shape[axis + 1 :], positions.shape[batch_dims:]
    sizes = (
        math.prod(table.shape[:batch_dims]),
        math.prod(table.shape[batch_dims:axis]),
        rows,
        math.prod(picks),
        math.prod(row) * table.itemsize,
        index_limit(rows, positions.dtype),
        positions.itemsize,
    )
    shape = table.shape[:axis] + picks + row
    return _V2.run((table, positions), sizes, shape, table.dtype, out, stream, blocks, threads, key)


def table_and_index(x: ArrayLike, index: ArrayLike) -> tuple[Array, Array]:
    """Return the inputs as arrays, with an index of a dtype that the kernels read."""
    table, positions = as_values(x, "x"), as_integers(index, "index")
    if not table.shape:
        raise refusal("x is 0-d, so it has no axis to gather from; reshape it to (1,)")
    if positions.dtype in _INDEX_DTYPES:
        return table, positions
    if isinstance(positions, DeviceArray):
        raise refusal(
            f"index has dtype {positions.dtype}, but on the device it must be int32, uint32 or "
            "int64; convert it with asarray(index, np.int64)"
        )
    return table, padded(readable(positions))


def index_limit(rows: int, dtype: np.dtype[Any]) -> int:
    """Return the bound for indices that are read as unsigned, where int32's -1 is 2**32 - 1."""
    return min(rows, 2**31) if dtype == np.int32 else rows


def _resolve_axes(
    shape: tuple[int, ...], index_shape: tuple[int, ...], axis: int, batch_dims: int
) -> tuple[int, int]:
    axis, batch_dims = as_int(axis, "axis"), as_int(batch_dims, "batch_dims")
    rank, index_rank = len(shape), len(index_shape)
    if not -rank <= axis < rank:
        raise refusal(f"axis is {axis}, but x has shape {shape}; pass one in [{-rank}, {rank})")
    if not -index_rank <= batch_dims <= index_rank:
        raise refusal(
            f"batch_dims is {batch_dims}, but index has shape {index_shape}; pass a number in "
            f"[{-index_rank}, {index_rank}]"
        )
    batch_axes = batch_dims + index_rank if batch_dims < 0 else batch_dims
    if batch_axes > axis % rank:
        raise refusal(
            f"batch_dims is {batch_dims} and axis is {axis}, so axis {axis % rank} is one of "
            f"{batch_axes} batch axes; pass an axis that comes after them"
        )
    if shape[:batch_axes] != index_shape[:batch_axes]:
        raise refusal(
            f"batch_dims is {batch_dims}, but x has shape {shape} and index has shape "
            f"{index_shape}; their first {batch_axes} sizes must agree"
        )
    return axis % rank, batch_axes
