"""The array type."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._toolkit.extension import fast_path
from ..errors import ArgumentTypeError, InvalidArgumentError
from ..runtime.arguments import ShapeLike, as_ints, as_shape, byte_size
from ..runtime.device import Device
from ..runtime.dtypes import acl_code, in_native_order, stored_dtype
from ..runtime.layout import Layout
from ..runtime.memory import Block
from ..runtime.streams import StreamLike, native_stream
from ..runtime.tensors import takes_tensors
from ..runtime.view import View
from . import printing, transfer
from .dlpack.borrow import borrow_if_foreign
from .dlpack.export import export, require_capable_consumer
from .dlpack.protocol import EXTENSION_DEVICE
from .host import as_exact, as_host, require_writable_host
from .ops import copies, gathers, indexing
from .ops.operands import assign, queue_for
from .ops.queue import Queue
from .protocols import Protocols

if TYPE_CHECKING:
    from typing_extensions import CapsuleType


class DeviceArray(Protocols):
    """A strided array in device memory. `asarray`, `empty` and `zeros` make one.

    Basic slicing, `T`, `transpose`, `reshape` and `broadcast_to` give views, which share the
    memory and keep it alive. Arithmetic, comparisons, assignment and indexing with an array of
    integers are queued on the current stream, and have the dtypes and shapes of NumPy 2.
    """

    __slots__ = ("_device", "_dtype", "_layout", "_view")

    def __init__(self, view: View) -> None:
        if not isinstance(view, View):
            raise ArgumentTypeError("make a DeviceArray with asarray(), empty() or zeros()")
        self._view: View | None = view
        self._layout, self._dtype, self._device = view.layout, view.dtype, view.block.device

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis."""
        return self._layout.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
        return self._dtype

    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each axis, in bytes."""
        return tuple(stride * self._dtype.itemsize for stride in self._layout.strides)

    @property
    def device(self) -> Device:
        """The device that holds the memory."""
        return self._device

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._layout.size

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return self._dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes in all elements."""
        return self.size * self.itemsize

    @property
    def is_contiguous(self) -> bool:
        """Whether the elements follow each other in row-major order."""
        return self._layout.is_contiguous

    def numpy(self) -> NDArray[Any]:
        """Wait for whatever wrote the array, and return a copy on the host."""
        return transfer.to_numpy(self._open())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InvalidArgumentError(
                "copy is False, but device memory reaches NumPy only as a copy"
            )
        return np.asarray(self.numpy(), dtype)

    def __dlpack__(
        self,
        *,
        stream: int | StreamLike = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> CapsuleType:
        """Share the memory with a consumer. Its `stream`, else the host, waits for queued work."""
        require_capable_consumer(sys._getframe().f_back, dl_device)
        return cast("CapsuleType", export(self._open(), stream, max_version, dl_device, copy))

    def __dlpack_device__(self) -> tuple[int, int]:
        return EXTENSION_DEVICE, self._device.id

    @takes_tensors
    def copy_from(self, src: DeviceArray | ArrayLike, *, stream: StreamLike = None) -> None:
        """Overwrite the array with `src`, which has the same shape and dtype, or is a list.

        With `stream`, or in a `use_stream` or `capture` block, the copy is queued; a pinned `src`
        must then stay unchanged until it has run. Otherwise it waits for the array's queued work,
        and is complete on return.
        """
        view = self._open()
        native = native_stream(stream, self._device, "the array")
        src = unwrapped(src, stream)
        if isinstance(src, DeviceArray):
            self._require_like(src, "src")
            transfer.copy_on_device(view, src._open(), native)
        else:
            host = (
                as_host(src, "src") if hasattr(src, "dtype") else as_exact(src, "src", self._dtype)
            )
            self._require_like(host, "src")
            transfer.upload(view, host, native, given=src)

    @takes_tensors
    def copy_to(self, dst: DeviceArray | NDArray[Any], *, stream: StreamLike = None) -> None:
        """Overwrite `dst`, which has the same shape and dtype.

        With `stream`, or in a `use_stream` or `capture` block, a pinned or device `dst` is filled
        when the stream gets there. Any other copy is complete on return.
        """
        view = self._open()
        if not isinstance(dst, DeviceArray):
            require_writable_host(dst, "dst")
        self._require_like(dst, "dst")
        native = native_stream(stream, self._device, "the array")
        if isinstance(dst, DeviceArray):
            transfer.copy_on_device(dst._open(), view, native)
        else:
            transfer.download(dst, view, native)

    def item(self) -> Any:
        """Wait for an array of one element, and return that as a Python number."""
        return self._element("item()")

    def tolist(self) -> Any:
        """Wait for the array, and return its values as nested lists."""
        return self.numpy().tolist()

    def astype(
        self, dtype: DTypeLike, *, out: DeviceArray | None = None, stream: StreamLike = None
    ) -> DeviceArray:
        """Return a contiguous copy in another dtype."""
        wanted = stored_dtype(dtype)

        def compute(queue: Queue, target: View | None) -> View:
            view = self._open()
            return copies.write_result(
                queue, target, (self.shape, wanted), (), lambda to: copies.copy(queue, to, view)
            )

        return self._computed(copies.copy, (acl_code(wanted),), out, stream, compute)

    def copy(self, *, out: DeviceArray | None = None, stream: StreamLike = None) -> DeviceArray:
        """Return a contiguous copy."""
        return self.astype(self._dtype, out=out, stream=stream)

    def fill(self, value: object, *, stream: StreamLike = None) -> None:
        """Set every element to a number, which may be in a 0-d array."""
        if fast_path.repeat(assign, stream, self, value) is None:
            self._assign(value, stream)

    def __getitem__(self, key: Any) -> DeviceArray:
        if not indexing.has_array(key):
            return self._viewed(self._layout.select(key))
        args = self, 0, key, None, None
        done: DeviceArray | None = fast_path.repeat(gathers.take_along, None, *args)
        return self._gathered(key) if done is None else done

    def __setitem__(self, key: Any, value: object) -> None:
        if indexing.has_array(key):
            self._scatter(key, value)
        else:
            self[key].fill(value)

    @property
    def T(self) -> DeviceArray:
        """The view with its axes reversed."""
        return self.transpose()

    def transpose(self, *axes: ShapeLike | None) -> DeviceArray:
        """Return a view with the axes in the given order, by default reversed."""
        if not axes or (len(axes) == 1 and axes[0] is None):
            axes = tuple(reversed(range(self.ndim)))
        return self._viewed(self._layout.transpose(_unpack(axes, "axes")))

    def reshape(self, *shape: ShapeLike) -> DeviceArray:
        """Return a view of another shape, in which one size may be -1. Never copies."""
        return self._viewed(self._layout.reshape(_unpack(shape, "shape")))

    def broadcast_to(self, shape: ShapeLike) -> DeviceArray:
        """Return a view that repeats the array to fill `shape`. It cannot be written."""
        return self._viewed(self._layout.broadcast_to(as_shape(shape)))

    def close(self) -> None:
        """Let go of the memory. Views, plans and queued work keep it. Safe to repeat."""
        self._view = None

    def __copy__(self) -> DeviceArray:
        view = View.allocate(self.shape, self._dtype, self._open().block.device)
        copy = DeviceArray(view)
        copy.copy_from(self)
        return copy

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a 0-d array has no length; read it with int(x), float(x) or x.numpy()")
        return self.shape[0]

    def __iter__(self) -> Iterator[DeviceArray]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return self._as_text(is_repr=True)

    def __str__(self) -> str:
        return self._as_text(is_repr=False)

    @takes_tensors
    def _assign(self, value: object, stream: StreamLike) -> None:
        queue = queue_for(stream, self)
        assign(queue, self._open(), value)
        queue.remember(assign, (self, value))

    @takes_tensors
    def _gathered(self, key: Any) -> DeviceArray:
        repeated = gathers.take_along, (self, 0, key, None, None)
        return DeviceArray(indexing.get(queue_for(None, self), self._open(), key, repeated))

    @takes_tensors
    def _scatter(self, key: Any, value: object) -> None:
        indexing.put(queue_for(None, self), self._open(), key, value)

    def _as_text(self, *, is_repr: bool) -> str:
        if (view := self._view) is None or self.is_closed:
            return printing.without_values(self._dtype, self.shape, self._device.id, "closed")
        return printing.as_text(view, is_repr=is_repr)

    def _open(self) -> View:
        if (view := self._view) is None:
            raise self._closed_error()
        return view

    def _extent(self) -> tuple[Block, Any]:
        view = self._open()
        return view.block, view.native

    def _viewed(self, layout: Layout) -> DeviceArray:
        if self.is_closed:
            raise self._closed_error()
        byte_size(layout.shape, self.itemsize)
        return DeviceArray(self._open().with_layout(layout))

    def _require_like(self, other: DeviceArray | NDArray[Any], name: str) -> None:
        if other.shape != self.shape or in_native_order(other.dtype) != self._dtype:
            raise InvalidArgumentError(
                f"{name} is {other.dtype} of shape {other.shape}, but this array is {self._dtype} "
                f"of shape {self.shape}; a copy neither converts nor broadcasts"
            )


fast_path.introduce_arrays(Block, View, DeviceArray, Layout)


def _unpack(values: tuple[Any, ...], name: str) -> tuple[int, ...]:
    return as_ints(values[0] if len(values) == 1 else values, name)


def unwrapped(values: Any, stream: StreamLike = None) -> Any:
    """Return an input as a DeviceArray or an ndarray if it is another library's, else as it is."""
    found, _ = borrow_if_foreign(values, stream)
    return DeviceArray(found) if isinstance(found, View) else found
