"""The arrays of one call of a shipped kernel, which takes them contiguous and on the device."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._launch.arguments import Views, is_contiguous
from .._launch.submission import Call
from .._opcall.roles import READ, WRITTEN, Signature
from .._toolkit.extension import ffi
from ..aclnn import staging
from ..aclnn.staging import Array
from ..array import transfer
from ..array.device_array import DeviceArray
from ..array.ops.checks import require_like_result
from ..array.ops.queue import Queue
from ..runtime.arguments import as_shape
from ..runtime.device import Device, mixed_devices
from ..runtime.dtypes import in_native_order
from ..runtime.view import View
from .strided import strided_copy

_ABSENT = ffi.NULL


class Result(NamedTuple):
    """An output that the kernel writes whole."""

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    #: Whether its array may also be an input.
    allows_in_place: bool = False

    @classmethod
    def checked(cls, name: str, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Result:
        """Return one that a device can hold."""
        return cls(name, as_shape(shape), in_native_order(dtype))


class Operands:
    """Checks the outputs and stages all arrays. `deliver` comes after the launch.

    `outs` has the caller's array, or None, for each result. `stream` is a native handle on
    `device`, and `user` names what has chosen that device. `queue` runs a call on a stream; the
    copies of views that are not contiguous go through it.
    """

    __slots__ = ("_copies", "_inputs", "_outs", "_results", "_views", "natives")

    def __init__(
        self,
        inputs: Mapping[str, Array | None],
        results: Sequence[Result],
        outs: Sequence[Array | None],
        device: Device,
        stream: Any,
        user: str,
        queue: Callable[[Call, Any], None],
    ) -> None:
        self._inputs, self._outs = inputs, outs
        #: The inputs, with a null for each that is absent, and then the outputs.
        self.natives: Views = []
        self._results: list[View] = []
        self._copies: list[Callable[[], None]] = []
        # A native view does not keep its memory.
        self._views: list[View] = []
        if self._take_as_they_are(results, device, stream):
            return

        _check_arrays(inputs, results, outs, device, user)
        views = {
            name: _stage(array, Queue(device, stream))
            for name, array in inputs.items()
            if array is not None
        }
        self._results = [
            out._open()
            if isinstance(out, DeviceArray)
            else View.allocate(shape, dtype, device, stream)
            for out, (_, shape, dtype, _) in zip(outs, results, strict=True)
        ]
        roles = dict.fromkeys(views, READ) | {result.name: WRITTEN for result in results}
        in_place = all(result.allows_in_place for result in results)
        Signature(roles, allows_in_place=in_place).check([*views.values(), *self._results])

        def dense(view: View, is_output: bool) -> Any:
            if not is_contiguous(view.layout):
                given, view = view, View.allocate(view.layout.shape, view.dtype, device, stream)
                if is_output:
                    self._copies.append(lambda: queue(strided_copy(given, view), stream))
                else:
                    queue(strided_copy(view, given), stream)
            self._views.append(view)
            return view.native

        self.natives = [dense(views[name], False) if name in views else _ABSENT for name in inputs]
        self.natives += [dense(view, True) for view in self._results]

    def deliver(self) -> list[Array]:
        """Return what the caller gets for each output."""
        for copy in self._copies:
            copy()
        inputs: Any = self._inputs.values()  # An absent one is no device array.
        pairs = zip(self._results, self._outs)  # noqa: B905 (strict is slow)
        return [staging.deliver(result, out, *inputs) for result, out in pairs]

    def _take_as_they_are(self, results: Sequence[Result], device: Device, stream: Any) -> bool:
        """Take the short way, if all are contiguous device arrays that need no closer look."""
        number, views, natives = device._id, self._views, self.natives
        for array in self._inputs.values():
            if array is None:
                natives.append(_ABSENT)
                continue
            if not isinstance(array, DeviceArray) or array._device._id != number:
                return False
            if not is_contiguous((view := array._open()).layout):
                return False
            views.append(view)
            natives.append(view.native)
        for out, (_, shape, dtype, _) in zip(self._outs, results):  # noqa: B905 (strict is slow)
            if out is None:
                view = View.allocate(shape, dtype, device, stream)
            elif not isinstance(out, DeviceArray) or out._device._id != number:
                return False
            else:
                view = out._open()
                is_alike = view.layout.shape == shape and view.dtype == dtype
                if not is_alike or any(map(view.may_alias, views)):
                    return False
                if not is_contiguous(view.layout):
                    return False
                views.append(view)
            self._results.append(view)
            natives.append(view.native)
        return True


def _check_arrays(
    inputs: Mapping[str, Array | None],
    results: Sequence[Result],
    outs: Sequence[Array | None],
    device: Device,
    user: str,
) -> None:
    given = {name: array for name, array in inputs.items() if array is not None}
    for out, (name, shape, dtype, allows_in_place) in zip(outs, results, strict=True):
        if out is None:
            continue
        if not isinstance(out, DeviceArray):
            others = {k: v for k, v in given.items() if not (allows_in_place and v is out)}
            staging.check_host_out(out, **others)
        require_like_result(out.shape, out.dtype, shape, dtype, name)
        given[name] = out
    for name, array in given.items():
        if isinstance(array, DeviceArray) and array._device._id != device._id:
            raise mixed_devices(user, device, name, array.device)


def _stage(array: Array, queue: Queue) -> View:
    if isinstance(array, np.ndarray) and 0 in array.strides and not array.flags.c_contiguous:
        array = transfer.readable(array).copy()  # The kernels know no strides.
    return staging.stage_input(array, queue)
