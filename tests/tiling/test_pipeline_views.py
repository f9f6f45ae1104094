"""Views that are not contiguous are copied on the device, so that the host does not wait."""

import numpy as np
import pytest
from fake_bisheng import A2, A5
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.emulator import paused

VALUES = np.random.default_rng(0).standard_normal((6, 8)).astype("f4")


@st.composite
def views(draw, shape):
    """Draw a larger shape, and the function that cuts a view of `shape` from such an array."""
    order = draw(st.permutations(range(len(shape))))
    cuts = [(draw(st.integers(0, 2)), draw(st.integers(1, 2)), shape[axis]) for axis in order]
    key = tuple(slice(start, start + step * size, step) for start, step, size in cuts)
    return [part.stop for part in key], lambda array: array[key].transpose(np.argsort(order))


@pytest.mark.parametrize("soc", [A5, A2])
@settings(max_examples=12)
@given(
    data=st.data(),
    row=st.sampled_from([(), (5,), (3, 1, 4), (2,) * 4, (1100, 2), (2, 33_000)]),
    dtype=st.sampled_from(["u1", "i2", "i8"]),
)
def test_any_view_in_and_any_view_out(runtime, data, row, dtype):
    (x_shape, cut_x), (out_shape, cut_out) = (data.draw(views((n, *row))) for n in (3, 2))
    x = np.random.default_rng(1).integers(1, 255, x_shape).astype(dtype)
    expected, out = np.zeros(out_shape, dtype), pg.zeros(out_shape, dtype)
    cut_out(expected)[...] = cut_x(x)[[2, 0]]
    with pg.TilingPipeline() as pipe:
        pipe.gather_rows(cut_x(pg.asarray(x)), pg.asarray([2, 9, 0])[::2], out=cut_out(out))
    assert np.array_equal(out.numpy(), expected)


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5, A2])
@pytest.mark.parametrize("mode", ["aicpu", "host"])
def test_views_are_ordered_on_the_device(stream, mode):
    x, out = pg.zeros((6, 8)), pg.zeros((6, 8))
    with pg.TilingPipeline(mode, stream=stream) as pipe, pg.Stream() as producer:
        with paused(producer):
            x.copy_from(VALUES, stream=producer)
            pipe.abs(x.T[::2], out=out[:, 1::2].T)
            repeated = pipe.abs(x[:, :1].broadcast_to((2, 6, 3)))
            assert not stream.query()
        assert_array_equal(out.numpy()[:, 1::2], abs(VALUES[:, ::2]))
        assert not out.numpy()[:, ::2].any()
        assert_array_equal(repeated.numpy(), np.broadcast_to(abs(VALUES[:, :1]), (2, 6, 3)))


@pytest.mark.emulator
def test_a_view_as_output_waits_for_its_readers(stream):
    out, copy = pg.asarray(VALUES), pg.empty((6, 8))
    with pg.TilingPipeline(stream=stream) as pipe, pg.Stream() as reader, paused(reader):
        copy.copy_from(out, stream=reader)
        pipe.abs(pg.zeros((8, 6)), out=out.T)
        with pytest.raises(pg.SyncTimeout):
            pipe.synchronize(timeout=0.03)
    assert_array_equal(copy.numpy(), VALUES)
    assert not out.numpy().any()


def test_views_can_be_captured(stream):
    x, out = pg.zeros((6, 8)), pg.zeros((6, 8))
    with pg.TilingPipeline(stream=stream) as pipe:
        with stream.capture() as graph:
            pipe.abs(x.T, out=out.T)
        x.copy_from(VALUES)
        graph.launch(stream)
        assert_array_equal(out.numpy(), abs(VALUES))


@pytest.mark.emulator
def test_the_shipped_kernels_do_not_wait_for_views_either(stream):
    x, index, out = pg.asarray(VALUES), pg.asarray([7, 1]), pg.zeros((6, 2))
    with paused(stream):
        pg.kernels.gather_rows(x.T, index, out=out.T, stream=stream)
    assert_array_equal(out.numpy(), VALUES[:, [7, 1]])
