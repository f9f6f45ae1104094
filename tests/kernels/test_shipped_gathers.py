"""gather_rows and gather_v2 against NumPy, on both architectures."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DTYPES, assert_same_bits, random_bits

import pyacl_gather as pg
from pyacl_gather.kernels import gather_rows, gather_v2

pytestmark = pytest.mark.usefixtures("runtime")

INDEX_DTYPES = ["i4", "u4", "i8"]


def oracle(x, index, axis=0, batch_dims=0):
    """np.take for each batch, from x with a slice of zeros appended."""
    if batch_dims:
        shape = x.shape[:axis] + index.shape[batch_dims:] + x.shape[axis + 1 :]
        parts = [oracle(x[b], index[b, ...], axis - 1, batch_dims - 1) for b in range(len(x))]
        return np.array(parts, x.dtype).reshape(shape)
    size = x.shape[axis]
    zeros = np.zeros((*x.shape[:axis], 1, *x.shape[axis + 1 :]), x.dtype)
    safe = np.where((index >= 0) & (index < size), index, size)
    return np.take(np.concatenate([x, zeros], axis), safe, axis)


def some_indices(shape, size, dtype="i8"):
    """Mostly valid, with a few on either side."""
    return np.random.default_rng(1).integers(-1, size + 2, shape).astype(dtype)


@pytest.mark.parametrize("index_dtype", INDEX_DTYPES)
def test_every_dtype_keeps_its_bits(index_dtype):
    index = some_indices(50, 20, index_dtype)
    for dtype in [*DTYPES, "c8", "c16"]:
        x = random_bits((20, 7), dtype)
        assert_same_bits(gather_rows(x, index), oracle(x, index))
        assert_same_bits(gather_v2(x.T.copy(), index, 1), oracle(x.T, index, 1))


@pytest.mark.parametrize("width", [1, 2, 31, 32, 33, 100, 16385, 32767, 32768, 32769, 200_003])
@pytest.mark.parametrize("blocks", [None, 1, 3])
def test_any_row_width(width, blocks):
    x, index = random_bits((5, width), "u1"), np.array([4, 0, 0, -1, 5, 2, 3])
    assert_same_bits(gather_rows(x, index, blocks=blocks), oracle(x, index))


def test_more_rows_than_one_block_has_threads_or_room_for():
    x = random_bits((1000, 3), "f4")
    index = np.random.default_rng(0).integers(1000, size=13_000)
    assert_same_bits(gather_rows(x, index, blocks=2), x[index])


@pytest.mark.parametrize("index_dtype", INDEX_DTYPES)
def test_an_index_out_of_range_gives_zeros(index_dtype):
    limits = np.iinfo(index_dtype)
    values = [2, 3, limits.max, -1, -3, limits.min, 2**31, 2**32, 2**32 + 1, -(2**32), 1]
    index = np.array([v for v in values if limits.min <= v <= limits.max], index_dtype)
    x = np.arange(1, 16, dtype="f4").reshape(3, 5)
    for gather in (gather_rows, gather_v2):
        out = pg.asarray(np.full((len(index), 5), 7, "f4"))
        assert_same_bits(gather(x, pg.asarray(index), out=out).numpy(), oracle(x, index))


@pytest.mark.parametrize(
    "index",
    [
        [1, 2**64 + 1, -(2**70)],
        np.array([1, 2**63 + 1, 2**64 - 1], "u8"),
        np.array([1, -1, 127], "i1"),
        np.array([1, 256, -1], ">i4"),
    ],
)
def test_host_indices_may_be_any_integers(index):
    assert gather_rows(np.array([5, 6]), index).tolist() == [6, 0, 0]


@pytest.mark.parametrize(
    ("x_shape", "index_shape"),
    [((4, 3), (0,)), ((4, 0), (5,)), ((0, 3), (5,)), ((0,), (0,)), ((4,), ()), ((4, 2, 3), (2, 5))],
)
def test_rows_of_any_shape(x_shape, index_shape):
    x, index = random_bits(x_shape, "f2"), np.ones(index_shape, "i4")
    assert_same_bits(gather_rows(x, index), oracle(x, index))
    assert_same_bits(gather_rows(pg.asarray(x), pg.asarray(index)).numpy(), oracle(x, index))


@pytest.mark.parametrize(("x_start", "out_start"), [(1, 0), (0, 2), (4, 4), (8, 3)])
def test_views_may_start_anywhere_and_their_neighbours_stay(x_start, out_start):
    memory, index = random_bits(x_start + 48, "u1"), np.array([2, 9, 0])
    target = pg.asarray(np.full(64, 7, "u1"))
    place = slice(out_start, out_start + 48)
    gather_rows(
        pg.asarray(memory)[x_start:].reshape(3, 16), index, out=target[place].reshape(3, 16)
    )
    expected = np.full(64, 7, "u1")
    expected[place] = oracle(memory[x_start:].reshape(3, 16), index).ravel()
    assert_same_bits(target.numpy(), expected)


@pytest.mark.parametrize(
    ("blocks", "threads"), [(1, 1), (7, 33), (1, 2048), (65535, 1), (300, 2048), (None, 5)]
)
def test_any_legal_grid_gives_the_same_result(blocks, threads):
    x, index = random_bits((2, 3, 11, 5), "f4"), some_indices((2, 13), 11)
    grid = {"blocks": blocks, "threads": threads}
    assert_same_bits(gather_v2(x, index, 2, 1, **grid), oracle(x, index, 2, 1))
    assert_same_bits(gather_rows(x[0, 0], index, **grid), oracle(x[0, 0], index))


def test_v2_matches_numpy_for_any_axis_and_batch():
    sizes = st.sampled_from([1, 2, 3, 5, 2, 3, 4, 0])

    @settings(max_examples=150)
    @given(st.data())
    def check(data):
        shape = tuple(data.draw(st.lists(sizes, min_size=1, max_size=5)))
        axis = data.draw(st.integers(0, len(shape) - 1))
        batch_dims = data.draw(st.integers(0, axis))
        index_shape = shape[:batch_dims] + tuple(data.draw(st.lists(sizes, max_size=2)))
        x = random_bits(shape, data.draw(st.sampled_from(["u1", "f2", "f4", "i8"])))
        index = some_indices(index_shape, shape[axis], data.draw(st.sampled_from(INDEX_DTYPES)))
        result = gather_v2(
            x,
            index,
            data.draw(st.sampled_from([axis, axis - len(shape)])),
            data.draw(st.sampled_from([batch_dims, batch_dims - index.ndim or batch_dims])),
            blocks=data.draw(st.none() | st.integers(1, 9)),
            threads=data.draw(st.none() | st.integers(1, 40)),
        )
        assert_same_bits(result, oracle(x, index, axis, batch_dims))

    check()


@pytest.mark.no_acl_check  # Most of its table is never written.
@pytest.mark.slow
def test_offsets_beyond_32_bits():
    if pg.Device(0).memory_info().free < 5 * 2**30:
        pytest.skip("needs 5 GiB of device memory")
    rows, width = 2**22 + 2, 1025
    x, last = pg.empty((rows, width), "u1"), random_bits((2, width), "u1")
    x[-2:].copy_from(last)
    assert_same_bits(gather_rows(x, np.array([rows - 1], "i4")).numpy(), last[1:])
    halves = gather_v2(x.reshape(2, -1, width), np.array([rows // 2 - 2], "i4"), axis=1)
    assert_same_bits(halves[1].numpy(), last[:1])
    # With this many rows, a negative int32 that is read as unsigned would name one of them.
    flat = x.reshape(-1)
    assert gather_rows(flat, np.array([-1, -(2**31)], "i4")).numpy().tolist() == [0, 0]
    assert gather_rows(flat, [flat.size - 1]).numpy() == last[1, -1]


@pytest.mark.parametrize(
    ("axis", "batch_dims", "message"),
    [
        (3, 0, r"axis is 3, but x has shape \(2, 3, 4\); pass one in \[-3, 3\)"),
        (-4, 0, "axis is -4"),
        (2, 3, r"batch_dims is 3, but index has shape \(2, 5\)"),
        (2, -3, "batch_dims is -3"),
        (0, 1, "axis 0 is one of 1 batch axes"),
        (-3, -1, "axis 0 is one of 1 batch axes"),
        (2, 2, "their first 2 sizes must agree"),
        (1.0, 0, "axis is 1.0; pass an integer"),
        (1, True, "batch_dims is True; pass an integer"),
    ],
)
def test_bad_axes_are_refused(axis, batch_dims, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        gather_v2(np.ones((2, 3, 4)), np.zeros((2, 5), int), axis, batch_dims)


@pytest.mark.parametrize("gather", [gather_rows, gather_v2])
def test_bad_arrays_are_refused(gather):
    x = np.ones((2, 3))
    for table, index, message in [
        (np.float32(1), [0], "x is 0-d"),
        (None, [0], "x is None"),
        (x, None, "index is None"),
        (np.array(["a"]), [0], "the dtype of x is <U1"),
        (x, [0.0], "index has dtype float64, but must hold integers"),
        (x, [True], "index has dtype bool"),
        (x, pg.zeros(1, "i2"), "index has dtype int16, but on the device it must be int32, uint32"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            gather(table, index)
