"""Find a shipped kernel for this chip, and run it on host or device arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._launch.submission import Call
from .._toolkit.extension import ffi, lib
from ..aclnn import staging
from ..aclnn.staging import Array
from ..array.device_array import DeviceArray
from ..errors import UnsupportedError
from ..runtime import core
from ..runtime.device import backend
from ..runtime.streams import StreamLike, native_stream
from . import recipes
from .grid import choose_grid, vector_cores
from .launchers import shipped_launcher
from .operands import Operands, Result


class ShippedKernel:
    """A launcher of native/kernels/launchers.h, and its source file for each architecture.

    It takes the inputs, the output, its sizes, blocks, threads and the stream, in that order.
    """

    def __init__(
        self,
        name: str,
        inputs: Sequence[str],
        sources: dict[str, str],
        *,
        faults_on_bad_index: bool = False,
    ) -> None:
        self.name = name
        self._inputs = inputs
        self._sources = sources
        self._faults_on_bad_index = faults_on_bad_index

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
        key: recipes.Key | None,
        index_rule: Any = ffi.NULL,
    ) -> Array:
        """Launch on checked inputs, for a result of `shape` and `dtype`, which it writes whole.

        With `key`, `recipes.repeat` makes the calls like this one. With `index_rule`, a check of
        the second input is queued beside the launch.
        """
        device = staging.choose_device(stream, *inputs, out)
        native = native_stream(stream, device, "an array")
        chip = backend()
        grid = choose_grid(math.prod(shape), vector_cores(chip.soc, device), blocks, threads)
        named = dict(zip(self._inputs, inputs, strict=True))
        first = next((name for name in named if isinstance(named[name], DeviceArray)), "out")

        def queue(call: Call, stream: Any, rule: Any = ffi.NULL) -> None:
            launcher, packed, views = call
            arguments = (launcher._native, device._id, packed, views, rule, stream)
            core.call(lib.pg_launch, *arguments, core.label(launcher.name), ffi.NULL)

        result = Result.checked("out", shape, dtype)
        operands = Operands(named, [result], [out], device, native, first, queue)
        if math.prod(shape):
            launcher = shipped_launcher(self.name, self._sources[chip.arch], f"kernels.{self.name}")
            launcher._native.takes_indices = self._faults_on_bad_index
            packed = launcher.pack_without_arrays([*[None] * len(operands.natives), *sizes, *grid])
            queue((launcher, packed, operands.natives), native, index_rule)
            if key:
                call = recipes.packed(launcher, packed)
                recipes.remember(self, key, call, [result], index_rule=index_rule)
        return operands.deliver()[0]
