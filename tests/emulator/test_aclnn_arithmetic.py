"""aclnnAbs and aclnnAdd: the rules of stage one, and the results."""

import itertools

import ml_dtypes
import numpy as np
import pytest
from acl_calls import A2, A950, ACL_DTYPES, P310, error_text, ok
from numpy.testing import assert_allclose, assert_array_equal
from operator_calls import Call, scattered, storage_of, tensor
from support import assert_same_bits, random_bits

pytestmark = pytest.mark.emulator

INVALID = 161002
REAL = [np.dtype(each) for each in (*"?Bbhilefd", ml_dtypes.bfloat16)]
ALL = [*REAL, np.dtype("c8"), np.dtype("c16")]
ONE = np.int64(1)


@pytest.fixture
def soc():
    return A2


@pytest.mark.parametrize("dtype", REAL, ids=str)
def test_abs_is_numpys_on_every_bit_pattern(acl, dtype):
    x, rng = random_bits((70, 300), dtype), np.random.default_rng(0)
    for given, out in [(x, np.zeros_like(x)), (scattered(x, rng), scattered(x, rng))]:
        with np.errstate(invalid="ignore"):
            assert_array_equal(Call(acl, "aclnnAbs", given, out).result() * 1.0, np.abs(x) * 1.0)


def test_abs_of_complex64_is_float32(acl):
    x = np.array([3 + 4j, -5 - 12j], "c8")
    assert Call(acl, "aclnnAbs", x, np.zeros(2, "f4")).result().tolist() == [5, 13]


@pytest.mark.parametrize("soc", [P310, A2, A950])
def test_each_chip_has_its_dtypes(acl, soc):
    real = {dtype.name for dtype in REAL} - ({"bfloat16"} if soc == P310 else set())
    for name in ACL_DTYPES:
        x, magnitude = tensor([2], name), tensor([2], name.replace("complex64", "float32"))
        has_abs = name in real or (name == "complex64" and soc != P310)
        assert Call(acl, "aclnnAbs", x, magnitude).status == INVALID * (not has_abs), name
        has_add = name in real or "complex" in name
        assert Call(acl, "aclnnAdd", x, x, ONE, x).status == INVALID * (not has_add), name


F, I32, BOOL = tensor([2]), tensor([2], "int32"), tensor([2], "bool")
REFUSED = {
    "must have that of self, float32": ("aclnnAbs", F, I32),
    "must be float32 for complex64": ("aclnnAbs", *[tensor([2], "complex64")] * 2),
    "the result has shape [2]": ("aclnnAbs", F, tensor([1, 2])),
    "out has format 0": ("aclnnAbs", F, tensor([2], format=0)),
    "private format": ("aclnnAbs", *[tensor([2], format=29)] * 2),
    "self has rank 9": ("aclnnAbs", *[tensor([1] * 9)] * 2),
    "other has rank 9": ("aclnnAdd", F, tensor([1] * 9), ONE, F),
    "do not broadcast": ("aclnnAdd", F, tensor([3]), ONE, F),
    "the result has shape [3, 2]": ("aclnnAdd", F, tensor([3, 1]), ONE, F),
    "alpha has dtype float64, which cannot be cast to int32": (
        "aclnnAdd",
        I32,
        I32,
        np.float64(1),
        I32,
    ),
    "cannot be cast to bool": ("aclnnAdd", BOOL, BOOL, np.float32(1), BOOL),
    "alpha has dtype complex128": ("aclnnAdd", F, F, np.complex128(1), F),
    "alpha cannot be used": ("aclnnAdd", F, F, ml_dtypes.float8_e5m2(1), F),
    "the result is float32": ("aclnnAdd", I32, F, ONE, I32),
    "the result is int32": ("aclnnAdd", I32, BOOL, ONE, BOOL),
}


def test_stage_one_refuses_and_gives_the_reason(acl):
    for reason, arguments in REFUSED.items():
        assert Call(acl, *arguments).status == INVALID, reason
        assert reason in error_text()


@pytest.mark.parametrize("missing", range(4))
def test_add_reports_a_null_argument_first(acl, missing):
    arguments = [F, tensor([3], "uint64"), ONE, F]
    arguments[missing] = None
    assert Call(acl, "aclnnAdd", *arguments).status == 161001


def test_empty_operands_need_no_workspace(acl):
    empty = tensor([0, 2])
    for planned in Call(acl, "aclnnAbs", empty, empty), Call(acl, "aclnnAdd", F, empty, ONE, empty):
        assert (planned.size, planned.run()) == (0, 0)


def test_every_pair_of_dtypes_adds(acl):
    for first, second in itertools.product(ALL, ALL):
        a, b = np.array([0, 1, 5, 0]).astype(first), np.array([0, 1, 0, 9]).astype(second)
        expected = a.astype("c16") + 3 * b.astype("c16")
        if first.kind == second.kind == "b":
            expected = expected != 0
        result = Call(acl, "aclnnAdd", a, b, np.uint16(3), np.zeros(4, "c16")).result()
        assert_array_equal(result, expected, f"{first} + {second}")


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (np.int8(127), np.int8(1), -128),
        (np.int8(127), np.uint8(255), 382),
        (np.int16(32767), np.uint8(1), -32768),
        (np.int64(2049), np.float16(0), 2048),
        (np.float16(2048), np.float16(1), 2048),
        (np.float16(2048), ml_dtypes.bfloat16(1), 2049),
        (np.float64(2**24), np.complex64(1), 2**24 + 1),
        (np.complex64(1), np.complex64(np.inf), np.inf),
    ],
)
def test_the_sum_is_formed_in_the_promoted_dtype(acl, a, b, expected):
    assert (
        Call(acl, "aclnnAdd", np.array(a), np.array(b), ONE, np.zeros((), "c16")).result()
        == expected
    )


@pytest.mark.parametrize("alpha", [np.bool_(False), np.int8(-2), np.float16(0.5), np.complex64(2j)])
def test_add_broadcasts_views_and_leaves_the_rest_of_out_alone(acl, alpha):
    rng = np.random.default_rng(0)
    dtype = "c8" if alpha.dtype.kind == "c" else "f4"
    a, b = rng.random((5, 1, 700)).astype(dtype), rng.random((3, 1)).astype(dtype)
    out = scattered(np.zeros((5, 3, 700), dtype), rng)
    planned = Call(acl, "aclnnAdd", scattered(a, rng), b, alpha, out)
    out[...] = a + alpha * b
    wanted = storage_of(out).copy()
    assert_allclose(storage_of(planned.result()), wanted, rtol=1e-6, atol=1e-6)


def test_add_works_in_place_and_alpha_is_in_the_cache_key(acl):
    x = random_bits(9001, "i4").copy()
    expected = x * 3
    assert_same_bits(Call(acl, "aclnnAdd", x, x, np.int64(2), x).result(), expected)
    assert Call(acl, "aclnnAdd", x, x, np.int64(2), x).make_repeatable() == 561000
    ok(Call(acl, "aclnnAdd", x, x, np.int64(3), x).make_repeatable())


@pytest.mark.parametrize(("dtype", "status"), [("u1", 561000), ("?", 561000), ("i1", 0)])
def test_an_abs_that_copies_onto_itself_is_not_repeatable(acl, dtype, status):
    x = np.ones(3, dtype)
    assert Call(acl, "aclnnAbs", x, x).make_repeatable() == status
