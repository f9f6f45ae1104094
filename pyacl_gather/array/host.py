"""Checks of the ndarrays and lists that users pass."""

from __future__ import annotations

import reprlib
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError, InvalidArgumentError


def as_host(values: object, name: str, dtype: np.dtype[Any] | None = None) -> NDArray[Any]:
    """Return an argument as an ndarray, without a copy where possible."""
    if isinstance(values, np.ma.MaskedArray):
        raise ArgumentTypeError(f"{name} is a masked array; pass {name}.filled(value) instead")
    try:
        if dtype is not None and not dtype.hasobject:
            _require_numbers(np.asarray(values))
        return np.asarray(values, dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidArgumentError(
            f"{name} is {reprlib.repr(values)}, which is no array of numbers: {error}",
            code=BAD_OPERATOR_ARGUMENT,
        ) from None


def _require_numbers(array: NDArray[Any]) -> None:
    """Stop NumPy from parsing text, and from turning None into NaN."""
    is_mixed = array.dtype == object and not all(isinstance(each, Number) for each in array.flat)
    if is_mixed or array.dtype.kind in "US":
        raise TypeError("it holds text or other objects")


def require_writable_host(array: object, name: str) -> None:
    """Refuse a destination that is no ndarray, is read-only, or whose elements may overlap."""
    if not isinstance(array, np.ndarray):
        raise ArgumentTypeError(
            f"{name} is a {type(array).__name__}; pass a DeviceArray or a NumPy array"
        )
    reach = array.itemsize
    for stride, size in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if size > 1 and stride < reach and array.size:
            raise InvalidArgumentError(
                f"{name} has strides {array.strides}, so its elements overlap; pass a plain array",
                code=BAD_OPERATOR_ARGUMENT,
            )
        reach += (size - 1) * stride
    if not array.flags.writeable:
        raise InvalidArgumentError(f"{name} is read-only; pass an array that can be written")


def is_literal(values: object) -> bool:
    """Return whether these are plain numbers, of which nobody expects a graph to see a change."""
    if isinstance(values, list | tuple):
        return all(map(is_literal, values))
    return isinstance(values, Number | np.generic | range)
