"""The arrays of one call of a shipped kernel, which takes them contiguous and on the device."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..aclnn import staging
from ..aclnn.operators import READ, WRITTEN, Signature
from ..aclnn.staging import Array
from ..array import transfer
from ..array.device_array import DeviceArray
from ..array.dtypes import in_native_order
from ..array.view import View
from ..compiler.arguments import is_contiguous
from ..runtime.arguments import as_shape
from ..runtime.device import Device, mixed_devices


class Result(NamedTuple):
    """An output that the kernel writes whole, and the caller's array for it, if any."""

    out: Array | None
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


class Operands:
    """Checks the outputs and stages all arrays. `deliver` comes after the launch.

    `stream` is a native handle on `device`, and `user` names what has chosen that device.
    """

    def __init__(
        self,
        inputs: Mapping[str, Array | None],
        results: Mapping[str, Result],
        device: Device,
        stream: Any,
        user: str,
    ) -> None:
        self.stream = stream
        self._inputs = {name: array for name, array in inputs.items() if array is not None}
        self._outs = [result.out for result in results.values()]
        given = dict(self._inputs)
        for name, result in results.items():
            if result.out is not None:
                _check_out(name, result, given)
                given[name] = result.out
        for name, array in given.items():
            if isinstance(array, DeviceArray) and array._device._id != device._id:
                raise mixed_devices(user, device, name, array.device)

        views = {name: _stage(array, device) for name, array in self._inputs.items()}
        self._results = [
            out._open() if isinstance(out, DeviceArray) else _allocate(shape, dtype, device, stream)
            for out, shape, dtype in results.values()
        ]
        kinds = dict.fromkeys(views, READ) | dict.fromkeys(results, WRITTEN)
        Signature(kinds).check([*views.values(), *self._results])
        self._targets = [
            view
            if is_contiguous(view.layout)
            else _allocate(view.layout.shape, view.dtype, device, stream)
            for view in self._results
        ]
        #: The inputs, with None for each that is absent, and then the outputs.
        self.arrays: list[Any] = [
            *(
                DeviceArray(staging.dense(views[name], stream)) if name in views else None
                for name in inputs
            ),
            *map(DeviceArray, self._targets),
        ]

    def deliver(self) -> list[Array]:
        """Return what the caller gets for each output."""
        for result, target in zip(self._results, self._targets, strict=True):
            if target is not result:
                transfer.copy_on_device(result, target, self.stream)
        pairs = zip(self._results, self._outs, strict=True)
        return [staging.deliver(result, out, *self._inputs.values()) for result, out in pairs]


def _check_out(name: str, result: Result, others: Mapping[str, Array]) -> None:
    out, shape, dtype = result.out, result.shape, in_native_order(result.dtype)
    assert out is not None
    if not isinstance(out, DeviceArray):
        staging.check_host_out(out, **others)
    staging.check_like_result(out.shape, out.dtype, shape, dtype, name)


def _allocate(shape: tuple[int, ...], dtype: np.dtype[Any], device: Device, stream: Any) -> View:
    return View.allocate(as_shape(shape), in_native_order(dtype), device, stream)


def _stage(array: Array, device: Device) -> View:
    if isinstance(array, np.ndarray) and 0 in array.strides and not array.flags.c_contiguous:
        array = transfer.readable(array).copy()  # The kernels know no strides.
    return staging.stage_input(array, device)
