"""The C++ API's conversions of a scalar bfloat16_t."""

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg

SOURCE = """
#include "kernel_operator.h"
__global__ __vector__ void convert(__gm__ float* x, __gm__ bfloat16_t* narrow, int32_t count) {
  for (int32_t i = 0; i < count; ++i) {
    const float value = x[i];
    const bfloat16_t rounded = i % 2 ? AscendC::ToBfloat16(value) : AscendC::Cast(value);
    narrow[i] = rounded;
    x[i] = i % 2 ? AscendC::ToFloat(rounded) : AscendC::Cast(rounded);
  }
}
"""


@pytest.mark.usefixtures("runtime")
def test_scalars_round_to_the_nearest_even_and_widen_exactly():
    values = np.repeat(np.array([0.1, -3e30, 1 + 2**-8, 1 + 3 * 2**-8, np.inf], "f4"), 2)
    x, narrow = pg.asarray(values), pg.zeros(values.size, ml_dtypes.bfloat16)
    pg.compile_source(SOURCE).kernel("convert")(x, narrow, values.size, blocks=1)
    expected = values.astype(ml_dtypes.bfloat16)
    assert_array_equal(narrow.numpy().view("u2"), expected.view("u2"))
    assert_array_equal(x.numpy(), expected.astype("f4"))
