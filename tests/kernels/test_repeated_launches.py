"""The extension repeats the launches of shipped kernels and pipelines, on other arrays."""

from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather import kernels
from pyacl_gather.emulator import paused
from pyacl_gather.kernels.operands import Operands

X = np.arange(-16, 16, dtype="f4").reshape(8, 4) + 0.5
ROWS = np.array([5, 0, 7, 2])


def natively():
    return mock.patch.object(Operands, "__init__", side_effect=AssertionError("in Python"))


@pytest.fixture(params=["aicpu", "host"])
def pipe(request, stream):
    with pg.TilingPipeline(request.param, stream=stream) as created:
        yield created


@pytest.mark.emulator
def test_a_repeat_takes_other_arrays_and_keeps_them_until_it_has_run(stream):
    kernels.gather_rows(pg.asarray(X), pg.asarray(ROWS))
    with paused(stream), natively(), pg.use_stream(stream):
        results = [
            kernels.gather_rows(pg.asarray(np.vstack([X, X * n]))[8:], pg.asarray(ROWS))
            for n in range(4)
        ]
        assert not stream.query()
    for n, result in enumerate(results):
        assert_array_equal(result.numpy(), X[ROWS] * n, strict=True)


def test_options_dtypes_and_layouts_are_told_apart(runtime):
    x, square, index = pg.asarray(X), pg.asarray(X[:4]), pg.asarray(ROWS % 4)
    for _ in range(2):
        for axis in (0, 1):
            assert_array_equal(kernels.gather_v2(x, index, axis).numpy(), X.take(ROWS % 4, axis))
        for table in (square, square.T, pg.asarray(X[:4], "i4")):
            expected = table.numpy()[ROWS % 4]
            assert_array_equal(kernels.gather_rows(table, index).numpy(), expected, strict=True)
        for row in (1, 2):
            assert_array_equal(kernels.gather_rows(x, row).numpy(), X[row])
        with pytest.raises(pg.InvalidArgumentError, match="blocks is 0"):
            kernels.gather_rows(square, index, blocks=0)


def test_an_output_may_lie_beside_an_input_but_not_over_it(runtime):
    both, index = pg.asarray(np.vstack([X, X])), pg.asarray(ROWS)
    kernels.gather_rows(both[:8], index, out=pg.empty((4, 4)))
    out = both[8:12]
    with natively():
        assert kernels.gather_rows(both[:8], index, out=out) is out
    assert_array_equal(out.numpy(), X[ROWS])
    alias = pg.from_pointer(both.ptr, (4, 4), "f4", owner=both)
    for overlapping in (both[7:11], alias):
        with pytest.raises(pg.InvalidArgumentError, match="overlap"):
            kernels.gather_rows(both[:8], index, out=overlapping)


@pytest.mark.parametrize("soc", ["Ascend950PR_9579"])
@pytest.mark.no_acl_check
def test_a_repeat_checks_its_index(stream):
    x, good, bad = pg.asarray(X), pg.asarray([1, 31], "u4"), pg.asarray([1, 32], "u4")
    for check in (None, True):
        assert_array_equal(
            kernels.reg_gather(x, good, check_indices=check).numpy(), X.flat[[1, 31]]
        )
    with pytest.raises(IndexError):
        kernels.reg_gather(x, bad, check_indices=True)
    with natively():
        kernels.reg_gather(x, bad, stream=stream)
    with pytest.raises(pg.DeviceFault, match=r"test_repeated_launches.*index\[1\] is 32"):
        stream.synchronize()


def test_a_pipeline_repeats_with_any_count(pipe):
    x, index = pg.asarray(X), pg.asarray(ROWS)
    pipe.gather_rows(x, index, 1)
    pipe.gather_rows(x, index, pg.asarray([1]))
    counts = [-3, 0, 3, 2, 9]
    with natively():
        results = [pipe.gather_rows(x, index, count) for count in counts]
        results += [pipe.gather_rows(x, index, pg.asarray([count])) for count in counts]
    for count, result in zip(counts * 2, results, strict=True):
        assert_array_equal(result.numpy(), X[ROWS] * (np.arange(4) < count)[:, None])
    assert pipe.last_tiling()["count"] == 4


@pytest.mark.emulator
def test_a_pipeline_repeats_in_place_and_behind_other_streams(pipe):
    x, flat = pg.zeros(X.shape), pg.zeros(33)
    pipe.abs(x, out=pg.empty(X.shape))
    pipe.abs(flat[1:], out=flat[1:])
    with pg.Stream() as other, paused(other), natively():
        x.copy_from(pg.asarray(X), stream=other)
        assert pipe.abs(x, out=x) is x
        assert not pipe.core_stream.query()
    assert_array_equal(x.numpy(), abs(X))
    with pytest.raises(pg.InvalidArgumentError, match="overlap"):
        pipe.abs(flat[1:], out=flat[:-1])
    pipe.close()
    with pytest.raises(pg.ClosedError, match="TilingPipeline"):
        pipe.abs(x, out=x)


def test_a_pipeline_repeats_with_two_results(pipe):
    x, scale = pg.asarray(X, "f2"), pg.empty(8)
    for out in (None, (None, scale)):
        for left in (False, True):
            expected = [
                each.numpy() for each in pipe.dequant_swiglu_quant(x, activate_left=left, out=out)
            ]
            scale.copy_from(np.zeros(8, "f4"))
            with natively():
                results = pipe.dequant_swiglu_quant(x, activate_left=left, out=out)
            for result, values in zip(results, expected, strict=True):
                assert_array_equal(result.numpy(), values, strict=True)
