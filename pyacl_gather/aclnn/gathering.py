"""What `gather` and its family share: from the caller's arguments to a gather on the device."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .._toolkit.extension import fast_path
from ..array.device_array import DeviceArray
from ..array.ops import gathers, index_rules
from ..array.ops.gathers import RecipeMaker
from ..array.ops.indices import padded
from ..array.ops.operands import as_exact_number
from ..runtime.dtypes import in_native_order
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from . import staging
from .staging import Array

#: Takes the RecipeMaker, stream, x, axis, index, out and check_indices. None if it does not know.
repeat: Callable[..., DeviceArray | None] = fast_path.repeat


@takes_tensors
def run(
    make_recipe: RecipeMaker,
    x: object,
    axis: int | None,
    index: object,
    out: Array | None,
    stream: StreamLike,
    check_indices: bool | None,
    fill_value: object,
    x_name: str = "x",
) -> Array:
    """Gather from host or device arrays, and return what the caller gets.

    Callers first try `repeat`, which knows the plain calls on device arrays that came here before.
    """
    index_rules.as_choice(check_indices)
    source, picks = staging.as_values(x, x_name), staging.as_integers(index, "index")
    dtype = in_native_order(source.dtype)
    recipe = make_recipe(dtype, source.shape, axis, picks.shape)
    fill = None if fill_value is None else as_exact_number(fill_value, dtype, "fill_value")
    queue = staging.queue_for(stream, source, picks, out, name=x_name)
    target = staging.stage_output(out, queue.device, **{x_name: source}, index=picks)
    if recipe.bounds is None:
        positions = staging.stage_input(picks, queue, lambda each: np.zeros(each.shape, int))
    else:
        positions = staging.stage_input(
            picks, queue, recipe.bounds.portable if fill is None else padded
        )
    table = staging.stage_input(source, queue)
    if fill is not None:
        result = gathers.run_padded(queue, recipe, table, positions, target, fill, x_name)
    else:
        args = (x, axis, index, out, check_indices)
        is_plain = all(isinstance(each, DeviceArray | None) for each in (x, index, out))
        check = check_indices if isinstance(picks, DeviceArray) else False
        repeated = (make_recipe, args) if is_plain else None
        result = gathers.run(
            queue, recipe, table, positions, target, check, x_name, repeated=repeated
        )
    return staging.deliver(result, out, source, picks)
