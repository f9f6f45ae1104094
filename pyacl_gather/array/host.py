"""Checks of the ndarrays and lists that users pass."""

from __future__ import annotations

import reprlib
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError, InvalidArgumentError
from ..runtime.dtypes import is_record
from ..runtime.memory import DeviceMemory


def as_host(values: object, name: str, dtype: np.dtype[Any] | None = None) -> NDArray[Any]:
    """Return an argument as an ndarray, without a copy where possible."""
    if isinstance(values, np.ma.MaskedArray):
        raise ArgumentTypeError(f"{name} is a masked array; pass {name}.filled(value) instead")
    try:
        if dtype is not None and dtype.names:
            _require_records(values, dtype)
        elif dtype is not None and not dtype.hasobject:
            _require_numbers(np.asarray(values), dtype)
        return np.asarray(values, dtype)
    except (TypeError, ValueError, OverflowError) as error:
        wanted = f"records of {dtype}" if dtype is not None and is_record(dtype) else "numbers"
        raise InvalidArgumentError(
            f"{name} is {reprlib.repr(values)}, which is no array of {wanted}: {error}",
            code=BAD_OPERATOR_ARGUMENT,
        ) from None


def as_exact(values: object, name: str, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Give Python numbers a dtype. Only floats may be rounded on the way."""
    given, converted = as_host(values, name), as_host(values, name, dtype)
    if dtype.kind in "biu" and not np.array_equal(given, converted):
        raise InvalidArgumentError(
            f"{name} is {reprlib.repr(values)}, which {dtype} cannot hold exactly"
        )
    return converted


def _require_records(values: Any, dtype: np.dtype[Any]) -> None:
    """Stop NumPy from pairing fields by position, and from giving one number to every field."""
    names = dtype.names or ()
    if isinstance(values, list):
        for each in values:
            _require_records(each, dtype)
        return
    if isinstance(values, tuple) and getattr(values, "_fields", names) == names:
        if len(values) != len(names):
            raise TypeError(f"{reprlib.repr(values)} is no value for each of {', '.join(names)}")
        parts = list(values)
    elif isinstance(values, np.ndarray | np.void) and values.dtype.names == names:
        parts = [values[name] for name in names]
    else:
        raise TypeError(f"pass tuples or records with the fields {', '.join(names)}, in that order")
    for name, part in zip(names, parts, strict=True):
        if isinstance(part, DeviceMemory):
            raise TypeError(f"the field {name} is given device memory; pass its .ptr")
        if (field := dtype[name].base).names:
            _require_records(part, field)
        elif field.kind not in "US":
            _require_numbers(np.asarray(part), field)


def _require_numbers(array: NDArray[Any], dtype: np.dtype[Any]) -> None:
    """Stop NumPy from parsing text, from turning None into NaN, and from cutting bytes."""
    if (is_record(dtype) or is_record(array.dtype)) and array.dtype != dtype:
        raise TypeError(f"{array.dtype} does not convert to {dtype}")
    is_mixed = array.dtype == object and not all(isinstance(each, Number) for each in array.flat)
    if is_mixed or array.dtype.kind in "US":
        raise TypeError("it holds text or other objects")


def require_writable_host(array: object, name: str) -> None:
    """Refuse a destination that is no ndarray, is read-only, or whose elements may overlap."""
    if not isinstance(array, np.ndarray):
        raise ArgumentTypeError(
            f"{name} is a {type(array).__name__}; pass a DeviceArray or a NumPy array"
        )
    if array.size and elements_may_overlap(array.shape, array.strides, array.itemsize):
        raise InvalidArgumentError(
            f"{name} has strides {array.strides}, so its elements overlap; pass a plain array",
            code=BAD_OPERATOR_ARGUMENT,
        )
    if not array.flags.writeable:
        raise InvalidArgumentError(f"{name} is read-only; pass an array that can be written")


def elements_may_overlap(shape: tuple[int, ...], strides: tuple[int, ...], item_size: int) -> bool:
    """Return whether an axis steps into what those with smaller strides cover."""
    reach = item_size
    for stride, size in sorted(zip(map(abs, strides), shape, strict=True)):
        if size > 1 and stride < reach:
            return True
        reach += (size - 1) * stride
    return False


def is_literal(values: object) -> bool:
    """Return whether these are plain numbers, of which nobody expects a graph to see a change."""
    if isinstance(values, list | tuple):
        return all(map(is_literal, values))
    return isinstance(values, Number | np.generic | range)
