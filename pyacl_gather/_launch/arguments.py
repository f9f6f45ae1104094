"""Python values become the bytes of C arguments. Whatever does not fit is refused by name."""

from __future__ import annotations

import ctypes
import functools
import math
import reprlib
import struct
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from .._toolkit.extension import ffi, lib
from ..array.device_array import DeviceArray
from ..array.dlpack.torch_npu import is_tensor
from ..errors import ArgumentTypeError, InvalidArgumentError
from ..runtime import core
from ..runtime.arguments import as_int
from ..runtime.device import Device
from ..runtime.layout import Layout
from ..runtime.memory import DeviceMemory
from .types import Array, CType, DType, Pointer, Scalar, Struct, leaves, members

#: The native view behind each pointer so far, and by id each device with one pointer's name.
Views = list[Any]
Devices = dict[int, tuple[str, Device]]
Converter = Callable[[Any, Views, Devices], bytes]


class _Tiling:
    """Stands for the pointer to a launch's tiling, in the arguments of `TilingPipeline.submit`."""

    #: What a NumPy record stores for it. No memory is there.
    ADDRESS = 2**63 - 64
    #: The native core knows it as a view without a block.
    VIEW = ffi.new("pg_view*")

    def __int__(self) -> int:
        return self.ADDRESS

    def __repr__(self) -> str:
        return "TILING"

    def __reduce__(self) -> str:
        return "TILING"  # A copy of a dict of arguments has the same object.


TILING = _Tiling()


class RangeError(InvalidArgumentError, OverflowError):
    """A number does not fit its C type."""


def converter(ctype: CType, name: str, width: int = 0) -> Converter:
    """Return the function that packs one argument, which takes up at least `width` bytes."""
    width = max(width, ctype.size)
    if isinstance(ctype, Pointer):
        return _pointer(ctype, name, width)
    if isinstance(ctype, Scalar):
        return (_integer if ctype.dtype.kind in "biu" else _real)(ctype.dtype, name, width)
    return _aggregate(ctype, name, width)


@functools.lru_cache(maxsize=1024)
def is_contiguous(layout: Layout) -> bool:
    """Return `layout.is_contiguous`, sooner."""
    return layout.is_contiguous


def _pointer(ctype: Pointer, name: str, width: int) -> Converter:
    element, blank = ctype.element, bytes(width)

    def convert(value: Any, views: Views, devices: Devices) -> bytes:
        if isinstance(value, DeviceArray):
            view = value._view or value._open()
            if view.dtype is not element and element is not None and view.dtype != element:
                raise ArgumentTypeError(
                    f"{name} is an array of {view.dtype}, but the parameter points to {element}; "
                    f"pass an array of {element}"
                )
            if not is_contiguous(view.layout):
                raise InvalidArgumentError(
                    f"{name} is not contiguous (shape {value.shape}, strides {value.strides}), "
                    "and a kernel gets only its address; copy it into a new array first"
                )
            block, native = view.block, view.native
        elif value is TILING:
            views.append(TILING.VIEW)
            return blank
        elif isinstance(value, DeviceMemory):
            block, native = value._extent()
        elif value is None or isinstance(value, ctypes.c_void_p):
            views.append(ffi.NULL)
            return blank if value is None else bytes(value).ljust(width, b"\0")
        else:
            raise not_device_memory(value, name)
        views.append(native)
        devices[block.device._id] = name, block.device
        return blank

    return convert


def not_device_memory(value: Any, name: str) -> ArgumentTypeError:
    """Build the error for what cannot be a pointer argument."""
    if is_tensor(value):
        return ArgumentTypeError(
            f"{name} is a tensor on {value.device}{' that is lazily negated' * value.is_neg()}; "
            f"pass {name}.{'resolve_neg' if value.is_neg() else 'npu'}()"
        )
    if isinstance(value, np.ndarray | list | bytes | bytearray | memoryview):
        return ArgumentTypeError(
            f"{name} is a host array ({type(value).__name__}), which a kernel cannot reach; "
            f"pass a DeviceArray, such as asarray({name})"
        )
    return ArgumentTypeError(
        f"{name} is {reprlib.repr(value)}, but the parameter is a pointer; pass a DeviceArray, "
        "a DeviceBuffer or None"
    )


def _integer(dtype: DType, name: str, width: int) -> Converter:
    is_bool = dtype.kind == "b"
    low, high = (0, 1) if is_bool else (np.iinfo(dtype).min, np.iinfo(dtype).max)

    def convert(value: Any, views: Views, devices: Devices) -> bytes:
        if type(value) is not int:
            if is_bool and isinstance(value, bool | np.bool_):
                value = int(value)
            value = as_int(value, name)
        if not low <= value <= high:
            raise RangeError(
                f"{name} is {value}, which does not fit {dtype}; pass one in [{low}, {high}]"
            )
        return int.to_bytes(value, width, "little", signed=value < 0)

    return convert


