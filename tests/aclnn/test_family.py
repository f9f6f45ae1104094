"""`index_select`, `take`, `embedding` and `gather_nd` against NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes
from numpy.testing import assert_array_equal
from support import DTYPES, assert_same_bits, random_bits, run_python

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")

CHIPS = ["Ascend950PR_9579", "Ascend910B1", "Ascend310P3", "Ascend910A"]
TABLE = np.arange(1, 13, dtype=np.float32).reshape(4, 3)

#: Each function's way to pick rows of a table, or for the flat `take` its elements.
PICKS = {
    "index_select": lambda x, index, **more: pg.index_select(x, 0, index, **more),
    "take": lambda x, index, **more: pg.take(x, index, 0, **more),
    "flat take": lambda x, index, **more: pg.take(x[:, 0], index, **more),
    "embedding": pg.embedding,
    "gather_nd": lambda x, index, **more: pg.gather_nd(x, index.reshape(-1, 1), **more),
}


def expected_rows(name, rows):
    return TABLE[rows, 0] if name == "flat take" else TABLE[rows]


def nd_oracle(x, index):
    return x[(*np.moveaxis(index, -1, 0), ...)]


def transposed_on_device(array):
    """The same values in a device view whose axes cannot be merged."""
    return pg.asarray(np.asarray(array).T).T


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("name", PICKS)
def test_negative_host_indices_work_on_every_chip(name):
    rows = np.array([3, -1, -4, 1], np.int8)
    result = PICKS[name](TABLE, rows)
    assert isinstance(result, np.ndarray)
    assert_same_bits(result, expected_rows(name, rows))


@pytest.mark.emulator
@pytest.mark.parametrize("name", PICKS)
def test_device_inputs_give_a_queued_device_result(name, stream):
    x, index = pg.asarray(TABLE), pg.asarray([2, 0])
    with pg.emulator.paused(stream):
        result = PICKS[name](x, index, stream=stream)
        assert not stream.query()
    assert_same_bits(result.numpy(), expected_rows(name, [2, 0]))


@pytest.mark.parametrize("name", PICKS)
def test_out_is_filled_and_returned_whichever_kind_it_is(name):
    rows = np.array([2, 0])
    expected = expected_rows(name, rows)
    for out in np.zeros_like(expected), transposed_on_device(np.zeros_like(expected)):
        assert PICKS[name](TABLE, rows, out=out) is out
        assert_array_equal(np.asarray(out), expected)
    for wrong in pg.zeros((2, 4)), np.zeros(expected.shape, "i4"):
        with pytest.raises(pg.InvalidArgumentError, match="but the result is float32") as caught:
            PICKS[name](TABLE, rows, out=wrong)
        assert caught.value.code == 161002


def test_out_must_not_overlap_an_input():
    x = pg.asarray(TABLE)
    with pytest.raises(pg.InvalidArgumentError, match="out overlaps weight"):
        pg.embedding(x, [0, 1], out=x[:2])
    with pytest.raises(pg.InvalidArgumentError, match="out overlaps self"):
        pg.take(x, 0, 0, out=x[1])


@pytest.mark.parametrize("name", PICKS)
@pytest.mark.parametrize("value", [4, -5, 2**64 - 1, -(2**70)])
def test_a_bad_host_index_is_named(name, value):
    with pytest.raises(IndexError, match=rf"index\[1(, 0)?\] is {value}, .* size 4: .*\[-4, 4\)"):
        PICKS[name](TABLE, np.array([0, value], object))


@pytest.mark.parametrize("name", PICKS)
@pytest.mark.parametrize("value", [4, -1])
def test_check_indices_names_a_bad_device_index(name, value):
    with pytest.raises(IndexError, match=rf"index\[1(, 0)?\] is {value}, .*\[0, 4\)"):
        PICKS[name](pg.asarray(TABLE), pg.asarray([0, value]), check_indices=True)


@pytest.mark.emulator
@pytest.mark.parametrize("soc", ["Ascend910B1"])
@pytest.mark.parametrize("name", PICKS)
def test_an_unchecked_device_index_faults_where_the_result_is_undefined(name):
    result = PICKS[name](pg.asarray(TABLE), pg.asarray([0, 4]))
    with pytest.raises(pg.DeviceFault, match=r"\] is 4, but") as caught:
        result.numpy()
    assert caught.value.code == 507035


@pytest.mark.parametrize("name", PICKS)
def test_no_index_fits_an_empty_axis(name):
    for index in np.array([0]), pg.asarray([0]):
        with pytest.raises(IndexError, match="has size 0"):
            PICKS[name](np.zeros((0, 3), "f4"), index)
    assert PICKS[name](TABLE, np.array([], int)).shape == expected_rows(name, []).shape


def test_each_coordinate_has_its_own_range():
    assert pg.gather_nd(TABLE, [[3, -3], [-4, 2]]).tolist() == [10, 3]
    assert pg.gather_nd(TABLE, np.broadcast_to(-1, (2, 2))).tolist() == [12, 12]
    with pytest.raises(IndexError, match=r"index\[0, 1\] is 3, but axis 1 has size 3"):
        pg.gather_nd(TABLE, np.array([[3, 3], [9, 0]], np.uint8))
    with pytest.raises(IndexError, match=r"index\[1\] is 3, but axis 1 has size 3"):
        pg.gather_nd(TABLE, pg.asarray([3]).broadcast_to(2), check_indices=True)


SHAPES = array_shapes(min_dims=0, max_dims=10, min_side=1, max_side=2) | array_shapes(
    min_dims=0, max_dims=3, min_side=0, max_side=5
)


@pytest.mark.parametrize("soc", CHIPS[:2])
@settings(max_examples=150)
@given(SHAPES, SHAPES, st.sampled_from([*DTYPES, "c8", "c16"]), st.data())
def test_take_is_numpys_for_any_axis_and_rank(shape, index_shape, dtype, data):
    x = random_bits(shape, dtype)
    rank = x.ndim or 1
    axis = data.draw(st.none() | st.integers(-rank, rank - 1))
    size = x.size if axis is None else np.atleast_1d(x).shape[axis]
    index = np.random.default_rng(0).integers(size or 1, size=index_shape if size else 0)
    expected = np.asarray(np.take(x, index, axis))
    assert_same_bits(pg.take(x, index - size, axis), expected)
    out = transposed_on_device(np.zeros_like(expected))
    pg.take(transposed_on_device(x), transposed_on_device(index), axis, out=out)
    assert_same_bits(out.numpy(), expected)


@settings(max_examples=40)
@given(array_shapes(max_dims=4), array_shapes(min_dims=0, min_side=0), st.data())
def test_the_others_are_numpys_indexing(shape, index_shape, data):
    x, rng = random_bits(shape, "f2"), np.random.default_rng(0)
    axis = data.draw(st.integers(0, x.ndim - 1))
    points = rng.integers(shape[: axis + 1], size=(*index_shape, axis + 1))
    assert_same_bits(pg.gather_nd(x, points), nd_oracle(x, points))
    entries, rows = points[..., -1].ravel(), points[..., 0]
    assert_same_bits(pg.index_select(x, axis - x.ndim, entries), x.take(entries, axis))
    weight = x.reshape(shape[0], -1)
    assert_same_bits(pg.embedding(weight, rows), weight[rows])


def test_rows_of_every_length_are_copied_whole_and_no_further():
    x, rows = random_bits((7, 2100), "u1"), np.arange(40, dtype="i4") * 3 % 7
    table, index = pg.asarray(x), pg.asarray(rows)
    for length in (*range(2, 131), 2048, 2049):
        out = pg.zeros((40, length + 1), "u1")
        pg.index_select(table[:, :length], 0, index, out=out[:, :length])
        assert_array_equal(out.numpy(), np.pad(x[rows, :length], [(0, 0), (0, 1)]))


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.dav_3510
def test_a_result_larger_than_the_cache_is_right_on_and_off_its_lines(start):
    x, rows = random_bits((50, 129), "i4"), np.random.default_rng(0).integers(51, size=9000)
    out = pg.empty((9000, 144), "i4")[:, start : start + 128]
    pg.index_select(pg.asarray(x)[:, 1:], 0, pg.asarray(rows), out=out, check_indices=False)
    assert_array_equal(out.numpy(), np.pad(x, [(0, 1), (0, 0)])[rows, 1:])  # The 950's zeros.


def test_index_select_keeps_the_rank_of_x():
    assert pg.index_select(TABLE, 1, 2).tolist() == [[3], [6], [9], [12]]
    assert_same_bits(pg.index_select(np.float32(7), -1, [0]), np.float32(7))


REFUSED = {
    r"dim is 2, but x has shape \(4, 3\)": lambda: pg.index_select(TABLE, 2, [0]),
    "dim is 0.0": lambda: pg.index_select(TABLE, 0.0, [0]),
    "axis is -3": lambda: pg.take(TABLE, [0], -3),
    "must be 1-D": lambda: pg.index_select(TABLE, 0, [[0]]),
    "x is 0-d, but index has 2 entries": lambda: pg.index_select(1.0, 0, [0, 0]),
    r"weight has shape \(3,\)": lambda: pg.embedding(TABLE[0], [0]),
    "weight is None": lambda: pg.embedding(None, [0]),
    "weight has dtype uint32": lambda: pg.embedding(TABLE.astype("u4"), [0]),
    "from 1 to 2 coordinates": lambda: pg.gather_nd(TABLE, [[0, 0, 0]]),
    r"index has shape \(\)": lambda: pg.gather_nd(TABLE, 0),
    "no coordinates": lambda: pg.gather_nd(1.0, [0]),
    "must hold integers": lambda: pg.take(TABLE, [0.0]),
    "must be int32 or int64": lambda: pg.take(TABLE, pg.asarray([0], np.int16)),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_mistake_is_refused_with_its_reason(reason):
    with pytest.raises(pg.InvalidArgumentError, match=reason):
        REFUSED[reason]()


def test_all_four_work_on_cann_8_1():
    code = """
        x = np.arange(6, dtype="f4").reshape(3, 2)
        for result in (pg.index_select(x, 0, [-1]), pg.take(x, [-1], 0), pg.take(x, [[4, -1]]),
                       pg.embedding(x, [-1]), pg.gather_nd(x, [[-1]])):
            assert result.tolist() == [[4, 5]]
    """
    run_python(code, PYACL_GATHER_RELEASE="8.1", PYACL_GATHER_SOC="Ascend910B1")
