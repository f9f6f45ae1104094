"""Checks of index values, which no operator makes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..array.device_array import as_host
from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError


def require_integers(dtype: np.dtype[Any], name: str = "index") -> None:
    """Refuse an index of floats or bools. Stage one would let an empty one pass."""
    if dtype.kind not in "iu":
        raise InvalidArgumentError(
            f"{name} has dtype {dtype}, but must hold integers; convert it with astype(np.int64)",
            code=BAD_OPERATOR_ARGUMENT,
        )


def host_index(index: object, name: str) -> NDArray[Any]:
    """Return an index from the host as an ndarray of integers, which may be of any size."""
    array = as_host(index, name)
    if not hasattr(index, "dtype") or array.dtype == object:
        # NumPy turns an empty list, huge integers and some mixtures into floats or objects,
        # and hides a bool among integers.
        items = as_host(index, name, np.dtype(object))
        kinds = set(map(type, items.flat))
        if bool in kinds or np.bool_ in kinds:
            require_integers(np.dtype(bool), name)
        if array.dtype.kind not in "iu" and all(
            issubclass(kind, int | np.integer) for kind in kinds
        ):
            return items
    require_integers(array.dtype, name)
    return array


def first_entry(name: str, values: NDArray[Any], where: Any) -> str:
    """Describe the first value for which `where` is true, as in "index[1, 0] is 4"."""
    position = tuple(map(int, np.unravel_index(np.argmax(where), values.shape)))
    place = ", ".join(map(str, position)) or "()"
    return f"{name}[{place}] is {values[position]}"


def check_range(index: NDArray[Any], axis: int, size: int, *, lowest: int) -> bool:
    """Raise for the first value outside [lowest, size). Return whether any is negative."""
    if index.size == 0:
        return False
    least, most = int(index.min()), int(index.max())
    if least >= lowest and most < size:
        return least < 0
    # Compare only where the dtype can hold the bound.
    outside = (index < lowest if least < lowest else False) | (
        index >= size if most >= size else False
    )
    raise IndexError(
        f"{first_entry('index', index, outside)}, but axis {axis} has size {size}: "
        f"these indices must lie in [{lowest}, {size})"
    )


def portable(index: NDArray[Any], axis: int, size: int) -> NDArray[Any]:
    """Check a host index, and return it as every chip takes it: int32 or int64, in [0, size)."""
    if not check_range(index, axis, size, lowest=-size):
        return index if index.dtype == np.int32 else index.astype(np.int64, copy=False)
    wide = index.astype(np.int64)
    return np.where(wide < 0, wide + size, wide)
