"""Functions that make device arrays."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._toolkit.extension import fast_path, lib
from ..errors import InvalidArgumentError
from ..runtime import core
from ..runtime.arguments import ShapeLike, as_shape
from ..runtime.device import DeviceLike, _this_thread, as_device
from ..runtime.dtypes import is_record, stored_dtype, view_code
from ..runtime.streams import StreamLike, device_for, native_stream
from ..runtime.tensors import takes_tensors
from ..runtime.view import View
from ..runtime.waits import may_wait
from . import tensors as _tensors  # noqa: F401 (it introduces itself to the extension)
from . import transfer
from .device_array import DeviceArray, unwrapped
from .dlpack.borrow import borrow, borrow_if_foreign
from .dlpack.torch_npu import is_tensor
from .functions import full
from .host import as_host


def empty(
    shape: ShapeLike, dtype: DTypeLike = np.float32, *, device: DeviceLike = None
) -> DeviceArray:
    """Return an array with undefined contents, which any stream may use at once."""
    made: DeviceArray | None = fast_path.empty(shape, dtype, device, _this_thread.entered)
    return _first_empty(shape, dtype, device) if made is None else made


def _first_empty(shape: ShapeLike, dtype: object, device: DeviceLike) -> DeviceArray:
    """Make the array, and tell the fast path what `dtype` and `device` have meant."""
    sizes, item, target = as_shape(shape), stored_dtype(cast(DTypeLike, dtype)), as_device(device)
    view = View.allocate(sizes, item, target, None, True)
    # Anything else, such as a list of fields, may mean another dtype next time.
    is_constant = isinstance(dtype, str | np.dtype) or dtype in (item.type, bool, int, float)
    if is_constant and not is_record(item):
        given = dtype, device, _this_thread.entered
        fast_path.remember_empty(*given, item, target, view_code(item), item.itemsize)
    return DeviceArray(view)


@takes_tensors
def zeros(
    shape: ShapeLike,
    dtype: DTypeLike = np.float32,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
    device: DeviceLike = None,
) -> DeviceArray:
    """Return an array of zeros. The filling is queued as a copy is."""
    if out is not None:
        return full(
            shape,
            np.zeros((), stored_dtype(dtype))[()],
            dtype,
            out=out,
            stream=stream,
            device=device,
        )
    view = View.allocate(as_shape(shape), stored_dtype(dtype), device_for(stream, device))
    array, native = DeviceArray(view), native_stream(stream, view.block.device, "the array")
    if array.size and (native or not may_wait()):
        core.call(lib.pg_zero, native, view.native, core.label("zeros"))
    elif array.size:
        core.call(lib.pg_zero_now, view.native)
    return array


def empty_like(
    x: DeviceArray | ArrayLike, dtype: DTypeLike | None = None, *, device: DeviceLike = None
) -> DeviceArray:
    """Return an `empty` array with the shape of `x`, and by default its dtype and device."""
    shape, item, home = _like(x, dtype, device)
    return empty(shape, item, device=home)


def zeros_like(
    x: DeviceArray | ArrayLike,
    dtype: DTypeLike | None = None,
    *,
    out: DeviceArray | None = None,
    stream: StreamLike = None,
    device: DeviceLike = None,
) -> DeviceArray:
    """Return `zeros` with the shape of `x`, and by default its dtype and device."""
    shape, item, home = _like(x, dtype, device)
    return zeros(shape, item, out=out, stream=stream, device=home)


def _like(
    x: Any, dtype: DTypeLike | None, device: DeviceLike
) -> tuple[ShapeLike, DTypeLike, DeviceLike]:
    return _like_array(x.detach() if is_tensor(x) else x, dtype, device)


@takes_tensors
def _like_array(
    x: object, dtype: DTypeLike | None, device: DeviceLike
) -> tuple[ShapeLike, DTypeLike, DeviceLike]:
    found = unwrapped(x)
    model = found if isinstance(found, DeviceArray) else as_host(found, "x")
    if device is None and isinstance(model, DeviceArray):
        device = model.device
    return model.shape, model.dtype if dtype is None else dtype, device


def asarray(
    obj: DeviceArray | ArrayLike,
    dtype: DTypeLike | None = None,
    *,
    stream: StreamLike = None,
    device: DeviceLike = None,
) -> DeviceArray:
    """Copy an ndarray of any layout, or a list, into a new contiguous device array.

    A structured dtype gives a table of records, for your own kernels.

    A DeviceArray is returned as it is, unless `dtype` or `device` differs; to another device it
    goes through the host. With `stream` the copy is queued, as in `DeviceArray.copy_from`. Other
    libraries' arrays are taken as by `from_dlpack`.
    """
    found, is_writable = borrow_if_foreign(obj, stream)
    obj = _adopt(found, is_writable, stream, None, None) if isinstance(found, View) else found
    wanted = None if dtype is None else stored_dtype(dtype)
    if isinstance(obj, DeviceArray):
        if obj.is_closed:
            raise obj._closed_error()
        device = obj.device if device is None else as_device(device)
        if device == obj.device:
            return (
                obj if wanted is None or wanted == obj.dtype else obj.astype(wanted, stream=stream)
            )
        obj = obj.numpy()
    elif isinstance(obj, np.ndarray) and wanted is not None and wanted != obj.dtype:
        obj = transfer.readable(obj)
    host = as_host(obj, "obj", wanted)
    target = device_for(stream, device)
    native = native_stream(stream, target, "the array")
    view = View.allocate(as_shape(host.shape), stored_dtype(host.dtype, "the dtype of obj"), target)
    transfer.upload(view, host, native, given=obj)
    return DeviceArray(view)


def from_dlpack(
    obj: object, *, stream: StreamLike = None, device: DeviceLike = None, copy: bool | None = None
) -> DeviceArray:
    """Return a view of another library's device array, or of a DLPack capsule.

    The view keeps the owner alive. With `stream`, the producer is asked to order its work before
    that stream, and the host goes on. Without, the call waits until the device is idle.

    What is on the CPU, on another `device` or read-only is copied, unless `copy` is False; then
    it is refused. If `copy` is True, anything is copied.
    """
    found, is_writable = (obj, True) if isinstance(obj, np.ndarray) else borrow(obj, stream)
    if isinstance(found, View):
        return _adopt(found, is_writable, stream, device, copy)
    _require_copy_allowed(copy)
    return asarray(found, stream=stream, device=device)


def _adopt(
    view: View, is_writable: bool, stream: StreamLike, device: DeviceLike, copy: bool | None
) -> DeviceArray:
    """Return borrowed memory as an array that may be written, which can take a copy."""
    home = view.block.device
    target = home if device is None else as_device(device)
    is_safe = is_writable or view.layout.repeats_elements  # We write no broadcast view.
    if is_safe and target == home and not copy:
        return DeviceArray(view)
    _require_copy_allowed(copy)
    result = empty(view.layout.shape, view.dtype, device=target)
    result.copy_from(DeviceArray(view), stream=stream if target == home else None)
    return result


def _require_copy_allowed(copy: bool | None) -> None:
    if copy is False:
        raise InvalidArgumentError(
            "copy is False, but obj is on the CPU, on another device or read-only; allow a copy"
        )
