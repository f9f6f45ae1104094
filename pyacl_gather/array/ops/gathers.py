"""A gather on the device: its operator call, with the index checked or padded."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._opcall.operators import Operator, find_operator
from ..._toolkit.extension import fast_path
from ...errors import InvalidArgumentError
from ...runtime.arguments import as_shape
from ...runtime.device import backend
from ...runtime.dtypes import is_record, require_no_records
from ...runtime.layout import Ints
from ...runtime.view import View, blank_view
from . import arithmetic, copies, index_rules, indices
from .checks import require_like_result, resolve_axis
from .copies import MAX_OPERATOR_RANK
from .indices import Bounds
from .queue import Queue

REMEMBERED_RECIPES = 256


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
    #: The elements that one index picks. None where the shapes do not fit.
    slice_size: int | None = 1
    recast: Recast | None = None
    #: Whether stage one checks `out` fully.
    checks_out: bool = False


#: Takes the dtype and shape of x, the axis and the shape of index. Raises if they do not fit.
RecipeMaker = Callable[[np.dtype[Any], Ints, Any, Ints], Recipe]


#: What ``fast_path.repeat`` will be asked: a RecipeMaker, and x, axis, index, out, check_indices.
Repeated = tuple[RecipeMaker, tuple[object, ...]]


@functools.lru_cache(REMEMBERED_RECIPES)
def take_along(dtype: np.dtype[Any], x: Ints, axis: int, index: Ints) -> Recipe:
    """Make the recipe of ``np.take`` with an axis."""
    axis = resolve_axis(x, axis, "axis")
    before, size, after = x[:axis], x[axis : axis + 1] or (1,), x[axis + 1 :]
    shape, bounds = as_shape(before + index + after), Bounds(axis, size)
    # aclnnGatherV2 knows no wide unsigned types, has its own idea of 0-d, and limits the ranks.
    moved = np.dtype(f"i{dtype.itemsize}") if copies.is_wide_unsigned(dtype) else dtype
    picks = index or (1,)
    if len(before + picks + after) > MAX_OPERATOR_RANK:
        before, picks, after = (math.prod(before),), (math.prod(picks),), (math.prod(after),)
    recast = Recast(moved, before + size + after, picks, before + picks + after)
    is_plain = recast == (dtype, x, index, shape)
    return Recipe(
        "aclnnGatherV2",
        [len(before)],
        shape,
        bounds,
        math.prod(after),
        None if is_plain else recast,
    )


def run(
    queue: Queue,
    recipe: Recipe,
    x: View,
    index: View,
    out: View | None,
    check_indices: bool | None,
    x_name: str = "x",
    *,
    repeated: Repeated | None = None,
) -> View:
    """Gather into `out`, or into a new array."""
    operator = find_operator(recipe.operator)
    check = _choose_check(operator, recipe, x, index, check_indices)
    tensors = _check_tensors(queue, operator, recipe, x, index, out, x_name)
    if recipe.bounds and check.is_on_host:
        index_rules.check_on_host(recipe.bounds, index, allow_negative=check.allows_negative)
    if recipe.recast is None:
        operator.launch(tensors, recipe.attributes, queue.stream, check.rule)
    elif math.prod(recipe.shape):
        _launch_recast(queue, operator, recipe, recipe.recast, tensors, check.rule)
    if repeated and recipe.recast is None and not check.is_on_host:
        what, args = repeated
        results = (blank_view(recipe.shape, x.dtype), x.dtype) if out is None else None
        operator.remember(what, args, recipe.attributes, results=results, rule=check.rule)
        if check_indices is False and operator.is_known and operator.name == "aclnnGather":
            fast_path.allow_other_layouts(what, *args)
    return tensors[2]


def run_padded(
    queue: Queue,
    recipe: Recipe,
    x: View,
    index: View,
    out: View | None,
    fill: np.generic,
    x_name: str,
) -> View:
    """Gather, but give `fill` for an index that is out of range. The operator sees none."""
    if recipe.slice_size is None:
        return run(queue, recipe, x, index, out, False, x_name)
    operator = find_operator(recipe.operator)
    _, _, out = _check_tensors(
        queue, operator, recipe._replace(checks_out=False), x, index, out, x_name
    )
    if recipe.bounds is None or 0 in (*recipe.bounds.sizes, *recipe.shape):
        copies.fill(queue, out, fill)
        return out
    sizes = recipe.bounds.sizes
    given = copies.reshaped(queue, index, (index.layout.size // len(sizes), len(sizes)))
    safe = queue.empty(given.layout.shape, given.dtype)
    is_valid = None
    for axis, size in enumerate(sizes):
        column, clamped = (
            v.with_layout(v.layout.select(np.s_[:, axis, None])) for v in (given, safe)
        )
        index_rules.clamp(queue, column, size, clamped)
        fits = arithmetic.binary(queue, arithmetic.EQUAL, column, clamped)
        is_valid = (
            arithmetic.binary(queue, arithmetic.MULTIPLY, is_valid, fits) if is_valid else fits
        )
    assert is_valid is not None
    dense = out if out.layout.is_contiguous else None
    picked = run(queue, recipe, x, safe.reshape(index.layout.shape), dense, False, x_name)
    slices = picked.reshape((-1, is_valid.layout.size, recipe.slice_size))
    arithmetic.where(queue, is_valid, slices, fill, slices)
    copies.copy(queue, out, picked)
    return out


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


def _check_tensors(
    queue: Queue,
    operator: Operator,
    recipe: Recipe,
    x: View,
    index: View,
    out: View | None,
    x_name: str,
) -> tuple[View, View, View]:
    require_no_records(x.dtype, x_name)
    indices.require_integers(index.dtype)
    if out is None:
        out = queue.empty(recipe.shape, x.dtype)
    elif not recipe.checks_out or is_record(out.dtype):
        require_like_result(out.layout.shape, out.dtype, recipe.shape, x.dtype)
    operator.check((x, index, out))
    return x, index, out


def _launch_recast(
    queue: Queue,
    operator: Operator,
    recipe: Recipe,
    recast: Recast,
    tensors: tuple[View, View, View],
    rule: Any,
) -> None:
    """Launch on reshaped views. One that cannot take its new shape goes through a copy."""
    x, index, out = tensors
    table = copies.reshaped(queue, View(x.block, recast.dtype, x.layout), recast.x_shape)
    positions = copies.reshaped(queue, index, recast.index_shape)
    try:
        target = View(out.block, recast.dtype, out.layout.reshape(recast.out_shape))
    except InvalidArgumentError:
        target = queue.empty(recast.out_shape, recast.dtype)
    operator.launch((table, positions, target), recipe.attributes, queue.stream, rule)
    if target.block is not out.block:
        copies.copy(queue, out, View(target.block, out.dtype, target.layout.reshape(recipe.shape)))
