"""The instruction table, by way of Not, and the profiler's counts of its rows."""

import contextlib
import functools
import re

import numpy as np
import pytest
import simd_support
from numpy.testing import assert_array_equal
from simd_support import A2, A5, BF16, TYPES, both_chips, compile_errors
from support import random_bits

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
launch = functools.partial(simd_support.launch, "instructions.asc")

COUNT, MASK, C_API = range(3)
FORMS_BY_SIZE = {1: (COUNT, C_API), 2: range(3), 4: range(3), 8: (COUNT,)}


@pytest.mark.parametrize(
    ("soc", "dtype"),
    [(A2, np.dtype(t)) for t in ("i2", "u2")] + [(A5, t) for t in TYPES if t != BF16],
)
def test_not_inverts_the_bits_in_every_api(soc, dtype):
    rows = random_bits(512, "u1").reshape(2, 256)
    end = 27 * dtype.itemsize
    for form in FORMS_BY_SIZE[dtype.itemsize]:
        expected = rows.copy()
        expected[0, :end] = ~rows[1, :end]
        if soc == A5 and form == C_API:
            expected[0, end:] = 0  # The disabled lanes of a register.
        assert_array_equal(launch("invert", rows, dtype, form, 27)[0], expected)


@pytest.mark.parametrize(
    ("soc", "call", "words"),
    [
        (A2, "LocalTensor<int32_t> x; Not(x, x, 8)", "Not does not take this element type"),
        (A5, "LocalTensor<bfloat16_t> x; Not(x, x, 8)", "Not does not take this element type"),
        (A5, "LocalTensor<int64_t> x; Not(x, x, 8, 1, {})", "Not takes .* only with a count"),
    ],
)
def test_not_refuses_what_its_row_lacks(soc, call, words):
    source = f"""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void kernel() {{ {call}; }}
    """
    assert re.search(words, compile_errors(source))


@contextlib.contextmanager
def counting():
    """Yield a dict that ends up with (calls, elements) for each instruction of one launch."""
    counts = {}
    with pg.profile() as report:
        yield counts
    [only] = report.launches
    counts |= {name: (n["calls"], n["elements"]) for name, n in only.instructions.items()}


def counts_of_mix(blocks):
    one_block = {
        "Duplicate": (1, 256),
        "Adds": (3, 300),
        "Add": (1, 6),
        "Cast": (1, 70),
        "Exp": (1, 70),
        "ReduceSum": (1, 256),
        "CopyOut": (1, 8),
    }
    return {
        name: (blocks * calls, blocks * elements) for name, (calls, elements) in one_block.items()
    }


@pytest.mark.emulator
@both_chips
def test_the_profiler_sums_all_blocks_and_only_while_it_is_on(soc):
    for blocks in (9, 2):
        (plain,) = launch("mix", np.zeros((blocks, 8), "f4"), False, blocks=blocks)
        with counting() as counts:
            (counted,) = launch("mix", np.zeros((blocks, 8), "f4"), False, blocks=blocks)
        assert counts == counts_of_mix(blocks)
        assert_array_equal(counted, plain)
        assert_array_equal(counted[:, 0], 100 * 7 + 156 + 6 * 7)


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5])
def test_the_profiler_sees_the_enabled_lanes_of_registers(soc):
    with counting() as counts:
        launch("invert", np.ones(512, "u1"), np.dtype("i4"), C_API, 27)
    assert counts["Not"] == (1, 27)


@pytest.mark.emulator
@both_chips
def test_the_profiler_and_the_checker_watch_one_launch(soc):
    with counting() as counts, pytest.raises(pg.CheckError, match="pipe-hazard"), pg.check():
        launch("mix", np.zeros((3, 8), "f4"), True, blocks=3)
    assert counts == counts_of_mix(3)
