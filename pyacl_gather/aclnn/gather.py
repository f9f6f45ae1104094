"""`gather`: aclnnGather for NumPy and device arrays."""

# mypy: disable-error-code="overload-overlap"
from __future__ import annotations

import functools
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from .._opcall.values import as_int64
from ..array.device_array import DeviceArray
from ..array.ops.gathers import REMEMBERED_RECIPES, Recipe
from ..array.ops.indices import Bounds
from ..runtime.layout import Ints
from ..runtime.streams import StreamLike
from .gathering import repeat, run
from .overloads import Fill, Out, Tensor
from .staging import Array, Host


# fmt: off
@overload
def gather(
    x: ArrayLike, dim: int, index: ArrayLike, *, out: Out, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Out: ...
@overload
def gather(
    x: DeviceArray, dim: int, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def gather(
    x: ArrayLike, dim: int, index: DeviceArray, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def gather(
    x: Tensor, dim: int, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Array: ...
@overload
def gather(
    x: ArrayLike, dim: int, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Host: ...
# fmt: on
def gather(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
    fill_value: Fill = None,
) -> Array:
    """Pick elements along one axis: for ``dim=0``, ``out[i, j] = x[index[i, j], j]``.

    `index` has the rank of `x`, and no larger sizes except on `dim`; the result has its shape.
    Host inputs give a NumPy result. Any device input gives a device result, queued on `stream`.
    `out` is filled and returned instead, whichever kind it is.

    Host indices are checked at the call, and may be negative. Device indices should lie in
    ``[0, n)``: a bad one is a `DeviceFault` at the next wait or read. With ``check_indices=True``
    it is an IndexError at the call, which then synchronises. With False nothing is checked.

    With `fill_value`, any index outside ``[0, n)`` gives that value instead, and so does -1.
    """
    done = (
        repeat(_recipe, stream, x, dim, index, out, check_indices) if fill_value is None else None
    )
    if done is not None:
        return done
    return run(_recipe, x, as_int64(dim, "dim"), index, out, stream, check_indices, fill_value)


@functools.lru_cache(REMEMBERED_RECIPES)
def _recipe(_: np.dtype[Any], x: Ints, dim: int, index: Ints) -> Recipe:
    sizes, picks = x or (1,), index or (1,)
    rank = len(sizes)
    fits = len(picks) == rank and -rank <= dim < rank
    fits = fits and all(picks[axis] <= sizes[axis] for axis in range(rank) if axis != dim % rank)
    bounds = Bounds(dim % rank, (sizes[dim],)) if fits and sizes[dim] else None
    return Recipe("aclnnGather", [dim], index, bounds, 1 if fits else None, checks_out=True)
