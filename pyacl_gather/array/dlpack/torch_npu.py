"""Where torch_npu departs from DLPack: it has no streams or offsets, and has tiled formats."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from typing import Any

from ..._toolkit.extension import ffi, lib
from ...runtime import core
from ...runtime.device import Device
from ...runtime.layout import Layout
from ...runtime.streams import Stream, StreamLike
from ...runtime.view import View
from . import protocol
from .protocol import BASE_ALIGNMENT, Managed

#: Those in which memory holds just what the shape and the strides say.
PLAIN_FORMATS = frozenset(
    {lib.ACL_FORMAT_ND, lib.ACL_FORMAT_NCHW, lib.ACL_FORMAT_NHWC, lib.ACL_FORMAT_NCDHW}
)

# Blocks that torch has let go of, with the stream on which it may still have work for them.
_returned: list[tuple[View, Any]] = []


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
    block = managed and protocol.lent_blocks.get(core.to_int(lib.pg_dlpack_own_base(*managed)))
    if not managed or not block:
        return take(capsule)
    _release_returned()
    layout, item_size = managed.layout(), managed.struct.tensor.bits // 8
    address = core.to_int(managed.struct.tensor.data)
    if skipped := address % BASE_ALIGNMENT // item_size:
        flat = managed.struct.tensor
        extent = ffi.new("int64_t[]", [skipped + layout.span, 1])
        flat.data = ffi.cast("void*", address - skipped * item_size)
        flat.ndim, flat.shape, flat.strides = 1, extent, extent + 1
        tensor = take(capsule).as_strided(layout.shape, layout.strides, skipped)
    else:
        tensor = take(capsule)
    offset = address - block.address
    span = View(block, protocol.BYTE, Layout.dense((layout.span * item_size,), offset))
    entry = span, current_stream(block.device)
    weakref.finalize(tensor.untyped_storage(), _returned.append, entry).atexit = False
    return tensor


def _release_returned() -> None:
    """Let the pool have those blocks back, once the work that torch has queued by now is over."""
    while _returned:
        try:
            view, theirs = _returned.pop()
        except IndexError:  # Another thread was quicker.
            return
        if lib.pg_is_open(view.block.native):
            stream = Stream.from_handle(theirs.npu_stream, device=view.block.device)
            note_foreign_use(stream._open(), view, "torch's work on a shared array")


def note_foreign_use(stream: Any, view: View, name: str) -> None:
    """Count what a native stream holds now as reading and writing the view."""
    label = core.label(name)
    for opens in (True, False):
        core.call(lib.pg_stream_use, stream, [view.native], 1, opens, label)
