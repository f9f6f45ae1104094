"""Writing where a device index points, and never outside the target."""

from __future__ import annotations

from ...runtime.device import backend
from ...runtime.view import View
from . import copies, index_rules
from .indices import Bounds
from .queue import Queue


def safe_index(
    queue: Queue,
    index: View,
    bounds: Bounds,
    check_indices: bool | None,
    operator: str,
    *,
    allow_negative: bool = False,
) -> View:
    """Return the index as a scatter gets it: checked as for a gather, and contiguous.

    The check on the device stops nothing, so the values are also clamped to the axis.
    """
    arch, size = backend().arch, bounds.sizes[0]
    if size == 0:
        raise IndexError(f"index has entries, but axis {bounds.first_axis} has size 0")
    if check_indices is None and index_rules.can_check_on_device(arch, bounds, index):
        rule = index_rules.index_rule(arch, bounds, place=0, counts_from_end=allow_negative)
        clamped = queue.empty(index.layout.shape, index.dtype)
        lowest, label = -size if allow_negative else 0, f"aclnnClamp for {operator}"
        index_rules.clamp(queue, index, size, clamped, lowest, rule=rule, label=label)
        return clamped
    if check_indices is None or check_indices:
        index_rules.check_on_host(bounds, index, allow_negative=allow_negative)
    # For a broadcast index, a device takes other kernels, which assume more than they check.
    return copies.contiguous(queue, index)
