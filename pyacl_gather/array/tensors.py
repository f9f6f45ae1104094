"""What the extension needs to know of torch, in order to take its tensors as device arrays."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from .._toolkit import torch_versions
from .._toolkit.extension import fast_path
from .._warnings import warn
from ..runtime.arguments import as_dtype
from ..runtime.device import Device, backend
from ..runtime.dtypes import ACL_CODES
from ..runtime.memory import Block
from ..runtime.streams import Stream
from ..runtime.view import View
from .device_array import DeviceArray
from .dlpack import torch_npu
from .dlpack.borrow import borrow, require_device_memory

# Of torch_npu's C++ API. Python's way through the dispatcher would take a third of a tensor's time.
_GET_NPU_FORMAT = "_ZN6at_npu6native14get_npu_formatERKN2at6TensorE"
# In the order in which python/tensors.cpp reads them.
_ATTRIBUTES = (
    *("get_device", "requires_grad", "is_neg", "is_conj", "dtype", "shape", "stride", "data_ptr"),
    *("untyped_storage", "_cdata", "nbytes"),
)


class _TensorBlock(Block):
    """The memory of a tensor that a call was given. Only the extension makes one."""

    __slots__ = ("skew",)
    is_borrowed = is_tensor = True


def _find_torch() -> tuple[object, ...] | None:
    extension = sys.modules.get("torch_npu._C")
    if extension is None:
        return None
    torch = sys.modules["torch"]
    ours = {getattr(torch, name): as_dtype(name) for name in ACL_CODES if hasattr(torch, name)}
    dtypes = {key: (dtype, ACL_CODES[dtype.name], dtype.itemsize) for key, dtype in ours.items()}
    return (
        ctypes.cast(ctypes.CDLL(extension.__file__)[_GET_NPU_FORMAT], ctypes.c_void_p).value,
        torch.Tensor,
        extension._npu_getCurrentRawStream,
        torch_npu.PLAIN_FORMATS,
        torch.is_grad_enabled,
        torch._C._increment_version,
        dtypes,
        *map(sys.intern, _ATTRIBUTES),
    )


def _borrow_stream(device_id: int, handle: int, tensor: Any) -> Stream:
    device = Device(device_id)
    if backend().name == "emulator" and (note := torch_versions.note_on_imported()):
        warn(note)
    if tensor is not None and tensor.numel():
        require_device_memory(tensor.data_ptr(), device)
    return Stream.from_handle(handle, device=device)


def _unusual(tensor: Any) -> object:
    """Refuse a tensor, or take one that is empty or on a second device."""
    if tensor.is_neg():  # Only a copy has its values, so it can only be an input.
        return tensor
    is_recorded = sys.modules["torch"].is_grad_enabled()
    view, _ = borrow(tensor if is_recorded else tensor.detach())
    assert isinstance(view, View)
    return DeviceArray(view)


fast_path.introduce_tensors(_find_torch, _borrow_stream, _unusual, _TensorBlock)
