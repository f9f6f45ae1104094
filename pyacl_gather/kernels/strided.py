"""A queued copy between views of any layout. ACL has none that does not wait."""

from __future__ import annotations

import functools
import math

from .._launch.submission import Call, Launcher
from ..runtime.arguments import MAX_RANK
from ..runtime.device import backend
from ..runtime.layout import Ints
from ..runtime.view import View
from .grid import blocks_for, vector_cores
from .launchers import shipped_launcher

# What a row costs at least: in UB each starts on 32 bytes.
_LEAST_ROW_BYTES = 32


def strided_copy(out: View, x: View) -> Call:
    """Return the kernel's call, for views of one shape and dtype that are not empty."""
    chip = backend()
    shape, strides = x.layout.shape, (x.byte_strides, out.byte_strides)
    cores = vector_cores(chip.soc, x.block.device)
    launcher, packed = _packed(chip.arch, cores, shape, x.dtype.itemsize, *strides)
    return launcher, packed, [x.native, out.native]


@functools.lru_cache(maxsize=256)
def _packed(
    arch: str, cores: int, shape: Ints, row_bytes: int, x_strides: Ints, out_strides: Ints
) -> tuple[Launcher, bytes]:
    axes = []
    for size, x_stride, out_stride in reversed([*zip(shape, x_strides, out_strides, strict=True)]):
        if x_stride == out_stride == row_bytes:
            row_bytes *= size
        elif size > 1:
            axes.append((size, x_stride, out_stride))
    # The kernel takes many rows at once along the first axis, unless that is broadcast.
    axes.sort(key=lambda axis: (axis[1] == 0, -axis[0]))
    sizes, x_steps, out_steps = zip(*axes, *[(1, 0, 0)] * (MAX_RANK - len(axes)), strict=True)
    copy = {
        "row_bytes": row_bytes,
        "rank": len(axes) or 1,
        "sizes": sizes,
        "x_strides": x_steps,
        "out_strides": out_steps,
    }
    blocks = blocks_for(math.prod(sizes) * max(row_bytes, _LEAST_ROW_BYTES), cores)
    launcher = shipped_launcher("copy_strided", "copy_strided.asc", "a copy of a view", arch)
    return launcher, launcher.pack_without_arrays((None, None, copy, blocks))
