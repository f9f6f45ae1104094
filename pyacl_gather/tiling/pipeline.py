"""`TilingPipeline`, and the pipelines that ship with it."""

# mypy: disable-error-code="overload-overlap"
from __future__ import annotations

import functools
import math
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from .._launch.arguments import TILING
from .._launch.types import DType
from ..aclnn.overloads import OtherOut, Out, Tensor
from ..aclnn.staging import Array, Host, as_integers, as_values
from ..array.device_array import DeviceArray
from ..array.ops.checks import refusal
from ..array.transfer import readable
from ..errors import ArgumentTypeError
from ..kernels import recipes
from ..kernels.gathers import index_limit, table_and_index
from ..kernels.grid import blocks_for
from ..kernels.operands import Operands, Result
from ..kernels.recipes import repeat
from ..runtime.device import backend
from ..runtime.layout import Ints
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from .launching import Launching
from .shipped import Plan, Target
from .swiglu import OPTIONAL_INPUTS, Form, plan_swiglu

_ABS_DTYPES = (np.dtype(np.float32), np.dtype(np.float16))
_SLOT = TILING.VIEW
_NO_OUTS = (None, None)


class TilingPipeline(Launching):
    """Runs pairs of kernels: one on the AI CPU writes a tiling, one on the AI cores reads it.

    The core kernels go to `stream`, and the tiling kernels to a stream of the pipeline's own, up
    to `depth` launches ahead. Inputs are waited for on the device, whichever stream writes them.
    With ``tiling="host"`` the host runs the same tiling code, and has to wait for what it reads.

    As in `gather`, host inputs give a NumPy result, and any device input gives a device result.
    """

    __slots__ = ("_target",)

    def __init__(self, tiling: str = "aicpu", *, depth: int = 2, stream: StreamLike = None) -> None:
        super().__init__(tiling, depth, stream)
        self._target = Target(backend().arch, self._device.vector_cores, self._on_host)

    # fmt: off
    @overload
    def abs(self, x: ArrayLike, *, out: Out) -> Out: ...
    @overload
    def abs(self, x: DeviceArray, *, out: None = None) -> DeviceArray: ...
    @overload
    def abs(self, x: Tensor, *, out: None = None) -> Array: ...
    @overload
    def abs(self, x: ArrayLike, *, out: None = None) -> Host: ...
    # fmt: on
    @takes_tensors
    def abs(self, x: ArrayLike, *, out: Array | None = None) -> Array:
        """Return the absolute values of a float16 or float32 array. `out` may be `x`."""
        done: DeviceArray | None = repeat(_plan_abs, self._native, self._stream, (x, out))
        if done is not None:
            return done
        values = x if isinstance(x, DeviceArray) else as_values(x, "x")
        plan = _plan_abs(self._target, values.shape, values.dtype)
        return self._run(_plan_abs, ((x, out),), plan, {"x": values}, (out,))[0]

    # fmt: off
    @overload
    def gather_rows(
        self, x: ArrayLike, index: ArrayLike, count: ArrayLike | None = None, *, out: Out,
    ) -> Out: ...
    @overload
    def gather_rows(
        self, x: DeviceArray, index: ArrayLike, count: ArrayLike | None = None, *, out: None = None,
    ) -> DeviceArray: ...
    @overload
    def gather_rows(
        self, x: ArrayLike, index: DeviceArray, count: ArrayLike | None = None, *, out: None = None,
    ) -> DeviceArray: ...
    @overload
    def gather_rows(
        self, x: ArrayLike, index: ArrayLike, count: DeviceArray, *, out: None = None,
    ) -> DeviceArray: ...
    @overload
    def gather_rows(
        self, x: Tensor, index: ArrayLike, count: ArrayLike | None = None, *, out: None = None,
    ) -> Array: ...
    @overload
    def gather_rows(
        self, x: ArrayLike, index: ArrayLike, count: ArrayLike | None = None, *, out: None = None,
    ) -> Host: ...
    # fmt: on
    @takes_tensors
    def gather_rows(
        self,
        x: ArrayLike,
        index: ArrayLike,
        count: ArrayLike | None = None,
        *,
        out: Array | None = None,
    ) -> Array:
        """Pick rows: ``out[i] = x[index[i]]`` for ``i < count``, and zeros from there on.

        `count` is an integer, or a one-element int32 or int64 device array that queued work may
        still be writing. It is clamped to ``[0, len(index)]``. Indices are as in
        `kernels.gather_rows`: one outside ``[0, len(x))`` gives a row of zeros.
        """
        operands = count, x, index, out
        done: DeviceArray | None = repeat(_plan_rows, self._native, self._stream, operands)
        if done is not None:
            return done
        table, positions = table_and_index(x, index)
        if not positions.shape:
            raise refusal("index is 0-d, so it has no length; reshape it to (1,)")
        length = positions.shape[0]
        number = length if count is None else _checked_count(count, length)
        forms = (table.shape, table.dtype, positions.shape, positions.dtype)
        if isinstance(number, int):
            plan, on_device = _plan_rows(self._target, *forms, number, 0), None
        else:
            plan, on_device = _plan_rows(self._target, *forms, 0, number.itemsize), number
        inputs = {"count": on_device, "x": table, "index": positions}
        return self._run(_plan_rows, (operands,), plan, inputs, (out,), for_tiler=1)[0]

    # fmt: off
    @overload
    def dequant_swiglu_quant(
        self, x: ArrayLike, *, weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None, bias: ArrayLike | None = None,
        quant_scale: ArrayLike | None = None, activate_left: bool = False,
        out: tuple[Out, OtherOut],
    ) -> tuple[Out, OtherOut]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: ArrayLike, *, weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None, bias: ArrayLike | None = None,
        quant_scale: ArrayLike | None = None, activate_left: bool = False,
        out: list[Any] | tuple[Array | None, None] | tuple[None, Array],
    ) -> tuple[Array, Array]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: DeviceArray, *, weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None, bias: ArrayLike | None = None,
        quant_scale: ArrayLike | None = None, activate_left: bool = False, out: None = None,
    ) -> tuple[DeviceArray, DeviceArray]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: ArrayLike, *, weight_scale: DeviceArray, activation_scale: ArrayLike | None = None,
        bias: ArrayLike | None = None, quant_scale: ArrayLike | None = None,
        activate_left: bool = False, out: None = None,
    ) -> tuple[DeviceArray, DeviceArray]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: ArrayLike, *, weight_scale: ArrayLike | None = None, activation_scale: DeviceArray,
        bias: ArrayLike | None = None, quant_scale: ArrayLike | None = None,
        activate_left: bool = False, out: None = None,
    ) -> tuple[DeviceArray, DeviceArray]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: ArrayLike, *, weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None, bias: DeviceArray,
        quant_scale: ArrayLike | None = None, activate_left: bool = False, out: None = None,
    ) -> tuple[DeviceArray, DeviceArray]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: ArrayLike, *, weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None, bias: ArrayLike | None = None,
        quant_scale: DeviceArray, activate_left: bool = False, out: None = None,
    ) -> tuple[DeviceArray, DeviceArray]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: Tensor, *, weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None, bias: ArrayLike | None = None,
        quant_scale: ArrayLike | None = None, activate_left: bool = False, out: None = None,
    ) -> tuple[Array, Array]: ...
    @overload
    def dequant_swiglu_quant(
        self, x: ArrayLike, *, weight_scale: ArrayLike | None = None,
        activation_scale: ArrayLike | None = None, bias: ArrayLike | None = None,
        quant_scale: ArrayLike | None = None, activate_left: bool = False, out: None = None,
    ) -> tuple[Host, Host]: ...
    # fmt: on
    @takes_tensors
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
    ) -> tuple[Array, Array]:
        """Dequantise rows of 2H values, gate one half by the other, and quantise each to int8.

        Returns `y` of shape ``x.shape[:-1] + (H,)`` and float32 `scale` of ``x.shape[:-1]``; `out`
        is such a pair. `x` is float16, bfloat16 or int32. Only int32 takes `weight_scale` [2H],
        which it needs, `activation_scale` [rows] and `bias` [2H]. `quant_scale` is [H]. SiLU is
        applied to the right half, or with `activate_left` to the left.
        """
        if out is not None and not (isinstance(out, tuple | list) and len(out) == 2):
            raise ArgumentTypeError(f"out is {reprlib.repr(out)}; pass a pair (y, scale), or None")
        given = (weight_scale, activation_scale, bias, quant_scale)
        outs = out or _NO_OUTS
        key = (x, *given, *outs), activate_left
        done: tuple[Array, Array] | None = repeat(plan_swiglu, self._native, self._stream, *key)
        if done is not None:
            return done
        if not isinstance(activate_left, int | np.bool_):
            raise ArgumentTypeError(f"activate_left is {reprlib.repr(activate_left)}; pass a bool")
        inputs: dict[str, Array | None] = {"x": (values := as_values(x, "x"))}
        forms: list[Form | None] = [(values.shape, values.dtype)]
        for name, value in zip(OPTIONAL_INPUTS, given):  # noqa: B905 (strict is slow)
            array = inputs[name] = None if value is None else as_values(value, name)
            forms.append(None if array is None else (array.shape, array.dtype))
        plan = plan_swiglu(self._target, bool(activate_left), *forms)
        y, scale = self._run(plan_swiglu, key, plan, inputs, outs)
        return y, scale

    def _run(
        self,
        what: object,
        key: recipes.Key,
        plan: Plan,
        inputs: Mapping[str, Array | None],
        outs: Sequence[Array | None],
        for_tiler: int = 0,
    ) -> list[Array]:
        """Launch, and return the results. The first `for_tiler` inputs are the tiler's.

        `what` and `key` are for the recipe by which the extension repeats the launch.
        """
        self._open()
        struct, tiler, tiler_args, kernel, args, results, number = plan
        stream = self._native_core()
        operands = Operands(
            inputs, results, outs, self._device, stream, "the pipeline", self._launch_alone
        )
        views = operands.natives
        self._launch(
            struct,
            (tiler, tiler_args, [_SLOT, *views[:for_tiler]]),
            (kernel, args, [*views[for_tiler:], _SLOT]),
            stream,
        )
        first, second = recipes.packed(tiler, tiler_args), recipes.packed(kernel, args)
        tiling = recipes.Tiling(first, for_tiler, struct.itemsize, self._tag(struct), number)
        recipes.remember(what, key, second, results, pipeline=self._native, tiling=tiling)
        return operands.deliver()


