"""The kernels in tests that synchronise, with the arguments that make them correct."""

import numpy as np
from simd_support import TYPES

import pyacl_gather as pg

from ..cases import Empty, Scratch, indices, launch, values
from ..program import BOTH, ONLY_3510, Program


def _zeros(count, dtype="i4"):
    return np.zeros(count, dtype)


def simd_bugs(source):
    kernel = pg.compile(source).kernel
    for name, count in ("flags", 128), ("relay", 128):
        yield launch(kernel(name), values(count), Empty(count), 0, blocks=1)
    yield launch(kernel("scalars"), values(8), Empty(16), 0, blocks=1)
    yield launch(kernel("same_pipe"), -abs(values(64)), _zeros(64, "f4"), 0, blocks=1)
    yield launch(kernel("one_tile_each"), Empty(24), 8, blocks=3)


def simt_bugs(source):
    kernel = pg.compile(source).kernel
    out = Empty(100, "i4")
    yield launch(kernel("dynamic_array"), out, blocks=1, threads=100, dynamic_ub=400)
    yield launch(kernel("count"), _zeros(1), 0, blocks=3, threads=70)
    arguments = Empty(5, "i4"), _zeros(1), Empty(1, "i4")
    yield launch(kernel("last_block_sums"), *arguments, blocks=5, threads=1)
    yield launch(kernel("last_block_polls"), _zeros(1), blocks=5, threads=1)


def warps(source):
    kernel, x = pg.compile(source).kernel, indices(128, 128)
    block = {"blocks": 1, "threads": 128}
    for name, count in ("mirror", 128), ("histogram", 4):
        yield launch(kernel(name), x, Empty(count, "i4"), 0, **block)
    yield launch(kernel("total"), x, _zeros(1), 0, **block)
    for way in (0, 3):
        yield launch(kernel("pass_on"), Empty(128, "i4"), way, **block)
    yield launch(kernel("broadcast"), x, _zeros(128), blocks=2, threads=128)
    for name in ("harmless", "locked_add"):
        yield launch(kernel(name), x, _zeros(3), **block)
    yield launch(kernel("last_adds"), Empty(5, "i4"), _zeros(2), 0, blocks=5, threads=1)


def through_gm(source):
    kernel, x = pg.compile(source).kernel, values(128, "i4")
    for name, blocks in ("spill", 1), ("mix", 1), ("rotate", 4), ("automatic", 1):
        yield launch(kernel(name), x, 0, blocks=blocks)


def sync_all(source):
    kernel = pg.compile(source).kernel("ring")
    flags = Scratch(_zeros((5, 8)))
    for form in range(3 if pg.backend().arch == "dav-3510" else 2):
        yield launch(kernel, values((5, 8), "i4"), flags, form, 3, 0, blocks=5)
    yield launch(kernel, values((3, 8), "i4"), flags, 1, 3, 3, blocks=5)


def between_blocks(source):
    kernel, is_3510 = pg.compile(source).kernel, pg.backend().arch == "dav-3510"
    for operation in range(3):
        arguments = _zeros(32), values((4, 32), "i4"), TYPES.index(np.dtype("i4")), operation, 2
        yield launch(kernel("combine"), *arguments, blocks=4)
    yield launch(kernel("fill_and_add"), Empty(99, "i4"), 99, True, blocks=4)
    for way in range(1, 9 + is_3510):
        flags = Scratch(_zeros(128 * 3))
        yield launch(kernel("relay"), values(8, "i4"), flags, way, 2, False, blocks=3)
    yield launch(kernel("pairs"), _zeros((6, 8), "i8"), blocks=3)
    if is_3510:
        arguments = Scratch(np.array([7, *[0] * 7], "u4")), np.ones(2, "i8"), np.ones(1, "f4")
        yield launch(kernel("scalars"), *arguments, blocks=4)
        yield launch(kernel("locked"), values(24), 0, blocks=1)


def groups(source):
    kernel = pg.compile(source).kernel
    for size in (0, 16, 64):
        yield launch(kernel("reversed"), _zeros(256), size, blocks=1, threads=256)
    arguments = values((40, 4)), values((40, 2), "i1")
    yield launch(kernel("vectors"), *arguments, 40, blocks=1, threads=64)


def polling(source):
    kernel = pg.compile(source).kernel
    yield launch(kernel("ping_pong"), Empty((2, 32), "i4"), 32, blocks=2)
    for how in (0, 1):
        yield launch(kernel("ordered"), Empty(64, "i4"), how, blocks=1, dynamic_ub=1024)
    yield launch(kernel("in_reverse"), _zeros(1), Empty((9, 32), "i4"), blocks=3)
    yield launch(kernel("batches"), _zeros(512), 512, blocks=1)
    for name in ("fenced", "walk"):
        yield launch(kernel(name), Empty(32, "i4"), blocks=1)


def idioms(source):
    kernel = pg.compile(source).kernel
    yield launch(kernel("greater"), values(64), -values(64), Empty(64), blocks=1)
    if pg.backend().arch == "dav-3510":
        yield launch(kernel("floor_and_ceil"), values(64) / 7, Empty(128, "i4"), blocks=1)
        yield launch(kernel("sort_groups"), values(96), Empty(96, "u4"), 3, blocks=1)
        yield launch(kernel("shift"), values(32, "u4"), 12, 17, blocks=1)
        yield launch(kernel("widen"), values(32, "u4"), Empty(32, "i8"), blocks=1)


def _program(driver, archs, source, functions, others=()):
    return Program(driver, archs, (f"tests/{source}",), others, tuple(functions.split()))


PROGRAMS = [
    _program(
        simd_bugs,
        BOTH,
        "checker/simd_bugs.asc",
        "Order flags Relay scalars AbsThenDouble same_pipe one_tile_each",
    ),
    _program(
        simt_bugs,
        ONLY_3510,
        "checker/simt_bugs.asc",
        "dynamic_array count last_block_sums last_block_polls",
    ),
    _program(warps, ONLY_3510, "checker/warps.asc", ""),
    _program(through_gm, BOTH, "checker/through_gm.asc", "order flush spill mix rotate automatic"),
    _program(sync_all, BOTH, "dialect/sync_all.asc", "ring meet"),
    _program(
        between_blocks,
        BOTH,
        "instructions/moves/between_blocks.asc",
        "combine fill_and_add wait pass meet flush read write relay pairs scalars locked",
        ("tests/dialect/simd_support.h",),
    ),
    _program(
        polling,
        ONLY_3510,
        "instructions/simt/polling.asc",
        "answer ping_pong ordered await_turn backwards take_batches batches sum_after_fence fenced "
        "walk",
    ),
    _program(
        idioms,
        BOTH,
        "instructions/system/idioms.asc",
        "greater floor_and_ceil sort_groups shift widen",
    ),
    _program(groups, ONLY_3510, "instructions/simt/threads.asc", "reverse reversed vectors"),
]
