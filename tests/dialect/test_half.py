"""half and bfloat16_t, against NumPy and ml_dtypes."""

import functools

import numpy as np
import pytest
import simd_support
from numpy.testing import assert_array_equal
from simd_support import BF16, numbers
from support import random_bits

pytestmark = pytest.mark.usefixtures("runtime")
both_types = pytest.mark.parametrize("dtype", [np.dtype("f2"), BF16], ids=str)
launch = functools.partial(simd_support.launch, "half.asc")


def assert_same_numbers(actual, expected):
    """Signs of zero count, NaN payloads do not."""
    with np.errstate(invalid="ignore"):
        actual, expected = actual.astype("f4"), expected.astype("f4")
    assert_array_equal(actual, expected)
    assert_array_equal(np.signbit(actual[actual == 0]), np.signbit(expected[expected == 0]))


@both_types
def test_every_value_widens_exactly(dtype):
    every = np.arange(65536, dtype="u2").view(dtype)
    assert_same_numbers(launch("widen", np.zeros(65536, "f4"), every, dtype, 65536)[0], every)


@both_types
def test_floats_round_to_nearest_even(dtype):
    with np.errstate(all="ignore"):
        every = np.arange(65536, dtype="u2").view(dtype).astype("f8")
        ties = ((every[:-1] + every[1:]) / 2).astype("f4")
        near = [np.nextafter(ties, np.float32(way)) for way in (-np.inf, np.inf)]
        edges = np.array([65519.996, 65520, 3.4e38, np.inf], "f4")
        x = np.concatenate([ties, *near, edges, random_bits(50_000, "f4")])
        expected = x.astype(dtype)
    assert_same_numbers(launch("narrow", np.zeros_like(expected), x, dtype, x.size)[0], expected)


@both_types
def test_operators_round_each_result(dtype):
    a, b = numbers((2, 1000), dtype)
    out = launch("operators", np.zeros((4, 1000), dtype), a, b, dtype, 1000)[0]
    assert_same_numbers(out, np.array([a + b, a * b - a, -a / b, np.where(a < b, a, a - a)]))
