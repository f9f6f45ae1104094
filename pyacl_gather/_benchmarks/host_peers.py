"""The peers of the `host` suite: aclnnGather by hand in ctypes, and in C++."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, byref, c_int, c_int64, c_uint64, c_void_p
from typing import Any

import pyacl_gather as pg

from ..runtime.core import to_int
from ..runtime.dtypes import ACL_CODES
from ..runtime.lifecycle import running
from .harness import compile_peer

_ND = 2
_INTS = POINTER(c_int64)
_RESULTS = (POINTER(c_uint64), POINTER(c_void_p))
#: The result, then the parameters.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "aclCreateTensor": (
        *(c_void_p, _INTS, c_uint64, c_int, _INTS),
        *(c_int64, c_int, _INTS, c_uint64, c_void_p),
    ),
    "aclDestroyTensor": (c_int, c_void_p),
    "aclnnGatherGetWorkspaceSize": (c_int, c_void_p, c_int64, c_void_p, c_void_p, *_RESULTS),
    "aclnnGather": (c_int, c_void_p, c_uint64, c_void_p, c_void_p),
    "aclSetAclOpExecutorRepeatable": (c_int, c_void_p),
    "aclDestroyAclOpExecutor": (c_int, c_void_p),
    "aclmdlRICaptureBegin": (c_int, c_void_p, c_int),
    "aclmdlRICaptureEnd": (c_int, c_void_p, POINTER(c_void_p)),
    "aclmdlRIExecuteAsync": (c_int, c_void_p, c_void_p),
    "aclmdlRIDestroy": (c_int, c_void_p),
}

# It gets the functions as pointers, so one text serves every toolkit, with no header or library.
_LOOPS = """
typedef long Int;
typedef void* Create(const Int*, Int, int, const Int*, Int, int, const Int*, Int, void*);
typedef int StageOne(void*, Int, void*, void*, Int*, void**);
typedef int StageTwo(void*, Int, void*, void*);

extern "C" int stage_two(Int count, StageTwo* launch, void* workspace, Int size, void* executor,
                         void* stream) {
  int status = 0;
  while (count-- && !status) status = launch(workspace, size, executor, stream);
  return status;
}

extern "C" int sequence(Int count, Create* create, StageOne* plan, StageTwo* launch,
                        int (*destroy)(void*), const Int* shape, const Int* strides,
                        const int* dtypes, void** data, void* workspace, void* stream) {
  int status = 0;
  while (count-- && !status) {
    void *tensors[3], *executor;
    Int size;
    for (int i = 0; i < 3; ++i)
      tensors[i] = create(shape, 2, dtypes[i], strides, 0, 2, shape, 2, data[i]);
    status = plan(tensors[0], 0, tensors[1], tensors[2], &size, &executor);
    if (!status) status = launch(workspace, size, executor, stream);
    for (int i = 0; i < 3; ++i) destroy(tensors[i]);
  }
  return status;
}

