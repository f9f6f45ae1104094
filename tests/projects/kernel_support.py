"""Operator kernels without host code: a definition made by hand, and a way to launch them."""

import ctypes
import textwrap

import numpy as np

import pyacl_gather as pg
from pyacl_gather._opproject.definition import Definition, Parameter
from pyacl_gather._opproject.kernel_source import KernelSource, kernel_compiler
from pyacl_gather._opproject.project import Project

SOC = "Ascend910B1"
FLOAT, HALF, INT32, ND, NCHW = 0, 1, 3, 2, 0
SYSTEM_WORKSPACE = 16 << 20


def write_project(root, files, options=()):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(textwrap.dedent(text))
    return Project(root, SOC, (), root / "op_kernel", tuple(options))


def define(name="probe", x=(FLOAT,), y=None, formats=None):
    """An operator with the input x and the output y."""
    formats = formats or (ND,) * len(x)
    return Definition(
        type=name.title(),
        inputs=(Parameter("x", "required", x, formats),),
        outputs=(Parameter("y", "required", y or x, formats),),
        attributes=(),
        chips=("ascend910b",),
        chip="ascend910b",
        columns=len(x),
        kernel_columns=tuple(range(len(x))),
        kernel_file=name,
        kernel_function=name,
    )


def read(root, text, definition=None, column=0):
    """What the preprocessor alone tells of a kernel."""
    definition = definition or define()
    project = write_project(root, {"op_kernel/probe.cpp": text})
    return KernelSource(kernel_compiler(project, definition), definition, column)


class _Arguments(ctypes.Structure):
    _fields_ = (
        ("blocks", ctypes.c_uint32),
        ("dynamic_ub_bytes", ctypes.c_size_t),
        *((name, ctypes.c_void_p) for name in ("stream", "tensors", "workspace", "tiling")),
        ("tiling_bytes", ctypes.c_size_t),
    )


class _Entry(ctypes.Structure):
    _fields_ = (
        ("key", ctypes.c_uint64),
        ("launch", ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_uint64, ctypes.POINTER(_Arguments))),
    )


class _Library(ctypes.Structure):
    _fields_ = (
        ("abi", ctypes.c_char_p),
        ("tensor_count", ctypes.c_size_t),
        ("entry_count", ctypes.c_size_t),
        ("entries", ctypes.POINTER(_Entry)),
    )


def run(path, key, x, y, tiling, blocks=1):
    """Launch one key of a library as the executor would, and return y."""
    library = _Library.in_dll(ctypes.CDLL(str(path)), "pyacl_kernel_library")
    (entry,) = (each for each in library.entries[: library.entry_count] if each.key == key)
    arrays = [pg.asarray(x), pg.asarray(y)]
    workspace = pg.empty(SYSTEM_WORKSPACE + 64, "u1")
    data = pg.asarray(np.frombuffer(bytes(tiling).ljust(256, b"\0"), "u1"))
    tensors = (ctypes.c_void_p * 2)(*(each.ptr for each in arrays))
    with pg.Stream() as stream:
        pointers = stream.handle, ctypes.addressof(tensors), workspace.ptr, data.ptr
        assert entry.launch(key, _Arguments(blocks, 0, *pointers, len(bytes(tiling)))) == 0
        stream.synchronize()
    return arrays[1].numpy()
