"""Calls that take torch_npu's tensors in the place of device arrays."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable, Iterable
from sys import modules
from typing import Any, TypeVar, cast

from .._toolkit.extension import fast_path, ffi, lib
from ..errors import InvalidArgumentError
from . import core
from .device import Device
from .memory import Block

_Function = TypeVar("_Function", bound=Callable[..., Any])
_T = TypeVar("_T")


def takes_tensors(function: _Function) -> _Function:
    """Give `function` a DeviceArray for each NPU tensor, also in its tuples, lists and dicts.

    torch's current stream is then ours too, unless the thread has chosen one. Work on any other
    stream runs after what torch's stream holds, and before what it gets later.
    """

    @functools.wraps(function)
    def call(*args: object, **keywords: object) -> object:
        if "torch_npu" in modules:
            return fast_path.call_with_tensors(function, args, keywords)
        return function(*args, **keywords)

    return cast(_Function, call)


class HeldTensors:
    """The tensors of a plan or a graph, whose launches keep order with torch's stream too."""

    def __init__(self, device: Device, storages: Iterable[Any]) -> None:
        self._device = device
        objects = (ctypes.cast(core.to_int(each), ctypes.py_object).value for each in storages)
        self._addresses = [(storage, storage.data_ptr()) for storage in objects]

    @classmethod
    def among(cls, device: Device, blocks: Iterable[Block]) -> HeldTensors | None:
        """Return those behind these blocks, if any."""
        natives = [block.native for block in blocks if block.is_tensor]
        storages = [core.fetch("void*", lib.pg_block_storage, each) for each in natives]
        return cls(device, storages) if storages else None

    @classmethod
    def in_graph(cls, device: Device, graph: Any) -> HeldTensors | None:
        """Return those of a native graph, if any."""
        count = core.fetch("size_t", lib.pg_graph_storages, graph, ffi.NULL, 0)
        storages = ffi.new("void*[]", count)
        core.fetch("size_t", lib.pg_graph_storages, graph, storages, count)
        return cls(device, storages) if count else None

    def choose_stream(self, stream: _T) -> _T:
        """Return where a launch goes, given its `stream=`."""
        if stream is None:
            stream = fast_path.stream_in_use(self._device) or fast_path.torch_stream(self._device)
        return stream

    def launch(self, target: Any, launch: Callable[[], _T]) -> _T:
        """Call `launch`, which queues work on the native stream `target`."""
        if any(storage.data_ptr() != address for storage, address in self._addresses):
            raise InvalidArgumentError(
                "a tensor of this plan or graph has been resized, and torch has freed its old "
                "memory; plan or capture the work again"
            )
        theirs, device = fast_path.torch_stream(self._device)._open(), self._device._id
        core.call(lib.pg_stream_follow, device, target, theirs)
        try:
            return launch()
        finally:
            core.call(lib.pg_stream_follow, device, theirs, target)
