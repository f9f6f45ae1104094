"""Arrays and gathers in shapes that no call has had. They skip Python too."""

import numpy as np
import pytest
from aclnn.test_repeated_calls import python_calls
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_same_bits, gather_oracle, random_bits

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")

SIZES = st.tuples(st.integers(0, 5), st.integers(0, 5))


def unchecked(x, dim, index, out=None):
    return pg.gather(x, dim, index, out=out, check_indices=False)


def teach(dim):
    x, index = pg.zeros((9, 9)), pg.zeros((8, 8), "i8")
    unchecked(x, dim, index)
    unchecked(x, dim, index, pg.empty((8, 8)))


@pytest.mark.parametrize("dtype", [np.float32, "i2", np.dtype("u8"), bool, int])
def test_empty_gives_what_it_gave_at_first(dtype):
    pg.empty(1, dtype)
    for shape in [3, (), (2, 0, 3), [4, 5], (np.int8(2), 3)]:
        ours, model = pg.empty(shape, dtype), np.ones(shape, dtype)
        assert (ours.shape, ours.dtype, ours.nbytes) == (model.shape, model.dtype, model.nbytes)
        ours.copy_from(model)
        assert_same_bits(ours.numpy(), model)
    assert python_calls(lambda: pg.empty((7, 3), dtype)) == ["empty"]


@pytest.mark.parametrize("shape", [-1, (2, -3), (2**40, 2**40), 2**70, (1.0,), "2", (1,) * 99])
def test_empty_refuses_what_it_refused_at_first(shape):
    pg.empty_cache()
    with pytest.raises(pg.AclError) as first:
        pg.empty(shape)
    pg.empty(1)
    with pytest.raises(first.type) as again:
        pg.empty(shape)
    assert str(again.value) == str(first.value)


@pytest.mark.emulator
def test_empty_follows_the_current_device():
    for _ in range(2):
        assert pg.empty(1).device == pg.Device(0)
        with pg.Device(1):
            assert (pg.empty(1).device.id, pg.empty(1, device=0).device.id) == (1, 0)


@pytest.mark.parametrize("dim", [0, 1, -1])
@settings(max_examples=60)
@given(shapes=st.tuples(SIZES, SIZES, st.none() | SIZES), is_flipped=st.booleans())
def test_any_layouts_give_numpys_result_or_pythons_error(dim, shapes, is_flipped):
    table = random_bits(shapes[0], "f4", 0)
    picks = random_bits(shapes[1], "u1", 1).astype("i8") % max(table.shape[dim], 1)
    x = pg.asarray(table.T.copy()).T if is_flipped else pg.asarray(table)

    def outcome():
        out = None if shapes[2] is None else pg.zeros(shapes[2])
        try:
            return unchecked(x, dim, pg.asarray(picks), out).numpy()
        except pg.InvalidArgumentError as error:
            return str(error)

    pg.empty_cache()
    from_python = outcome()
    pg.empty_cache()
    teach(dim)
    for _ in range(3):  # It shares the first call, then gets its own, and then repeats that.
        if isinstance(from_python, str):
            assert outcome() == from_python
        else:
            assert_same_bits(outcome(), from_python)
    if not isinstance(from_python, str) and table.size and picks.size:
        assert_same_bits(from_python, gather_oracle(table, dim, picks))


def test_a_new_shape_needs_no_python_but_an_overlap_is_still_refused():
    teach(0)
    x, index = pg.zeros((6, 3)), pg.zeros((3, 3), "i8")
    assert python_calls(lambda: unchecked(x, 0, index)) == ["gather"]
    with pytest.raises(pg.InvalidArgumentError, match="overlap"):
        unchecked(x, 0, index, x[:3])
    with pytest.raises(pg.InvalidArgumentError, match="broadcast"):
        unchecked(x, 0, index, pg.empty((1, 3)).broadcast_to((3, 3)))
