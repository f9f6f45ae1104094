"""The same values on the host and, in any layout, on the device."""

import ml_dtypes
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import pyacl_gather as pg

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
REAL = [*map(np.dtype, "?bBhHiIlLefd"), BFLOAT16]
ALL = [*REAL, *map(np.dtype, "FD")]
SHAPES = hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=5)
SEEDS = st.integers(0, 2**32)


def values(shape, dtype, rng, special=True):
    """Small numbers with repeats, among which are the dtype's extremes, or NaN and infinities."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array(rng.random(shape) < 0.5)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        extremes = [limits.min, limits.max] * special
        return np.array(
            rng.choice(np.array([*range(max(limits.min, -6), 7), *extremes], dtype), shape), dtype
        )
    choices = [
        *np.arange(-12, 13) / 4,
        *[np.nan, np.inf, -np.inf, -0.0] * (special and dtype.kind != "c"),
    ]
    numbers = rng.choice(choices, shape)
    return np.array(
        numbers + 1j * rng.choice(choices, shape) if dtype.kind == "c" else numbers
    ).astype(dtype)


def on_device(host, rng):
    """Half of the time, a view with gaps, an offset and its axes in a random order."""
    if rng.random() < 0.5:
        return pg.asarray(host)
    order, steps = rng.permutation(host.ndim), rng.integers(1, 3, host.ndim)
    storage = np.ones([host.shape[axis] * steps[axis] + 1 for axis in order], host.dtype)
    key = (*(slice(1, None, steps[axis]) for axis in order), ...)
    storage[key].transpose(np.argsort(order))[...] = host
    return pg.asarray(storage)[key].transpose(tuple(np.argsort(order)))


def assert_same(result, expected, rtol=0):
    """In dtype, shape and values."""
    expected = np.asarray(expected)
    assert isinstance(result, pg.DeviceArray)
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape)
    actual = result.numpy()
    if expected.dtype == BFLOAT16:  # NumPy's comparisons know no NaN of that type.
        actual, expected = actual.astype(np.float32), expected.astype(np.float32)
    if rtol and expected.dtype.kind in "fc":
        np.testing.assert_allclose(actual, expected, rtol=rtol, atol=rtol)
    else:
        np.testing.assert_array_equal(actual, expected)
