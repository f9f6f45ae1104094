"""The kernels of the self-test."""

import numpy as np

import pyacl_gather as pg

from ..cases import Empty, indices, launch, tiled, values
from ..program import BOTH, ONLY_3510, Program


def vector(source):
    module, x = pg.compile(source), values((3, 64))
    yield launch(module.kernel("affine"), x, Empty(x.shape), {"factor": 2, "offset": 3}, blocks=3)
    yield launch(module.kernel("narrow"), x.astype("i4"), Empty(x.shape, "i2"), blocks=3)
    yield launch(module.kernel("sum"), x, np.zeros_like(x), blocks=3)


def registers(source):
    data = np.arange(320, dtype="u4")
    data[64:128] = 32 * indices(64, 8)
    yield launch(pg.compile(source).kernel("masks"), data, blocks=1)


def threads(source):
    module, x = pg.compile(source), indices(3 * 100, 64)
    yield launch(module.kernel("histogram"), x, np.zeros(64, "i4"), blocks=3, threads=100)
    yield launch(module.kernel("company"), np.zeros(128, "u4"), blocks=1, threads=32)


def tiler(source, tiler_source):
    module, fields = pg.compile(tiler_source, source), {"input": values(1, "i4"), "status": 0}
    kernels = module.kernel("tile", args="TilerArgs"), fields, module.kernel("tiled")
    yield tiled(*kernels, pg.TILING, Empty(1, "i4"), blocks=1)


def scale_operator(source):
    operator = pg.compile_operator(source.parents[1])

    def case():
        y, facts = operator(pg.asarray(values((3, 64))), factor=0.5)
        return [y.numpy(), facts.numpy()[:8]]  # The other facts are addresses.

    yield case


_FOLDER = "pyacl_gather/_selftest/sources"
PROGRAMS = [
    Program(vector, BOTH, (f"{_FOLDER}/vector.asc",)),
    Program(registers, ONLY_3510, (f"{_FOLDER}/registers.asc",)),
    Program(threads, ONLY_3510, (f"{_FOLDER}/threads.asc",)),
    Program(
        tiler, BOTH, (f"{_FOLDER}/tiled.asc", f"{_FOLDER}/tiler.aicpu"), (f"{_FOLDER}/tiling.h",)
    ),
    Program(
        scale_operator,
        BOTH,
        (f"{_FOLDER}/project/op_kernel/selftest_scale.cpp",),
        (
            f"{_FOLDER}/project/op_kernel/selftest_scale_tiling.h",
            f"{_FOLDER}/project/op_host/selftest_scale.cpp",
        ),
    ),
]
