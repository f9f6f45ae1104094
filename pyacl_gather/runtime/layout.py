"""Shapes, strides and offsets, and the views that can be made without moving data."""

from __future__ import annotations

import math
import reprlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InvalidArgumentError
from .arguments import MAX_BYTES, as_int, as_shape

Ints = tuple[int, ...]


@dataclass
class Run:
    """Axes that step through memory as if they were one."""

    axes: list[int]
    size: int
    stride: int


class Layout(NamedTuple):
    """Where an array's elements lie in its block. Strides and offset count elements."""

    shape: Ints
    strides: Ints
    offset: int = 0

    @classmethod
    def dense(cls, shape: Ints, offset: int = 0) -> Layout:
        """Return the row-major layout of a shape."""
        strides, step = [], 1
        for size in reversed(shape):
            strides.append(step)
            step *= size or 1
        return cls(shape, tuple(reversed(strides)), offset)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def span(self) -> int:
        """The distance from the first element to just past the last."""
        return 1 + sum((size - 1) * stride for size, stride in self.axes()) if self.size else 0

    @property
    def is_contiguous(self) -> bool:
        """Whether the elements follow each other in row-major order."""
        step = 1
        for size, stride in zip(self.shape[::-1], self.strides[::-1], strict=True):
            if size != 1 and stride != step:
                return 0 in self.shape
            step *= size
        return True

    @property
    def repeats_elements(self) -> bool:
        """Whether two positions share an element. Only broadcasting leads to that."""
        return 0 in self.strides and self.without_repeats().size < self.size

    def axes(self) -> zip[tuple[int, int]]:
        """Pair each size with its stride."""
        return zip(self.shape, self.strides, strict=True)

    def runs(self, *, in_memory_order: bool = False) -> list[Run]:
        """Merge the axes longer than 1 as far as possible, outermost first."""
        order = [axis for axis, size in enumerate(self.shape) if size != 1]
        if in_memory_order:
            order.sort(key=lambda axis: -self.strides[axis])
        runs: list[Run] = []
        for axis in order:
            size, stride = self.shape[axis], self.strides[axis]
            if runs and runs[-1].stride == size * stride:
                runs[-1] = Run([*runs[-1].axes, axis], runs[-1].size * size, stride)
            else:
                runs.append(Run([axis], size, stride))
        return runs

    def without_repeats(self) -> Layout:
        """Undo broadcasting, but keep the rank."""
        return self._replace(
            shape=tuple(size if step else min(size, 1) for size, step in self.axes())
        )

    def select(self, key: Any) -> Layout:
        """Apply a basic index: integers, slices, None and at most one ellipsis."""
        parts = list(key) if isinstance(key, tuple) else [key]
        ellipses = [place for place, part in enumerate(parts) if part is Ellipsis]
        spare = len(self.shape) - sum(part is not None for part in parts) + len(ellipses)
        if len(ellipses) > 1 or spare < 0:
            raise IndexError(f"{reprlib.repr(key)} has too many entries for shape {self.shape}")
        place = ellipses[0] if ellipses else len(parts)
        parts[place : place + 1] = [slice(None)] * spare

        shape, strides, offset = [], [], self.offset
        axes = enumerate(self.axes())
        for part in parts:
            if part is None:
                shape.append(1)
                strides.append(0)
                continue
            axis, (size, stride) = next(axes)
            if isinstance(part, slice):
                start, length, step = _resolve_slice(part, size)
                shape.append(length)
                strides.append(stride * step if stride * step < MAX_BYTES // 16 else stride)
            else:
                start = _resolve_position(part, axis, size)
            offset += start * stride
        return Layout(as_shape(shape), tuple(strides), offset if all(shape) else self.offset)

    def transpose(self, axes: Ints) -> Layout:
        """Put the axes in the given order."""
        rank = len(self.shape)
        order = [axis + rank if axis < 0 else axis for axis in axes]
        if sorted(order) != list(range(rank)):
            raise InvalidArgumentError(f"axes is {axes}; name each axis of {self.shape} once")
        shape = tuple(self.shape[axis] for axis in order)
        return Layout(shape, tuple(self.strides[axis] for axis in order), self.offset)

    def reshape(self, wanted: Ints) -> Layout:
        """Give the same elements, in row-major order, another shape. One size may be -1."""
        shape = wanted
        known = math.prod(size for size in wanted if size != -1)
        if wanted.count(-1) == 1 and known > 0:
            shape = tuple(self.size // known if size == -1 else size for size in wanted)
        if math.prod(as_shape(shape)) != self.size:
            raise InvalidArgumentError(f"shape {wanted} cannot hold an array of shape {self.shape}")
        if self.is_contiguous:
            return Layout.dense(shape, self.offset)

        # Each run must be cut into whole new axes.
        runs, strides = self.runs(), []
        left, stride = 1, 1
        for size in reversed(shape):
            if left == 1 and size != 1:
                run = runs.pop()
                left, stride = run.size, run.stride
            if left % size:
                raise InvalidArgumentError(
                    f"reshaping this view of shape {self.shape} to {wanted} needs a copy; make "
                    "one with copy() first"
                )
            strides.append(stride)
            left, stride = left // size, stride * size
        return Layout(shape, tuple(reversed(strides)), self.offset)

    def broadcast_to(self, shape: Ints) -> Layout:
        """Repeat axes of size 1, and add leading axes, by NumPy's rules."""
        added = len(shape) - len(self.shape)
        pairs = list(zip(self.shape, shape[max(added, 0) :], strict=False))
        if added < 0 or any(size not in (1, wanted) for size, wanted in pairs):
            raise InvalidArgumentError(
                f"shape {self.shape} cannot be broadcast to {shape}; only axes of size 1 can grow"
            )
        kept = tuple(stride if size != 1 else 0 for size, stride in self.axes())
        return Layout(shape, (0,) * added + kept, self.offset)


def _resolve_slice(part: slice, size: int) -> tuple[int, int, int]:
    try:
        start, stop, step = part.indices(size)
    except (TypeError, ValueError):
        raise InvalidArgumentError(f"{part} needs integer bounds and a step above 0") from None
    if step < 0:
        raise InvalidArgumentError(
            f"{part} has a negative step, which a device view cannot have; index with "
            "arange(n - 1, -1, -1) for a reversed copy"
        )
    length = len(range(start, stop, step))
    return (start, length, step) if length else (0, 0, 1)


def _resolve_position(part: Any, axis: int, size: int) -> int:
    if isinstance(part, str):
        raise IndexError(f"a device array has no views of fields; use x.numpy()[{part!r}]")
    if not isinstance(part, int | np.integer) or isinstance(part, bool):
        raise IndexError(
            f"a device array cannot be indexed with a {type(part).__name__}; use integers, slices, "
            "None, ... and one array of integers"
        )
    position = as_int(part, "the index")
    if not -size <= position < size:
        raise IndexError(f"index {position} is out of range for axis {axis} of size {size}")
    return position % size
