"""A kernel knows only dense device memory, so other arguments go through copies on the stream."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._opcall.roles import overlap_error
from ..array.creation import asarray, empty
from ..array.device_array import DeviceArray
from ..runtime.current import current_stream
from ..runtime.device import Device
from ..runtime.streams import StreamLike
from ..runtime.view import View
from .arguments import Inputs, Operand, Outputs, not_on_device
from .columns import numpy_dtype
from .definition import Definition
from .results import Side


class Staging:
    """The dense device arrays that a kernel gets in place of others."""

    def __init__(self, device: Device, stream: StreamLike) -> None:
        self._device, self._stream = device, stream
        #: Whether the kernel gets any array that the caller does not.
        self.has_copied = False
        self._copies: list[tuple[DeviceArray, DeviceArray]] = []

    def readable(self, operand: Operand) -> Operand:
        """Return an input as a dense array on the device."""
        array = operand.array
        if not isinstance(array, DeviceArray):
            array = asarray(array, stream=self._queue(), device=self._device)
        elif not array.is_contiguous:
            array = empty(array.shape, array.dtype, device=self._device)
            array.copy_from(operand.array, stream=self._queue())
        self.has_copied |= array is not operand.array
        return operand._replace(array=array)

    def outputs(
        self, definition: Definition, outs: Outputs, shapes: Side, inputs: Inputs
    ) -> tuple[list[list[DeviceArray]], list[list[DeviceArray]]]:
        """Return the results, and the arrays that the kernel writes."""
        read = [
            o.array._open() for each in inputs for o in each if isinstance(o.array, DeviceArray)
        ]
        results, written = [], []
        for each, given, tensors in zip(definition.outputs, outs, shapes, strict=True):
            if given is None:
                arrays = [self._new(t.shape, numpy_dtype(t.dtype, each.name)) for t in tensors]
                targets = arrays
            else:
                arrays = [_on_device(each.name, operand) for operand in given]
                if each.in_place is not None and inputs[each.in_place]:
                    targets = [_on_device(each.name, o) for o in inputs[each.in_place]]
                else:
                    targets = [self._writable(each.name, array, read) for array in arrays]
                self._copies += ((a, t) for a, t in zip(arrays, targets, strict=True) if a is not t)
            results.append(arrays)
            written.append(targets)
        return results, written

    def copy_back(self) -> None:
        """Queue the copies into those results that the kernel has not written itself."""
        for array, staged in self._copies:
            array.copy_from(staged, stream=self._queue())

    def _writable(self, name: str, array: DeviceArray, read: Sequence[View]) -> DeviceArray:
        view = array._open()
        if view.layout.repeats_elements:
            raise overlap_error(name, "itself, being a broadcast view")
        # No definition says whether a kernel may write over what it has yet to read.
        if array.is_contiguous and not any(view.may_alias(v) and view.overlaps(v) for v in read):
            return array
        self.has_copied = True
        staged = self._new(array.shape, array.dtype)
        staged.copy_from(array, stream=self._queue())  # The kernel may add to it, or skip a part.
        return staged

    def _new(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> DeviceArray:
        return empty(shape, dtype, device=self._device)

    def _queue(self) -> StreamLike:
        return current_stream(self._device) if self._stream is None else self._stream


def _on_device(name: str, operand: Operand) -> DeviceArray:
    if not isinstance(operand.array, DeviceArray):
        raise not_on_device(name, operand.array)
    return operand.array
