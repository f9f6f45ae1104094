"""What `gather` and its family share: from the caller's arguments to one operator call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._opcall.operators import Operator, find_operator
from .._toolkit.extension import fast_path
from ..array import transfer
from ..array.device_array import DeviceArray
from ..errors import InvalidArgumentError
from ..runtime.device import backend
from ..runtime.dtypes import device_dtype, in_native_order, is_record, require_no_records
from ..runtime.layout import Ints
from ..runtime.streams import StreamLike, native_stream
from ..runtime.view import View, blank_view
from . import index_rules, indices, staging
from .indices import Bounds
from .staging import Array

REMEMBERED_RECIPES = 256

#: Takes the RecipeMaker, stream, x, axis, index, out and check_indices. None if it does not know.
repeat: Callable[..., DeviceArray | None] = fast_path.repeat


class Recast(NamedTuple):
    """Another dtype and other shapes for the same elements, where the operator needs them."""

    dtype: np.dtype[Any]
    x_shape: Ints
    index_shape: Ints
    out_shape: Ints


class Recipe(NamedTuple):
    """All that follows from a call's shapes and attributes."""

    operator: str
    attributes: list[int]
    shape: Ints
    #: None where stage one is about to refuse the call, and will not look at the indices.
    bounds: Bounds | None
    recast: Recast | None = None
    #: Whether stage one checks `out` fully.
    checks_out: bool = False


#: Takes the dtype and shape of x, the axis and the shape of index. Raises if they do not fit.
RecipeMaker = Callable[[np.dtype[Any], Ints, Any, Ints], Recipe]


def run(
    make_recipe: RecipeMaker,
    x: object,
    axis: int | None,
    index: object,
    out: Array | None,
    stream: StreamLike,
    check_indices: bool | None,
    x_name: str = "x",
) -> Array:
    """Gather from host or device arrays, and return what the caller gets.

    Callers first try `repeat`, which knows the plain calls on device arrays that came here before.
    """
    index_rules.as_choice(check_indices)
    if (
        isinstance(x, DeviceArray)
        and isinstance(index, DeviceArray)
        and (out is None or isinstance(out, DeviceArray))
    ):
        table, positions = x._open(), index._open()
        recipe = make_recipe(table.dtype, table.layout.shape, axis, positions.layout.shape)
        target = None if out is None else out._open()
        operator = find_operator(recipe.operator)
        check = _choose_check(operator, recipe, table, positions, check_indices)
        result = _on_device(operator, recipe, table, positions, target, stream, check, x_name)
        if recipe.recast is None and not check.is_on_host:
            blank = blank_view(recipe.shape, table.dtype) if out is None else None
            args = (x, axis, index, out, check_indices)
            operator.remember(make_recipe, args, recipe.attributes, blank=blank, rule=check.rule)
            if check_indices is False and operator.is_known and operator.name == "aclnnGather":
                fast_path.allow_other_layouts(make_recipe, *args)
        return DeviceArray(result) if out is None else out

    source, picks = staging.as_values(x, x_name), staging.as_integers(index, "index")
    recipe = make_recipe(in_native_order(source.dtype), source.shape, axis, picks.shape)
    device = staging.choose_device(stream, source, picks, out)
    if isinstance(out, DeviceArray | None):
        target = None if out is None else out._open()
    else:
        staging.check_host_out(out, **{x_name: source}, index=picks)
        target = View.allocate(out.shape, device_dtype(out.dtype, "the dtype of out"), device)
    prepare = recipe.bounds.portable if recipe.bounds else lambda each: np.zeros(each.shape, int)
    positions = staging.stage_input(picks, device, prepare)
    table = staging.stage_input(source, device)
    check_indices = check_indices if isinstance(picks, DeviceArray) else False
    operator = find_operator(recipe.operator)
    check = _choose_check(operator, recipe, table, positions, check_indices)
    result = _on_device(operator, recipe, table, positions, target, stream, check, x_name)
    return staging.deliver(result, out, source, picks)


class _Check(NamedTuple):
    """How a call's device index is checked."""

    rule: Any = index_rules.NO_RULE
    is_on_host: bool = False
    allows_negative: bool = False


def _choose_check(
    operator: Operator, recipe: Recipe, x: View, index: View, check_indices: bool | None
) -> _Check:
    if (bounds := recipe.bounds) is None:
        return _Check()
    # No index fits an empty axis, but the operators would succeed and leave `out` unwritten.
    if check_indices or 0 in bounds.sizes:
        return _Check(is_on_host=True)
    if check_indices is not None:
        return _Check()
    arch = backend().arch
    wraps = operator.is_known and index_rules.counts_from_end(
        arch, operator.name, x, bounds.first_axis, index
    )
    if not index_rules.can_check_on_device(arch, bounds, index):
        return _Check(is_on_host=True, allows_negative=wraps)
    return _Check(index_rules.index_rule(arch, bounds, counts_from_end=wraps))


def _on_device(
    operator: Operator,
    recipe: Recipe,
    x: View,
    index: View,
    out: View | None,
    stream: StreamLike,
    check: _Check,
    x_name: str,
) -> View:
    require_no_records(x.dtype, x_name)
    indices.require_integers(index.dtype)
    device = x.block.device
    native = native_stream(stream, device, x_name)
    if out is None:
        out = View.allocate(recipe.shape, x.dtype, device, native)
    elif not recipe.checks_out or is_record(out.dtype):
        staging.check_like_result(out.layout.shape, out.dtype, recipe.shape, x.dtype)
    tensors = (x, index, out)
    operator.check(tensors)
    if recipe.bounds and check.is_on_host:
        distinct = View(index.block, index.dtype, index.layout.without_repeats())
        recipe.bounds.check(transfer.to_numpy(distinct), allow_negative=check.allows_negative)
    if recipe.recast is None:
        operator.launch(tensors, recipe.attributes, native, check.rule)
    elif out.layout.size:
        _launch_recast(operator, recipe, recipe.recast, tensors, native, check.rule)
    return out


def _launch_recast(
    operator: Operator,
    recipe: Recipe,
    recast: Recast,
    tensors: tuple[View, View, View],
    stream: Any,
    rule: Any,
) -> None:
    """Launch on reshaped views. One that cannot take its new shape goes through a copy."""
    x, index, out = tensors

    def reshaped(view: View, dtype: np.dtype[Any], shape: Ints) -> View | None:
        try:
            return View(view.block, dtype, view.layout.reshape(shape))
        except InvalidArgumentError:
            return None

    def as_input(view: View, dtype: np.dtype[Any], shape: Ints) -> View:
        return reshaped(view, dtype, shape) or as_input(staging.dense(view, stream), dtype, shape)

    inputs = (
        as_input(x, recast.dtype, recast.x_shape),
        as_input(index, index.dtype, recast.index_shape),
    )
    direct = reshaped(out, recast.dtype, recast.out_shape)
    target = direct or View.allocate(recast.out_shape, recast.dtype, out.block.device, stream)
    operator.launch((*inputs, target), recipe.attributes, stream, rule)
    if direct is None:
        result = View(target.block, out.dtype, target.layout.reshape(recipe.shape))
        transfer.copy_on_device(out, result, stream)
