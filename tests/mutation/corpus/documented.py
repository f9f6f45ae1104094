"""The whole, correct kernels in docs that are no copies of others."""

import numpy as np

import pyacl_gather as pg

from ..cases import Empty, launch, on_device, tiled, values
from ..program import BOTH, ONLY_3510, Program
from .examples import refused


def first_kernel(source):
    kernel = pg.compile(source).kernel("twice")
    for count in (100, 128):
        yield launch(kernel, values(count), Empty(count), count, blocks=2)


def tiling_tutorial(source, tiler_source):
    module = pg.compile(tiler_source, source)
    tiler, kernel = module.kernel("tiler", args="TilerArgs"), module.kernel("twice")
    for length, count in (9001, 9001), (4096, 4096), (601, 600):
        fields = {"length": np.array([length], "u4"), "capacity": count, "blocks": 2}
        case = tiled(tiler, fields, kernel, values(count), Empty(count), pg.TILING, blocks=2)
        yield case if length == count else refused(case)


def squared_sigmoid(source):
    yield launch(pg.compile(source).kernel("squared_sigmoid"), values(64) / 30, Empty(64), blocks=1)


def aicpu_sum(source):
    kernel = pg.compile(source).kernel("sum", args="SumArgs")

    def case():
        total = pg.empty(1, "i8")
        kernel({"values": on_device(values(37, "i4")), "total": total, "count": 37})
        return [total.numpy()]

    yield case


_TILING = "docs/tutorials/tiling-pipeline.md"
PROGRAMS = [
    Program(first_kernel, BOTH, ("docs/tutorials/first-kernel.md#twice.asc#// twice_3.asc",)),
    Program(
        tiling_tutorial,
        BOTH,
        (f"{_TILING}#twice.asc#// twice.asc", f"{_TILING}#tiler.aicpu#// tiler.aicpu"),
        (f"{_TILING}#tiling.h#// tiling.h",),
    ),
    Program(squared_sigmoid, ONLY_3510, ("docs/how-to/kernels.md#square.asc#squared_sigmoid",)),
    Program(aicpu_sum, BOTH, ("docs/how-to/aicpu-kernels.md#sum.aicpu#struct SumArgs",)),
]
