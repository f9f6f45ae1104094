"""The random operators through `aclnn.call`: distributions, seeds, and the 950's exact numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.usefixtures("runtime")
COUNT = 70_000  # Several threads share so many.


def drawn(name, *parameters, dtype="f4", seed=5, offset=8, count=COUNT):
    out = pg.empty(count, dtype)
    pg.aclnn.call(f"aclnnInplace{name}", out, *parameters, seed, offset)
    return out.numpy()


@pytest.mark.parametrize(
    ("name", "parameters", "dtype", "mean", "deviation"),
    [
        ("Uniform", [-1.0, 5.0], "f4", 2, 3**0.5),
        ("Normal", [3.0, 2.0], "f4", 3, 2),
        ("Normal", [3.0, 2.0], "f8", 3, 2),
        ("Random", [-2, 3], "i8", 0, 2**0.5),
        ("Bernoulli", [0.2], "u1", 0.2, 0.4),
    ],
)
def test_distributions_and_seeds(name, parameters, dtype, mean, deviation):
    values = drawn(name, *parameters, dtype=dtype)
    assert_allclose([values.mean(), values.std()], [mean, deviation], atol=0.02 * deviation)
    assert_array_equal(drawn(name, *parameters, dtype=dtype), values)
    for other in ({"seed": 6}, {"offset": 12}):
        assert abs(np.corrcoef(values, drawn(name, *parameters, dtype=dtype, **other))[0, 1]) < 0.02


@pytest.mark.emulator
def test_no_value_rounds_out_of_its_range():
    assert drawn("Uniform", 0.0, 1.0, dtype="f2").max() < 1
    assert set(drawn("Random", 4097, 4108, dtype="f2")) == {4100, 4104}


@pytest.mark.emulator
def test_a_graph_reads_its_seed_at_each_launch(stream):
    seed, offset, out = pg.asarray(np.array([5])), pg.asarray(np.array([0])), pg.empty(COUNT, "f4")
    with stream.capture() as graph:
        pg.aclnn.call("aclnnInplaceUniformTensor", out, 0.0, 1.0, seed, offset, 8)
    for base in (0, 40):
        offset.fill(base)
        graph.launch(stream=stream)
        assert_array_equal(out.numpy(), drawn("Uniform", 0.0, 1.0, offset=base + 8))


def test_dropout_keeps_the_elements_whose_bits_are_set():
    x = np.arange(1, 1001, dtype="f4")
    mask, out = pg.empty(128, "u1"), pg.empty(1000, "f4")
    pg.aclnn.call("aclnnDropoutGenMaskV2", [1000], 0.75, 1, 0, lib.ACL_FLOAT, mask)
    pg.aclnn.call("aclnnDropoutDoMask", pg.asarray(x), mask, 0.75, out)
    kept = np.unpackbits(mask.numpy(), bitorder="little")[:1000]
    assert 200 < kept.sum() < 300
    assert_array_equal(out.numpy(), 4 * x * kept)


@pytest.mark.emulator
def test_a_negative_weight_is_a_fault(stream):
    weights, out = pg.asarray(np.array([1, -1], "f4")), pg.empty(3, "i8")
    pg.aclnn.call("aclnnMultinomial", weights, 3, True, 1, 0, out, stream=stream)
    with pytest.raises(pg.DeviceFault, match="has the weight -1"):
        stream.synchronize()


@pytest.mark.emulator
@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("Uniform", [2.0, 1.0], "cannot be more than to"),
        ("Random", [2, 2], "must be less than to"),
        ("Bernoulli", [1.5], r"must lie in \[0, 1\]"),
    ],
)
def test_refusals(name, parameters, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        drawn(name, *parameters)


@pytest.mark.emulator
@pytest.mark.dav_3510
@pytest.mark.release_9
def test_the_950_can_draw_as_torch_does_on_a_gpu():
    assert lib.aclnnSetPytorchRandom(1) == 0
    try:
        uniform = drawn("Uniform", 0.0, 1.0, seed=0, offset=0, count=3)
        normal = drawn("Normal", 0.0, 1.0, seed=0, offset=0, count=3)
    finally:
        lib.aclnnSetPytorchRandom(0)
    # The first word of Philox4x32-10 for a key and a counter of zeros, as its authors publish it.
    assert uniform[0] == np.float32(0x6627E8D5 / 2**32)
    first, second = 0x6627E8D5 / 2**32, 0xE169C58D / 2**32
    assert_allclose(normal[0], np.sqrt(-2 * np.log(first)) * np.sin(2 * np.pi * second), 1e-5)
