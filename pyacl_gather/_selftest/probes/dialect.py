"""Details of launches and of kernel operations that the vendor does not document."""

from __future__ import annotations

import numpy as np

import pyacl_gather as pg

from ...raw import ffi
from ..cases import SOURCES, Log, needs_kernels
from .aicpu import launcher
from .calls import pointer


def _kernel(name: str) -> pg.Kernel:
    needs_kernels()
    return pg.compile(SOURCES / "vector.asc").kernel(name)


def launch_limits(log: Log) -> None:
    """The statuses of launch and wait for an empty kernel with too many blocks, or too much UB."""
    launch, seen = launcher("launch_idle", "uint32_t, uint32_t"), ffi.new("int32_t[2]")
    # Cut to 16 bits this is 1. A launch of 0 blocks might never end.
    shapes = {"one block": (1, 0), "65537 blocks": (65537, 0)}
    if pg.backend().arch == "dav-3510":
        shapes["1 MB of UB"] = (1, 2**20)
    with pg.Device(), pg.Stream() as stream:
        for name, shape in shapes.items():
            launch(*shape, pointer(stream.handle), seen)
            log.answer(name, list(seen))


def large_arguments(log: Log) -> None:
    """Whether a struct of almost 2 KB reaches a kernel whole."""
    kernel, out = _kernel("last_word"), pg.zeros(1, np.int32)
    kernel({"words": np.arange(496, dtype=np.int32)}, out, blocks=1)
    log.answer("the last of 496 words", int(out.numpy()[0]))


def narrowing(log: Log) -> None:
    """Whether Cast from int32 to int16 saturates."""
    kernel, out = _kernel("narrow"), pg.zeros(64, np.int16)
    kernel(pg.asarray([70_000, -70_000] * 32, np.int32), out, blocks=1)
    log.answer("70000 and -70000", out.numpy()[:2].tolist())


def sum_order(log: Log) -> None:
    """The order in which ReduceSum adds: 2**24 absorbs each 1 that it meets alone."""
    kernel, out = _kernel("sum"), pg.zeros(64, np.float32)
    for place in (0, 21, 63):
        x = np.ones(64, np.float32)
        x[place] = 2**24
        kernel(pg.asarray(x), out, blocks=1)
        log.answer(f"ones that are left, with 2**24 at {place}", int(out.numpy()[0]) - 2**24)


def masks(log: Log) -> None:
    """The lanes of PAT_H and PAT_Q, and what a mask means to asc_gather_datablock."""
    needs_kernels("vector registers", "dav-3510")
    host = np.zeros((5, 64), np.uint32)
    host[0], host[1] = np.arange(1, 65), np.arange(64) % 8 * 32  # Every offset is valid.
    pg.compile(SOURCES / "registers.asc").kernel("masks")(data := pg.asarray(host), blocks=1)
    names = ("PAT_H", "PAT_Q", "the block gather with PAT_VL4")
    for name, lanes in zip(names, data.numpy()[2:] == host[0], strict=True):
        log.answer(name, "".join("01"[lane] for lane in lanes.tolist()))


def reconvergence(log: Log) -> None:
    """Which lanes of a warp are together in and after a branch, and in and after a loop."""
    needs_kernels("SIMT", "dav-3510")
    out = pg.zeros((4, 32), np.uint32)
    pg.compile(SOURCES / "threads.asc").kernel("company")(out, blocks=1, threads=32)
    places = ("in the branch", "after the branch", "in the loop", "after the loop")
    for place, seen in zip(places, out.numpy(), strict=True):
        log.answer(place, [f"{mask:08x}" for mask in seen[:4]])


CASES = (launch_limits, large_arguments, narrowing, sum_order, masks, reconvergence)
