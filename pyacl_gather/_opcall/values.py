"""Python values become the words of an operator's parameters. See `pg_operator` in core.h."""

from __future__ import annotations

import functools
import reprlib
import struct
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from .._toolkit.extension import lib
from ..errors import (
    BAD_OPERATOR_ARGUMENT,
    NULL_OPERATOR_ARGUMENT,
    ArgumentTypeError,
    InvalidArgumentError,
)
from ..runtime.arguments import as_int
from ..runtime.dtypes import acl_code, device_dtype, require_no_records
from ..runtime.view import HasView, View

#: The value of a pointer that is to be null.
ABSENT = -1
NUMBER = "v"


class ValueType(NamedTuple):
    """A C type other than tensors: its letter, and how to make the words from a value and name."""

    kind: str
    encode: Callable[[Any, str], list[int]]


class ExactScalar(NamedTuple):
    """A number that becomes an aclScalar of its own dtype."""

    value: np.generic


def as_int64(value: object, name: str) -> int:
    """Return an integer parameter."""
    number = value if type(value) is int else as_int(value, name, BAD_OPERATOR_ARGUMENT)
    if not -(2**63) <= number < 2**63:
        raise _misfit(name, number, "64 bits")
    return number


def as_tensor(value: object, name: str) -> View:
    """Return a tensor parameter."""
    if isinstance(value, HasView | View):
        view = value if isinstance(value, View) else value._open()
        require_no_records(view.dtype, name)
        return view
    require_present(value, name)
    raise ArgumentTypeError(
        f"{name} is a {type(value).__name__}; pass a DeviceArray, such as asarray({name})",
        code=BAD_OPERATOR_ARGUMENT,
    )


def require_present(value: object, name: str, wanted: str = "an array") -> None:
    """Refuse None, with the code that stage one has for a null tensor."""
    if value is None:
        raise InvalidArgumentError(f"{name} is None; pass {wanted}", code=NULL_OPERATOR_ARGUMENT)


def members(value: Any, name: str, wanted: str) -> dict[str, Any]:
    """Return the members of a list, under names such as ``x[0]``."""
    is_list = isinstance(value, Sequence) and not isinstance(value, str | bytes)
    if not is_list and not (isinstance(value, np.ndarray) and value.ndim == 1):
        raise _wrong_type(name, value, f"a list of {wanted}")
    return {f"{name}[{position}]": member for position, member in enumerate(value)}


def _wrong_type(name: str, value: object, wanted: str) -> ArgumentTypeError:
    return ArgumentTypeError(
        f"{name} is {reprlib.repr(value)}; pass {wanted}", code=BAD_OPERATOR_ARGUMENT
    )


def _misfit(name: str, value: object, room: str) -> InvalidArgumentError:
    is_huge = isinstance(value, int) and value.bit_length() > 256  # Python may not print it.
    return InvalidArgumentError(
        f"{name} is {'a huge integer' if is_huge else value}, which does not fit in {room}",
        code=BAD_OPERATOR_ARGUMENT,
    )


def _words(data: bytes) -> list[int]:
    return memoryview(data + bytes(-len(data) % 8)).cast("q").tolist()


def _integer(dtype: str, value: Any, name: str) -> list[int]:
    number, limits = as_int(value, name, BAD_OPERATOR_ARGUMENT), np.iinfo(dtype)
    if not limits.min <= number <= limits.max:
        raise _misfit(name, number, f"{limits.dtype}; pass one in [{limits.min}, {limits.max}]")
    return [number - 2**64 if number >= 2**63 else number]


def _bool(value: Any, name: str) -> bytes:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise _wrong_type(name, value, "True or False")
    return bytes([bool(value)])


def _is_real(value: Any) -> bool:
    is_narrow = isinstance(value, np.generic) and value.dtype.name.startswith(("bfloat", "float8"))
    return is_narrow or (isinstance(value, Real) and not isinstance(value, bool))


def _real(code: str, value: Any, name: str) -> bytes:
    if not _is_real(value):
        raise _wrong_type(name, value, "a number")
    try:
        return struct.pack(f"<{code}", float(value))
    except OverflowError:
        raise _misfit(name, value, "a float" if code == "f" else "a double") from None


def _int64(value: Any, name: str) -> bytes:
    return struct.pack("<q", as_int64(value, name))


def _scalar(value: Any, name: str) -> bytes:
    """Widen to the four types that torch_npu sends, which every operator therefore takes."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, ExactScalar):
        dtype, data = acl_code(value.value.dtype), value.value.tobytes()
    elif isinstance(value, bool | np.bool_):
        dtype, data = lib.ACL_BOOL, _bool(value, name)
    elif isinstance(value, Integral):
        dtype, data = lib.ACL_INT64, _int64(value, name)
    elif _is_real(value):
        dtype, data = lib.ACL_DOUBLE, _real("d", value, name)
    elif isinstance(value, complex | np.complexfloating):
        dtype, data = lib.ACL_COMPLEX128, struct.pack("<dd", value.real, value.imag)
    else:
        raise _wrong_type(name, value, "a number or a bool")
    return struct.pack("<q16s", dtype, data)


def _data_type(value: Any, name: str) -> list[int]:
    if isinstance(value, Integral):
        return _integer("int32", value, name)
    try:
        code = None if value is None else acl_code(device_dtype(value, name))
    except ArgumentTypeError:
        code = None
    if code is None:
        raise _wrong_type(name, value, "a dtype such as np.float32, or an aclDataType's number")
    return [code]


def _text(value: Any, name: str) -> list[int]:
    try:
        data = value.encode() if isinstance(value, str) else value
    except UnicodeEncodeError:
        data = None
    if not isinstance(data, bytes) or b"\0" in data:
        raise _wrong_type(name, value, "a str that UTF-8 can hold, without NUL characters")
    return [len(data), *_words(data + b"\0")]


def _number(pack: Callable[[Any, str], bytes]) -> ValueType:
    return ValueType(NUMBER, lambda value, name: _words(pack(value, name)))


def _array(kind: str, pack: Callable[[Any, str], bytes], wanted: str) -> ValueType:
    def encode(value: Any, name: str) -> list[int]:
        items = [pack(item, each) for each, item in members(value, name, wanted).items()]
        return [len(items), *_words(b"".join(items))]

    return ValueType(kind, encode)


_float, _double = functools.partial(_real, "f"), functools.partial(_real, "d")
_INTEGERS = {
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **dict.fromkeys(("int", "aclFormat"), "int32"),
    **dict.fromkeys(("unsigned", "unsigned int"), "uint32"),
    **dict.fromkeys(("long", "long long"), "int64"),
    **dict.fromkeys(("size_t", "unsigned long", "unsigned long long"), "uint64"),
}
VALUE_TYPES: dict[str, ValueType] = {
    **{c: ValueType(NUMBER, functools.partial(_integer, dtype)) for c, dtype in _INTEGERS.items()},
    "bool": _number(_bool),
    "float": _number(_float),
    "double": _number(_double),
    "aclDataType": ValueType(NUMBER, _data_type),
    "char*": ValueType("c", _text),
    "aclScalar*": ValueType("s", lambda value, name: [1, *_words(_scalar(value, name))]),
    "aclScalarList*": _array("S", _scalar, "numbers"),
    "aclIntArray*": _array("I", _int64, "integers"),
    "aclFloatArray*": _array("F", _float, "numbers"),
    "aclBoolArray*": _array("B", _bool, "bools"),
}
