"""Thin helpers over the raw C functions. Statuses stay numbers, as the vendor documents them."""

import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

NULL = ffi.NULL
H2H, H2D, D2H, D2D = range(4)
SYNC, PROGRESS, TIME_LINE = 1, 2, 8
ND = 2
A2, P310, A950 = "Ascend910B1", "Ascend310P3", "Ascend950PR_9579"

ACL_DTYPES = {
    "float32": 0,
    "float16": 1,
    "int8": 2,
    "int32": 3,
    "uint8": 4,
    "int16": 6,
    "uint16": 7,
    "uint32": 8,
    "int64": 9,
    "uint64": 10,
    "float64": 11,
    "bool": 12,
    "complex64": 16,
    "complex128": 17,
    "bfloat16": 27,
    "float8_e5m2": 35,
    "float8_e4m3fn": 36,
    "float8_e8m0fnu": 37,
}

DATA = np.arange(1, 129, dtype=np.uint8)
TABLE = np.arange(1, 10, dtype=np.float32).reshape(3, 3)
INDEX = np.array([[0, 2], [1, 0]])
GATHERED = [[1, 8], [4, 2]]

# The executor cache outlives a test, so each Gather gets a storage size that no other has.
_spare_elements = itertools.count(1000)


def error_text():
    text = lib.aclGetRecentErrMsg()
    return ffi.string(text).decode() if text else None


def ok(status):
    assert status == 0, f"{status}: {error_text()}"


def new(ctype="void*"):
    """Room for one result."""
    return ffi.new(f"{ctype}*")


def fetch(ctype, function, *arguments):
    """Call a function whose last parameter receives the result."""
    result = new(ctype)
    ok(function(*arguments, result))
    return result[0]


def create(function, *arguments):
    """Call a function whose first parameter receives a pointer."""
    result = new()
    ok(function(result, *arguments))
    return result[0]


def address(pointer):
    return int(ffi.cast("uintptr_t", pointer))


def host(array):
    return ffi.cast("char*", array.ctypes.data)


def read(pointer, count=DATA.size, dtype=np.uint8):
    """Copy to the host at once, whatever is queued."""
    result = np.zeros(count, dtype)
    ok(lib.aclrtMemcpy(host(result), result.nbytes, pointer, result.nbytes, D2H))
    return result


def fill(pointer, value, stream):
    ok(lib.aclrtMemsetAsync(pointer, DATA.size, value, DATA.size, stream))


def holds(pointer, expected):
    return bool((read(pointer) == expected).all())


def is_busy(stream):
    return fetch("aclrtStreamStatus", lib.aclrtStreamQuery, stream) == 1


def current_context():
    return fetch("void*", lib.aclrtGetCurrentContext)


def on_new_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


@contextlib.contextmanager
def paused(stream):
    """Hold back a stream of device 0's default context."""
    with pg.Stream.from_handle(address(stream)) as borrowed, pg.emulator.paused(borrowed):
        yield


@contextlib.contextmanager
def in_background(function, *arguments):
    """Run a call that may block on a thread that shares this thread's context."""
    with ThreadPoolExecutor(
        1, initializer=lib.aclrtSetCurrentContext, initargs=[current_context()]
    ) as pool:
        yield pool.submit(function, *arguments)


