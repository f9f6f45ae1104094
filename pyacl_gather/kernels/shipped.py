"""Find a shipped kernel for this chip, and run it on host or device arrays."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._toolkit.shipped import SOURCES, prebuilt_library
from ..aclnn import staging
from ..aclnn.operators import READ, WRITTEN, Signature
from ..aclnn.staging import Array
from ..array import transfer
from ..array.device_array import DeviceArray
from ..array.dtypes import in_native_order
from ..array.view import View
from ..compiler import build_library, load
from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError, UnsupportedError
from ..runtime.arguments import as_shape
from ..runtime.device import Device, backend
from ..runtime.lifecycle import running
from ..runtime.streams import StreamLike, native_stream
from .grid import choose_grid


class ShippedKernel(Signature):
    """A launcher of native/kernels/launchers.h, and its source file for each architecture.

    It takes the inputs, the output, its sizes, blocks, threads and the stream, in that order.
    """

    def __init__(self, name: str, inputs: Sequence[str], sources: dict[str, str]) -> None:
        super().__init__({**dict.fromkeys(inputs, READ), "out": WRITTEN})
        self.name = name
        self._sources = sources

    def require_chip(self) -> None:
        """Refuse a chip that has no source for this kernel."""
        chip = backend()
        if chip.arch not in self._sources:
            raise UnsupportedError(
                f"{self.name} runs on {' and '.join(self._sources)}, but {chip.soc} is "
                f"{chip.arch}; use gather(), which runs on every chip, or a chip such as "
                "Ascend950PR_9579"
            )

    def run(
        self,
        inputs: Sequence[Array],
        sizes: Sequence[int],
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        out: Array | None,
        stream: StreamLike,
        blocks: int | None,
        threads: int | None,
    ) -> Array:
        """Launch on checked inputs, for a result of `shape` and `dtype`, which it writes whole."""
        dtype = in_native_order(dtype)
        if not isinstance(out, DeviceArray | None):
            staging.check_host_out(out, **dict(zip(self.tensor_names, inputs, strict=False)))
        if out is not None and (out.shape, in_native_order(out.dtype)) != (shape, dtype):
            raise refusal(
                f"out is {out.dtype} of shape {out.shape}, but the result is {dtype} of shape "
                f"{shape}; pass such an array, or None"
            )
        device = staging.choose_device(stream, *inputs, out)
        native = native_stream(stream, device, "an array")
        chip = backend()
        grid = choose_grid(math.prod(shape), _vector_cores(chip.soc, device), blocks, threads)

        views = [_stage(array, device) for array in inputs]
        if isinstance(out, DeviceArray):
            result = out._open()
        else:
            result = View.allocate(as_shape(shape), dtype, device, native)
        self.check([*views, result])
        if result.layout.size:
            target = result
            if not result.layout.is_contiguous:
                target = View.allocate(shape, dtype, device, native)
            arrays = [DeviceArray(view) for view in (*(_dense(v, native) for v in views), target)]
            _launcher(self.name, self._sources[chip.arch])(*arrays, *sizes, *grid, stream)
            if target is not result:
                transfer.copy_on_device(result, target, native)
        return staging.deliver(result, out, *inputs)


def refusal(message: str) -> InvalidArgumentError:
    """Build the error for a dtype or shape that a kernel does not take, with `gather`'s code."""
    return InvalidArgumentError(message, code=BAD_OPERATOR_ARGUMENT)


def _stage(array: Array, device: Device) -> View:
    if isinstance(array, np.ndarray) and 0 in array.strides and not array.flags.c_contiguous:
        array = transfer.readable(array).copy()  # The kernels know no strides.
    return staging.stage_input(array, device)


def _dense(view: View, stream: Any) -> View:
    if view.layout.is_contiguous:
        return view
    copy = View.allocate(view.layout.shape, view.dtype, view.block.device)
    transfer.copy_on_device(copy, view, stream)
    return copy


@functools.cache
def _vector_cores(soc: str, device: Device) -> int:
    """Ask the driver once. `soc` is part of the key because an emulated chip can change."""
    return device.vector_cores


@functools.cache
def _launcher(kernel: str, file_name: str) -> Callable[..., object]:
    source, name = SOURCES / file_name, f"launch_{kernel}"
    library = prebuilt_library(running()._toolkit.install, source) or build_library(source)
    (declaration,) = re.findall(rf"aclError {name}\([^;]*;", (SOURCES / "launchers.h").read_text())
    launcher: Callable[..., object] = getattr(load(library, declaration), name)
    return launcher
