"""`TilingPipeline`, and the pipelines that ship with it."""

from __future__ import annotations

import functools
import math
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..aclnn.staging import Array, as_integers, as_values, refusal
from ..array.device_array import DeviceArray
from ..array.transfer import readable
from ..array.view import View
from ..compiler.arguments import TILING, is_contiguous
from ..errors import ArgumentTypeError
from ..kernels.gathers import index_limit, table_and_index
from ..kernels.operands import Operands, Result
from ..runtime.device import backend
from ..runtime.streams import StreamLike
from . import swiglu
from .launching import Call, Launching
from .shipped import UB_BYTES, Shipped, find_shipped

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
        if isinstance(x, DeviceArray) and self._is_plain(source := x._open()):
            stream = self._native_core()
            if out is None:
                target = View.allocate(x.shape, x.dtype, self._device, stream)
                self._abs(source, target, stream)
                return DeviceArray(target)
            if isinstance(out, DeviceArray) and self._is_twin(target := out._open(), source):
                self._abs(source, target, stream)
                return out
        values = as_values(x, "x")
        if values.dtype.newbyteorder("=") not in _ABS_DTYPES:
            raise refusal(f"x has dtype {values.dtype}; pass float16 or float32")
        operands = self._operands({"x": values}, out=Result(out, values.shape, values.dtype))
        source, target = (array._open() for array in operands.arrays)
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
        blocks = _blocks_for(target.nbytes, self._cores)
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
            "x_type": swiglu.type_code(values.dtype),
            "bias_type": 0 if offsets is None else swiglu.type_code(offsets.dtype),
            "activate_left": int(bool(activate_left)),
            "cores": self._cores,
            "ub_bytes": UB_BYTES[self._arch],
        }
        self._run("swiglu", tiler_args, (*operands.arrays, TILING, self._cores), operands.stream)
        y, scale = operands.deliver()
        return y, scale

    def _is_plain(self, x: View) -> bool:
        """Return whether `abs` can take an array as it is."""
        is_here = x.block.device._id == self._device._id
        return is_here and x.dtype in _ABS_DTYPES and is_contiguous(x.layout)

    def _is_twin(self, out: View, x: View) -> bool:
        is_alike = out.layout.shape == x.layout.shape and out.dtype == x.dtype
        return is_alike and out.block is not x.block and self._is_plain(out)

    def _abs(self, x: View, out: View, stream: Any) -> None:
        shipped, tiler, packed = _abs_calls(
            self._arch, self._on_host, self._cores, x.layout.shape, x.dtype.itemsize
        )
        views = [x.native, out.native, TILING.VIEW]
        self._launch(shipped.struct, tiler, (shipped.kernel, packed, views), stream)

    def _operands(self, inputs: Mapping[str, Array | None], **results: Result) -> Operands:
        self._open()
        return Operands(inputs, results, self._device, self._native_core(), "the pipeline")

    def _run(self, name: str, tiler_args: object, args: Sequence[object], stream: Any) -> None:
        tiler, kernel, struct = find_shipped(self._arch, self._on_host)[name]
        self._launch(struct, self._packed(tiler, (tiler_args,)), self._packed(kernel, args), stream)


def _blocks_for(nbytes: int, cores: int) -> int:
    return min(-(-nbytes // _BYTES_FOR_BLOCK), cores) or 1


@functools.lru_cache(maxsize=1024)
def _abs_calls(
    arch: str, on_host: bool, cores: int, shape: tuple[int, ...], item_bytes: int
) -> tuple[Shipped, Call, bytes]:
    """Pack the arguments of both kernels. They hold no addresses, so a shape needs this once."""
    shipped, count = find_shipped(arch, on_host)["abs"], math.prod(shape)
    blocks = _blocks_for(count * item_bytes, cores)
    tiler_args = {
        "tiling": TILING,
        "count": count,
        "item_bytes": item_bytes,
        "cores": blocks,
        "ub_bytes": UB_BYTES[arch],
    }
    tiler = shipped.tiler, shipped.tiler.pack((tiler_args,), b"", [], {}), [TILING.VIEW]
    return shipped, tiler, shipped.kernel.pack((None, None, None, blocks), b"", [], {})


def _checked_count(count: ArrayLike, length: int) -> int | DeviceArray:
    """Return a count that is on the device as it is, and any other clamped."""
    array = as_integers(count, "count")
    if array.size != 1:
        raise refusal(f"count has shape {array.shape}; pass an integer, or an array of one")
    if not isinstance(array, DeviceArray):
        return min(max(int(readable(array).item()), 0), length)
    if array.dtype.kind != "i" or array.itemsize < 4:
        raise refusal(f"count has dtype {array.dtype}; on the device it must be int32 or int64")
    return array
