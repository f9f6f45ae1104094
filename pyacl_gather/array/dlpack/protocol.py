"""DLPack's capsules, and its numbers for devices and dtypes."""

from __future__ import annotations

import ctypes
import weakref
from typing import Any, NamedTuple

from ..._toolkit.extension import ffi, lib
from ...runtime import core
from ...runtime.arguments import as_shape
from ...runtime.layout import Layout
from ...runtime.memory import Block

VERSION = (1, 1)
CPU = 1
EXTENSION_DEVICE = 12  # The only type that torch_npu takes.
HOST_TYPES = (CPU, 3, 11)  # Memory that CUDA or ROCm has pinned is the host's too.
NPU_TYPES = (EXTENSION_DEVICE, 21)
READ_ONLY, IS_COPIED = 1, 2
BASE_ALIGNMENT = 32  # What aclCreateTensor demands.

#: The type code and the bits of each dtype.
DTYPES = {
    **{f"int{bits}": (0, bits) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (1, bits) for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (2, bits) for bits in (16, 32, 64)},
    "bfloat16": (4, 16),
    "complex64": (5, 64),
    "complex128": (5, 128),
    "bool": (6, 8),
    "float8_e4m3fn": (10, 8),
    "float8_e5m2": (12, 8),
    "float8_e8m0fnu": (14, 8),
}

#: What we have lent, by address, so that it is recognised when it comes back.
lent_blocks: weakref.WeakValueDictionary[int, Block] = weakref.WeakValueDictionary()


def _python_function(name: str, result: Any, *parameters: Any) -> Any:
    """Bind a function of Python's C API, leaving alone the prototypes that all of ctypes shares."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


_Object, _Address, _Text = ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p
_new = _python_function("PyCapsule_New", _Object, _Address, _Address, _Address)
_has_name = _python_function("PyCapsule_IsValid", ctypes.c_int, _Object, _Text)
_pointer = _python_function("PyCapsule_GetPointer", _Address, _Object, _Text)
_rename = _python_function("PyCapsule_SetName", ctypes.c_int, _Object, _Address)


def _name(versioned: bool) -> bytes:
    return b"dltensor_versioned" if versioned else b"dltensor"


def _lasting(name: bytes) -> int:
    """Return a C string for a capsule, which does not copy its name."""
    return core.to_int(lib.pg_intern(name))


class Managed(NamedTuple):
    """A tensor with its deleter, in either of DLPack's two forms."""

    struct: Any
    versioned: bool

    @classmethod
    def at(cls, address: Any, versioned: bool) -> Managed:
        """Return the one at an address."""
        ctype = "pg_dl_versioned*" if versioned else "pg_dl_legacy*"
        return cls(ffi.cast(ctype, address), versioned)

    @classmethod
    def inside(cls, capsule: object) -> Managed | None:
        """Look into a capsule. None if it is no DLPack capsule, or has been consumed."""
        for versioned in (True, False):
            if _has_name(capsule, _name(versioned)):
                return cls.at(_pointer(capsule, _name(versioned)), versioned)
        return None

    def layout(self) -> Layout:
        """Return the shape and the strides, from the first element on."""
        tensor = self.struct.tensor
        dense = Layout.dense(as_shape(tuple(tensor.shape[axis] for axis in range(tensor.ndim))))
        if not tensor.strides or not dense.size:
            return dense
        steps = (tensor.strides[axis] if size > 1 else 1 for axis, size in enumerate(dense.shape))
        return Layout(dense.shape, tuple(steps))

    def wrap(self) -> object:
        """Return a capsule, which calls the deleter unless it is consumed."""
        destructor = core.to_int(ffi.addressof(lib, "pg_dlpack_destroy_capsule"))
        return _new(core.to_int(self.struct), _lasting(_name(self.versioned)), destructor)

    def consume(self, capsule: object) -> None:
        """Take over the capsule's duty to call the deleter."""
        _rename(capsule, _lasting(b"used_" + _name(self.versioned)))

    def delete(self) -> None:
        """Call the deleter."""
        lib.pg_dlpack_delete(*self)
