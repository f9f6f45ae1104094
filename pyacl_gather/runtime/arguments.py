"""Checks of the sizes, shapes and dtypes that users pass."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from ..errors import ArgumentTypeError, InvalidArgumentError, OutOfMemoryError

ShapeLike = SupportsIndex | Iterable[SupportsIndex]

MAX_RANK = 32
MAX_BYTES = 2**62


def as_int(value: Any, name: str, code: int | None = None) -> int:
    """Return an integer argument. Floats and bools are refused."""
    if type(value) is int:
        return value
    if not isinstance(value, bool | np.bool_):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise ArgumentTypeError(f"{name} is {reprlib.repr(value)}; pass an integer", code=code)


def as_ints(values: Any, name: str) -> tuple[int, ...]:
    """Return one integer, or a sequence of them, as a tuple."""
    if not np.iterable(values):
        return (as_int(values, name),)
    return tuple(as_int(value, f"an entry of {name}") for value in values)


def as_shape(shape: ShapeLike) -> tuple[int, ...]:
    """Return a shape as a tuple of sizes."""
    if type(shape) is tuple and len(shape) <= MAX_RANK:
        for size in shape:
            if type(size) is not int or size < 0:
                break
        else:
            return shape
    sizes = as_ints(shape, "shape")
    if len(sizes) > MAX_RANK:
        raise InvalidArgumentError(f"shape has {len(sizes)} axes; the most is {MAX_RANK}")
    if any(size < 0 for size in sizes):
        raise InvalidArgumentError(f"shape is {sizes}; sizes cannot be negative")
    return sizes


def as_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    """Return a NumPy dtype."""
    if isinstance(dtype, str) and dtype.startswith(("bfloat", "float8_")):
        import ml_dtypes  # noqa: F401 (teaches NumPy these names, but can take a second to import)
    try:
        return np.dtype(dtype)
    except (TypeError, ValueError):
        raise ArgumentTypeError(f"dtype is {dtype!r}; pass one such as np.float32") from None


def byte_size(shape: tuple[int, ...], item_size: int) -> int:
    """Return the size of an array, which must fit the 64-bit arithmetic below us."""
    if math.prod(filter(None, shape)) * item_size > MAX_BYTES:
        raise OutOfMemoryError(f"shape {shape} is more than any memory holds; use a smaller one")
    return math.prod(shape) * item_size
