"""The instruction table, by way of Not, and the observer that counts its rows."""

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
from pyacl_gather._toolkit import active_toolkit
from pyacl_gather._toolkit.extension import ffi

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


def begin_count():
    return active_toolkit().control("BeginInstructionCount")()


def end_count(report):
    return active_toolkit().control("EndInstructionCount", "const char**")(report)


@contextlib.contextmanager
def counting():
    """Yield a dict that ends up with (calls, elements, cycles) for each instruction."""
    counts, report = {}, ffi.new("const char**")
    assert begin_count() == 0
    try:
        yield counts
    finally:
        assert end_count(report) == 0
    for name, pipe, *numbers in map(str.split, ffi.string(report[0]).decode().splitlines()):
        assert pipe == {"CopyIn": "MTE2", "CopyOut": "MTE3"}.get(name, "V")
        counts[name] = tuple(map(int, numbers))


def counts_of_mix(soc, blocks):
    one_block = {
        "Duplicate": (1, 256, 4),
        "Adds": (3, 300, 6),
        "Add": (1, 6, 1),
        "Cast": (1, 70, 0),
        "Exp": (1, 70, 3),
        "ReduceSum": (1, 256, 0),
        "CopyOut": (1, 8, 0),
    }
    return {
        name: (blocks * calls, blocks * elements, blocks * cycles * (soc == A2))
        for name, (calls, elements, cycles) in one_block.items()
    }


@pytest.mark.emulator
@both_chips
def test_the_counter_sums_all_blocks_and_only_while_it_is_on(soc):
    for blocks in (9, 2):
        (plain,) = launch("mix", np.zeros((blocks, 8), "f4"), False, blocks=blocks)
        with counting() as counts:
            (counted,) = launch("mix", np.zeros((blocks, 8), "f4"), False, blocks=blocks)
        assert counts == counts_of_mix(soc, blocks)
        assert_array_equal(counted, plain)
        assert_array_equal(counted[:, 0], 100 * 7 + 156 + 6 * 7)


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5])
def test_the_counter_sees_the_enabled_lanes_of_registers(soc):
    with counting() as counts:
        launch("invert", np.ones(512, "u1"), np.dtype("i4"), C_API, 27)
    assert counts["Not"] == (1, 27, 0)


@pytest.mark.emulator
@both_chips
def test_the_counter_and_the_checker_watch_one_launch(soc):
    with counting() as counts, pytest.raises(pg.CheckError, match="pipe-hazard"), pg.check():
        launch("mix", np.zeros((3, 8), "f4"), True, blocks=3)
    assert counts == counts_of_mix(soc, 3)


@pytest.mark.emulator
def test_counts_do_not_nest():
    assert end_count(ffi.new("const char**")) != 0
    with counting() as counts:
        assert begin_count() != 0
        assert end_count(ffi.NULL) != 0
    assert counts == {}
