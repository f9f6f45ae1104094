"""Each form of copy against NumPy's strided views, under the checker."""

import contextlib
import itertools
from pathlib import Path

import numpy as np
import pytest
import simd_support
from numpy.lib.stride_tricks import as_strided
from numpy.testing import assert_array_equal
from simd_support import A5, both_chips, compile_errors, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
only_3510 = pytest.mark.parametrize("soc", [A5])

KERNELS = Path(__file__).with_name("copy_forms.asc")
SOURCE = np.arange(1000, 2024, dtype="i2")
BACKGROUND, PAD, PAD_IN_REGISTER = -7, 77, 55
SET_PAD_VALUE, SLICES, MATRICES, ENHANCED, C_BURSTS, C_ALIGNED, COMPACT = range(7)
ND_DMA, ND_NEAREST, ND_SAME_PADDING, C_ND_DMA, C_ND_NEAREST = range(7, 12)


def blank():
    return np.full_like(SOURCE, BACKGROUND)


def run(kernel, form, *values):
    parameters = np.array([*values, *[0] * (20 - len(values))], "i4")
    with pg.check() if pg.backend().name == "emulator" else contextlib.nullcontext():
        return simd_support.launch(KERNELS, kernel, blank(), SOURCE, form, parameters)[0]


def view(array, shape, steps):
    return as_strided(array, shape, [step * array.itemsize for step in steps])


def moved(shape, source_steps, target_steps):
    target = blank()
    view(target, shape, target_steps)[...] = view(SOURCE, shape, source_steps)
    return target


def padded_rows(rows, left, width, step, filler):
    target = blank()
    blocks = view(target, (len(rows), width), (step, 1))
    blocks[...] = filler
    blocks[:, left : left + rows.shape[1]] = rows
    return target


@both_chips
def test_set_pad_value_fills_the_paddings(soc):
    expected = padded_rows(view(SOURCE, (3, 11), (14, 1)), 2, 32, 48, PAD_IN_REGISTER)
    assert_array_equal(run("copy_in", SET_PAD_VALUE, 3, 22, 6, 1, 2, 5), expected)


@only_3510
def test_a_negative_stride_repeats_a_burst(soc):
    assert_array_equal(run("copy_in", SET_PAD_VALUE, 3, 32, -32), moved((3, 16), (0, 1), (16, 1)))


IN_UB = (16, 63, 16, 1, 64, 1, 3, 0, 1, 4)
IN_GM = (3, 39, 5, 1, 50, 2, 8, 2, 1, 9)
UB_PLACES = np.add.outer([64, 128, 192], np.r_[16:32, 48:64])
GM_PLACES = np.add.outer([100, 250, 400], np.r_[3:19, 24:40])


@both_chips
def test_slices_go_in_and_out(soc):
    for kernel, to, source in ("copy_in", UB_PLACES, GM_PLACES), ("copy_out", GM_PLACES, UB_PLACES):
        expected = blank()
        expected[to] = SOURCE[source]
        assert_array_equal(run(kernel, SLICES, *IN_UB, *IN_GM), expected)


@both_chips
def test_nd_becomes_nz_with_zeros_behind_the_last_column(soc):
    matrices = np.pad(view(SOURCE, (2, 2, 24), (144, 48, 1)), [(0, 0), (0, 0), (0, 8)])
    expected = blank()
    view(expected, (2, 2, 2, 16), (96, 32, 176, 1))[...] = matrices.reshape(2, 2, 2, 16)
    assert_array_equal(run("copy_in", MATRICES, 2, 2, 24, 144, 48, 11, 2, 96), expected)


@both_chips
def test_nz_becomes_nd(soc):
    expected = moved((2, 4, 2, 16), (256, 16, 80, 1), (48, 160, 16, 1))
    assert_array_equal(run("copy_out", MATRICES, 2, 4, 32, 1, 5, 160, 48), expected)


