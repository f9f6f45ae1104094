"""The functions that have torch's names mean what they mean in torch."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes
from numpy.testing import assert_array_equal
from scatter_cases import SCATTERS, scatter_case
from views import SEEDS, values

import pyacl_gather as pg


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=60)
@given(array_shapes(max_dims=4, max_side=6), st.sampled_from("bBhilefd"), SEEDS)
def test_the_scatters_and_sorts(shape, dtype, seed):
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    for name in SCATTERS:
        x, dim, index, src = scatter_case(name, shape, dtype, rng)
        expected = getattr(torch, name)(
            torch.tensor(x), dim, torch.tensor(index), torch.tensor(src)
        )
        assert_array_equal(getattr(pg, name)(x, dim, index, src), expected.numpy(), strict=True)
    x, k = values(shape, dtype, rng), int(rng.integers(shape[dim] + 1))
    assert_array_equal(
        pg.topk(x, k, dim)[0], torch.topk(torch.tensor(x), k, dim)[0].numpy(), strict=True
    )
    if dtype != np.float64:
        ordered = np.take_along_axis(x, pg.argsort(x, dim), dim)
        assert_array_equal(ordered, torch.sort(torch.tensor(x), dim)[0].numpy())
