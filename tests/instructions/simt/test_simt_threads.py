"""Cooperative groups, short vectors, atomics on pairs and address spaces."""

import functools
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from simd_support import compile_errors, numbers

import pyacl_gather as pg

pytestmark = [pytest.mark.dav_3510, pytest.mark.emulator]


@functools.cache
def module():
    return pg.compile(Path(__file__).with_name("threads.asc"), options=["--enable-simt"])


def run(name, *arguments, threads):
    values = [pg.asarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    with pg.check():
        module().kernel(name)(*values, blocks=1, threads=threads)
    return [value.numpy() for value in values if isinstance(value, pg.DeviceArray)]


def as_bits(values):
    return np.uint32(sum(int(value & 1) << at for at, value in enumerate(values))).view("i4")


@pytest.mark.parametrize(("size", "parent"), [(128, 512), (64, 128), (32, 512), (8, 128)])
def test_tiles(size, parent):
    x = numbers(512, "u2").astype("i4")
    _, out = run("tiles", x, np.zeros((512, 11), "i4"), size, threads=(16, 32))
    for thread, got in enumerate(out.tolist()):
        rank = thread % size
        tile = x[thread - rank :][:size]
        has_multiple = (tile % 97 == 0).any()
        wanted = [size, rank, parent // size, thread % parent // size, tile[3]]
        wanted += [has_multiple, not has_multiple]
        if size <= 32:
            up, down = rank - 2 * (rank >= 2), rank + 3 * (rank + 3 < size)
            wanted += [as_bits(tile), tile[up], tile[down], tile[rank ^ 5]]
        assert got[: len(wanted)] == wanted


@pytest.mark.parametrize(("size", "threads"), [(0, 200), (16, 200), (64, 256)])
def test_a_group_meets_without_the_rest_of_its_block(size, threads):
    (out,) = run("reversed", np.zeros(threads, "i4"), size, threads=threads)
    for first in range(64 * (size == 64), threads, size or threads):
        members = range(threads)[first : first + (size or threads)]
        assert out[members].tolist() == list(members)[::-1]


@pytest.mark.parametrize("how", range(3))
def test_coalesced_groups_and_their_parts(how):
    x = numbers(64, "u2").astype("i4")
    _, out = run("coalesced", x, np.zeros((64, 9), "i4"), how, threads=64)
    for first in 0, 32:
        active = [at for at in range(first, first + 32) if x[at] % 3]
        parts = [
            [active],
            [active[at : at + 4] for at in range(0, len(active), 4)],
            [[at for at in active if x[at] & 2 == bit] for bit in (0, 2)],
        ][how]
        for number, part in enumerate(parts):
            size, values = len(part), x[part]
            for rank, thread in enumerate(part):
                up, down = max(rank - 1, 0), rank + 2 * (rank + 2 < size)
                wanted = [size, rank, len(parts), number, *values[[5 % size, up, down]]]
                wanted += [as_bits(values), (values & 2).all() + 2 * (values & 2).any()]
                assert out[thread].tolist() == wanted


def test_short_vectors_and_cache_hints():
    x, small = numbers(32, "f4").reshape(8, 4), numbers(16, "i1").reshape(8, 2)
    got, got_small = run("vectors", x, small, 8, threads=32)
    assert_array_equal(got, 2 * x - np.arange(1, 5, dtype="f4"))
    assert_array_equal(got_small, small + np.array([100, -1], "i1"))

    with pytest.raises(pg.CheckError, match=r"out-of-bounds(.|\n)*out-of-bounds"):
        run("vectors", x, small, 9, threads=32)


def test_atomics_on_pairs_work_lane_by_lane():
    memory, old = run("pair_atomics", np.ones(16, "f2"), np.zeros(3, "f2"), threads=32)
    assert memory.tolist() == [497, -495, -495, 497, 31, 1, 0, -31, 5, -5, 5, -5, 1, 1, 3, 1]
    assert_array_equal(old, [1, 1, np.nan])


def test_address_spaces():
    assert run("spaces", np.zeros(6, "i4"), threads=1)[0].tolist() == [1, 2, 4, 0, 23, 1]


MISUSES = [
    "Size is 64. Above 32, pass a block_tile_memory",
    "Size is 256, but must divide the parent's 128 threads",
    "tilesz is 64",
    "needs block_tile_memory<128>",
    "scratch is on the stack",
    r"wait for ever for the rest of their thread_block_tile.*threads\.asc",
    "src_rank is 1, but 0 in the tile's first thread",
    "lane_mask is 8",
    "asc_ldcg needs an address in GM",
    "called __trap",
]


@pytest.mark.parametrize("words", MISUSES)
def test_misuse_is_a_named_fault(words):
    module().kernel("misuse")(pg.zeros(1, "i4"), MISUSES.index(words), blocks=1, threads=128)
    with pytest.raises(pg.DeviceFault, match=words):
        pg.Device().synchronize()


def test_pure_simt_has_no_8_bit_floats():
    source = """#include "simt_api/asc_fp8.h"
        __global__ void f(float2* x) { __float22hif82_rna(*x); }"""
    assert "no conversions of 8-bit floats" in compile_errors(source, options=["--enable-simt"])
