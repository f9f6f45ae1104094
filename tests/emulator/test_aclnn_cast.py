"""aclnnCast: the rules of stage one, and the results."""

import itertools
import math

import ml_dtypes
import numpy as np
import pytest
from acl_calls import A2, A950, ACL_DTYPES, P310, error_text, ok
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from operator_calls import Call, scattered, storage_of, tensor
from support import assert_same_bits, random_bits

NULLPTR, INVALID, INNER, ONE_SHOT, NOT_EMULATED = 161001, 161002, 561103, 561000, 200001
INTEGERS = [np.dtype(each) for each in "bBhHiIlL"]
SHORT_FLOATS = [np.dtype(each) for each in ("f2", ml_dtypes.bfloat16, "f4")]
FLOAT8 = [np.dtype(ml_dtypes.float8_e5m2), np.dtype(ml_dtypes.float8_e4m3fn)]
ALL = [np.dtype("?"), *INTEGERS, *SHORT_FLOATS, *map(np.dtype, ("f8", "c8", "c16"))]

pytestmark = [pytest.mark.filterwarnings("ignore:Casting complex values"), pytest.mark.emulator]


@pytest.fixture
def soc():
    return A950


def plan(acl, x, out):
    name = out["dtype"] if isinstance(out, dict) else out.dtype.name
    return Call(acl, "aclnnCast", x, ACL_DTYPES[name], out)


def cast(acl, x, dtype):
    return plan(acl, x, np.ones(x.shape, dtype)).result()


def assert_same_numbers(actual, expected, note):
    """Equal bits, but for the payload of a NaN."""
    is_nan = expected != expected
    assert_array_equal(actual != actual, is_nan, note)
    assert actual[~is_nan].tobytes() == expected[~is_nan].tobytes(), note


@pytest.mark.parametrize("soc", [P310, A2, A950])
def test_each_chip_has_its_pairs_of_dtypes(acl, soc):
    free = {dtype.name for dtype in ALL} - ({"bfloat16"} if soc == P310 else set())
    float8 = {dtype.name for dtype in FLOAT8} if soc == A950 else set()
    partners = {dtype.name for dtype in SHORT_FLOATS}
    for source, target in itertools.product(ACL_DTYPES, repeat=2):
        pair = {source, target}
        if not pair <= free | float8:
            expected = INVALID
        else:
            expected = 0 if pair <= free or len(pair - partners) == 1 else INNER
        assert plan(acl, tensor([2], source), tensor([2], target)).status == expected, pair


F, I32 = tensor([2]), tensor([2], "int32")
RULES = [
    (None, 3, I32, NULLPTR, "self is NULL"),
    (F, 13, None, NULLPTR, "out is NULL"),
    (F, 13, I32, INVALID, "the result has dtype an unknown"),
    (tensor([1] * 9), 0, tensor([1] * 9), INVALID, "self has rank 9"),
    (tensor([1]), 3, tensor([], "int32"), INVALID, "the result has shape [1]"),
    (tensor([-2]), 0, tensor([-2]), INVALID, "cannot be negative"),
    (F, 9, I32, INNER, "out has dtype int32, but dtype is int64"),
    (tensor([2], format=0), 3, I32, INNER, "must have that of self"),
    (tensor([2], strides=[2]), 3, I32, INNER, "outside its storage"),
    (F, 3, tensor([2], "int32", strides=[0]), INVALID, "its elements overlap"),
    *((F, dtype, F, NOT_EMULATED, "the emulator cannot cast") for dtype in (29, 33, 34, 40, 41)),
    (F, 3, tensor([2], "int32", format=0), 0, ""),
    (tensor([2], format=29), 3, tensor([2], "int32", format=29), 0, ""),
]


def test_the_rules_of_stage_one(acl):
    for *arguments, status, reason in RULES:
        assert Call(acl, "aclnnCast", *arguments).status == status, arguments
        assert reason in (error_text() or "")


def test_an_empty_cast_does_nothing_whatever_the_dtype_of_out(acl):
    planned = Call(acl, "aclnnCast", tensor([0, 2]), 9, tensor([0, 2], "int8"))
    assert (planned.size, planned.run()) == (0, 0)


def test_values_that_fit_convert_as_in_numpy(acl):
    values = np.array([0, 1, 2.5, 0.75, 100.25, 127, 3 + 4j, 2j])
    for source, target in itertools.product(ALL, ALL):
        x = (values if source.kind == "c" else values.real).astype(source)
        wide = x.astype("c16")
        expected = (wide if target.kind in "cb" else wide.real).astype(target)
        assert_same_bits(cast(acl, x, target), expected)


