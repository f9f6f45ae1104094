"""Item sizes and float16 conversion, against NumPy."""

import ml_dtypes
import numpy as np
import pytest
from acl_calls import ACL_DTYPES
from numpy.testing import assert_array_equal

from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator

ALL_BITS = np.arange(65536, dtype=np.uint16)
ALL_HALVES = ALL_BITS.view(np.float16)


def assert_rounds_like_numpy(values):
    values = np.asarray(values, np.float32)
    with np.errstate(over="ignore"):
        expected = values.astype(np.float16).view(np.uint16)
    assert_array_equal(list(map(lib.aclFloatToFloat16, values.tolist())), expected)


@pytest.mark.parametrize("name", ACL_DTYPES)
def test_item_sizes_agree(name):
    assert (
        lib.aclDataTypeSize(ACL_DTYPES[name]) == np.dtype(getattr(ml_dtypes, name, name)).itemsize
    )


def test_every_float16_widens_exactly():
    widened = np.array(list(map(lib.aclFloat16ToFloat, ALL_BITS.tolist())))
    assert_array_equal(widened, ALL_HALVES)
    assert_array_equal(np.signbit(widened), np.signbit(ALL_HALVES))


def test_every_float16_narrows_to_itself():
    assert_rounds_like_numpy(ALL_HALVES[~np.isnan(ALL_HALVES)])


def test_ties_and_their_neighbours_round_to_nearest_even():
    steps = np.append(ALL_HALVES[:0x7C00].astype(np.float32), np.float32(65536))
    ties = (steps[:-1] + steps[1:]) / 2
    for values in (ties, -ties, np.nextafter(ties, steps[:-1]), np.nextafter(ties, steps[1:])):
        assert_rounds_like_numpy(values)


def test_extremes_overflow_underflow_or_stay_nan():
    assert_rounds_like_numpy([3e38, -3e38, 1e-45, -1e-45, np.nan])
