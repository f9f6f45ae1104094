"""Any operator through its two C functions, with ndarrays or bare descriptions for tensors."""

import numpy as np
from acl_calls import ACL_DTYPES, NULL, host, new, ok, read

from pyacl_gather.raw import lib


def tensor(shape, dtype="float32", **more):
    """A description without data, which is all that stage one needs."""
    return {"shape": shape, "dtype": dtype, **more}


def storage_of(array):
    return array.base if isinstance(array.base, np.ndarray) else array


class Call:
    """Stage one has run. An ndarray is uploaded with all of its base, and keeps its strides."""

    def __init__(self, acl, name, *arguments):
        self.acl, self.name, self.arguments, self.pointers = acl, name, arguments, {}
        self.converted = [self._convert(argument) for argument in arguments]
        self.plan()

    def plan(self):
        size, executor = new("uint64_t"), new("aclOpExecutor*")
        self.status = getattr(lib, f"{self.name}GetWorkspaceSize")(*self.converted, size, executor)
        self.size, self.executor = size[0], executor[0]
        self.acl.callback(lib.aclDestroyAclOpExecutor, self.executor)
        return self

    def make_repeatable(self):
        return lib.aclSetAclOpExecutorRepeatable(self.executor)

    def run(self):
        """Launch, and return the status of the synchronisation."""
        ok(self.status)
        workspace = self.acl.malloc(self.size) if self.size else NULL
        ok(getattr(lib, self.name)(workspace, self.size, self.executor, NULL))
        return lib.aclrtSynchronizeStream(NULL)

    def result(self):
        """Run, copy the storage of the last argument back, and return that argument."""
        return self.results(1)[0]

    def results(self, count):
        """The same for the last `count` arguments."""
        ok(self.run())
        for storage in map(storage_of, self.arguments[-count:]):
            storage[...] = read(self.pointers[id(storage)], storage.shape, storage.dtype)
        return self.arguments[-count:]

    def _convert(self, value):
        if isinstance(value, dict):
            return self.acl.tensor(**value)
        if isinstance(value, tuple):
            array = lib.aclCreateIntArray(value, len(value))
            self.acl.callback(lib.aclDestroyIntArray, array)
            return array
        if isinstance(value, np.generic):
            held = np.array(value)
            scalar = lib.aclCreateScalar(host(held), ACL_DTYPES[value.dtype.name])
            self.acl.callback(lib.aclDestroyScalar, scalar)
            return scalar
        if not isinstance(value, np.ndarray):
            return NULL if value is None else value
        storage = storage_of(value)
        if id(storage) not in self.pointers:
            self.pointers[id(storage)] = self.acl.upload(storage)
        return self.acl.tensor(
            value.shape,
            value.dtype.name,
            [stride // value.itemsize for stride in value.strides],
            (value.ctypes.data - storage.ctypes.data) // value.itemsize,
            [storage.nbytes // value.itemsize],
            data=self.pointers[id(storage)],
        )


def scattered(array, rng):
    """The same values, in a view with gaps, an offset and its axes in a random order."""
    order, steps = rng.permutation(array.ndim), rng.integers(1, 3, array.ndim)
    storage = np.ones([array.shape[axis] * steps[axis] + 1 for axis in order], array.dtype)
    view = storage[(*(slice(1, None, steps[axis]) for axis in order), ...)]
    view = view.transpose(np.argsort(order))
    view[...] = array
    return view
