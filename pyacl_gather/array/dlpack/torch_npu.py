"""Where torch_npu departs from DLPack: it has no streams or offsets, and has tiled formats."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from typing import Any

from ..._toolkit.extension import ffi, lib
from ...runtime import core
from ...runtime.device import Device
from ...runtime.memory import Block
from ...runtime.streams import Stream, StreamLike
from .protocol import BASE_ALIGNMENT, Managed

#: Those in which memory holds just what the shape and the strides say.
PLAIN_FORMATS = frozenset(
    {lib.ACL_FORMAT_ND, lib.ACL_FORMAT_NCHW, lib.ACL_FORMAT_NHWC, lib.ACL_FORMAT_NCDHW}
)

# Blocks that torch has let go of, with the part that it had and the stream that may still use it.
_returned: list[tuple[Block, Any, Any]] = []


class _LentBlock(Block):
    """The block of one of our capsules, whose array may be gone."""

    __slots__ = ()

    def __init__(self, managed: Managed) -> None:
        self.device = Device(managed.struct.tensor.device_id)
        self.native = core.create(lib.pg_dlpack_own_block, *managed)


def is_tensor(value: object) -> bool:
    """Return whether something is a torch tensor, on whichever device."""
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def is_npu_tensor(value: Any) -> bool:
    """Return whether something is a tensor of torch_npu."""
    return is_tensor(value) and getattr(value, "is_npu", False)


def current_stream(device: Device) -> Any:
    """Return torch_npu's current stream, or None without torch_npu."""
    npu = getattr(sys.modules.get("torch"), "npu", None)
    return npu and npu.current_stream(device.id)


def require_plain_format(tensor: Any) -> None:
    """Refuse an NPU tensor whose memory is tiled, as in FRACTAL_NZ. DLPack would not tell."""
    found = sys.modules["torch_npu"].get_npu_format(tensor)
    if int(found) not in PLAIN_FORMATS:
        raise BufferError(
            f"the tensor has the internal format {found}, which its strides do not describe; pass "
            "torch_npu.npu_format_cast(tensor, torch_npu.Format.ND)"
        )


def hold_up(stream: StreamLike, handle: int, device: Device) -> None:
    """Put `stream`, which has this handle, behind torch_npu's current one."""
    if (current := current_stream(device).npu_stream) == handle:
        return
    theirs = Stream.from_handle(current, device=device)
    if not theirs.query():  # Without a wait, a capturing stream can take the tensor too.
        if not isinstance(stream, Stream):
            stream = Stream.from_handle(handle, device=device, owner=stream)
        stream.wait_stream(theirs)


def prepare_for_export() -> None:
    """Put `_adopt` between ``torch.from_dlpack`` and torch_npu, which has no hook for it."""
    module: Any = sys.modules.get("torch_npu.utils.dlpack")
    if module is not None and module._npu_from_dlpack.__module__ != __name__:
        take = module._npu_from_dlpack
        module._npu_from_dlpack = lambda capsule: _adopt(take, capsule)
        core.at_safe_points.append(_release_returned)


def _adopt(take: Callable[[object], Any], capsule: object) -> Any:
    """Make a tensor of a capsule, and take care of it if the memory is ours.

    A storage must start at a multiple of 32 bytes, and torch may drop it with work still queued.
    """
    managed = Managed.inside(capsule)
    if managed is None or not lib.pg_dlpack_own_base(*managed):
        return take(capsule)
    _release_returned()
    block, layout, flat = _LentBlock(managed), managed.layout(), managed.struct.tensor
    address, item_size = core.to_int(flat.data), flat.bits // 8
    used = block.describe_bytes(address - block.address, layout.span * item_size)
    if skipped := address % BASE_ALIGNMENT // item_size:
        extent = ffi.new("int64_t[]", [skipped + layout.span, 1])
        flat.data = ffi.cast("void*", address - skipped * item_size)
        flat.ndim, flat.shape, flat.strides = 1, extent, extent + 1
        tensor = take(capsule).as_strided(layout.shape, layout.strides, skipped)
    else:
        tensor = take(capsule)
    entry = block, used, current_stream(block.device)
    weakref.finalize(tensor.untyped_storage(), _returned.append, entry).atexit = False
    return tensor


def _release_returned() -> None:
    """Let the pool have those blocks back, once the work that torch has queued by now is over."""
    while _returned:
        try:
            block, used, theirs = _returned.pop()
        except IndexError:  # Another thread was quicker.
            return
        if lib.pg_is_open(block.native):
            stream = Stream.from_handle(theirs.npu_stream, device=block.device)
            note_foreign_use(stream._open(), used, "torch's work on a shared array")


def note_foreign_use(stream: Any, view: Any, name: str) -> None:
    """Count what a native stream holds now as reading and writing a native view."""
    label = core.label(name)
    for opens in (True, False):
        core.call(lib.pg_stream_use, stream, [view], 1, opens, label)
