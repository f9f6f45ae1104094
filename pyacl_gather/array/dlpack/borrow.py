"""Taking another library's array."""

from __future__ import annotations

import reprlib
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._toolkit.extension import ffi, lib
from ..._toolkit.loader import error_text
from ...errors import ArgumentTypeError, InvalidArgumentError
from ...runtime import core
from ...runtime.arguments import as_dtype, byte_size
from ...runtime.device import Device
from ...runtime.dtypes import is_record
from ...runtime.layout import Layout
from ...runtime.memory import Block, DeviceMemory
from ...runtime.streams import StreamLike, native_stream
from ...runtime.view import View
from . import protocol, torch_npu
from .protocol import Managed

_DTYPE_NAMES = {numbers: name for name, numbers in protocol.DTYPES.items()}


class _BorrowedBlock(Block):
    """Another library's memory, which goes back through its deleter."""

    __slots__ = ("skew",)
    is_borrowed = True

    def __init__(self, device: Device, base: int, nbytes: int, managed: Managed) -> None:
        self.device, self.nbytes, self.skew = device, nbytes, base % 64
        pointer = ffi.cast("void*", base)
        self.native = core.create(lib.pg_dlpack_borrow, device.id, pointer, nbytes, *managed)


def _npu_of(producer: Any) -> int | None:
    """Return the id of the device that has a producer's memory, if that is an NPU."""
    if torch_npu.is_npu_tensor(producer):  # Its __dlpack_device__ does not know the NPU.
        return int(producer.device.index)
    kind, number = getattr(producer, "__dlpack_device__", lambda: (None, None))()
    return number if kind in protocol.NPU_TYPES else None


def borrow(producer: Any, stream: StreamLike = None) -> tuple[View | NDArray[Any], bool]:
    """Return what a producer or a capsule holds, without a copy, and whether it may be written.

    Device memory is ready for `stream` on return, or without one for any stream.
    """
    # Our own memory is recognised by its block, which must outlast a close on another thread.
    _held = producer._extent() if isinstance(producer, DeviceMemory) else None
    capsule = _capsule_of(producer, stream) if hasattr(producer, "__dlpack__") else producer
    managed = Managed.inside(capsule)
    if managed is None:
        raise _no_tensor(capsule)
    struct = managed.struct
    if managed.versioned and struct.major != protocol.VERSION[0]:
        raise BufferError(f"obj has DLPack version {struct.major}, but only 0 and 1 can be read")
    is_writable = not (managed.versioned and struct.flags & protocol.READ_ONLY)
    kind = struct.tensor.device_type
    if kind in protocol.HOST_TYPES:
        return _on_host(capsule, managed), is_writable
    if kind not in protocol.NPU_TYPES:
        raise BufferError(
            f"obj is on DLPack device type {kind}, which is neither the CPU nor an Ascend NPU; "
            "move it to one of those"
        )
    return _on_device(capsule, managed, stream), is_writable


def borrow_if_foreign(values: Any, stream: StreamLike) -> tuple[Any, bool]:
    """Like `borrow`, but ndarrays, our own arrays and all without DLPack come back as they are."""
    kind = type(values)
    is_dlpack = hasattr(kind, "__dlpack__") or kind.__name__ == "PyCapsule"
    if not is_dlpack or isinstance(values, np.ndarray | DeviceMemory):
        return values, True
    try:
        return borrow(values, stream)
    except (BufferError, TypeError):
        if hasattr(values, "__array__") and _npu_of(values) is None:
            return values, True  # NumPy may know more dtypes than DLPack.
        raise


def _capsule_of(producer: Any, stream: StreamLike) -> object:
    if is_torch := torch_npu.is_tensor(producer):
        producer = producer.resolve_neg()  # torch would export a lazily negated view unnegated.
    if torch_npu.is_npu_tensor(producer):
        torch_npu.require_plain_format(producer)
    ordering = {}
    if stream is not None and (number := _npu_of(producer)) is not None:
        device = Device(number)
        native = native_stream(stream, device, "obj")
        ordering["stream"] = core.to_int(core.fetch("void*", lib.pg_stream_raw, native))
        if is_torch:
            torch_npu.hold_up(stream, ordering["stream"], device)
    try:
        return producer.__dlpack__(max_version=protocol.VERSION, **ordering)
    except TypeError:  # It knows only the legacy capsule.
        return producer.__dlpack__(**ordering)


def _no_tensor(given: object) -> InvalidArgumentError:
    if type(given).__name__ == "PyCapsule":
        return InvalidArgumentError(
            f"obj is {given!r}, which holds no tensor. A capsule can be used once; export again."
        )
    return ArgumentTypeError(
        f"obj is {reprlib.repr(given)}; pass an array that has __dlpack__, or a DLPack capsule"
    )


