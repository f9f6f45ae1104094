"""linearize_cache_indices against a plain loop, on both architectures."""

import numpy as np
import pytest
from support import assert_same_bits

import pyacl_gather as pg
from pyacl_gather.kernels import linearize_cache_indices

pytestmark = pytest.mark.usefixtures("runtime")

CUMSUM = [0, 12, -1, 24, 36]


def oracle(cumsum, tables, rows):
    *offsets, sentinel = cumsum.tolist()
    results = [
        offsets[table] + row
        if 0 <= table < len(offsets) and offsets[table] >= 0 and row >= 0
        else sentinel
        for table, row in zip(tables.tolist(), rows.tolist(), strict=True)
    ]
    return np.array(results, "i8").astype(rows.dtype)


def problem(count, dtype):
    """Sixteen tables, two of them not cached, with some bad ids and some pruned rows."""
    rng = np.random.default_rng(count)
    cumsum = np.cumsum(rng.integers(1, 1000, 17))
    cumsum[[3, 9]] = -1
    return cumsum, rng.integers(-2, 19, count, dtype), rng.integers(-50, 1000, count, dtype)


def test_the_worked_example():
    result = linearize_cache_indices(CUMSUM, [1, 2, 3, 0], [4, 7, 5, -1])
    assert_same_bits(result, np.array([16, 36, 29, 36]))


@pytest.mark.parametrize("dtype", ["i4", "i8"])
@pytest.mark.parametrize("count", [0, 1, 17, 1024, 120_001])
def test_the_length_comes_from_rows(dtype, count):
    inputs = problem(count, dtype)
    result = linearize_cache_indices(*map(pg.asarray, inputs))
    assert_same_bits(result.numpy(), oracle(*inputs))


@pytest.mark.parametrize(("blocks", "threads"), [(1, 1), (2, 2048), (7, 33), (65535, 1)])
def test_any_legal_grid_gives_the_same_result(blocks, threads):
    inputs = problem(5001, "i4")
    result = linearize_cache_indices(*inputs, blocks=blocks, threads=threads)
    assert_same_bits(result, oracle(*inputs))


@pytest.mark.parametrize("dtype", ["i4", "i8"])
def test_a_table_that_does_not_exist_gives_the_sentinel(dtype):
    limits = np.iinfo(dtype)
    tables = np.array([4, 5, -1, limits.min, limits.max, limits.min + 1], dtype)
    assert linearize_cache_indices(CUMSUM, tables, np.ones_like(tables)).tolist() == [36] * 6
    assert linearize_cache_indices([9], [0], [1]).tolist() == [9]


def test_the_sum_has_64_bits_and_is_narrowed_to_the_rows():
    cumsum = [2**32 + 5, 2**33 + 9]
    assert linearize_cache_indices(cumsum, [0, 1], [1, 1]).tolist() == [2**32 + 6, 2**33 + 9]
    narrow = linearize_cache_indices(cumsum, [0, 1], np.ones(2, "i4"))
    assert_same_bits(narrow, np.array([6, 9], "i4"))


def test_views_may_start_anywhere_and_their_neighbours_stay():
    cumsum, tables, rows = problem(101, "i4")
    target = pg.zeros(104, "i4")
    linearize_cache_indices(cumsum, pg.asarray(tables)[1:], pg.asarray(rows)[1:], out=target[3:-1])
    assert_same_bits(target.numpy(), np.pad(oracle(cumsum, tables, rows)[1:], (3, 1)))


def test_bad_arguments_are_refused():
    narrow, wide = np.zeros(2, "i4"), np.zeros(2, "i8")
    for *arguments, message in [
        ([], wide, wide, "cumsum is empty"),
        ([CUMSUM], wide, wide, r"cumsum has shape \(1, 5\), but must be 1-D"),
        ([0.5, 1], wide, wide, "cumsum has dtype float64"),
        ([0, 2**63], wide, wide, r"cumsum\[1\] is 9223372036854775808, which int64 cannot hold"),
        (pg.asarray(narrow), wide, wide, "cumsum has dtype int32, but on the device it must be"),
        (CUMSUM, wide, wide[:1], "tables has length 2 and rows has length 1"),
        (CUMSUM, narrow, wide, "tables has dtype int32 and rows has dtype int64; make both"),
        (CUMSUM, narrow.view("u4"), narrow.view("u4"), "make both int32 or both int64"),
        (CUMSUM, [0, 2**31], narrow, r"tables\[1\] is 2147483648, which int32 cannot hold"),
        (CUMSUM, wide, None, "rows is None"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            linearize_cache_indices(*arguments)
