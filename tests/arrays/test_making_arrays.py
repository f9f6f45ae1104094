"""full, ones, arange, the _like functions and concat, against NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from views import ALL, BFLOAT16, SEEDS, SHAPES, assert_same, on_device, values

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")


@pytest.mark.parametrize("dtype", [*ALL, np.dtype("float8_e5m2")], ids=str)
def test_fills(dtype):
    rng = np.random.default_rng(0)
    for value in values(3, "i1" if dtype.name == "float8_e5m2" else dtype, rng).astype(dtype):
        assert pg.full((2, 3), value).numpy().tobytes() == np.full((2, 3), value).tobytes()
    x = on_device(np.zeros((4, 5), dtype), rng)
    x[1:, ::2].fill(3)
    expected = np.zeros((4, 5), dtype)
    expected[1:, ::2] = 3
    assert_same(x, expected)
    assert_same(pg.ones(3, dtype), np.ones(3, dtype))
    assert_same(pg.zeros_like(x), np.zeros_like(expected))
    assert (pg.empty_like(x).shape, pg.empty_like(x).dtype) == ((4, 5), dtype)


@pytest.mark.parametrize("value", [7, 2.5, True, 1j, [1, 2, 3], 2**63])
def test_full_takes_its_dtype_from_the_value(value):
    assert_same(pg.full((2, 3), value), np.full((2, 3), value))


def test_each_writes_to_out():
    x = pg.full((5, 2), 9, np.int64)
    rows = list(x)
    assert pg.zeros_like(rows[0], out=rows[0]) is rows[0]
    pg.ones(2, np.int64, out=rows[1])
    pg.arange(3, 5, out=rows[2])
    pg.concat([rows[2][1:], rows[2][:1]], out=rows[2])
    pg.full(2, x[2, 0], out=rows[3])
    assert x.tolist() == [[0, 0], [1, 1], [4, 3], [4, 4], [9, 9]]


@settings(max_examples=150)
@given(st.data())
def test_arange(data):
    numbers = st.integers(-60, 60) | st.floats(-60, 60)
    start, stop = data.draw(numbers), data.draw(numbers)
    step = data.draw(numbers.filter(lambda step: abs(step) >= 0.05))
    are_integers = all(isinstance(each, int) for each in (start, stop, step))
    dtype = data.draw(st.sampled_from([None, *"efd", *"bhil" * are_integers]))
    rtol = {"e": 1e-3, "f": 1e-5}.get(dtype, 1e-13)  # NumPy stores the second element as it is.
    assert_same(pg.arange(start, stop, step, dtype), np.arange(start, stop, step, dtype), rtol)


@pytest.mark.parametrize(
    "arguments",
    [
        (100001,),
        (0,),
        (2**63 - 5, 2**63 - 1),
        (2**64 - 5, 2**64, 1, "u8"),
        (5, 250, 7, "u1"),
        (0, 9, 1, BFLOAT16),
        (2, 2.5, 0.25),
    ],
    ids=str,
)
def test_arange_at_its_edges(arguments):
    assert_same(pg.arange(*arguments), np.arange(*arguments))


@settings(max_examples=100)
@given(
    SHAPES.filter(len),
    st.lists(st.sampled_from(ALL[:-3] + ALL[-2:]), min_size=1, max_size=4),
    SEEDS,
)
def test_concat(shape, dtypes, seed):
    rng = np.random.default_rng(seed)
    axis = int(rng.integers(-len(shape), len(shape)))
    hosts = []
    for dtype in dtypes:
        sizes = list(shape)
        sizes[axis] = rng.integers(4)
        hosts.append(values(sizes, dtype, rng))
    arrays = [on_device(each, rng) for each in hosts]
    for along in (axis, axis, None):
        assert_same(pg.concat(arrays, along), np.concatenate(hosts, along))


def test_a_repeated_concat_reads_its_new_arrays():
    hosts = np.arange(40 * 3 * 5.0).reshape(40, 3, 5)
    for a, b, c in hosts:
        assert_same(pg.concat([*map(pg.asarray, (a, b, c))]), np.concatenate([a, b, c]))


@pytest.mark.parametrize(
    ("use", "kind", "message"),
    [
        (lambda: pg.arange(0, 5, 0), ValueError, "step is 0"),
        (lambda: pg.arange(np.inf), TypeError, "stop is inf"),
        (lambda: pg.arange(300, dtype=np.uint8), OverflowError, "the last element is 299"),
        (lambda: pg.arange(0, 1e300, 1e-300), pg.AclError, "shape"),
        (lambda: pg.full(3, 300, np.int8), OverflowError, "value is 300"),
        (lambda: pg.full(3, np.nan, np.int32), OverflowError, "value is nan"),
        (lambda: pg.full(3, "1", np.int32), TypeError, "value is '1'"),
        (lambda: pg.full(3, [1, 2]), ValueError, r"shape \(2,\), which does not broadcast"),
        (lambda: pg.concat([]), TypeError, "one or more"),
        (lambda: pg.concat([pg.ones(())]), ValueError, r"arrays\[0\] has no axes"),
        (lambda: pg.concat([pg.ones((2, 3)), pg.ones((2, 4))]), ValueError, "only on axis 0"),
    ],
)
def test_bad_arguments(use, kind, message):
    with pytest.raises(kind, match=message):
        use()