@functools.lru_cache(maxsize=1024)
def _plan_abs(target: Target, shape: Ints, dtype: DType) -> Plan:
    if dtype.newbyteorder("=") not in _ABS_DTYPES:
        raise refusal(f"x has dtype {dtype}; pass float16 or float32")
    count = math.prod(shape)
    fields = {"count": count, "item_bytes": dtype.itemsize, "ub_bytes": target.ub_bytes}
    blocks = blocks_for(count * dtype.itemsize, target.cores)
    result = Result("out", shape, dtype.newbyteorder("="), allows_in_place=True)
    return target.plan("abs", fields, blocks, result)


@functools.lru_cache(maxsize=1024)
def _plan_rows(
    target: Target,
    shape: Ints,
    dtype: DType,
    index_shape: Ints,
    index_dtype: DType,
    count: int,
    count_bytes: int,
) -> Plan:
    """Plan for a `count`, or else for one on the device that has `count_bytes`."""
    result = Result.checked("out", index_shape + shape[1:], dtype)
    fields = {
        "device_count": None,
        "count": count,
        "length": index_shape[0],
        "picks": math.prod(index_shape[1:]),
        "row_bytes": math.prod(shape[1:]) * dtype.itemsize,
        "limit": index_limit(shape[0], index_dtype),
        "count_bytes": count_bytes,
        "index_bytes": index_dtype.itemsize,
    }
    blocks = blocks_for(math.prod(result.shape) * dtype.itemsize, target.cores)
    return target.plan("rows", fields, blocks, result).with_number("count", index_shape[0])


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
