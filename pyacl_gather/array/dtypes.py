"""The NumPy dtypes that ACL has a name for."""

from __future__ import annotations

from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike

from .._toolkit.extension import lib
from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError
from ..runtime.arguments import as_dtype

ACL_DTYPES: dict[np.dtype[Any], int] = {
    np.dtype(np.bool_): lib.ACL_BOOL,
    np.dtype(np.int8): lib.ACL_INT8,
    np.dtype(np.int16): lib.ACL_INT16,
    np.dtype(np.int32): lib.ACL_INT32,
    np.dtype(np.int64): lib.ACL_INT64,
    np.dtype(np.uint8): lib.ACL_UINT8,
    np.dtype(np.uint16): lib.ACL_UINT16,
    np.dtype(np.uint32): lib.ACL_UINT32,
    np.dtype(np.uint64): lib.ACL_UINT64,
    np.dtype(np.float16): lib.ACL_FLOAT16,
    np.dtype(ml_dtypes.bfloat16): lib.ACL_BF16,
    np.dtype(np.float32): lib.ACL_FLOAT,
    np.dtype(np.float64): lib.ACL_DOUBLE,
    np.dtype(np.complex64): lib.ACL_COMPLEX64,
    np.dtype(np.complex128): lib.ACL_COMPLEX128,
    np.dtype(ml_dtypes.float8_e5m2): lib.ACL_FLOAT8_E5M2,
    np.dtype(ml_dtypes.float8_e4m3fn): lib.ACL_FLOAT8_E4M3FN,
    np.dtype(ml_dtypes.float8_e8m0fnu): lib.ACL_FLOAT8_E8M0,
}


def in_native_order(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Return the same type in this machine's byte order, which is the device's too."""
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def device_dtype(dtype: DTypeLike, name: str = "dtype") -> np.dtype[Any]:
    """Return the dtype that values of `dtype` have on the device."""
    native = in_native_order(as_dtype(dtype))
    if native not in ACL_DTYPES:
        raise InvalidArgumentError(
            f"{name} is {native}, which a device cannot hold; convert to one of "
            + ", ".join(map(str, ACL_DTYPES)),
            code=BAD_OPERATOR_ARGUMENT,
        )
    return native
