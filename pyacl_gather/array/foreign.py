"""Device memory that other code has allocated, known by its address."""

from __future__ import annotations

import ctypes
import reprlib
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._toolkit.extension import ffi, lib
from ..errors import ArgumentTypeError, InvalidArgumentError
from ..runtime import core
from ..runtime.arguments import MAX_BYTES, ShapeLike, as_int, as_ints, as_shape, byte_size
from ..runtime.device import Device, DeviceLike, as_device, mixed_devices
from ..runtime.dtypes import is_record, stored_dtype
from ..runtime.layout import Ints, Layout
from ..runtime.view import View
from .device_array import DeviceArray
from .dlpack.borrow import borrowed_view, location_of, wait_for_unknown_streams
from .dlpack.protocol import Managed
from .host import elements_may_overlap


def from_pointer(
    ptr: int | ctypes.c_void_p,
    shape: ShapeLike,
    dtype: DTypeLike,
    *,
    strides: ShapeLike | None = None,
    device: DeviceLike = None,
    owner: object = None,
) -> DeviceArray:
    """Return a view of device memory that other code has allocated. Nothing is copied or freed.

    `ptr` is the first element's address, as an int or as a pointer of ctypes or cffi. `strides`
    count bytes. `owner` is kept alive until the array, its views and their queued work are gone.

    The call waits until the device is idle, since any stream may be writing the memory.
    """
    address, item = _as_address(ptr), _exact_dtype(dtype)
    layout = _layout(as_shape(shape), strides, item.itemsize)
    if not layout.size:
        return DeviceArray(View.allocate(layout.shape, item, as_device(device)))
    alignment = item.alignment if is_record(item) else item.itemsize
    if not address or address % alignment:
        raise InvalidArgumentError(
            f"ptr is {address:#x}, but an array of {item} starts at a multiple of {alignment} "
            "above 0; pass the address of its first element"
        )
    home = _device_at(address, device)
    if not _check_extent(address, layout.span * item.itemsize, home):
        wait_for_unknown_streams(home)
    capsule = _capsule_that_keeps(owner)
    managed = Managed.inside(capsule)
    assert managed is not None
    return DeviceArray(borrowed_view(address, item, layout, home, capsule, managed))


def _as_address(ptr: Any) -> int:
    if isinstance(ptr, ctypes.c_void_p | ctypes._Pointer):
        return ctypes.cast(ptr, ctypes.c_void_p).value or 0
    if isinstance(ptr, ffi.CData) and ffi.typeof(ptr).kind == "pointer":
        return core.to_int(ptr)
    try:
        address = as_int(ptr, "ptr")
    except ArgumentTypeError:
        raise ArgumentTypeError(
            f"ptr is {reprlib.repr(ptr)}; pass a device address as an int, such as an array's .ptr"
        ) from None
    if not 0 <= address < 2**64:
        raise InvalidArgumentError(f"ptr is {address}; pass an address as an unsigned 64-bit int")
    return address


def _exact_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    given: object = dtype
    if given is None:  # NumPy would take it for float64.
        raise ArgumentTypeError("dtype is None; pass that of the memory, such as np.float32")
    return stored_dtype(dtype)


def _layout(shape: Ints, strides: ShapeLike | None, item_size: int) -> Layout:
    byte_size(shape, item_size)
    if strides is None:
        return Layout.dense(shape)
    steps = as_ints(strides, "strides")
    if len(steps) != len(shape) or any(step < 0 or step % item_size for step in steps):
        raise InvalidArgumentError(
            f"strides is {steps}; pass one for each axis of {shape}, in bytes, as multiples of the "
            f"item size {item_size} from 0 up"
        )
    steps = tuple(step if size > 1 else item_size for size, step in zip(shape, steps, strict=True))
    layout = Layout(shape, tuple(step // item_size for step in steps))
    if layout.span * item_size > MAX_BYTES:
        raise InvalidArgumentError(f"strides is {steps}, which reach further than any memory")
    if layout.size and elements_may_overlap(layout.without_repeats().shape, steps, item_size):
        raise InvalidArgumentError(
            f"strides is {steps}, so the axes of shape {shape} run into each other; only a stride "
            "of 0 may repeat elements"
        )
    return layout


def _device_at(address: int, device: DeviceLike) -> Device:
    assumed = as_device(device)
    if (location := location_of(address, assumed)) is None:
        return assumed
    kind, number = location
    if kind != lib.ACL_MEM_LOCATION_TYPE_DEVICE:
        raise _no_device_memory(address)
    if device is not None and number != assumed.id:
        raise mixed_devices("ptr", Device(number), "device", assumed)
    return as_device(number)


def _check_extent(address: int, nbytes: int, device: Device) -> bool:
    """Refuse an array that leaves its allocation. Return whether that is one of the pool's."""
    valid, is_pooled = ffi.new("size_t*"), ffi.new("bool*")
    pointer = ffi.cast("void*", address)
    core.call(lib.pg_pointer_extent, device.id, pointer, nbytes, valid, is_pooled)
    if not valid[0] and location_of(address, device) is None:
        raise _no_device_memory(address)
    if 0 < valid[0] < nbytes:
        raise InvalidArgumentError(
            f"the array would span {nbytes} bytes, but the allocation ends {valid[0]} bytes after "
            f"ptr ({address:#x}); check shape, dtype and strides"
        )
    return bool(is_pooled[0])


def _no_device_memory(address: int) -> InvalidArgumentError:
    return InvalidArgumentError(
        f"ptr is {address:#x}, where ACL has no device memory; pass an address from aclrtMalloc "
        "that has not been freed, or upload host data with asarray()"
    )


def _capsule_that_keeps(owner: object) -> object:
    """NumPy's deleter can let go of an object on any thread, which the core's loans need."""
    byte = np.empty(1, np.uint8)
    keeper = SimpleNamespace(__array_interface__=byte.__array_interface__, kept=(byte, owner))
    return np.asarray(keeper).__dlpack__()
