"""Checks of shapes and axes that the array functions share."""

from __future__ import annotations

import numpy as np

from ...errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError
from ...runtime.dtypes import in_native_order
from ...runtime.layout import Ints
from .queue import DType


def refusal(message: str) -> InvalidArgumentError:
    """Build the error for a dtype or shape that does not fit, with stage one's code."""
    return InvalidArgumentError(message, code=BAD_OPERATOR_ARGUMENT)


def require_like_result(
    out_shape: Ints, out_dtype: DType, shape: Ints, dtype: DType, name: str = "out"
) -> None:
    """Refuse an `out` of another shape or dtype than the result has."""
    if out_shape != shape or in_native_order(out_dtype) != dtype:
        raise refusal(
            f"{name} is {out_dtype} of shape {out_shape}, but the result is {dtype} of shape "
            f"{shape}; pass such an array, or None"
        )


def resolve_axis(shape: Ints, axis: int, name: str) -> int:
    """Count an axis from the front. 0-d counts as 1-D."""
    rank = len(shape) or 1
    if not -rank <= axis < rank:
        raise refusal(f"{name} is {axis}, but x has shape {shape}; pass one in [{-rank}, {rank})")
    return axis % rank


def common_shape(*shapes: Ints) -> Ints:
    """Return the shape that all of them broadcast to."""
    if len(set(shapes)) == 1:
        return shapes[0]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise refusal(
            f"the operands have the shapes {' and '.join(map(str, shapes))}, which do not "
            "broadcast; add axes with None, so that the last sizes agree or are 1"
        ) from None
