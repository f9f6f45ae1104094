"""A device array as text. Printing never raises, and leaves a fault for the next wait."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._toolkit.extension import lib
from ..errors import AclError, DeviceFault
from ..runtime import core
from ..runtime.layout import Ints, Layout
from ..runtime.view import View
from ..runtime.waits import may_wait
from . import transfer

_PREFIX = "DeviceArray("


def as_text(view: View, *, is_repr: bool) -> str:
    """Return the values as NumPy prints them, or else a description that says why not."""
    described = view.dtype, view.layout.shape, view.block.device.id
    try:
        if core.fetch("bool", lib.pg_may_have_failed, view.native):
            return without_values(*described, "a fault is pending")
        values, is_summary = _printed_values(view)
    except DeviceFault:
        return without_values(*described, "written by failed work")
    except AclError as error:
        reasons = {lib.ACL_ERROR_RT_STREAM_CAPTURED: "not read in a capture"}
        reason = (
            reasons.get(error.code, "unreadable") if may_wait() else "not read in no_host_wait()"
        )
        return without_values(*described, reason)
    with np.printoptions(threshold=0 if is_summary else values.size):
        if not is_repr:
            return str(values)
        text = np.array2string(values, separator=", ", prefix=_PREFIX)
    shape = f", shape={view.layout.shape}" if is_summary or not values.size else ""
    return f"{_PREFIX}{text}{shape}, dtype={view.dtype}, device={view.block.device.id})"


def without_values(dtype: np.dtype[Any], shape: Ints, device: int, reason: str) -> str:
    """Describe an array whose values cannot be shown."""
    return f"<DeviceArray: {dtype}, shape {shape}, device {device}, {reason}>"


def _printed_values(view: View) -> tuple[NDArray[Any], bool]:
    """Download what NumPy would print. In a summary, one element stands for each gap."""
    options = np.get_printoptions()
    edge = max(options["edgeitems"], 1)
    if view.layout.size <= options["threshold"]:
        return transfer.to_numpy(view), False
    # A long axis becomes two: its ends, and the elements at each.
    axes: list[tuple[int, int]] = []
    for size, stride in view.layout.axes():
        if size > 2 * edge:
            axes.append((2, (size - edge) * stride))
        if size > 1:
            axes.append((edge if size > 2 * edge else size, stride))
    shape, strides = zip(*axes, strict=True) if axes else ((), ())
    edges = transfer.to_numpy(view.with_layout(Layout(shape, strides, view.layout.offset)))
    values = edges.reshape([min(size, 2 * edge) for size in view.layout.shape])
    for axis, size in enumerate(view.layout.shape):
        if size > 2 * edge:
            values = values.take([*range(edge), 0, *range(edge, 2 * edge)], axis)
    return values, True