@only_2201
def test_bursts_count_blocks_and_gaps_on_2201(soc):
    expected = moved((3, 32), (48, 1), (80, 1))
    for form in (ENHANCED, C_BURSTS):
        assert_array_equal(run("copy_in", form, 3, 2, 1, 3), expected)
    assert_array_equal(run("copy_out", C_BURSTS, 3, 2, 1, 3), expected)
    assert_array_equal(run("copy_within", C_BURSTS, 3, 2, 1, 3), expected)
    expected = padded_rows(view(SOURCE, (3, 11), (14, 1)), 2, 32, 48, PAD_IN_REGISTER)
    assert_array_equal(run("copy_in", C_ALIGNED, 3, 22, 6, 1, 2, 5), expected)
    assert_array_equal(run("copy_out", C_ALIGNED, 3, 22, 1, 6), moved((3, 11), (32, 1), (14, 1)))


@only_3510
def test_bursts_count_bytes_and_strides_on_3510(soc):
    assert_array_equal(run("copy_in", C_BURSTS, 3, 64, 70, 96), moved((3, 32), (35, 1), (48, 1)))
    assert_array_equal(run("copy_out", C_BURSTS, 3, 22, 70, 96), moved((3, 11), (48, 1), (35, 1)))
    rows = view(SOURCE, (3, 11), (14, 1))
    for is_constant, left, filler in (1, 2, PAD_IN_REGISTER), (0, 0, rows[:, :1]):
        result = run("copy_in", C_ALIGNED, 3, 22, 28, 64, left, 0, is_constant)
        assert_array_equal(result, padded_rows(rows, left, 16, 32, filler))
    compact = padded_rows(rows.reshape(1, -1), 0, 48, 0, PAD_IN_REGISTER)
    assert_array_equal(run("copy_in", C_ALIGNED, 3, 22, 28, 22, 0, 0, 1), compact)


@only_3510
def test_loops_repeat_a_compact_copy(soc):
    expected = blank()
    turns = view(expected, (3, 2, 32), (160, 48, 1))
    turns[...] = PAD
    turns[..., :22] = view(SOURCE, (3, 2, 2, 11), (101, 37, 14, 1)).reshape(3, 2, 22)
    assert_array_equal(run("copy_in", COMPACT, 2, 22, 6, 9, 2, 3, 74, 96, 202, 320), expected)
    expected = moved((3, 2, 2, 11), (160, 48, 11, 1), (101, 37, 14, 1))
    assert_array_equal(run("copy_out", C_ALIGNED, 2, 22, 28, 22, 2, 3, 96, 74, 320, 202), expected)
    assert_array_equal(run("copy_out", COMPACT, 3, 22, 5, 6), moved((3, 11), (11, 1), (14, 1)))


@only_3510
@pytest.mark.parametrize("form", range(ND_DMA, C_ND_NEAREST + 1))
def test_dimensions_are_padded_transposed_and_broadcast(soc, form):
    sizes, left, right = (5, 3, 2), (2, 0, 1), (1, 3, 0)
    widths = [(1, 2)] * 3 if form == ND_SAME_PADDING else list(zip(left, right, strict=True))
    fill = {"mode": "edge"} if form in (ND_NEAREST, C_ND_NEAREST) else {"constant_values": PAD}
    steps = itertools.product([(1, 9, 40), (7, 0, 1)], [(1, 10, 70), (50, 1, 7)])
    for source_steps, target_steps in steps:
        values = np.pad(view(SOURCE, sizes, source_steps), widths, **fill)
        expected = blank()
        view(expected, values.shape, target_steps)[...] = values
        result = run("copy_in", form, *source_steps, *target_steps, *sizes, *left, *right)
        assert_array_equal(result, expected)


@both_chips
def test_copy_follows_its_mask_and_strides(soc):
    bits = [0, 2, 17, 64, 66, 81]
    for form, mask, lanes in (0, 37, range(37)), (1, 0x20005, bits), (2, 150, range(150)):
        expected = blank()
        for repeat, lane in itertools.product(range(2), lanes):
            block, rest = divmod(lane, 16)
            expected[(repeat * 25 + block * 2) * 16 + rest] = SOURCE[
                (repeat * 4 + block * 3) * 16 + rest
            ]
        assert_array_equal(run("copy_within", form, mask, 2, 2, 3, 25, 4), expected)
    if soc == A5:
        assert_array_equal(run("copy_within", 3, 301), moved((301,), (1,), (1,)))


