"""A library that owns ACL, for what torch_npu cannot show: CANN 8.1, sanitizers, a forced reset.

It initialises ACL, sets stop-on-failure, and keeps launches on the host until a stream's
`npu_stream` is read. At exit it destroys its streams, resets the device and finalises ACL.
"""

import atexit
import ctypes
import sys
from ctypes import byref, c_size_t, c_uint64, c_void_p
from types import SimpleNamespace

import numpy as np

TO_DEVICE, TO_HOST, ON_DEVICE = 1, 2, 3


class Neighbour:
    def __init__(self, library, reset="aclrtResetDevice"):
        self._acl, self._reset = ctypes.CDLL(library), reset
        self.call("aclInit", None)
        self.call("aclrtSetDevice", 0)
        self.context = self.current_context()
        self.stream = Stream(self)
        npu = SimpleNamespace(current_stream=lambda device=0: self.stream)
        sys.modules["torch"] = SimpleNamespace(npu=npu)
        atexit.register(self.shut_down)

    def call(self, function, *args):
        status = getattr(self._acl, function)(*args)
        assert status == 0, f"{function} gave the neighbour {status}"

    def current_context(self):
        context = c_void_p()
        self.call("aclrtGetCurrentContext", byref(context))
        return context.value

    def tensor(self, values):
        """Return the address of new memory that holds these float32 values."""
        host, address = np.array(values, "f4"), c_void_p()
        size = c_size_t(host.nbytes)
        self.call("aclrtMalloc", byref(address), size, 0)
        self.call("aclrtMemcpy", address, size, c_void_p(host.ctypes.data), size, TO_DEVICE)
        return address.value

    def copy(self, dst, src, count):
        """Launch a copy of float32 values, some time."""
        size = c_size_t(4 * count)
        arguments = (c_void_p(dst), size, c_void_p(src), size, ON_DEVICE)
        self.stream.waiting.append(("aclrtMemcpyAsync", *arguments))

    def read(self, address, count):
        self.call("aclrtSynchronizeStream", c_void_p(self.stream.npu_stream))
        host, size = np.empty(count, "f4"), c_size_t(4 * count)
        self.call("aclrtMemcpy", c_void_p(host.ctypes.data), size, c_void_p(address), size, TO_HOST)
        return host.tolist()

    def shut_down(self):
        """Print the statuses, which tell whether somebody has taken what is the neighbour's."""
        acl, stream = self._acl, c_void_p(self.stream.npu_stream)
        acl.aclrtSynchronizeStream(stream)
        print(acl.aclrtDestroyStream(stream), getattr(acl, self._reset)(0), acl.aclFinalize())


class Stream:
    def __init__(self, neighbour):
        self._neighbour, self._handle, self.waiting = neighbour, c_void_p(), []
        neighbour.call("aclrtCreateStream", byref(self._handle))
        neighbour.call("aclrtSetStreamFailureMode", self._handle, c_uint64(1))

    @property
    def npu_stream(self):
        while self.waiting:
            self._neighbour.call(*self.waiting.pop(0), self._handle)
        return self._handle.value