class Objects(contextlib.ExitStack):
    """Makes ACL objects, and releases those that a test has not."""

    def context(self, device=0):
        """A new context, which is now current."""
        self.callback(lib.aclrtSetCurrentContext, current_context())
        context = create(lib.aclrtCreateContext, device)
        self.callback(lib.aclrtDestroyContext, context)
        return context

    def stream(self, priority=0, flags=0):
        stream = create(lib.aclrtCreateStreamWithConfig, priority, flags)
        self.callback(lib.aclrtDestroyStreamForce, stream)
        self.callback(lib.aclrtSetCurrentContext, current_context())
        return stream

    def event(self, kind="ex", flags=SYNC | TIME_LINE):
        if kind == "plain":
            event = create(lib.aclrtCreateEvent)
        else:
            creators = {"flag": lib.aclrtCreateEventWithFlag, "ex": lib.aclrtCreateEventExWithFlag}
            event = create(creators[kind], flags)
        self.callback(lib.aclrtDestroyEvent, event)
        return event

    def block(self, stream):
        """Hold up a stream of the current context, until the returned function is called."""
        gate, opener = self.event("flag"), self.stream()
        ok(lib.aclrtStreamWaitEvent(stream, gate))
        return lambda: ok(lib.aclrtRecordEvent(gate, opener))

    def malloc(self, size):
        pointer = create(lib.aclrtMalloc, size, 0)
        self.callback(lib.aclrtFree, pointer)
        return ffi.cast("char*", pointer)

    def upload(self, array=DATA, spare_bytes=0):
        array = np.ascontiguousarray(array)
        pointer = self.malloc(max(array.nbytes + spare_bytes, 1))
        if array.nbytes:
            ok(lib.aclrtMemcpy(pointer, array.nbytes, host(array), array.nbytes, H2D))
        return pointer

    def pinned(self, array=DATA):
        pointer = create(lib.aclrtMallocHost, array.nbytes)
        self.callback(lib.aclrtFreeHost, pointer)
        ffi.memmove(pointer, array, array.nbytes)
        return ffi.cast("char*", pointer)

    def tensor(
        self,
        shape,
        dtype="float32",
        strides=NULL,
        offset=0,
        storage_shape=None,
        format=ND,
        data=NULL,
    ):
        storage = shape if storage_shape is None else storage_shape
        tensor = lib.aclCreateTensor(
            shape,
            len(shape),
            ACL_DTYPES[dtype],
            strides,
            offset,
            format,
            storage,
            len(storage),
            data,
        )
        assert tensor, error_text()
        self.callback(lib.aclDestroyTensor, tensor)
        return tensor

    def stage_one(self, self_, dim, index, out):
        """Return the status, the workspace size and the executor."""
        size, executor = new("uint64_t"), new("aclOpExecutor*")
        status = lib.aclnnGatherGetWorkspaceSize(self_, dim, index, out, size, executor)
        self.callback(lib.aclDestroyAclOpExecutor, executor[0])
        return status, size[0], executor[0]

    def in_callback(self, function):
        """Return what `function` gives inside a stream callback that has the current context."""
        stream, context, results = self.stream(), current_context(), []

        @ffi.callback("void(void*)")
        def callback(_):
            lib.aclrtSetCurrentContext(context)
            results.append(function())

        ok(lib.aclrtLaunchHostFunc(stream, callback, NULL))
        ok(lib.aclrtSynchronizeStream(stream))
        return results[0]

    def queue_fault(self, stream, bad_index=3):
        gather = Gather(self, index=np.full((2, 2), bad_index))
        ok(gather.launch(gather.plan(), stream))


class Gather:
    """The memory and descriptors of one dense aclnnGather that the executor cache has not seen."""

    def __init__(self, objects, x=TABLE, dim=0, index=INDEX):
        self.objects, self.dim, self.shape, self.dtype = objects, dim, index.shape, x.dtype
        spare = next(_spare_elements)
        self.storage_shape = [x.size + spare]
        self.x_data = objects.upload(x, spare * x.itemsize)
        self.index_data = objects.upload(index)
        self.out_data = objects.upload(np.zeros(index.shape, x.dtype))
        self.x = objects.tensor(
            x.shape, x.dtype.name, storage_shape=self.storage_shape, data=self.x_data
        )
        self.index = objects.tensor(index.shape, index.dtype.name, data=self.index_data)
        self.out = objects.tensor(index.shape, x.dtype.name, data=self.out_data)

    def plan(self):
        status, self.size, executor = self.objects.stage_one(self.x, self.dim, self.index, self.out)
        ok(status)
        self.workspace = self.objects.malloc(self.size) if self.size else NULL
        return executor

    def repeatable(self):
        executor = self.plan()
        ok(lib.aclSetAclOpExecutorRepeatable(executor))
        return executor

    def launch(self, executor, stream=NULL):
        return lib.aclnnGather(self.workspace, self.size, executor, stream)

    def run(self, executor=None):
        """Launch, and return the status of the synchronisation."""
        ok(self.launch(executor or self.plan()))
        return lib.aclrtSynchronizeStream(NULL)

    def result(self):
        return read(self.out_data, self.shape, self.dtype)

    def is_cached(self):
        return lib.aclSetAclOpExecutorRepeatable(self.plan()) == 561000
