"""The NumPy dtypes that ACL has a name for."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._toolkit.extension import lib
from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError
from ..runtime.arguments import as_dtype

# By name, so that ml_dtypes is imported only by those who use its types.
ACL_CODES: dict[str, int] = {
    "bool": lib.ACL_BOOL,
    "int8": lib.ACL_INT8,
    "int16": lib.ACL_INT16,
    "int32": lib.ACL_INT32,
    "int64": lib.ACL_INT64,
    "uint8": lib.ACL_UINT8,
    "uint16": lib.ACL_UINT16,
    "uint32": lib.ACL_UINT32,
    "uint64": lib.ACL_UINT64,
    "float16": lib.ACL_FLOAT16,
    "bfloat16": lib.ACL_BF16,
    "float32": lib.ACL_FLOAT,
    "float64": lib.ACL_DOUBLE,
    "complex64": lib.ACL_COMPLEX64,
    "complex128": lib.ACL_COMPLEX128,
    "float8_e5m2": lib.ACL_FLOAT8_E5M2,
    "float8_e4m3fn": lib.ACL_FLOAT8_E4M3FN,
    "float8_e8m0fnu": lib.ACL_FLOAT8_E8M0,
}


@functools.lru_cache(maxsize=256)
def acl_code(dtype: np.dtype[Any]) -> int | None:
    """Return the aclDataType of a dtype, if it has one."""
    return ACL_CODES.get(dtype.name)


def in_native_order(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Return the same type in this machine's byte order, which is the device's too."""
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def device_dtype(dtype: DTypeLike, name: str = "dtype") -> np.dtype[Any]:
    """Return the dtype that values of `dtype` have on the device."""
    native = in_native_order(as_dtype(dtype))
    if acl_code(native) is None:
        raise InvalidArgumentError(
            f"{name} is {native}, which a device cannot hold; convert to one of "
            + ", ".join(ACL_CODES),
            code=BAD_OPERATOR_ARGUMENT,
        )
    return native
