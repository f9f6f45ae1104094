"""Reductions, sorts, gathers and transposes of the basic API and the C API."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from reorder_support import ROW, assert_bits, runner, tree_sum, untouched
from simd_support import A2, A5, POISON, both_chips, compile_errors, numbers, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")

whole, groups, sorting, moves, transposes = (
    runner("reorder_basic.asc", name)
    for name in ("whole", "groups", "sorting", "moves", "transposes")
)
floats = pytest.mark.parametrize("dtype", [np.dtype("f2"), np.dtype("f4")], ids=str)
only_3510 = pytest.mark.parametrize("soc", [A5])
#: Leaves out a whole block of either type, and some pairs.
LOW, HIGH = 0xF0F3_0000_5A96_C3F1, 0x8000_FFFF_0000_0103


def data(dtype, seed=0):
    return numbers(ROW // np.dtype(dtype).itemsize, dtype, seed)


def enabled(dtype):
    return np.array([(HIGH << 64 | LOW) >> i & 1 for i in range(256 // dtype.itemsize)], bool)


def positions(dtype, repeats, block_stride, repeat_stride):
    """Where each lane of each repeat lies."""
    block = 32 // dtype.itemsize
    lane = np.arange(8 * block)
    blocks = np.arange(repeats)[:, None] * repeat_stride + lane // block * block_stride
    return blocks * block + lane % block


def with_index(value, index):
    width = min(value.itemsize, 4)
    return np.frombuffer(value.tobytes() + int(index).to_bytes(width, "little"), "u1")


@both_chips
@floats
def test_extremes_of_strided_repeats_and_their_index(soc, dtype):
    a, at, on = data(dtype), positions(dtype, 20, 1, 11), enabled(dtype)
    for which, lanes, best in [(3, on, np.nanargmax), (4, np.arange(on.size) < 37, np.nanargmin)]:
        lane = best(np.where(lanes, a[at], np.nan))
        index = at.flat[lane] if soc == A2 else lane
        result = whole(which, a, LOW if which == 3 else 37, HIGH, 20, 11, True)
        assert_bits(result, with_index(a[at.flat[lane]], index))
    assert_bits(whole(5, a, LOW, HIGH, 20, 11), tree_sum(tree_sum(a[at] * on)))


@both_chips
@floats
@pytest.mark.parametrize("repeats", [1, 3, 30])
def test_reduce_sum_adds_in_the_order_of_its_chip(soc, dtype, repeats):
    a, lanes = data(dtype), 256 // dtype.itemsize
    count = repeats * lanes - 5
    rows = (a * (np.arange(a.size) < count))[: repeats * lanes].reshape(repeats, lanes)
    if soc == A2:
        expected = np.cumsum(tree_sum(rows))[-1]
    else:
        expected = tree_sum(np.cumsum(rows, 0)[-1] if repeats <= 4 else tree_sum(rows))
    assert_bits(whole(2, a, count), expected)
    assert_bits(whole(6, a, count), np.array([expected, expected]))


@only_3510
@pytest.mark.parametrize("dtype", ["i4", "u8"])
def test_reductions_of_integers(soc, dtype):
    a = data(dtype)[:999]
    assert_bits(whole(0, a, 999, 0, 0, 0, True), with_index(a.max(), a.argmax()))
    assert_bits(whole(1, a, 999), a.min())
    assert_bits(whole(2, a, 999), a.sum(dtype=dtype))
    assert_bits(groups(0, data("i2")), data("i2")[:256].reshape(2, 128).sum(1, "i4"))


@pytest.mark.emulator
@only_2201
def test_the_work_buffer_loses_as_much_as_the_reference_says(soc):
    for which, count, has_index, lost in [
        (0, 4096, 1, 512 + 32 + 32),
        (0, 4096, 0, 512),
        (2, 4096, 0, 0),
    ]:
        work = whole(which, data("f4"), count, 0, 0, 0, has_index, stored=4)[3]
        assert_bits(work, np.full(lost, POISON, "u1"))


def reduced_groups(soc, a, group, function, empty):
    """Three repeats with strides of 2, 2 and 17."""
    values = a[positions(a.dtype, 3, 2, 17)].reshape(3, -1, group)
    on = enabled(a.dtype).reshape(-1, group)
    expected = untouched(a.dtype)[: 6 * len(on)].reshape(3, 2, -1)
    results = function(np.where(on, values, a.dtype.type(empty)))
    expected[:, 0] = np.where(on.any(1) | (soc == A5), results, expected[:, 0])
    return expected


@both_chips
@floats
def test_reductions_of_repeats_blocks_and_pairs(soc, dtype):
    a, block = data(dtype), 32 // dtype.itemsize
    largest, smallest = (lambda v: v.max(-1), -np.inf), (lambda v: v.min(-1), np.inf)
    cases = {0: (8 * block, tree_sum, 0), 1: (8 * block, *largest), 2: (8 * block, *smallest)}
    cases |= {3: (block, tree_sum, 0), 4: (block, *largest), 5: (block, *smallest)}
    cases |= {6: (2, tree_sum, 0)} | ({12: cases[3]} if soc == A2 else {})
    for which, case in cases.items():
        assert_bits(groups(which, a, LOW, HIGH, 3, 2, 2, 17, 2), reduced_groups(soc, a, *case))
    assert_bits(groups(7, a, 9, 0, 4, 1, 1, 2), tree_sum(a[positions(dtype, 4, 1, 2)[:, :9]]))
    counted = (a * (np.arange(a.size) < 20 * block))[: 24 * block].reshape(3, -1)
    assert_bits(groups(8, a, 20 * block), tree_sum(counted))


@both_chips
@floats
def test_the_orders_of_value_and_index(soc, dtype):
    a, unsigned = data(dtype).round(), f"u{dtype.itemsize}"
    values = np.where(enabled(dtype), a[positions(dtype, 3, 1, 8)], -np.inf).astype(dtype)
    value, index = values.max(1).view(unsigned), values.argmax(1).astype(unsigned)
    layouts = {
        0: np.stack([value, index], 1),
        1: np.stack([index, value], 1),
        3: index.astype("u4"),
    }
    for order, expected in layouts.items():
        assert_bits(groups(1, a, LOW, HIGH, 3, 1, 1, 8, order), expected)


@only_2201
def test_the_special_register_has_the_extreme_of_all_repeats(soc):
    a = data("f2")
    result = groups(11, a, 300)
    assert (result[64], result.view("u4")[64]) == (a[:300].max(), a[:300].argmax())
    assert (result.view("u2")[4], result[5]) == (a[256:300].argmax(), a[256:300].max())


@both_chips
def test_sums_of_halves_saturate_in_that_mode(soc):
    assert groups(10, np.array([60000, 60000, -30000, 100], "f2"))[0] == np.float16(
        65504
    ) + np.float16(-29900)


def records(scores, indices):
    result = np.zeros(scores.shape, [("score", "u4"), ("index", "u4")])
    result["score"], result["index"] = scores.view(f"u{scores.itemsize}"), indices
    return result


@both_chips
@floats
def test_sort32_is_stable_within_each_repeat(soc, dtype):
    scores, indices = data(dtype).round()[:96].reshape(3, 32), data("u4")[:96].reshape(3, 32)
    order = np.argsort(-scores, kind="stable")
    for which in (0, 1):
        expected = np.take_along_axis(records(scores, indices), order, 1)
        assert_bits(sorting(which, scores, 3, b=indices), expected)


def sorted_lists(dtype, lengths):
    scores = np.concatenate([-np.sort(numbers(n, dtype, i).round()) for i, n in enumerate(lengths)])
    return scores, records(scores, np.arange(scores.size))


@both_chips
@floats
@pytest.mark.parametrize("which", [2, 3])
def test_merges(soc, dtype, which):
    scores, lists = sorted_lists(dtype, [21, 3, 40, 9])
    order = np.argsort(-scores[:64], kind="stable")
    assert_bits(sorting(which, lists.view(dtype), 21, 3, 40, 9, False, 7, 1), lists[order])

    taken = order[: min(np.flatnonzero(order == last)[0] for last in (20, 23, 63)) + 1]
    dst, _, counts = sorting(which, lists.view(dtype), 21, 3, 40, 9, True, 7, 1, stored=3)
    assert_bits(dst, lists[taken])
    assert_array_equal(counts.view("u2")[:4], np.histogram(taken, [0, 21, 24, 64, 73])[0])

    scores, lists = sorted_lists(dtype, [8] * 8)
    order = np.argsort(-scores.reshape(2, 32), kind="stable") + np.array([[0], [32]])
    assert_bits(sorting(which, lists.view(dtype), 8, 8, 8, 8, False, 15, 2), lists[order])


def offset_types(soc):
    return [np.dtype(t) for t in ("u2", "u4", "u1", "i8")[: 2 if soc == A2 else 4]]


@both_chips
def test_gathers_and_brcb(soc):
    picks = np.random.default_rng(1).permutation(500).astype("u4")
    for dtype in offset_types(soc):
        a, size = data(dtype), dtype.itemsize
        assert_bits(moves(0, a, 300, 3 * size, b=picks * size), a[3 + picks[:300]])
        at = positions(dtype, 3, 2, 17)
        blocks = a.reshape(-1, 32 // size)[picks[:24]]
        for which, values in [(1, blocks), (2, a[:24].repeat(32 // size))]:
            expected = untouched(dtype)
            expected[at] = values.reshape(at.shape)
            for form in (which, which + 9)[: 2 if soc == A2 else 1]:
                assert_bits(moves(form, a, 3, 2, 17, b=picks * 32), expected)
        if size in (2, 4):
            at, on, expected = positions(dtype, 3, 1, 9), enabled(dtype), untouched(dtype)
            expected[at[:, on]] = a[picks[: at.size].reshape(at.shape)[:, on]]
            assert_bits(moves(7, a, LOW, HIGH, 3, 9, b=picks * size), expected)
        if soc == A2:
            assert_bits(moves(9, a, 300, b=picks * size), a[picks[:300]])


@only_3510
def test_scatter_and_interleaving(soc):
    picks = np.random.default_rng(1).permutation(500).astype("u4")
    for dtype in offset_types(soc):
        a, b, expected = data(dtype), data(dtype, 1), untouched(dtype)
        expected[2 + picks[:300]] = a[:300]
        assert_bits(moves(3, a, 300, 2 * dtype.itemsize, b=picks * dtype.itemsize), expected)
        both = np.stack([a[:70], b[:70]])
        for which, halves in [
            (4, both.T),
            (5, both.reshape(-1, 2).T),
            (6, a[:70].reshape(-1, 2).T),
        ]:
            first, second = halves.reshape(2, -1)
            expected = untouched(dtype)
            expected[: first.size], expected[1024 : 1024 + first.size] = first, second
            assert_bits(moves(which, a, 70, b=b), expected)


@pytest.mark.emulator
@only_3510
def test_two_elements_scattered_to_one_place_leave_garbage(soc):
    a = data("u4")
    result = moves(3, a, 3, b=np.array([4, 0, 4], "u4"), checked=False)
    assert_bits(result, np.array([a[1], 2**32 - 1], "u4"))


@both_chips
@pytest.mark.parametrize("dtype", [np.dtype("f2"), np.dtype("i4")], ids=str)
def test_index_vectors(soc, dtype):
    assert_bits(moves(12, data(dtype), 333), np.arange(-7, 326).astype(dtype))
    at, on, expected = positions(dtype, 3, 2, 17), enabled(dtype), untouched(dtype)
    expected[at[:, on]] = np.arange(at.size).reshape(at.shape)[:, on] - 7
    assert_bits(moves(13, data(dtype), LOW, HIGH, 3, 2, 17), expected)


@both_chips
def test_transposes(soc):
    square = data("u2")[:256].reshape(16, 16)
    assert_bits(transposes(0, square), square.T)
    assert_bits(transposes(1, square, dst=square), square.T)
    assert_bits(transposes(2, square, 0, 0, 16, 16, 10), square.T)
    for dtype in ("u1", "f4"):
        a = data(dtype)[: 2 * 3 * 32]
        assert_bits(transposes(2, a, 2, 3, 4, 8, 11), a.reshape(2, 3, 32).transpose(0, 2, 1))
        assert_bits(transposes(2, a, 2, 3, 4, 8, 12), a.reshape(2, 32, 3).transpose(0, 2, 1))


@both_chips
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
@pytest.mark.parametrize(("repeats", "steps"), [(1, [1]), (3, [0, 1, 2])])
def test_trans_data_to_5hd(soc, dtype, repeats, steps):
    a, expected = data(dtype), untouched(dtype)
    src, dst = (x.reshape(512, -1) for x in (a, expected))
    for step in steps:
        rows = src[5 * np.arange(16) + 2 * step]
        if dtype == "u1":
            dst[17 * step :][:16, 16:] = rows[:, :16].T
        else:
            dst[17 * step :][:16] = rows.T.reshape(16, -1)
    for which in (3, 4, 5, 6):
        assert_bits(transposes(which, a, True, False, repeats, 17, 2), expected)


FAULTS = [
    (whole, 7, "f4", [], "GetAccVal has no result to give"),
    (groups, 0, "f4", [1, 0, 256, 1, 1, 0], "repeatTime is 256, but must be 0 to 255"),
    (groups, 1, "f4", [1, 0, 1, 1, 1, 8, 0, 1], "must be aligned to 8 bytes"),
    (groups, 3, "f2", [1, 0, 1, 1, 1, 8, 0, 4], "must be aligned to 16 bytes"),
    (groups, 9, "f4", [1, 0], "result of an earlier repeat"),
    (sorting, 2, "f4", [4, 4, 4, 4, 0, 5, 1], "validBit is 5"),
    (sorting, 2, "f4", [4, 4, 4, 8, 0, 15, 2], "four lists of one length"),
    (sorting, 2, "f4", [4096, 0, 0, 0, 0, 3, 1], "length of a list is 4096"),
    (moves, 0, "u4", [8, 2], "base address is 2"),
    (moves, 0, "u4", [8, 0], "offset number 1 is 6, but offsets are in bytes"),
    (moves, 0, "u2", [8, 0], "offset number 2 is 1048576"),
    (moves, 8, "u2", [8], "points into the destination"),
    (moves, 2, "u2", [1, 0, 8], "block stride is 0"),
    (transposes, 2, "f4", [1, 3, 3, 3, 11], "Pad it to a multiple of 32 bytes"),
    (transposes, 2, "f4", [1, 3, 4, 8, 11, ROW - 2528], "at least 2560"),
    (transposes, 7, "u2", [], "Set both with asc_set_va_reg"),
]


@pytest.mark.emulator
@both_chips
def test_faults(soc):
    for run, which, dtype, arguments, words in FAULTS:
        with pytest.raises(pg.DeviceFault, match=words):
            run(which, data(dtype), *arguments, b=np.array([0, 6, 2**20], "u4"), checked=False)


@pytest.mark.emulator
@both_chips
def test_the_checker_follows_unwritten_and_stray_operands(soc):
    a, offsets = data("u4"), np.arange(0, 512, 4, "u4")
    whole(5, a.view("f4"), 1, 0, 3, 8, loaded=544)
    for run, which, values, arguments in [
        (whole, 5, a.view("f4"), [1, 0, 3, 8]),
        (groups, 3, a.view("f4"), [LOW, 0, 2, 1, 1, 8]),
        (sorting, 0, a.view("f4"), [3]),
        (moves, 0, a, [128, 0]),
        (transposes, 0, a.view("u2"), []),
    ]:
        with pytest.raises(pg.CheckError, match="uninitialized-read"):
            run(which, values, *arguments, b=offsets, loaded=320)
    with pytest.raises(pg.CheckError, match="out-of-bounds"):
        moves(0, a, 8, 0, b=offsets + ROW)


@only_2201
def test_refusals(soc):
    text = compile_errors("""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void refused() {
          LocalTensor<float> f;
          LocalTensor<half> h;
          LocalTensor<int32_t> i;
          LocalTensor<uint32_t> u;
          Scatter(f, f, u, 0, 8);
          Gatherb(f, f, u, 1, {});
          Transpose(f, f);
          Interleave(f, f, f, f, 8);
          BlockReduceSum(i, i, 1, 8, 1, 1, 8);
          ReduceRepeat<ReduceType::SUM>(f, h, 8, 1, 1, 1, 8);
          ReducePairElem<ReduceType::MAX>(f, f, 8, 1, 1, 1, 8);
          RpSort16(f, f, 1);
        }
    """)
    for name in ("Scatter", "Gatherb", "Transpose", "Interleave", "reduction"):
        assert f"{name} does not take this element type" in text
    for words in ("keeps the element type", "pairs are reduced by", "only on chips before A2"):
        assert words in text
