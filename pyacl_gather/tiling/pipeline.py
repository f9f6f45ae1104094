"""`TilingPipeline`, and the pipelines that ship with it."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..aclnn.staging import Array, as_integers, as_values, refusal
from ..array.device_array import DeviceArray
from ..array.transfer import readable
from ..compiler.arguments import TILING, is_contiguous
from ..errors import ArgumentTypeError
from ..kernels.gathers import index_limit, table_and_index
from ..kernels.operands import Operands, Result
from ..runtime.device import backend
from ..runtime.streams import StreamLike
from . import swiglu
from .launching import Launching
from .shipped import UB_BYTES, find_shipped

_ABS_DTYPES = (np.dtype(np.float32), np.dtype(np.float16))
# The tilers give a core at least this much, so more blocks would only be spare.
_BYTES_FOR_BLOCK = 16 * 1024


class TilingPipeline(Launching):
    """Runs pairs of kernels: one on the AI CPU writes a tiling, one on the AI cores reads it.

    The core kernels go to `stream`, and the tiling kernels to a stream of the pipeline's own, up
    to `depth` launches ahead. Inputs are waited for on the device, whichever stream writes them.
    With ``tiling="host"`` the host runs the same tiling code, and has to wait for what it reads.

    As in `gather`, host inputs give a NumPy result, and any device input gives a device result.
    """

    __slots__ = ("_arch", "_cores")

    def __init__(self, tiling: str = "aicpu", *, depth: int = 2, stream: StreamLike = None) -> None:
        super().__init__(tiling, depth, stream)
        self._arch, self._cores = backend().arch, self._device.vector_cores

    def abs(self, x: ArrayLike, *, out: Array | None = None) -> Any:
        """Return the absolute values of a float16 or float32 array."""
        if isinstance(x, DeviceArray) and isinstance(out, DeviceArray) and _are_plain(x, out):
            self._abs(x, out, self._native_core())
            return out
        values = as_values(x, "x")
        if values.dtype.newbyteorder("=") not in _ABS_DTYPES:
            raise refusal(f"x has dtype {values.dtype}; pass float16 or float32")
        operands = self._operands({"x": values}, out=Result(out, values.shape, values.dtype))
        source, target = operands.arrays
        self._abs(source, target, operands.stream)
        return operands.deliver()[0]

    def gather_rows(
        self,
        x: ArrayLike,
        index: ArrayLike,
        count: ArrayLike | None = None,
        *,
        out: Array | None = None,
    ) -> Any:
        """Pick rows: ``out[i] = x[index[i]]`` for ``i < count``, and zeros from there on.

        `count` is an integer, or a one-element int32 or int64 device array that queued work may
        still be writing. It is clamped to ``[0, len(index)]``. Indices are as in
        `kernels.gather_rows`: one outside ``[0, len(x))`` gives a row of zeros.
        """
        table, positions = table_and_index(x, index)
        if not positions.shape:
            raise refusal("index is 0-d, so it has no length; reshape it to (1,)")
        length = len(positions)
        number = length if count is None else _checked_count(count, length)
        operands = self._operands(
            {"x": table, "index": positions, "count": None if isinstance(number, int) else number},
            out=Result(out, positions.shape + table.shape[1:], table.dtype),
        )
        source, picks, device_count, target = operands.arrays
        blocks = self._blocks_for(target.nbytes)
        tiler_args = {
            "tiling": TILING,
            "device_count": device_count,
            "count": number if isinstance(number, int) else 0,
            "length": length,
            "picks": math.prod(positions.shape[1:]),
            "row_bytes": math.prod(table.shape[1:]) * table.itemsize,
            "limit": index_limit(len(table), positions),
            "count_bytes": 0 if isinstance(number, int) else number.itemsize,
            "index_bytes": positions.itemsize,
            "cores": blocks,
        }
        self._run("rows", tiler_args, (source, picks, target, TILING, blocks), operands.stream)
        return operands.deliver()[0]

    def dequant_swiglu_quant(
        self,
        x: ArrayLike,
        *,
        weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None,
        bias: ArrayLike | None = None,
        quant_scale: ArrayLike | None = None,
        activate_left: bool = False,
        out: Sequence[Array | None] | None = None,
    ) -> tuple[Any, Any]:
        """Dequantise rows of 2H values, gate one half by the other, and quantise each to int8.

        Returns `y` of shape ``x.shape[:-1] + (H,)`` and float32 `scale` of ``x.shape[:-1]``; `out`
        is such a pair. `x` is float16, bfloat16 or int32. Only int32 takes `weight_scale` [2H],
        which it needs, `activation_scale` [rows] and `bias` [2H]. `quant_scale` is [H]. SiLU is
        applied to the right half, or with `activate_left` to the left.
        """
        inputs = swiglu.checked_inputs(
            self._arch,
            x,
            weight_scale=weight_scale,
            activation_scale=activation_scale,
            bias=bias,
            quant_scale=quant_scale,
        )
        if out is not None and not (isinstance(out, tuple | list) and len(out) == 2):
            raise ArgumentTypeError(f"out is {reprlib.repr(out)}; pass a pair (y, scale), or None")
        if not isinstance(activate_left, int | np.bool_):
            raise ArgumentTypeError(f"activate_left is {reprlib.repr(activate_left)}; pass a bool")
        values, offsets = inputs["x"], inputs["bias"]
        assert values is not None
        leading, columns = values.shape[:-1], values.shape[-1] // 2
        y, scale = out or (None, None)
        results = {
            "out[0]": Result(y, (*leading, columns), np.dtype(np.int8)),
            "out[1]": Result(scale, leading, np.dtype(np.float32)),
        }
        operands = self._operands(inputs, **results)
        tiler_args = {
            "tiling": TILING,
            "rows": math.prod(leading),
            "columns": columns,
            "x_type": swiglu.TYPES[values.dtype.name],
            "bias_type": 0 if offsets is None else swiglu.TYPES[offsets.dtype.name],
            "activate_left": int(bool(activate_left)),
            "cores": self._cores,
            "ub_bytes": UB_BYTES[self._arch],
        }
        self._run("swiglu", tiler_args, (*operands.arrays, TILING, self._cores), operands.stream)
        y, scale = operands.deliver()
        return y, scale

    def _abs(self, x: DeviceArray, out: DeviceArray, stream: Any) -> None:
        count, item_bytes = math.prod(x._layout.shape), x._dtype.itemsize
        blocks = self._blocks_for(count * item_bytes)
        tiler_args = {
            "tiling": TILING,
            "count": count,
            "item_bytes": item_bytes,
            "cores": blocks,
            "ub_bytes": UB_BYTES[self._arch],
        }
        self._run("abs", tiler_args, (x, out, TILING, blocks), stream)

    def _blocks_for(self, nbytes: int) -> int:
        return min(-(-nbytes // _BYTES_FOR_BLOCK), self._cores) or 1

    def _operands(self, inputs: Mapping[str, Array | None], **results: Result) -> Operands:
        self._open()
        return Operands(inputs, results, self._device, self._native_core(), "the pipeline")

    def _run(self, name: str, tiler_args: object, args: Sequence[object], stream: Any) -> None:
        tiler, kernel, struct = find_shipped(self._arch, self._on_host)[name]
        self._launch(struct, (tiler, (tiler_args,), b""), (kernel, args, b""), stream)


def _are_plain(x: DeviceArray, out: DeviceArray) -> bool:
    """Return whether `abs` can take the two as they are."""
    source, target = x._view, out._view
    return (
        source is not None
        and target is not None
        and source.layout == target.layout
        and source.dtype is target.dtype
        and source.dtype in _ABS_DTYPES
        and source.block is not target.block
        and is_contiguous(source.layout)
    )


def _checked_count(count: ArrayLike, length: int) -> int | DeviceArray:
    """Return a count that is on the device as it is, and any other clamped."""
    array = as_integers(count, "count")
    if array.size != 1:
        raise refusal(f"count has shape {array.shape}; pass an integer, or an array of one")
    if not isinstance(array, DeviceArray):
        return min(max(int(readable(array).item()), 0), length)
    if array.dtype.name not in ("int32", "int64"):
        raise refusal(f"count has dtype {array.dtype}; on the device it must be int32 or int64")
    return array
