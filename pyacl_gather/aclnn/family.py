"""`index_select`, `take`, `embedding` and `gather_nd`: the relatives of `gather`."""

# mypy: disable-error-code="overload-overlap"
from __future__ import annotations

import functools
import math
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from .._opcall.values import as_int64
from ..array.device_array import DeviceArray
from ..array.ops.checks import refusal, resolve_axis
from ..array.ops.copies import MAX_OPERATOR_RANK
from ..array.ops.gathers import REMEMBERED_RECIPES, Recast, Recipe, RecipeMaker, take_along
from ..array.ops.indices import Bounds
from ..runtime.arguments import as_shape
from ..runtime.layout import Ints
from ..runtime.streams import StreamLike
from .gathering import repeat, run
from .overloads import Fill, Out, Tensor
from .staging import Array, Host


# fmt: off
@overload
def index_select(
    x: ArrayLike, dim: int, index: ArrayLike, *, out: Out, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Out: ...
@overload
def index_select(
    x: DeviceArray, dim: int, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def index_select(
    x: ArrayLike, dim: int, index: DeviceArray, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def index_select(
    x: Tensor, dim: int, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Array: ...
@overload
def index_select(
    x: ArrayLike, dim: int, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Host: ...
# fmt: on
def index_select(
    x: ArrayLike,
    dim: int,
    index: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
    fill_value: Fill = None,
) -> Array:
    """Pick whole slices along one axis: for ``dim=0``, ``out[i] = x[index[i]]``.

    `index` is 1-D, or 0-d, which counts as one entry. The result has the rank of `x`.
    Host and device arrays, the keywords and the valid indices are as in `gather`.
    """
    done = (
        repeat(_index_select, stream, x, dim, index, out, check_indices)
        if fill_value is None
        else None
    )
    if done is not None:
        return done
    return run(
        _index_select, x, as_int64(dim, "dim"), index, out, stream, check_indices, fill_value
    )


# fmt: off
@overload
def take(
    x: ArrayLike, index: ArrayLike, axis: int | None = None, *, out: Out, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Out: ...
@overload
def take(
    x: DeviceArray, index: ArrayLike, axis: int | None = None, *, out: None = None,
    stream: StreamLike = None, check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def take(
    x: ArrayLike, index: DeviceArray, axis: int | None = None, *, out: None = None,
    stream: StreamLike = None, check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def take(
    x: Tensor, index: ArrayLike, axis: int | None = None, *, out: None = None,
    stream: StreamLike = None, check_indices: bool | None = None, fill_value: Fill = None,
) -> Array: ...
@overload
def take(
    x: ArrayLike, index: ArrayLike, axis: int | None = None, *, out: None = None,
    stream: StreamLike = None, check_indices: bool | None = None, fill_value: Fill = None,
) -> Host: ...
# fmt: on
def take(
    x: ArrayLike,
    index: ArrayLike,
    axis: int | None = None,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
    fill_value: Fill = None,
) -> Array:
    """Return ``np.take(x, index, axis)``: the axes of `index` take the place of `axis`.

    Without `axis`, indices count through all of `x` in row-major order.
    Host and device arrays, the keywords and the valid indices are as in `gather`.
    """
    make_recipe: RecipeMaker = _take_flat if axis is None else take_along
    done = (
        repeat(make_recipe, stream, x, axis, index, out, check_indices)
        if fill_value is None
        else None
    )
    if done is not None:
        return done
    axis = None if axis is None else as_int64(axis, "axis")
    return run(make_recipe, x, axis, index, out, stream, check_indices, fill_value)


# fmt: off
@overload
def embedding(
    weight: ArrayLike, index: ArrayLike, *, out: Out, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Out: ...
@overload
def embedding(
    weight: DeviceArray, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def embedding(
    weight: ArrayLike, index: DeviceArray, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def embedding(
    weight: Tensor, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Array: ...
@overload
def embedding(
    weight: ArrayLike, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Host: ...
# fmt: on
def embedding(
    weight: ArrayLike,
    index: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
    fill_value: Fill = None,
) -> Array:
    """Look up rows of the 2-D `weight`. The result has the shape of `index` and one more axis.

    Host and device arrays, the keywords and the valid indices are as in `gather`.
    """
    done = (
        repeat(_embedding, stream, weight, None, index, out, check_indices)
        if fill_value is None
        else None
    )
    if done is not None:
        return done
    return run(_embedding, weight, None, index, out, stream, check_indices, fill_value, "weight")


# fmt: off
@overload
def gather_nd(
    x: ArrayLike, index: ArrayLike, *, out: Out, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Out: ...
@overload
def gather_nd(
    x: DeviceArray, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def gather_nd(
    x: ArrayLike, index: DeviceArray, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> DeviceArray: ...
@overload
def gather_nd(
    x: Tensor, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Array: ...
@overload
def gather_nd(
    x: ArrayLike, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    check_indices: bool | None = None, fill_value: Fill = None,
) -> Host: ...
# fmt: on
def gather_nd(
    x: ArrayLike,
    index: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    check_indices: bool | None = None,
    fill_value: Fill = None,
) -> Array:
    """Pick by coordinates: ``out[p] = x[tuple(index[p])]``.

    The last axis of `index` holds k coordinates, for the first k axes of `x`. The result has the
    shape ``index.shape[:-1] + x.shape[k:]``.
    Host and device arrays, the keywords and the valid indices are as in `gather`.
    """
    done = (
        repeat(_gather_nd, stream, x, None, index, out, check_indices)
        if fill_value is None
        else None
    )
    if done is not None:
        return done
    return run(_gather_nd, x, None, index, out, stream, check_indices, fill_value)


@functools.lru_cache(REMEMBERED_RECIPES)
def _index_select(_: np.dtype[Any], x: Ints, dim: int, index: Ints) -> Recipe:
    axis, count = resolve_axis(x, dim, "dim"), math.prod(index)
    if len(index) > 1:
        raise refusal(f"index has shape {index}, but must be 1-D; take() allows any rank")
    if not x and count != 1:
        raise refusal(f"x is 0-d, but index has {count} entries; pass one, or reshape x to (1,)")
    shape = (*x[:axis], count, *x[axis + 1 :]) if x else ()
    bounds = Bounds(axis, x[axis : axis + 1] or (1,))
    return Recipe("aclnnIndexSelect", [axis], shape, bounds, math.prod(x[axis + 1 :]))


@functools.lru_cache(REMEMBERED_RECIPES)
def _take_flat(dtype: np.dtype[Any], x: Ints, _: None, index: Ints) -> Recipe:
    flat = (math.prod(index),)
    recast = Recast(dtype, x, flat, flat) if len(index) > MAX_OPERATOR_RANK else None
    return Recipe("aclnnTake", [], index, Bounds(None, (math.prod(x),)), 1, recast)


@functools.lru_cache(REMEMBERED_RECIPES)
def _embedding(_: np.dtype[Any], weight: Ints, __: None, index: Ints) -> Recipe:
    if len(weight) != 2:
        raise refusal(f"weight has shape {weight}, but must be 2-D; take() allows any rank")
    shape = as_shape((*index, weight[1]))
    return Recipe("aclnnEmbedding", [], shape, Bounds(0, weight[:1]), weight[1])


@functools.lru_cache(REMEMBERED_RECIPES)
def _gather_nd(_: np.dtype[Any], x: Ints, __: None, index: Ints) -> Recipe:
    if not x:
        raise refusal("x is 0-d, so it has no coordinates; reshape it to (1,)")
    if not index or not 1 <= index[-1] <= len(x):
        raise refusal(
            f"index has shape {index}, but x has shape {x}; the last axis of index must hold "
            f"from 1 to {len(x)} coordinates"
        )
    shape = as_shape(index[:-1] + x[index[-1] :])
    return Recipe(
        "aclnnGatherNd", [True], shape, Bounds(0, x[: index[-1]]), math.prod(x[index[-1] :])
    )
