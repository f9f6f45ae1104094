"""The kernels in examples."""

import numpy as np

import pyacl_gather as pg

from ..cases import Empty, indices, launch, tiled, values
from ..program import BOTH, ONLY_3510, Program
from .shipped import linearize_inputs


def add(source):
    kernel = pg.compile(source).kernel("add")
    for count in (2501, 2048):
        yield launch(kernel, values(count), values(count), Empty(count), count, blocks=4)


def scale(source):
    kernel = pg.compile(source).kernel("scale")
    for count in (13_001, 4096):
        yield launch(kernel, values(count), Empty(count), {"count": count, "factor": 3}, blocks=2)


def take_rows(source):
    kernel = pg.compile(source).kernel("take_rows<float, int32_t>")
    x, index = values((6, 13)), indices(41, 7, start=-1)
    yield launch(kernel, x, index, Empty((41, 13)), 6, 13, 41, blocks=3, threads=70)


def mended_simd(source):
    module = pg.compile(source)
    yield launch(module.kernel("abs64"), -abs(values(64)), True, blocks=1)
    yield launch(module.kernel("set10"), Empty(10), True, blocks=1)


def mended_simt(source):
    module = pg.compile(source)
    yield launch(module.kernel("fill"), Empty(200), 200, True, blocks=3, threads=70)
    for count in (50, 64):
        yield launch(module.kernel("reverse"), values(count), count, True, blocks=1, threads=64)
    yield launch(module.kernel("count_blocks"), np.zeros(1, "i4"), True, blocks=3, threads=70)


def tiled_scale(source, tiler_source):
    module = pg.compile(tiler_source, source)
    tiler, kernel = module.kernel("tile_scale", args="ScaleArgs"), module.kernel("scale")
    for count, blocks in (13_001, 2), (600, 4), (4096, 2):
        fields = {"length": np.array([count], "i4"), "capacity": count, "blocks": blocks}
        arguments = values(count), Empty(count), 0.5, pg.TILING
        yield tiled(tiler, fields, kernel, *arguments, blocks=blocks)
    fields = {"length": np.array([601], "i4"), "capacity": 600, "blocks": 4}
    yield refused(tiled(tiler, fields, kernel, values(600), Empty(600), 0.5, pg.TILING, blocks=4))


def refused(case):
    """For a case that the tiler is meant to turn down."""

    def tolerant():
        try:
            return case()
        except pg.DeviceFault as fault:
            if fault.code != 507018:
                raise
            return []

    return tolerant


def linearize_operator(source):
    operator = pg.compile_operator(source.parents[1])

    def case(count, dtype):
        return lambda: [operator(*map(pg.asarray, linearize_inputs(count, dtype))).numpy()]

    # A block gets a second tile only when all cores' UB is full.
    return [case(301, "i4"), case(256, "i8"), case(620_001, "i8")]


_OPERATOR = "linearize_cache_indices_from_row_idx"
PROGRAMS = [
    Program(add, ONLY_3510, ("examples/kernels/add.asc",)),
    Program(scale, BOTH, ("examples/kernels/scale.asc",)),
    Program(take_rows, ONLY_3510, ("examples/kernels/take_rows.asc",)),
    Program(mended_simd, BOTH, ("examples/kernels/bugs_simd.asc",)),
    Program(mended_simt, ONLY_3510, ("examples/kernels/bugs_simt.asc",)),
    Program(
        tiled_scale,
        BOTH,
        ("examples/tiling/scale_kernel.asc", "examples/tiling/scale_tiler.aicpu"),
        ("examples/tiling/scale_tiling.h",),
    ),
    Program(
        linearize_operator,
        BOTH,
        (f"examples/{_OPERATOR}/op_kernel/{_OPERATOR}.cpp",),
        tuple(f"examples/{_OPERATOR}/op_host/{_OPERATOR}{end}" for end in (".cpp", "_tiling.h")),
    ),
]