extern "C" int graph(Int count, int (*execute)(void*, void*), void* graph, void* stream) {
  int status = 0;
  while (count-- && !status) status = execute(graph, stream);
  return status;
}
"""

#: Makes a number of calls, without waiting for the device.
Loop = Callable[[int], object]


def _require(status: int) -> None:
    if status:
        raise AssertionError(f"a peer's ACL call has failed with {status}")


def _functions() -> dict[str, Any]:
    """Bind the functions of the very libraries that the package uses."""
    toolkit = running()._toolkit
    runtime = ctypes.CDLL(toolkit.library)
    descriptors = ctypes.CDLL(str(path)) if (path := toolkit.install.descriptors) else runtime
    functions = {}
    for name, (result, *parameters) in _PROTOTYPES.items():
        if name.startswith("aclnn"):
            source: Any = to_int(*toolkit.operator_functions(name))
        else:
            source = name, runtime if name.startswith("aclmdl") else descriptors
        functions[name] = ctypes.CFUNCTYPE(result, *parameters)(source)
    return functions


class Peers:
    """Gathers along axis 0 of three dense 2-D arrays of one shape, with all arguments prepared."""

    def __init__(self, arrays: list[pg.DeviceArray], stream: pg.Stream, workspace: int) -> None:
        self._acl = _functions()
        self._stream, self._workspace = c_void_p(stream.handle), c_void_p(workspace)
        rows, columns = arrays[0].shape
        self._shape, self._strides = (c_int64 * 2)(rows, columns), (c_int64 * 2)(columns, 1)
        self._dtypes = [ACL_CODES[array.dtype.name] for array in arrays]
        self._data = [array.ptr for array in arrays]
        self._descriptions = [
            (self._shape, 2, dtype, self._strides, 0, _ND, self._shape, 2, data)
            for dtype, data in zip(self._dtypes, self._data, strict=True)
        ]

    @contextlib.contextmanager
    def loops(self, graph_size: int) -> Iterator[dict[str, Loop]]:
        """Give the loops by name. Those in C++ are left out if there is no compiler."""
        acl, stream = self._acl, self._stream
        with contextlib.ExitStack() as stack:
            launch = (self._workspace, *self._repeatable(stack), stream)
            graph = c_void_p()
            _require(acl["aclmdlRICaptureBegin"](stream, 0))
            self._stage_two(launch, graph_size)
            _require(acl["aclmdlRICaptureEnd"](stream, byref(graph)))
            stack.callback(acl["aclmdlRIDestroy"], graph)
            loops: dict[str, Loop] = {
                "ctypes stage two": lambda count: self._stage_two(launch, count),
                "ctypes sequence": self._sequence,
            }
            if library := compile_peer(_LOOPS):
                steps = ("aclCreateTensor", "aclnnGatherGetWorkspaceSize", "aclnnGather")
                sequence = (
                    *(acl[name] for name in (*steps, "aclDestroyTensor")),
                    *(self._shape, self._strides, (c_int * 3)(*self._dtypes)),
                    *((c_void_p * 3)(*self._data), self._workspace, stream),
                )
                loops["C++ stage two"] = _loop(library.stage_two, acl["aclnnGather"], *launch)
                loops["C++ sequence"] = _loop(library.sequence, *sequence)
                loops["C++ graph"] = _loop(
                    library.graph, acl["aclmdlRIExecuteAsync"], graph, stream
                )
            yield loops

    def _repeatable(self, stack: contextlib.ExitStack) -> tuple[c_uint64, c_void_p]:
        """Plan on a thread of its own, whose executor cache is empty."""
        acl, size, executor = self._acl, c_uint64(), c_void_p()
        x, index, out = tensors = [acl["aclCreateTensor"](*each) for each in self._descriptions]
        for tensor in tensors:
            stack.callback(acl["aclDestroyTensor"], tensor)

        def plan() -> None:
            with pg.Device(0):
                _require(acl["aclnnGatherGetWorkspaceSize"](x, 0, index, out, size, executor))
                _require(acl["aclSetAclOpExecutorRepeatable"](executor))

        stack.enter_context(ThreadPoolExecutor(1)).submit(plan).result()
        stack.callback(acl["aclDestroyAclOpExecutor"], executor)
        return size, executor

    def _stage_two(self, arguments: tuple[Any, ...], count: int) -> None:
        launch = self._acl["aclnnGather"]
        workspace, size, executor, stream = arguments
        for _ in range(count):
            launch(workspace, size, executor, stream)

    def _sequence(self, count: int) -> None:
        create, destroy = self._acl["aclCreateTensor"], self._acl["aclDestroyTensor"]
        plan, launch = self._acl["aclnnGatherGetWorkspaceSize"], self._acl["aclnnGather"]
        first, second, third = self._descriptions
        workspace, stream, size, executor = self._workspace, self._stream, c_uint64(), c_void_p()
        size_place, executor_place = byref(size), byref(executor)
        for _ in range(count):
            x, index, out = create(*first), create(*second), create(*third)
            status = plan(x, 0, index, out, size_place, executor_place)
            if status := status or launch(workspace, size, executor, stream):
                _require(status)
            destroy(x)
            destroy(index)
            destroy(out)


def _loop(function: Any, *arguments: object) -> Loop:
    return lambda count: _require(function(c_int64(count), *arguments))
