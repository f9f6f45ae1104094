"""Checks of index values, which no operator makes."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError
from ..host import as_host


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


def padded(index: NDArray[Any]) -> NDArray[Any]:
    """Return a host index as int64, with -1 for what that cannot hold."""
    fits = (index >= 0) & (index < 2**63)
    wide = np.full(index.shape, -1, np.int64)
    wide[fits] = index[fits]
    return wide


def first_entry(name: str, values: NDArray[Any], where: Any) -> str:
    """Describe the first value for which `where` is true, as in "index[1, 0] is 4"."""
    position = tuple(map(int, np.unravel_index(np.argmax(where), values.shape)))
    place = ", ".join(map(str, position)) or "()"
    return f"{name}[{place}] is {values[position]}"


class Bounds(NamedTuple):
    """The sizes of the axes that indices run along.

    With several sizes, the last axis of an index holds a coordinate for each.
    """

    #: None if indices count through the whole array.
    first_axis: int | None
    sizes: tuple[int, ...]

    def check(self, index: NDArray[Any], *, allow_negative: bool) -> bool:
        """Raise for the first value that is out of range. Return whether any is negative."""
        if index.size == 0:
            return False
        columns = [index]
        if len(self.sizes) > 1:
            index = np.broadcast_to(index, (*index.shape[:-1], len(self.sizes)))
            columns = [index[..., axis] for axis in range(len(self.sizes))]
        ranges = [range(-size if allow_negative else 0, size) for size in self.sizes]
        extremes = [(int(column.min()), int(column.max())) for column in columns]
        if all(a in valid and b in valid for (a, b), valid in zip(extremes, ranges, strict=True)):
            return any(least < 0 for least, _ in extremes)

        outside = np.stack(list(map(_outside, columns, extremes, ranges)), axis=-1)
        axis = int(np.argmax(outside)) % len(columns)
        limit = "x" if self.first_axis is None else f"axis {self.first_axis + axis}"
        raise IndexError(
            f"{first_entry('index', index, outside)}, but {limit} has size {self.sizes[axis]}: "
            f"these indices must lie in [{ranges[axis].start}, {ranges[axis].stop})"
        )

    def portable(self, index: NDArray[Any]) -> NDArray[Any]:
        """Check a host index, and return it as every chip takes it: int32 or int64, from 0 up."""
        if not self.check(index, allow_negative=True):
            return index if index.dtype == np.int32 else index.astype(np.int64, copy=False)
        wide = index.astype(np.int64)
        return np.where(wide < 0, wide + np.squeeze(self.sizes), wide)


def _outside(values: NDArray[Any], extremes: tuple[int, int], valid: range) -> NDArray[np.bool_]:
    """Compare only with a bound that is crossed, since the dtype can hold that one."""
    outside = np.zeros(values.shape, bool)
    if extremes[0] < valid.start:
        outside |= values < valid.start
    if extremes[1] >= valid.stop:
        outside |= values >= valid.stop
    return outside
