"""What the check of a device index asks of it on each chip, and the check on the host."""

from __future__ import annotations

import functools
import reprlib
from typing import Any

import numpy as np

from ..._opcall.operators import built_in_operator
from ..._toolkit.chip_table import ARCHITECTURES
from ..._toolkit.extension import ffi, lib
from ...errors import ArgumentTypeError
from ...runtime.view import View
from .. import transfer
from .indices import Bounds
from .queue import Queue

NO_RULE = ffi.NULL

_REGBASE = {name for name, arch in ARCHITECTURES.items() if arch.is_regbase}
_INEXACT = {name for name, arch in ARCHITECTURES.items() if arch.rounds_int64_extremes}
_MOST_EXACT_FLOAT = 2**24


def as_choice(check_indices: object) -> bool:
    """Return whether a `check_indices` argument asks for a check at the call."""
    if check_indices is not None and check_indices not in (True, False):
        raise ArgumentTypeError(
            f"check_indices is {reprlib.repr(check_indices)}; pass None, True or False"
        )
    return bool(check_indices)


def counts_from_end(arch: str, operator: str, x: View, axis: int | None, index: View) -> bool:
    """Return whether this chip's operator adds the axis' size to a negative index."""
    if operator in ("aclnnGatherV2", "aclnnTake", "aclnnGatherNd"):
        return True
    if operator == "aclnnGather":
        # Whole rows under a broadcast index go to the kernel of aclnnGatherV2.
        are_rows = index.layout.strides == (1, 0) and index.layout.shape[1:] == x.layout.shape[1:]
        on_ai_core = x.dtype not in (np.float64, np.bool_)
        return (are_rows and axis == 0) or (arch not in _REGBASE and on_ai_core)
    on_ai_cpu = x.dtype == np.float64 or x.dtype.kind == "c"
    return arch not in _REGBASE and on_ai_cpu


def can_check_on_device(arch: str, bounds: Bounds, index: View) -> bool:
    """Return whether the chip's operators can tell every good index from every bad one."""
    is_exact = arch not in _INEXACT or max(bounds.sizes) < _MOST_EXACT_FLOAT
    is_in_reach = arch in _REGBASE or index.layout.without_repeats().size < 2**31
    return is_exact and is_in_reach and len(bounds.sizes) <= lib.PG_MOST_COORDINATES


def check_on_host(bounds: Bounds, index: View, *, allow_negative: bool) -> None:
    """Wait for a device index, and raise `IndexError` for a bad value."""
    distinct = index.with_layout(index.layout.without_repeats())
    bounds.check(transfer.to_numpy(distinct), allow_negative=allow_negative)


@functools.lru_cache(maxsize=256)
def index_rule(
    arch: str, bounds: Bounds, *, name: str = "index", place: int = 1, counts_from_end: bool
) -> Any:
    """Return the core's `pg_index_rule`. `place` tells which of the call's arrays the index is."""
    return ffi.new(
        "pg_index_rule*",
        {
            "cast": built_in_operator("aclnnCast").native,
            "max": built_in_operator("aclnnMaxDim").native,
            "min": built_in_operator("aclnnMinDim").native,
            "name": lib.pg_intern(name.encode()),
            "place": place,
            "reduces_int32": arch in _REGBASE,
            "counts_from_end": counts_from_end,
            "first_axis": -1 if bounds.first_axis is None else bounds.first_axis,
            "count": len(bounds.sizes),
            "sizes": bounds.sizes,
        },
    )


def clamp(queue: Queue, index: View, size: int, out: View, lowest: int = 0, **check: Any) -> None:
    """Write the nearest values in ``[lowest, size)`` to `out`. `check` is for `Queue.call`."""
    queue.call("aclnnClamp", index, lowest, min(size - 1, np.iinfo(index.dtype).max), out, **check)
