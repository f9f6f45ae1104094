"""sum, mean, max, min and argmax, against NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from views import ALL, BFLOAT16, REAL, SEEDS, SHAPES, assert_same, on_device, values

import pyacl_gather as pg

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]
NAMES = ["sum", "mean", "max", "min", "argmax"]


def oracle(host, name, **options):
    """NumPy would round each partial sum of 16-bit floats."""
    if host.dtype not in (np.float16, BFLOAT16):
        return getattr(host, name)(**options)
    result = np.asarray(getattr(host.astype(np.float32), name)(**options))
    return result if name == "argmax" else result.astype(host.dtype)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=100)
@given(SHAPES, st.booleans(), SEEDS, st.data())
def test_it_is_numpys(name, shape, keepdims, seed, data):
    rng, rank = np.random.default_rng(seed), len(shape)
    dtype = data.draw(st.sampled_from(ALL if name in ("sum", "mean") else REAL))
    axes = st.integers(-rank, rank - 1) if rank else st.nothing()
    several = st.lists(axes, unique_by=lambda axis: axis % rank).map(tuple) if rank else st.just(())
    axis = data.draw(st.none() | axes | (st.nothing() if name == "argmax" else several))
    host = values(shape, dtype, rng, special=name != "mean" or dtype.kind not in "iu")
    x = on_device(host, rng)
    try:
        expected = oracle(host, name, axis=axis, keepdims=keepdims)
    except ValueError:
        with pytest.raises(ValueError, match="no elements"):
            getattr(x, name)(axis, keepdims=keepdims)
        return
    out = on_device(np.zeros_like(expected), rng)
    for options in ({}, {}, {"out": out}):
        result = getattr(x, name)(axis, keepdims=keepdims, **options)
        if dtype.kind == "c" and not host.size and name == "mean":
            assert np.isnan(result.numpy()).all()
        else:
            assert_same(result, expected, 1e-6 * (name == "mean"))
    assert result is out


@pytest.mark.parametrize(
    "shape", [(300007,), (3, 70001), (70001, 3), (40, 9001), (9001, 40), (67, 33, 129)]
)
@pytest.mark.parametrize("dtype", [np.float32, np.int16], ids=str)
def test_large_arrays_are_cut_into_tasks(shape, dtype):
    rng = np.random.default_rng(0)
    host = rng.integers(-2000, 2000, shape).astype(dtype)
    for x, same in ((pg.asarray(host), host), (pg.asarray(host).T, host.T)):
        for axis in (None, *range(len(shape))):
            for name in NAMES:
                expected = getattr(same.astype(np.float64), name)(axis)
                assert_same(
                    getattr(x, name)(axis), expected.astype(getattr(same[:1], name)().dtype), 1e-6
                )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_nan_wins_in_every_lane_of_a_vector(dtype):
    host = np.random.default_rng(0).normal(size=(200, 200)).astype(dtype)
    np.fill_diagonal(host[1:], np.nan)
    for name in ("max", "min", "argmax"):
        for axis in (0, 1):
            assert_same(getattr(pg.asarray(host), name)(axis), getattr(host, name)(axis))


def test_out_may_be_a_part_of_the_input():
    host = np.arange(90000).reshape(300, 300)
    x = pg.asarray(host)
    x.sum(1, out=x[0])
    host[0] = host.sum(1)
    assert_same(x, host)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axis": 2}, r"axis is 2, but x has shape \(2, 3\)"),
        ({"axis": (1, -1)}, "at most once"),
        ({"axis": 1.0}, "axis"),
        ({"keepdims": "yes"}, "keepdims is 'yes'"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        pg.ones((2, 3)).sum(**options)
