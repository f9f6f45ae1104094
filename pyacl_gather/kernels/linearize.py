"""`linearize_cache_indices`: rows of many embedding tables, numbered as rows of one cache."""

# mypy: disable-error-code="overload-overlap"
from __future__ import annotations

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ..aclnn.overloads import Out, Tensor
from ..aclnn.staging import Array, Host, as_integers
from ..array.device_array import DeviceArray
from ..array.ops.checks import refusal
from ..array.ops.indices import first_entry
from ..array.transfer import readable
from ..runtime.dtypes import in_native_order
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from .recipes import repeat
from .shipped import ShippedKernel

_KERNEL = ShippedKernel(
    "linearize_cache_indices",
    ("cumsum", "tables", "rows"),
    {"dav-2201": "linearize_simd.asc", "dav-3510": "linearize_hybrid.asc"},
)
_INT32, _INT64 = np.dtype(np.int32), np.dtype(np.int64)


# fmt: off
@overload
def linearize_cache_indices(
    cumsum: ArrayLike, tables: ArrayLike, rows: ArrayLike, *, out: Out, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None,
) -> Out: ...
@overload
def linearize_cache_indices(
    cumsum: DeviceArray, tables: ArrayLike, rows: ArrayLike, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> DeviceArray: ...
@overload
def linearize_cache_indices(
    cumsum: ArrayLike, tables: DeviceArray, rows: ArrayLike, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> DeviceArray: ...
@overload
def linearize_cache_indices(
    cumsum: ArrayLike, tables: ArrayLike, rows: DeviceArray, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> DeviceArray: ...
@overload
def linearize_cache_indices(
    cumsum: Tensor, tables: ArrayLike, rows: ArrayLike, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> Array: ...
@overload
def linearize_cache_indices(
    cumsum: ArrayLike, tables: ArrayLike, rows: ArrayLike, *, out: None = None,
    stream: StreamLike = None, blocks: int | None = None, threads: int | None = None,
) -> Host: ...
# fmt: on
@takes_tensors
def linearize_cache_indices(
    cumsum: ArrayLike,
    tables: ArrayLike,
    rows: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    blocks: int | None = None,
    threads: int | None = None,
) -> Array:
    """Return ``cumsum[tables] + rows``, with the shape and dtype of `rows`.

    `cumsum` is int64: the offset of each table, then the sentinel. The result is that sentinel
    where the offset or the row is negative, or where there is no such table. `tables` and `rows`
    are 1-D, of equal length, and both int32 or both int64; a list takes the other's dtype.
    """
    done: DeviceArray | None = repeat(
        _KERNEL, None, stream, (cumsum, tables, rows, out), blocks, threads
    )
    if done is not None:
        return done
    key = (cumsum, tables, rows, out), blocks, threads
    _KERNEL.require_chip()
    offsets, ids = _as_vector(cumsum, "cumsum"), _as_vector(tables, "tables")
    numbers = _as_vector(rows, "rows")
    if not offsets.size:
        raise refusal("cumsum is empty; pass the offset of each table, and then the sentinel")
    if ids.shape != numbers.shape:
        raise refusal(
            f"tables has length {ids.size} and rows has length {numbers.size}; pass one table "
            "for each row"
        )
    typed = {
        in_native_order(array.dtype)
        for given, array in ((tables, ids), (rows, numbers))
        if hasattr(given, "dtype")
    }
    if typed not in (set(), {_INT32}, {_INT64}):
        raise refusal(
            f"tables has dtype {ids.dtype} and rows has dtype {numbers.dtype}; make both int32 or "
            "both int64"
        )
    dtype = typed.pop() if typed else _INT64
    inputs = (
        _convert(offsets, "cumsum", _INT64),
        _convert(ids, "tables", dtype),
        _convert(numbers, "rows", dtype),
    )
    sizes = (offsets.size - 1, numbers.size, dtype.itemsize)
    return _KERNEL.run(inputs, sizes, numbers.shape, dtype, out, stream, blocks, threads, key)


def _as_vector(values: ArrayLike, name: str) -> Array:
    array = as_integers(values, name)
    if array.ndim != 1:
        raise refusal(f"{name} has shape {array.shape}, but must be 1-D; use reshape(-1)")
    return array


def _convert(array: Array, name: str, dtype: np.dtype[Any]) -> Array:
    if array.dtype == dtype:
        return array
    if isinstance(array, DeviceArray):
        raise refusal(
            f"{name} has dtype {array.dtype}, but on the device it must be {dtype}; convert it "
            f"with asarray({name}, np.{dtype})"
        )
    limits = np.iinfo(dtype)
    if (outside := (readable(array) < limits.min) | (array > limits.max)).any():
        raise refusal(f"{first_entry(name, array, outside)}, which {dtype} cannot hold")
    return array.astype(dtype)
