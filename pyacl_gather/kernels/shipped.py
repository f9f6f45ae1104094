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
from ..aclnn.staging import Array
from ..array.device_array import DeviceArray
from ..compiler import build_library, load
from ..errors import UnsupportedError
from ..runtime.device import Device, backend
from ..runtime.lifecycle import running
from ..runtime.streams import StreamLike, native_stream
from .grid import choose_grid
from .operands import Operands, Result


class ShippedKernel:
    """A launcher of native/kernels/launchers.h, and its source file for each architecture.

    It takes the inputs, the output, its sizes, blocks, threads and the stream, in that order.
    """

    def __init__(self, name: str, inputs: Sequence[str], sources: dict[str, str]) -> None:
        self.name = name
        self._inputs = inputs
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
        device = staging.choose_device(stream, *inputs, out)
        native = native_stream(stream, device, "an array")
        chip = backend()
        grid = choose_grid(math.prod(shape), _vector_cores(chip.soc, device), blocks, threads)
        named = dict(zip(self._inputs, inputs, strict=True))
        first = next((name for name in named if isinstance(named[name], DeviceArray)), "out")
        operands = Operands(named, {"out": Result(out, shape, dtype)}, device, native, first)
        if math.prod(shape):
            _launcher(self.name, self._sources[chip.arch])(*operands.arrays, *sizes, *grid, stream)
        return operands.deliver()[0]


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
