"""Pooled device memory and pinned host memory."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._toolkit.extension import fast_path, ffi, lib
from ..errors import ArgumentTypeError, ClosedError, InvalidArgumentError
from . import core
from .arguments import ShapeLike, as_dtype, as_int, as_shape, byte_size
from .device import Device, DeviceLike, as_device
from .lifecycle import running

_USE_AN_ARRAY = "for bytes that the host can read, use empty(nbytes, np.uint8) and its numpy()"


class Block:
    """One piece of the pool. It goes back there when the last array that views it is gone."""

    # The extension makes blocks too. Then `_owner` gives the memory back, and not `native`.
    __slots__ = ("__weakref__", "_owner", "device", "native", "nbytes")
    #: How far past a multiple of 64 bytes the block starts. Only borrowed memory does.
    skew = 0
    #: Whether the memory is another library's, so that other blocks may lie over it.
    is_borrowed = False
    #: Whether it is that of a torch tensor, so that work on it keeps order with torch's stream.
    is_tensor = False

    def __init__(
        self, device: Device, nbytes: int, *, pinned: bool = False, is_unwritten: bool = False
    ) -> None:
        self.device = device
        self.nbytes = nbytes
        self.native = core.create(lib.pg_allocate, device._id, nbytes, pinned, is_unwritten)

    @property
    def address(self) -> int:
        """Where the block starts."""
        return core.to_int(core.fetch("void*", lib.pg_block_address, self.native, False))

    def describe(
        self, dtype: int | None, item_size: int, offset: int, shape: tuple[int, ...], strides: Any
    ) -> Any:
        """Return the core's description of a view. It does not keep the block alive."""
        fields = [self.native, dtype, item_size, offset, len(shape), shape + strides]
        return ffi.new("pg_view*", fields)

    def describe_bytes(self, offset: int, nbytes: int) -> Any:
        """Describe a run of bytes."""
        return self.describe(lib.ACL_UINT8, 1, offset, (nbytes,), (1,))


class DeviceMemory(core.Closeable):
    """What buffers and arrays have in common."""

    __slots__ = ()
    _INSTEAD_OF_COPY = "to save its contents, download them, as with numpy()"

    @property
    def ptr(self) -> int:
        """The device address of the first element.

        Once it has been asked for, a kernel may write the memory without being given the array.
        """
        block, view = self._extent()
        start = core.to_int(core.fetch("void*", lib.pg_block_address, block.native, True))
        return start + int(view.offset * view.item_size)

    @property
    def is_closed(self) -> bool:
        """Whether this object, or the runtime that it came from, has been closed."""
        try:
            return not lib.pg_is_open(self._extent()[0].native)
        except ClosedError:
            return True

    @property
    def _as_parameter_(self) -> ctypes.c_void_p:
        return ctypes.c_void_p(self.ptr)

    def __copy__(self) -> DeviceMemory:
        raise NotImplementedError

    def __deepcopy__(self, memo: object) -> DeviceMemory:
        return self.__copy__()

    def _extent(self) -> tuple[Block, Any]:
        """Return the block, and the core's description of this object's part of it."""
        raise NotImplementedError


class DeviceBuffer(DeviceMemory):
    """Untyped device memory from the pool, with undefined contents."""

    __slots__ = ("_block", "_device", "_nbytes")
    _INSTEAD_OF_COPY = _USE_AN_ARRAY

    def __init__(self, nbytes: int, *, device: DeviceLike = None) -> None:
        self._nbytes = as_int(nbytes, "nbytes")
        if self._nbytes < 0:
            raise InvalidArgumentError(f"nbytes is {nbytes}; it cannot be negative")
        self._device = as_device(device)
        size = byte_size((self._nbytes,), 1)
        self._block: Block | None = Block(self._device, size, is_unwritten=True)

    @property
    def nbytes(self) -> int:
        """The size that was asked for."""
        return self._nbytes

    @property
    def device(self) -> Device:
        """The device that holds the memory."""
        return self._device

    def close(self) -> None:
        """Give the memory back to the pool, once queued work is done with it. Safe to repeat."""
        self._block = None

    def __copy__(self) -> DeviceBuffer:
        block, view = self._extent()
        copy = DeviceBuffer(self._nbytes, device=self._device)
        target, target_view = copy._extent()
        if self._nbytes:
            core.call(lib.pg_prepare_read, view)
            source, kind = ffi.cast("void*", block.address), lib.ACL_MEMCPY_DEVICE_TO_DEVICE
            core.call(lib.pg_copy_now, target.native, 0, source, self._nbytes, 1, 0, kind)
            core.call(lib.pg_note_copy, target.native, block.native)
            core.call(lib.pg_finish_write, target_view)
        return copy

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        raise ArgumentTypeError(f"a DeviceBuffer has no shape or dtype; {_USE_AN_ARRAY}")

    def __bytes__(self) -> NoReturn:
        raise ArgumentTypeError(f"a DeviceBuffer is in device memory; {_USE_AN_ARRAY}")

    def __int__(self) -> NoReturn:
        raise ArgumentTypeError("a DeviceBuffer is no number; use its .ptr, or its .nbytes")

    def __repr__(self) -> str:
        closed = ", closed" if self.is_closed else ""
        return f"<DeviceBuffer: {self._nbytes} bytes on device {self._device.id}{closed}>"

    def _extent(self) -> tuple[Block, Any]:
        if (block := self._block) is None:
            raise self._closed_error()
        return block, block.describe_bytes(0, self._nbytes)


