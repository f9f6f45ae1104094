"""Calls that take torch_npu's tensors in the place of device arrays."""

from __future__ import annotations

import functools
from collections.abc import Callable
from sys import modules
from typing import Any, TypeVar, cast

from .._toolkit.extension import fast_path, lib
from . import core
from .device import Device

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


def stream_for_tensors(stream: _T, device: Device) -> _T:
    """Return where a plan or a graph that holds tensors is launched, given its `stream=`."""
    if stream is None:
        stream = fast_path.stream_in_use(device) or fast_path.torch_stream(device)
    return stream


def in_order_with_torch(device: Device, target: Any, launch: Callable[[], _T]) -> _T:
    """Call `launch`, which queues work on the native stream `target`, as `takes_tensors` would."""
    theirs = fast_path.torch_stream(device)._open()
    core.call(lib.pg_stream_follow, device._id, target, theirs)
    try:
        return launch()
    finally:
        core.call(lib.pg_stream_follow, device._id, theirs, target)