@pytest.mark.parametrize("source", INTEGERS, ids=str)
def test_integers_wrap_and_round(acl, source):
    x = random_bits(3000, source) >> (np.arange(3000) % (8 * source.itemsize)).astype(source)
    for target in ALL:
        with np.errstate(over="ignore"):
            expected = (x.astype("f4") if target in SHORT_FLOATS else x).astype(target)
        assert_same_bits(cast(acl, x, target), expected)


@pytest.mark.parametrize("source", [*SHORT_FLOATS, *FLOAT8, np.dtype("f8")], ids=str)
def test_floats_round_to_nearest_even(acl, source):
    with np.errstate(all="ignore"):
        if source.itemsize <= 2:
            x = np.arange(256**source.itemsize, dtype=f"u{source.itemsize}").view(source)
        else:
            ties = np.arange(2**16, dtype="u2").view("f2").astype(source)
            x = np.concatenate([random_bits(9000, source), ties, np.nextafter(ties, ties * 2)])
        for target in SHORT_FLOATS + (FLOAT8 if source in SHORT_FLOATS else []):
            expected = x.astype("f4").astype(target)
            assert_same_numbers(cast(acl, x, target), expected, f"to {target}")


@pytest.mark.parametrize("target", INTEGERS, ids=str)
def test_floats_are_truncated_and_saturate_and_nan_is_zero(acl, target):
    limits = np.iinfo({"b": "i4", "h": "i4", "B": "i8", "H": "u4"}.get(target.char, target))
    values = [0.99, 1.5, 300.7, 7e4, 2.0**31, 2.0**32, 2.0**63, 2.0**64, 1e30, math.inf]
    for source in "f4", "f8", ml_dtypes.bfloat16:
        x = np.array([*values, *(-value for value in values), math.nan]).astype(source)
        whole = [int(min(max(float(value), limits.min), limits.max)) for value in x[:-1]]
        expected = np.array([*whole, 0], limits.dtype).astype(target)
        assert_same_bits(cast(acl, x, target), expected)


def test_whatever_is_not_zero_is_true(acl):
    x = np.array([0, -0.0, 1e-40, math.nan, 256], "f4")
    assert cast(acl, x, "?").view("u1").tolist() == [0, 0, 1, 1, 1]
    assert cast(acl, np.array([0, 1, 123], "u1").view("?"), "i8").tolist() == [0, 1, 1]


@given(
    shape=st.lists(st.integers(1, 3), max_size=8),
    source=st.sampled_from(INTEGERS),
    seed=st.integers(0, 99),
)
def test_any_view_is_cast_and_the_rest_of_out_is_left_alone(acl, shape, source, seed):
    rng = np.random.default_rng(seed)
    stored = [size if rng.random() < 0.8 else 1 for size in shape]
    x = np.broadcast_to(scattered(random_bits(stored, source, seed), rng), shape)
    out = scattered(np.zeros(shape, "i8"), rng)
    planned = plan(acl, x, out)
    out[...] = x.astype("i8")
    wanted = storage_of(out).copy()
    assert_same_bits(storage_of(planned.result()), wanted)


@pytest.mark.parametrize(
    "view",
    [np.ravel, np.transpose, lambda x: x[:, 1::2], lambda x: x.reshape(-1, 7)[:, 2:5]],
    ids=["dense", "transposed", "strided", "short rows"],
)
def test_a_cast_of_many_chunks(acl, view):
    x = view(random_bits((301, 333), "i4").copy())
    assert_same_bits(cast(acl, x, "i8"), x.astype("i8"))


def test_a_strided_input_needs_room_for_its_dense_form(acl):
    x = np.ones(2000, "i4")
    dense, strided = (plan(acl, each, np.zeros(1000, "i8")).size for each in (x[:1000], x[::2]))
    assert strided >= dense + 4000


@pytest.mark.parametrize(("source", "status"), [("i2", ONE_SHOT), ("u8", 0)])
def test_a_cast_is_cached_unless_it_runs_on_the_ai_cpu(acl, source, status):
    x = np.arange(7013, dtype=source)
    cast(acl, x, "i8")
    assert plan(acl, x, np.ones(x.shape, "i8")).make_repeatable() == status
    ok(plan(acl, x, np.ones(x.shape, "f8")).make_repeatable())


def test_a_small_or_idle_copy_is_not_repeatable(acl):
    x = np.ones(100_001, "i4")
    assert plan(acl, x[1:], x[1:].copy()).make_repeatable() == ONE_SHOT
    assert plan(acl, x, x).make_repeatable() == ONE_SHOT
    ok(plan(acl, x, x.copy()).make_repeatable())
    ok(plan(acl, x[:8:2], x[:4].copy()).make_repeatable())
