"""aclnnSWhere: the rules of stage one, and the results."""

import itertools

import ml_dtypes
import numpy as np
import pytest
from acl_calls import A2, A950, ACL_DTYPES, P310, error_text
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from numpy.testing import assert_array_equal
from operator_calls import Call, scattered, tensor
from support import assert_same_bits, random_bits

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

WHERE = "aclnnSWhere"
INVALID = 161002
ALL = [np.dtype(each) for each in (*"?bBhHiIlLefdFD", ml_dtypes.bfloat16)]
MASK, F = tensor([2], "bool"), tensor([2])


@pytest.fixture
def soc():
    return A2


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_it_is_numpys_on_every_bit_pattern(acl, dtype):
    rng = np.random.default_rng(0)
    x, y = (each.copy() for each in random_bits((2, 70, 300), dtype))
    mask = rng.random(x.shape) < 0.5
    for lay_out in (np.copy, lambda array: scattered(array, rng)):
        call = Call(acl, WHERE, *map(lay_out, (mask, x, y, np.zeros_like(x))))
        assert_same_bits(call.result(), np.where(mask, x, y))


def test_all_three_inputs_broadcast(acl):
    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(mutually_broadcastable_shapes(num_shapes=3, max_dims=5, max_side=4), st.integers(0, 99))
    def agrees(shapes, seed):
        rng = np.random.default_rng(seed)
        mask = np.array(rng.choice([0, 1, 2, 255, 0], shapes.input_shapes[0]), "u1")
        x, y = (np.array(rng.normal(size=shape), "f4") for shape in shapes.input_shapes[1:])
        arrays = [mask, x, y, np.zeros(shapes.result_shape, "f4")]
        call = Call(acl, WHERE, *(scattered(array, rng) for array in arrays))
        assert_array_equal(call.result(), np.where(mask, x, y))

    agrees()


@pytest.mark.parametrize(
    ("first", "second", "common"),
    [("i1", "u1", "i2"), ("i8", "f2", "f2"), ("?", "i4", "i4"), ("u8", "c8", "c16")],
)
def test_inputs_meet_in_a_common_dtype_which_is_cast_to_out(acl, first, second, common):
    mask = np.array([True, False, True, False])
    x, y = np.array([2**24 + 1, 1, 4097, 3]).astype(first), np.array([5, 200, 7, 8]).astype(second)
    with np.errstate(over="ignore"):
        expected = np.where(mask, x.astype(common), y.astype(common)).astype("c16")
    assert_array_equal(Call(acl, WHERE, mask, x, y, np.zeros(4, "c16")).result(), expected)


@pytest.mark.parametrize("soc", [P310, A2, A950, "Ascend310B1"])
def test_each_chip_has_its_dtypes(acl, soc):
    names = {dtype.name for dtype in ALL} - ({"bfloat16"} if soc == P310 else set())
    for name in ACL_DTYPES:
        x, is_taken = tensor([2], name), name in names and soc != "Ascend310B1"
        assert Call(acl, WHERE, MASK, x, x, x).status == INVALID * (not is_taken), name


def test_wide_unsigned_integers_meet_no_other_real_dtype(acl):
    for wide, other in itertools.product(["uint16", "uint32", "uint64"], ["int32", "float32"]):
        for pair in itertools.permutations([tensor([2], wide), tensor([2], other)]):
            assert Call(acl, WHERE, MASK, *pair, F).status == INVALID
            assert "have no common dtype" in error_text()


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        ((F, F, F, F), INVALID, "condition has dtype float32"),
        ((tensor([3], "bool"), F, F, F), INVALID, "condition, self and other have shapes"),
        ((MASK, F, F, tensor([1, 2])), INVALID, "out has shape"),
        ((MASK, tensor([1] * 9), F, F), INVALID, "self has rank 9"),
        ((MASK, F, None, F), 161001, "other is NULL"),
        ((MASK, MASK, MASK, F), 561103, "must be bool"),
    ],
)
def test_stage_one_names_what_it_refuses(acl, arguments, status, text):
    assert Call(acl, WHERE, *arguments).status == status
    assert text in error_text()


def test_an_empty_result_needs_no_workspace(acl):
    call = Call(acl, WHERE, MASK, tensor([0, 1]), F, tensor([0, 2]))
    assert (call.status, call.size) == (0, 0)


def test_only_the_chosen_element_must_be_initialised():
    def choose(mask):
        out = pg.empty(4, "i8")
        pg.aclnn.call(WHERE, pg.asarray(mask), pg.asarray([3, 2, 1, 9]), pg.empty(4, "i8"), out)
        return out.numpy().tolist()

    with pg.check():
        assert choose([True] * 4) == [3, 2, 1, 9]
    with pytest.raises(pg.CheckError, match="1 of 4 never written, first at 2"), pg.check():
        choose([True, True, False, True])
