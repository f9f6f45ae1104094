"""Typed elements in a block: the part of an array that copies and operators work with."""

from __future__ import annotations

import functools
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._toolkit.extension import fast_path, ffi
from .arguments import byte_size
from .device import Device
from .dtypes import view_code
from .layout import Ints, Layout
from .memory import Block, DeviceMemory

# Deciding whether two strided views meet is NP-hard. Past this effort they count as overlapping.
_MOST_OVERLAP_WORK: Any = 100_000


class View:
    """Immutable, so a call that holds one is safe from a `close` on another thread."""

    __slots__ = ("_description", "block", "dtype", "layout")

    def __init__(self, block: Block, dtype: np.dtype[Any], layout: Layout) -> None:
        self.block = block
        self.dtype = dtype
        self.layout = layout
        shape, strides, offset = layout
        self._description = block.describe(view_code(dtype), dtype.itemsize, offset, shape, strides)

    @staticmethod
    def allocate(
        shape: Ints,
        dtype: np.dtype[Any],
        device: Device,
        stream: Any = None,
        is_unwritten: bool = False,
    ) -> View:
        """Allocate a dense array. Given a native `stream`, work queued there may still use it.

        `is_unwritten` is for one that reaches the user as it is, and must hold no old answer.
        """
        blank = blank_view(shape, dtype)
        view: View = fast_path.allocate(blank, dtype, device, stream, is_unwritten)
        return view

    @property
    def native(self) -> Any:
        """The core's `pg_view`. The extension leaves it as bytes, since most are never asked."""
        description = self._description
        if type(description) is bytes:
            description = self._description = ffi.from_buffer("pg_view*", description)
        return description

    @property
    def byte_offset(self) -> int:
        """How far into the block the first element is."""
        return self.layout.offset * self.dtype.itemsize

    @property
    def byte_strides(self) -> Ints:
        """The strides as NumPy counts them."""
        return tuple(stride * self.dtype.itemsize for stride in self.layout.strides)

    def with_layout(self, layout: Layout) -> View:
        """Return other elements of the same block."""
        return View(self.block, self.dtype, layout)

    def reshape(self, shape: Ints) -> View:
        """Return the same elements in another shape. Raises if that needs a copy."""
        return self.with_layout(self.layout.reshape(shape))

    def broadcast_to(self, shape: Ints) -> View:
        """Return the elements repeated to fill a shape."""
        return self.with_layout(self.layout.broadcast_to(shape))

    def overlaps(self, other: View) -> bool:
        """Return whether the two have an element in common."""
        return self.may_alias(other) and shares_memory(self._outline(), other._outline())

    def may_alias(self, other: View) -> bool:
        """Return whether the two blocks can have memory in common."""
        return self.block is other.block or self.block.is_borrowed or other.block.is_borrowed

    @property
    def address(self) -> int:
        """Where the first element is."""
        return self.block.address + self.byte_offset

    def _outline(self) -> NDArray[Any]:
        """Return an ndarray with this layout, at an address that must never be read."""
        interface = {
            "version": 3,
            "data": (self.address, True),
            "shape": self.layout.shape,
            "strides": self.byte_strides,
            "typestr": f"|V{self.dtype.itemsize}",
        }
        return np.asarray(SimpleNamespace(__array_interface__=interface))

    def __str__(self) -> str:
        return f"{self.dtype}{list(self.layout.shape)}"


@functools.lru_cache(256)
def blank_view(shape: Ints, dtype: np.dtype[Any]) -> tuple[Layout, int, bytes]:
    """Return what the extension makes a dense view from: layout, size, and a bare `pg_view`."""
    byte_size(shape, dtype.itemsize)  # Refuses what no memory holds.
    blank: tuple[Layout, int, bytes] = fast_path.blank(shape, view_code(dtype), dtype.itemsize)
    return blank


def shares_memory(*pair: Any) -> bool:
    """Return whether two ndarrays have a byte in common, looking at their layouts alone."""
    try:
        return bool(np.shares_memory(pair[0], pair[1], max_work=_MOST_OVERLAP_WORK))
    except np.exceptions.TooHardError:
        return True


class HasView(DeviceMemory):
    """A device array, as the layers below `array` know it."""

    __slots__ = ()

    def _open(self) -> View:
        raise NotImplementedError
