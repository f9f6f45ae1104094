"""What `dequant_swiglu_quant` takes."""

from __future__ import annotations

import functools
import math

from numpy.typing import ArrayLike

from ..aclnn.staging import Array, as_values, refusal
from ..compiler.types import DType

#: SwigluType in pipelines.h.
_TYPES = {"float16": 1, "bfloat16": 2, "int32": 3, "float32": 4}

# The largest H, by the bytes in an element of x. One row must fit in UB with its parameters.
_MOST_COLUMNS = {"dav-2201": {2: 8192, 4: 5632}, "dav-3510": {2: 11264, 4: 7168}}


def type_code(dtype: DType) -> int:
    """Return the number by which the kernels know a checked dtype."""
    return _TYPES[_name(dtype)]


@functools.lru_cache
def _name(dtype: DType) -> str:
    return dtype.name  # NumPy takes microseconds for this.


def checked_inputs(arch: str, x: ArrayLike, **given: ArrayLike | None) -> dict[str, Array | None]:
    """Return x and the optional inputs as arrays, in the order that they were given in."""
    values = as_values(x, "x")
    if _name(values.dtype) not in ("float16", "bfloat16", "int32"):
        raise refusal(f"x has dtype {values.dtype}; pass float16, bfloat16 or int32")
    if not values.shape or values.shape[-1] % 2 or not values.shape[-1]:
        raise refusal(f"x has shape {values.shape}; its last size must be 2H: even, and not 0")
    *leading, width = values.shape
    if width // 2 > (most := _MOST_COLUMNS[arch][values.itemsize]):
        raise refusal(
            f"x has shape {values.shape}, so H is {width // 2}; for {values.dtype} on {arch}, pass "
            f"an H of at most {most}"
        )
    if _name(values.dtype) == "int32" and given["weight_scale"] is None:
        raise refusal(f"x is int32, but weight_scale is None; pass float32 of shape ({width},)")

    rows = math.prod(leading)
    shapes = {
        "weight_scale": [(width,), (1, width)],
        "activation_scale": [(rows,), (rows, 1), (*leading,), (*leading, 1)],
        "bias": [(width,), (1, width)],
        "quant_scale": [(width // 2,), (1, width // 2)],
    }
    inputs: dict[str, Array | None] = {"x": values}
    for name, value in given.items():
        array = inputs[name] = None if value is None else as_values(value, name)
        if array is None:
            continue
        if _name(values.dtype) != "int32" and name != "quant_scale":
            raise refusal(f"x is {values.dtype}, but {name} is only for int32; leave it out")
        dtypes = list(_TYPES) if name == "bias" else ["float32"]
        if _name(array.dtype) not in dtypes or array.shape not in shapes[name]:
            raise refusal(
                f"{name} is {array.dtype} of shape {array.shape}, but x has shape {values.shape}; "
                f"pass {' or '.join(dtypes)} of shape {shapes[name][0]}"
            )
    return inputs
