"""What `dequant_swiglu_quant` takes, and its plan."""

from __future__ import annotations

import functools
import math

import numpy as np

from .._launch.types import DType
from ..array.ops.checks import refusal
from ..kernels.operands import Result
from ..runtime.layout import Ints
from .shipped import Plan, Target

#: In the order in which the kernel takes them, after x.
OPTIONAL_INPUTS = ("weight_scale", "activation_scale", "bias", "quant_scale")

# SwigluType in pipelines.h.
_TYPES = {"float16": 1, "bfloat16": 2, "int32": 3, "float32": 4}

# The largest H, by the bytes in an element of x. One row must fit in UB with its parameters.
_MOST_COLUMNS = {"dav-2201": {2: 8192, 4: 5632}, "dav-3510": {2: 11264, 4: 7168}}

Form = tuple[Ints, DType]


@functools.lru_cache(maxsize=1024)
def plan_swiglu(target: Target, activate_left: bool, x: Form, *optional: Form | None) -> Plan:
    """Check the shape and dtype of each input, and plan the launch."""
    given = {name: form for name, form in zip(OPTIONAL_INPUTS, optional, strict=True) if form}
    shape, dtype = x
    _check_x(target.arch, shape, dtype)
    _check_optional(shape, dtype, given)
    leading, columns = shape[:-1], shape[-1] // 2
    fields = {
        "rows": math.prod(leading),
        "columns": columns,
        "x_type": _TYPES[_name(dtype)],
        "bias_type": _TYPES[_name(given["bias"][1])] if "bias" in given else 0,
        "activate_left": int(activate_left),
        "ub_bytes": target.ub_bytes,
    }
    y = Result("out[0]", (*leading, columns), np.dtype(np.int8))
    scale = Result("out[1]", leading, np.dtype(np.float32))
    return target.plan("swiglu", fields, target.cores, y, scale)


@functools.lru_cache
def _name(dtype: DType) -> str:
    return dtype.name  # NumPy takes microseconds for this.


def _check_x(arch: str, shape: Ints, dtype: DType) -> None:
    if _name(dtype) not in ("float16", "bfloat16", "int32"):
        raise refusal(f"x has dtype {dtype}; pass float16, bfloat16 or int32")
    if not shape or shape[-1] % 2 or not shape[-1]:
        raise refusal(f"x has shape {shape}; its last size must be 2H: even, and not 0")
    if shape[-1] // 2 > (most := _MOST_COLUMNS[arch][dtype.itemsize]):
        raise refusal(
            f"x has shape {shape}, so H is {shape[-1] // 2}; for {dtype} on {arch}, pass an H of "
            f"at most {most}"
        )


def _check_optional(x_shape: Ints, x_dtype: DType, given: dict[str, Form]) -> None:
    *leading, width = x_shape
    if _name(x_dtype) == "int32" and "weight_scale" not in given:
        raise refusal(f"x is int32, but weight_scale is None; pass float32 of shape ({width},)")
    rows = math.prod(leading)
    shapes = {
        "weight_scale": [(width,), (1, width)],
        "activation_scale": [(rows,), (rows, 1), (*leading,), (*leading, 1)],
        "bias": [(width,), (1, width)],
        "quant_scale": [(width // 2,), (1, width // 2)],
    }
    for name, (shape, dtype) in given.items():
        if _name(x_dtype) != "int32" and name != "quant_scale":
            raise refusal(f"x is {x_dtype}, but {name} is only for int32; leave it out")
        dtypes = list(_TYPES) if name == "bias" else ["float32"]
        if _name(dtype) not in dtypes or shape not in shapes[name]:
            raise refusal(
                f"{name} is {dtype} of shape {shape}, but x has shape {x_shape}; "
                f"pass {' or '.join(dtypes)} of shape {shapes[name][0]}"
            )