def _contents(managed: Managed) -> tuple[int, np.dtype[Any], Layout]:
    """Return the first element's address, the dtype and the layout."""
    tensor = managed.struct.tensor
    name = _DTYPE_NAMES.get((tensor.code, tensor.bits))
    if name is None or tensor.lanes != 1:
        raise BufferError(
            f"obj has DLPack type code {tensor.code}, {tensor.bits} bits and {tensor.lanes} lanes; "
            f"convert it to one of {', '.join(protocol.DTYPES)}"
        )
    dtype, layout = as_dtype(name), managed.layout()
    byte_size(layout.shape, dtype.itemsize)
    if layout.size and not tensor.data:
        raise BufferError(f"obj has shape {layout.shape}, but no memory")
    return core.to_int(tensor.data) + tensor.byte_offset, dtype, layout


def _on_host(capsule: object, managed: Managed) -> NDArray[Any]:
    address, dtype, layout = _contents(managed)
    if not layout.size:
        return np.empty(layout.shape, dtype)
    managed.consume(capsule)
    interface = {
        "version": 3,
        "data": (address, True),
        "shape": layout.shape,
        "strides": tuple(stride * dtype.itemsize for stride in layout.strides),
        "typestr": f"|V{dtype.itemsize}",
    }
    owner = ffi.gc(managed.struct, lambda _: managed.delete())
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner)).view(dtype)


def _on_device(capsule: object, managed: Managed, stream: StreamLike) -> View:
    address, dtype, layout = _contents(managed)
    device = Device(managed.struct.tensor.device_id)
    # Only a stream that the caller has named has been passed on to the producer.
    native = None if stream is None else native_stream(stream, device, "obj")
    if not layout.size:
        return View.allocate(layout.shape, dtype, device)
    if min(layout.strides, default=0) < 0 or address % dtype.itemsize:
        raise BufferError(
            f"obj has strides {layout.strides} and starts at {address:#x}, but a device array has "
            "no negative strides and starts on a multiple of its item size; pass a contiguous copy"
        )
    base = core.to_int(lib.pg_dlpack_own_base(*managed))
    block = protocol.lent_blocks.get(base)
    if block is not None and lib.pg_is_open(block.native):
        managed.consume(capsule)
        managed.delete()  # Ours, so all that is known of its queued work still holds.
        return View(block, dtype, layout._replace(offset=(address - base) // dtype.itemsize))

    require_device_memory(address, device)
    if not native:
        wait_for_unknown_streams(device)
    view = borrowed_view(address, dtype, layout, device, capsule, managed)
    if native:
        torch_npu.note_foreign_use(native, view.native, "the producer of a DLPack tensor")
    return view


def borrowed_view(
    address: int,
    dtype: np.dtype[Any],
    layout: Layout,
    device: Device,
    capsule: object,
    managed: Managed,
) -> View:
    """Return a view of other code's memory. It takes over the capsule, which keeps the memory."""
    # Records never get a descriptor, and their size need not divide the distance.
    base = address if is_record(dtype) else address - address % protocol.BASE_ALIGNMENT
    block = _BorrowedBlock(device, base, address - base + layout.span * dtype.itemsize, managed)
    managed.consume(capsule)
    return View(block, dtype, layout._replace(offset=(address - base) // dtype.itemsize))


def location_of(address: int, device: Device) -> tuple[int, int] | None:
    """Return the aclrtMemLocationType and the device id of an address, if ACL tells them."""
    found = ffi.new("aclrtPtrAttributes*")
    core.call(lib.pg_device_open, device.id)
    if lib.aclrtPointerGetAttributes(ffi.cast("void*", address), found):
        error_text()  # Older drivers fail for what they do not know, which proves nothing.
        return None
    return found.location.type, found.location.id


def require_device_memory(address: int, device: Device) -> None:
    """Refuse what ACL knows to lie elsewhere: other vendors' devices have type 12 too."""
    if location_of(address, device) not in (None, (lib.ACL_MEM_LOCATION_TYPE_DEVICE, device.id)):
        raise BufferError(
            f"obj says that it is on device {device.id}, but ACL has no memory at {address:#x} "
            "there; pass an array of the same runtime, or one on the CPU"
        )


def wait_for_unknown_streams(device: Device) -> None:
    """Wait for all work on the device, also for what torch_npu still holds on the host."""
    getattr(torch_npu.current_stream(device), "npu_stream", None)  # Asking hands it over.
    device.synchronize()
