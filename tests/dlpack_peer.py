"""The other side of DLPack, written with ctypes from the standard's struct layouts."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_void_p

DELETER = ctypes.CFUNCTYPE(None, c_void_p)


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


class Legacy(ctypes.Structure):
    _fields_ = [("tensor", Tensor), ("manager", c_void_p), ("deleter", DELETER)]


class Versioned(ctypes.Structure):
    _fields_ = [
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", DELETER),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    ]


def python_api(name, *signature):
    return ctypes.PYFUNCTYPE(*signature)((name, ctypes.pythonapi))


capsule_name = python_api("PyCapsule_GetName", c_char_p, ctypes.py_object)
_pointer = python_api("PyCapsule_GetPointer", c_void_p, ctypes.py_object, c_char_p)
_rename = python_api("PyCapsule_SetName", ctypes.c_int, ctypes.py_object, c_char_p)
_new = python_api("PyCapsule_New", ctypes.py_object, c_void_p, c_char_p, c_void_p)
NAMES = {Legacy: b"dltensor", Versioned: b"dltensor_versioned"}
USED = {form: b"used_" + name for form, name in NAMES.items()}


def look_into(capsule):
    [form] = [form for form, name in NAMES.items() if name == capsule_name(capsule)]
    managed = form.from_address(_pointer(capsule, NAMES[form]))
    managed.capsule = capsule
    return managed


def consume(capsule):
    """Take a tensor, and return the function that lets go of it."""
    managed = look_into(capsule)
    _rename(capsule, USED[type(managed)])
    return lambda: managed.deleter(ctypes.addressof(managed))


class Producer:
    """Offers float32 memory as torch_npu does, and counts the deleter's calls."""

    def __init__(self, address, shape, strides=None, *, version=None, flags=0, **fields):
        self.deleted, self.streams = 0, []
        self._deleter = DELETER(self._delete)
        self._dims = [None if d is None else (c_int64 * len(d))(*d) for d in (shape, strides)]
        tensor = Tensor(address, 12, 0, len(shape), 2, 32, 1, *self._dims, 0)
        for name, value in fields.items():
            setattr(tensor, name, value)
        self._managed = (
            Versioned(*version, None, self._deleter, flags, tensor)
            if version
            else Legacy(tensor, None, self._deleter)
        )

    def _delete(self, _):
        self.deleted += 1

    def __dlpack_device__(self):
        return self._managed.tensor.device_type, self._managed.tensor.device_id

    def __dlpack__(self, stream=None):
        self.streams.append(stream)
        return _new(ctypes.addressof(self._managed), NAMES[type(self._managed)], None)
