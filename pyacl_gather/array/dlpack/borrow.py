"""Taking another library's array."""

from __future__ import annotations

import reprlib
import sys
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._toolkit.extension import ffi, lib
from ..._toolkit.loader import error_text
from ...errors import ArgumentTypeError, InvalidArgumentError
from ...runtime import core
from ...runtime.arguments import as_dtype, as_shape, byte_size
from ...runtime.device import Device
from ...runtime.dtypes import is_record
from ...runtime.layout import Layout
from ...runtime.memory import Block, DeviceMemory
from ...runtime.streams import Stream, StreamLike, native_stream
from ...runtime.view import View
from . import protocol
from .protocol import Managed

_BASE_ALIGNMENT = 32  # What aclCreateTensor demands.
_DTYPE_NAMES = {numbers: name for name, numbers in protocol.DTYPES.items()}


class _BorrowedBlock(Block):
    """Another library's memory, which goes back through its deleter."""

    __slots__ = ("skew",)
    is_borrowed = True

    def __init__(self, device: Device, base: int, nbytes: int, managed: Managed) -> None:
        self.device, self.nbytes, self.skew = device, nbytes, base % 64
        pointer = ffi.cast("void*", base)
        self.native = core.create(lib.pg_dlpack_borrow, device.id, pointer, nbytes, *managed)


def _is_on_npu(producer: object) -> bool:
    ask = getattr(producer, "__dlpack_device__", None)
    return ask is not None and ask()[0] in protocol.NPU_TYPES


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
        if hasattr(values, "__array__") and not _is_on_npu(values):
            return values, True  # NumPy may know more dtypes than DLPack.
        raise


def _capsule_of(producer: Any, stream: StreamLike) -> object:
    is_torch = isinstance(producer, getattr(sys.modules.get("torch"), "Tensor", ()))
    if is_torch:
        producer = producer.resolve_neg()  # torch would export a lazily negated view unnegated.
    ordering = {}
    if stream is not None and _is_on_npu(producer):
        device = Device(producer.__dlpack_device__()[1])
        native = native_stream(stream, device, "obj")
        ordering["stream"] = core.to_int(core.fetch("void*", lib.pg_stream_raw, native))
        if is_torch:
            _follow_torch(stream, ordering["stream"], device)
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


def _contents(tensor: Any) -> tuple[int, np.dtype[Any], Layout]:
    """Return the first element's address, the dtype and the layout."""
    name = _DTYPE_NAMES.get((tensor.code, tensor.bits))
    if name is None or tensor.lanes != 1:
        raise BufferError(
            f"obj has DLPack type code {tensor.code}, {tensor.bits} bits and {tensor.lanes} lanes; "
            f"convert it to one of {', '.join(protocol.DTYPES)}"
        )
    dtype = as_dtype(name)
    layout = Layout.dense(as_shape(tuple(tensor.shape[axis] for axis in range(tensor.ndim))))
    byte_size(layout.shape, dtype.itemsize)
    if tensor.strides and layout.size:
        steps = (tensor.strides[axis] if size > 1 else 1 for axis, size in enumerate(layout.shape))
        layout = Layout(layout.shape, tuple(steps))
    if layout.size and not tensor.data:
        raise BufferError(f"obj has shape {layout.shape}, but no memory")
    return core.to_int(tensor.data) + tensor.byte_offset, dtype, layout


def _on_host(capsule: object, managed: Managed) -> NDArray[Any]:
    address, dtype, layout = _contents(managed.struct.tensor)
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
    address, dtype, layout = _contents(managed.struct.tensor)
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

    _require_device_memory(address, device)
    if not native:
        wait_for_unknown_streams(device)
    view = borrowed_view(address, dtype, layout, device, capsule, managed)
    if native:
        label = core.label("the producer of a DLPack tensor")
        for opens in (True, False):
            core.call(lib.pg_stream_use, native, [view.native], 1, opens, label)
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
    base = address if is_record(dtype) else address - address % _BASE_ALIGNMENT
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


def _require_device_memory(address: int, device: Device) -> None:
    """Refuse what ACL knows to lie elsewhere: other vendors' devices have type 12 too."""
    if location_of(address, device) not in (None, (lib.ACL_MEM_LOCATION_TYPE_DEVICE, device.id)):
        raise BufferError(
            f"obj says that it is on device {device.id}, but ACL has no memory at {address:#x} "
            "there; pass an array of the same runtime, or one on the CPU"
        )


def wait_for_unknown_streams(device: Device) -> None:
    """Wait for all work on the device, also for what torch_npu still holds on the host."""
    _torch_handle(device)
    device.synchronize()


def _follow_torch(stream: StreamLike, handle: int, device: Device) -> None:
    """Put `stream` behind torch_npu's current one, in case ``__dlpack__`` disregards it."""
    if (current := _torch_handle(device)) is None or current == handle:
        return
    theirs = Stream.from_handle(current, device=device)
    if not theirs.query():  # Without a wait, a capturing stream can take the tensor too.
        if not isinstance(stream, Stream):
            stream = Stream.from_handle(handle, device=device, owner=stream)
        stream.wait_stream(theirs)


def _torch_handle(device: Device) -> int | None:
    """Return torch_npu's current stream. Asking makes it hand over the launches that it holds."""
    npu = getattr(sys.modules.get("torch"), "npu", None)
    return None if npu is None else int(npu.current_stream(device.id).npu_stream)