def _real(dtype: DType, name: str, width: int) -> Converter:
    padding = bytes(width - dtype.itemsize)
    code = {"float16": "e", "float32": "f", "float64": "d"}.get(dtype.name)
    # NumPy is slower, but also knows bfloat16.
    pack = struct.Struct(f"<{code}{len(padding)}x").pack if code else None

    def convert(value: Any, views: Views, devices: Devices) -> bytes:
        if type(value) is not float:
            is_narrow = isinstance(value, np.generic) and value.dtype.name == "bfloat16"
            if isinstance(value, bool) or not (isinstance(value, Real) or is_narrow):
                raise ArgumentTypeError(f"{name} is {reprlib.repr(value)}; pass a number")
        try:
            if pack:
                return pack(float(value))
            with np.errstate(over="ignore"):
                number = dtype.type(float(value))
            if math.isfinite(number) or not math.isfinite(value):
                return bytes(number.tobytes()) + padding
        except OverflowError:
            pass
        raise RangeError(f"{name} is {reprlib.repr(value)}, which does not fit {dtype}")

    return convert


def _aggregate(ctype: Array | Struct, name: str, width: int) -> Converter:
    parts = [(part.offset, converter(part.type, name + part.name)) for part in members(ctype)]
    pointers = [leaf for leaf in leaves(ctype, name) if isinstance(leaf.type, Pointer)]
    dtype = ctype.dtype
    names = dict.fromkeys(dtype.names or ()).keys()

    def convert(value: Any, views: Views, devices: Devices) -> bytes:
        if isinstance(ctype, Array):
            values = _items(ctype, name, value)
        elif type(value) is dict and names and value.keys() == names:
            values = [value[field] for field in names]
        elif (record := _record(ctype, dtype, name, value)) is not None:
            for field, offset, _ in pointers:
                address = int.from_bytes(record[offset : offset + 8], "little")
                views.append(TILING.VIEW if address == TILING.ADDRESS else ffi.NULL)
                if address not in (0, TILING.ADDRESS):
                    device = _device_at(address, field)
                    devices[device._id] = field, device
            return record.ljust(width, b"\0")
        else:
            values = _fields(ctype, name, value)
        packed = bytearray(width)
        for (offset, convert_part), part in zip(parts, values):  # noqa: B905 (strict is slow)
            data = convert_part(part, views, devices)
            packed[offset : offset + len(data)] = data
        return bytes(packed)

    return convert


def _device_at(address: int, name: str) -> Device:
    if (number := core.fetch("int", lib.pg_device_at, address)) < 0:
        raise InvalidArgumentError(
            f"{name} is {address:#x}, which is in no open DeviceArray or DeviceBuffer; pass the "
            ".ptr of one, or for another library's device memory a ctypes.c_void_p in a dict"
        )
    return Device(number)


def _items(ctype: Array, name: str, value: Any) -> Sequence[Any]:
    if not isinstance(value, Sequence | np.ndarray) or getattr(value, "ndim", 1) == 0:
        raise ArgumentTypeError(f"{name} is {reprlib.repr(value)}; pass {ctype.length} values")
    if len(value) != ctype.length:
        raise InvalidArgumentError(f"{name} has {len(value)} values; pass {ctype.length}")
    return list(value)


def _record(ctype: Struct, dtype: DType, name: str, value: Any) -> bytes | None:
    """Return the bytes of a value that is laid out as the struct already."""
    is_numpy = isinstance(value, np.ndarray | np.void)
    if ctype.fields is not None:
        return value.tobytes() if is_numpy and value.size == 1 and value.dtype == dtype else None
    data = value.tobytes() if is_numpy and not value.dtype.hasobject else value
    if not isinstance(data, bytes | bytearray) or len(data) != ctype.size:
        raise ArgumentTypeError(
            f"{name} is {reprlib.repr(value)}, but {ctype.name} has members that cannot be set by "
            f"name, such as a union or bit-fields; pass its {ctype.size} bytes"
        )
    return bytes(data)


def _fields(ctype: Struct, name: str, value: Any) -> Sequence[Any]:
    names = [field.name for field in ctype.fields or ()]
    if isinstance(value, np.ndarray | np.void) and value.dtype.names and value.size == 1:
        record = np.asarray(value).reshape(())[()]
        value = {field: record[field] for field in value.dtype.names}
    if isinstance(value, tuple) and len(value) == len(names):
        value = dict(zip(getattr(value, "_fields", names), value, strict=True))
    if not isinstance(value, Mapping):
        raise ArgumentTypeError(
            f"{name} is {reprlib.repr(value)}; pass a dict or a NumPy record with the fields of "
            f"{ctype.name}: {', '.join(names)}"
        )
    problems = [f"has the unknown field {key!r}" for key in value if key not in names]
    problems += [f"lacks the field {key!r}" for key in names if key not in value]
    if problems:
        raise InvalidArgumentError(
            f"{name} {' and '.join(problems)}; {ctype.name} has {', '.join(names) or 'none'}"
        )
    return [value[key] for key in names]
