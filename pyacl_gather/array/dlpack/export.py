"""Handing an array to another library."""

from __future__ import annotations

import reprlib
import sys
from types import FrameType
from typing import Any

from ..._toolkit.extension import ffi, lib
from ...errors import ArgumentTypeError, InvalidArgumentError
from ...runtime import core
from ...runtime.arguments import as_int
from ...runtime.device import Device, mixed_devices
from ...runtime.dtypes import is_record
from ...runtime.streams import Stream, StreamLike
from ...runtime.view import View
from .. import transfer
from . import protocol, torch_npu
from .protocol import Managed

_UNORDERED = -1


def export(
    view: View,
    stream: int | StreamLike,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> object:
    """Return a capsule. The arguments are those of ``__dlpack__``."""
    if is_record(view.dtype):
        raise BufferError(f"DLPack has no type for records of {view.dtype}; use numpy(), or .ptr")
    device = view.block.device
    version = min(tuple(max_version or (0, 0)), protocol.VERSION)
    if dl_device is not None and tuple(dl_device) == (protocol.CPU, 0):
        if copy is False:
            raise BufferError("copy is False, but device memory reaches the CPU only as a copy")
        return _host_copy(view, version)
    if dl_device is not None and tuple(dl_device) != (protocol.EXTENSION_DEVICE, device.id):
        raise BufferError(
            f"dl_device is {tuple(dl_device)}, but the array is on "
            f"{protocol.EXTENSION_DEVICE, device.id}; ask for that, or for a copy on the CPU"
        )
    consumer = _consumer(stream, device)
    if copy:
        original, view = view, View.allocate(view.layout.shape, view.dtype, device)
        transfer.copy_on_device(view, original)
    elif consumer is None:
        core.call(lib.pg_prepare_write, view.native)  # The consumer may write, too.
        core.call(lib.pg_prepare_read, view.native)
    elif consumer != _UNORDERED:
        core.call(lib.pg_dlpack_order, view.native, ffi.cast("void*", consumer))
    torch_npu.prepare_for_export()
    return _lend(view, version, is_copy=bool(copy))


def require_capable_consumer(caller: FrameType | None, dl_device: tuple[int, int] | None) -> None:
    """Refuse a torch without torch_npu, which would take the capsule and then fail to import.

    DLPack does not name the consumer, but all of torch's ways lead through one Python module. A
    copy is no answer, since the caller of ``torch.from_dlpack`` may count on shared memory.
    """
    if caller is None or caller.f_globals.get("__name__") != "torch.utils.dlpack":
        return
    wants_cpu = dl_device is not None and dl_device[0] == protocol.CPU
    if not wants_cpu and not hasattr(sys.modules.get("torch"), "npu"):
        raise BufferError(
            "this torch cannot use NPU memory. For a copy on the CPU use "
            "torch.from_numpy(x.numpy()); to share the memory, import torch_npu first"
        )


def _consumer(stream: int | StreamLike, device: Device) -> int | None:
    """Return the consumer's aclrtStream."""
    if stream is None:
        return None
    if isinstance(stream, Stream):
        if stream.device != device:
            raise mixed_devices("the array", device, "stream", stream.device)
        return stream.handle
    try:
        handle = as_int(getattr(stream, "npu_stream", stream), "stream")
    except ArgumentTypeError:
        raise ArgumentTypeError(
            f"stream is {reprlib.repr(stream)}; pass an aclrtStream as an int, a Stream, or None"
        ) from None
    if not _UNORDERED <= handle < 2**64:
        raise InvalidArgumentError(f"stream is {handle}; pass an aclrtStream, or -1 for no order")
    return handle


def _lend(view: View, version: tuple[int, ...], *, is_copy: bool) -> object:
    versioned = version[0] >= 1
    managed = Managed.at(core.fetch("void*", lib.pg_dlpack_lend, view.native, versioned), versioned)
    tensor = managed.struct.tensor
    tensor.device_type, tensor.lanes = protocol.EXTENSION_DEVICE, 1
    tensor.code, tensor.bits = protocol.DTYPES[view.dtype.name]
    if versioned:
        managed.struct.major, managed.struct.minor = version
        managed.struct.flags = (
            protocol.READ_ONLY * view.layout.repeats_elements | protocol.IS_COPIED * is_copy
        )
    protocol.lent_blocks[view.block.address] = view.block
    return managed.wrap()


def _host_copy(view: View, version: tuple[int, ...]) -> object:
    """Let NumPy export a copy, as plain integers where it does not know the dtype."""
    host: Any = transfer.to_numpy(view)
    if host.dtype.isbuiltin != 1:
        host = host.view(f"u{host.itemsize}")
    try:
        capsule = host.__dlpack__(max_version=version)
    except TypeError:  # Before NumPy 2.1.
        capsule = host.__dlpack__()
    managed = Managed.inside(capsule)
    assert managed is not None
    managed.struct.tensor.code = protocol.DTYPES[view.dtype.name][0]
    if managed.versioned:
        managed.struct.flags |= protocol.IS_COPIED
    return capsule
