"""Atomics, meetings of blocks, mutexes and kernel types, and what the checker makes of them."""

import functools
from pathlib import Path

import numpy as np
import pytest
import simd_support
from numpy.testing import assert_array_equal
from simd_support import A2, A5, BF16, both_chips, numbers, only_2201

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]
only_3510 = pytest.mark.parametrize("soc", [A5])
launch = functools.partial(simd_support.launch, Path(__file__).with_name("between_blocks.asc"))

ADD, MAX, MIN, MAX_IN_C, FIRST_IS_PLAIN, SATURATED = range(6)
WAYS = "nothing IBSet turns cross-core cross-core-in-C groups past-cache flushed copied atomics"
WAYS = [*WAYS.split(), "unflushed"]


@both_chips
@pytest.mark.parametrize(
    "dtype", [np.dtype(t) for t in ["i1", "i2", "i4", "f2", "f4", BF16]], ids=str
)
def test_atomic_copies_combine_the_rows_of_all_blocks(soc, dtype):
    # Sums of these are exact in any order.
    rows = numbers((9, 32), dtype if dtype.kind == "i" else "i1")
    rows = (rows if dtype.kind == "i" else rows // 8).astype(dtype)
    for op, function in (ADD, np.add), (MAX, np.maximum), (MIN, np.minimum):
        with pg.check():
            total, after = launch("combine", rows[0], rows[1:], dtype, op, 1, blocks=8)
        assert_array_equal(total, functools.reduce(function, rows))
        assert_array_equal(after, rows[1:])


@only_2201
def test_no_atomic_copy_is_lost(soc):
    rows = numbers((4, 32), "i4")
    total, _ = launch("combine", np.zeros(32, "i4"), rows, rows.dtype, ADD, 3000, blocks=4)
    assert_array_equal(total, (rows * 3000).sum(0, "i4"))


@only_2201
def test_an_atomic_copy_has_the_type_that_was_set(soc):
    rows = numbers((2, 32), "i4")
    total, _ = launch("combine", rows[0], rows[1], rows.dtype, MAX_IN_C, 1)
    assert_array_equal(total.view("i2"), rows.view("i2").max(0))


@only_2201
def test_atomic_copies_keep_nan_unless_they_saturate(soc):
    old, new = (np.resize(np.array(v, "f2"), 32) for v in ([6e4, np.nan, 1], [6e4, 1, np.nan]))
    for op, expected in (ADD, np.inf), (MAX, 6e4), (SATURATED, 65504):
        rest = 0 if op == SATURATED else np.nan
        total, _ = launch("combine", old, new, old.dtype, op, 1)
        assert_array_equal(total[:3], np.array([expected, rest, rest], "f2"))


@only_2201
def test_the_checker_finds_a_plain_copy_among_atomic_ones_and_a_missing_fill(soc):
    rows = numbers((4, 32), "i4")
    with pytest.raises(pg.CheckError, match="block-race"), pg.check():
        launch("combine", rows[0], rows, rows.dtype, FIRST_IS_PLAIN, 1, blocks=4)
    with pytest.raises(pg.CheckError, match="uninitialized-read"), pg.check():
        launch("combine", pg.empty(32, "i4"), rows, rows.dtype, ADD, 1, blocks=4)


@both_chips
def test_all_blocks_may_fill_the_same_elements(soc):
    with pg.check():
        (out,) = launch("fill_and_add", np.ones(100, "i4"), 99, True, blocks=4)
    assert_array_equal(out, [1012] * 99 + [1])
    with pytest.raises(pg.CheckError, match="block-race"), pg.check():
        launch("fill_and_add", out, 99, False, blocks=4)


@only_3510
def test_scalar_atomics_and_stores_past_the_cache_do_not_race(soc):
    words = np.array([7, 0, 50, 0, *[0] * 6], "u4")
    with pg.check():
        words, wide, total = launch("scalars", words, np.ones(2, "i8"), np.ones(1, "f4"), blocks=6)
    assert (total[0], *wide, *words[:2], words[2] + words[3]) == (3001, 5 << 33, -5, 9, 1, 65)
    assert_array_equal(words[4:], np.arange(1, 7))


def relay(way, blocks, rounds=2, races=False):
    row = numbers(8, "i4")
    flags = np.zeros(128 * blocks, "i4")
    result, _ = launch("relay", row, flags, WAYS.index(way), rounds, races, blocks=blocks)
    for block in [*range(blocks)][:: 1 if way == "turns" else -1] * rounds:
        row = row * 3 + block
    return result, row


@pytest.mark.parametrize(
    ("soc", "way"), [(A2, w) for w in WAYS[1:9]] + [(A5, w) for w in WAYS[1:10]]
)
def test_blocks_take_turns_and_the_checker_sees_their_order(soc, way):
    assert_array_equal(*relay(way, 24, rounds=1))
    with pg.check():
        assert_array_equal(*relay(way, 5))
    with pytest.raises(pg.CheckError, match="block-race"), pg.check():
        relay(way, 5, races=True)


@only_2201
def test_blocks_that_do_not_wait_race(soc):
    with pytest.raises(pg.CheckError, match="block-race"), pg.check():
        relay("nothing", 5)


@pytest.mark.slow
@only_2201
def test_a_loop_that_the_emulator_cannot_see_gets_its_answer_too(soc):
    assert_array_equal(*relay("unflushed", 4, rounds=1))


MISTAKES = [
    "block 1: deadlock.* in IBWait",
    "call InitDetermineComputeWorkspace",
    "block 1: deadlock.* in WaitPreBlock",
    "block 0: deadlock.* for a cross-core flag",
    "in mode 2 .* the emulator has no Cube unit",
    "mode 1 needs a kernel of the type",
    "set 16 times without a wait",
    "deadlock.* in GroupBarrier::Wait",
    "SyncAll<false> waits for Cube cores",
    "PIPE_M.* the emulator has no Cube unit",
    "PIPE_V has locked mutex 2 already",
    "PIPE_MTE2 does not hold mutex 2",
    "all 28 ids are in use",
]


@only_3510
@pytest.mark.parametrize("which", range(len(MISTAKES)), ids=MISTAKES)
def test_a_wait_that_cannot_end_is_a_named_fault(soc, which):
    with pytest.raises(pg.DeviceFault, match=MISTAKES[which]):
        launch("mistake", np.zeros(256, "i4"), which, blocks=2)


@both_chips
def test_a_mixed_kernel_runs_on_two_vector_cores_for_each_block(soc):
    with pg.check():
        (rows,) = launch("pairs", np.zeros((6, 8), "i8"), blocks=3)
    expected = [[3 if at % 2 else 103, at % 2, 2, at // 2] for at in range(6)]
    assert_array_equal(rows[:, :4], expected)


@only_3510
def test_a_mutex_orders_the_pipes_that_wait_for_it(soc):
    tiles = numbers(24, "f4")
    with pg.check():
        assert_array_equal(launch("locked", tiles, 0)[0], 2 * tiles)
    with pytest.raises(pg.CheckError, match="pipe-hazard"), pg.check():
        launch("locked", tiles, 1)
