"""The NumPy dtypes that ACL has a name for."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._toolkit.extension import lib
from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError
from .arguments import as_dtype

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


def is_record(dtype: np.dtype[Any]) -> bool:
    """Return whether a dtype is structured, or the plain bytes of a struct."""
    return issubclass(dtype.type, np.void)


def view_code(dtype: np.dtype[Any]) -> int:
    """Return the aclDataType under which the core knows an array, also one of records."""
    code = acl_code(dtype)
    return int(lib.ACL_DT_UNDEFINED) if code is None else code


def has_address_field(dtype: np.dtype[Any]) -> bool:
    """Return whether records have a field of the type that `Module.struct` gives a pointer."""
    fields = [dtype[name].base for name in dtype.names or ()]
    return any(field == np.uint64 or has_address_field(field) for field in fields)


def in_native_order(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Return the same type in this machine's byte order, which is the device's too."""
    # `isnative` overlooks a field that is an array.
    return dtype if dtype.isnative and not dtype.names else dtype.newbyteorder("=")


def stored_dtype(dtype: DTypeLike, name: str = "dtype") -> np.dtype[Any]:
    """Like `device_dtype`, for an array that is only stored, and so may hold records."""
    native = in_native_order(as_dtype(dtype))
    if not is_record(native):
        return device_dtype(native, name)
    if native.hasobject or native.shape or not 0 < native.itemsize < 2**31:
        raise InvalidArgumentError(
            f"{name} is {native}, which a device cannot hold; a record needs fields of a fixed "
            "size and no objects, and the axes of an array belong in its shape",
            code=BAD_OPERATOR_ARGUMENT,
        )
    return native


def require_no_records(dtype: np.dtype[Any], name: str) -> None:
    """Refuse an array of records where an operator needs numbers."""
    if is_record(dtype):
        raise InvalidArgumentError(
            f"{name} holds records of {dtype}, which only copies and your own kernels take; pass "
            "one field, or upload the records' bytes, as from host.view(np.uint8)",
            code=BAD_OPERATOR_ARGUMENT,
        )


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