@pytest.mark.emulator
@only_3510
@pytest.mark.parametrize(
    ("kernel", "values", "words"),
    [
        ("copy_in", (SET_PAD_VALUE, 2, 32, -34), "GM side is -34, but must be -32 to"),
        ("copy_out", (COMPACT, 2, 32, 0, -2), "GM side is -2, but must be 0 to"),
        ("copy_in", (SLICES, *IN_UB, 3, 40, *IN_GM[2:]), "no whole number of pieces"),
        ("copy_in", (SLICES, *IN_UB, 3, 18, *IN_GM[2:]), "selects 3 pieces .* 6 of 32"),
        ("copy_in", (MATRICES, 1, 2, 24, 0, 48, 0, 2), "dstNzC0Stride is 0"),
        ("copy_out", (MATRICES, 1, 4, 24, 1, 5, 160, 1), "dValue is 24, but must be a multiple"),
        ("copy_in", (C_BURSTS, 2, 20, 20, 40), "stride in UB is 40 bytes"),
        ("copy_in", (COMPACT, 1, 2, 0, 0, 2, 1, 2, 48), "stride of loop 1 in UB is 48"),
        ("copy_in", (ND_DMA, 1, 1, 1, 1, 4, 99, 5, 2, 1), "turns of loop 1 overlap"),
        ("copy_in", (ND_DMA, 1, 1, 1, 1, 9, 99, 5, 0, 1), "size of a loop is 0"),
        ("copy_within", (0, 8, 1, 1, 1, 4096, 8), "dstRepeatSize is 4096"),
    ],
)
def test_a_parameter_out_of_range_is_a_fault(soc, kernel, values, words):
    parameters = np.array([*values[1:], *[0] * 20], "i4")
    with pytest.raises(pg.DeviceFault, match=words):
        simd_support.launch(KERNELS, kernel, blank(), SOURCE, values[0], parameters)


@pytest.mark.emulator
@only_3510
def test_the_checker_finds_a_copy_that_leaves_its_operand(soc):
    for values in (ND_DMA, 1, 1022, 0, 1, 8, 0, 4, 2, 1), (COMPACT, 1, 2, 0, 0, 2, 1, 2, 2048):
        with pytest.raises(pg.CheckError, match="out-of-bounds"):
            run("copy_in", *values)


@only_2201
def test_forms_that_the_chip_lacks_fail_to_compile(soc):
    text = compile_errors("""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void kernel(__gm__ float* p) {
          LocalTensor<float> x;
          GlobalTensor<float> g;
          DataCopyPad<float, PaddingMode::Compact>(g, x, DataCopyExtParams{});
          DataCopy(x, g, NdDmaParams<float, 2>{});
          Copy(LocalTensor<int8_t>(), LocalTensor<int8_t>(), 8, 1, {});
          SetAtomicAdd<uint32_t>();
          AtomicAdd(p, 1.0f);
          ReadGmByPassDCache(p);
        }
        __global__ __cube__ void on_cube() {}
        __global__ __mix__(1, 2) void mixed(__gm__ int* p) { if ASCEND_IS_AIV {} else *p = 1; }
    """)
    for words in (
        "Compact needs dav-3510",
        "this form of DataCopy",
        "elements of 16 or 32 bits",
        "SetAtomicAdd does not take",
        "AtomicAdd does not take",
        "ReadGmByPassDCache does not take",
        "on_cube: it runs on Cube cores, but the emulator has no Cube unit",
        "mixed: it is a mixed kernel, and its file has code for Cube cores",
    ):
        assert words in text


@both_chips
@pytest.mark.parametrize("form", [0, 1])
def test_a_copy_within_ub_can_shift_data_down(soc, form):
    expected = SOURCE.copy()
    expected[16:656] = SOURCE[48:688]
    assert_array_equal(run("shift", form, 16, 48, 40), expected)


@both_chips
@pytest.mark.emulator
def test_a_copy_within_ub_cannot_shift_data_up(soc):
    with pytest.raises(pg.DeviceFault, match=r"DataCopy: the destination .* partly overlaps"):
        simd_support.launch(KERNELS, "shift", blank(), SOURCE, 0, np.array([48, 16, 40], "i4"))