class _PinnedBytes:
    """The base of a pinned ndarray and of all its views."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.address = block.address
        self.__array_interface__ = {
            "version": 3,
            "shape": (block.nbytes,),
            "typestr": "|u1",
            "data": (self.address, False),
        }

    def __repr__(self) -> str:
        return f"<{self.block.nbytes} bytes of pinned memory>"

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError("pinned memory cannot be duplicated this way; copy the array")


def pinned_empty(
    shape: ShapeLike, dtype: DTypeLike = np.float32, *, device: DeviceLike = None
) -> NDArray[Any]:
    """Return an uninitialised ndarray in pinned memory, which copies can use asynchronously."""
    sizes, item = as_shape(shape), as_dtype(dtype)
    if item.hasobject or item.itemsize == 0:
        raise InvalidArgumentError(f"dtype is {item}; pinned memory holds plain values only")
    return pinned_array(sizes, item, as_device(device), is_unwritten=True)


def pinned_array(
    sizes: tuple[int, ...], item: np.dtype[Any], device: Device, *, is_unwritten: bool = False
) -> NDArray[Any]:
    """Return an ndarray over a new pinned block."""
    block = Block(device, byte_size(sizes, item.itemsize), pinned=True, is_unwritten=is_unwritten)
    return np.ndarray(sizes, item, buffer=np.asarray(_PinnedBytes(block)))


def host_address(array: NDArray[Any]) -> int:
    """Return the address of an ndarray's first element."""
    return array.ctypes.data


def pinned_extent(array: NDArray[Any]) -> tuple[Block, Any] | None:
    """Return the block under a pinned ndarray, and a description of it. None if it is pageable.

    A contiguous array is described exactly, and any other as the whole block.
    """
    base: Any = array
    while base is not None and not isinstance(base, _PinnedBytes):
        base = base.obj if isinstance(base, memoryview) else getattr(base, "base", None)
    if base is None:
        return None
    block = base.block
    if not array.flags.c_contiguous:
        return block, block.describe_bytes(0, block.nbytes)
    return block, block.describe_bytes(host_address(array) - base.address, array.nbytes)


@dataclass(frozen=True)
class MemoryStats:
    """What the pool holds of one device's memory, after rounding."""

    #: In arrays, buffers and workspaces, or still needed by queued work.
    used_bytes: int
    #: Idle and ready for reuse. `empty_cache` frees it.
    cached_bytes: int


def memory_stats(device: DeviceLike = None) -> MemoryStats:
    """Return how much device memory the pool holds, as `used_bytes` and `cached_bytes`."""
    device_id = as_device(device).id
    core.collect()
    sizes = ffi.new("size_t[2]")
    core.call(lib.pg_memory_stats, device_id, sizes, sizes + 1)
    return MemoryStats(*sizes)


def empty_cache(device: DeviceLike = None) -> None:
    """Free the pool's idle device and pinned memory, by default on every device. Never waits.

    It also destroys the executors that are kept for repeated calls.
    """
    release_cache(device)


def release_cache(device: DeviceLike = None, *, wipes: bool = False) -> None:
    """Do `empty_cache`. With `wipes`, what the driver hands out next holds nothing of it."""
    devices = tuple(running()._open_devices) if device is None else (as_device(device).id,)
    fast_path.forget()
    core.collect()
    for device_id in devices:
        core.call(lib.pg_empty_cache, device_id, wipes)
