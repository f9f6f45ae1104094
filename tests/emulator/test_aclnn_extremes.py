"""aclnnMaxDim and aclnnMinDim: the rules of stage one, and the results."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from acl_calls import A2, A950, ACL_DTYPES, P310, Objects, error_text, ok, read
from hypothesis import given
from hypothesis import strategies as st
from operator_calls import Call, scattered, storage_of, tensor
from support import ROOT, assert_same_bits, random_bits, run_python

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator

NULLPTR, INVALID, ONE_SHOT = 161001, 161002, 561000
MAX, MIN = "aclnnMaxDim", "aclnnMinDim"
A910, B310 = "Ascend910A", "Ascend310B1"
FLOATS = [np.dtype(each) for each in ("f2", "f4", ml_dtypes.bfloat16)]
DTYPES = [*FLOATS, *map(np.dtype, ("?", "i4", "i8"))]

both = pytest.mark.parametrize("name", [MAX, MIN])


@pytest.fixture
def soc():
    return A950


def oracle(name, x, dim, keepdim=False):
    comparable = x.astype("f4") if x.dtype in FLOATS else x
    positions = (np.argmax if name == MAX else np.argmin)(comparable, dim, keepdims=True)
    found = np.take_along_axis(x, positions, dim), positions
    return found if keepdim else [each.squeeze(dim) for each in found]


def reduce(acl, name, x, dim=0):
    shape = np.delete(x.shape, dim)
    return Call(acl, name, x, dim, False, np.ones(shape, x.dtype), np.full(shape, -1)).results(2)


def check(acl, name, x, dim=0):
    for actual, expected in zip(reduce(acl, name, x, dim), oracle(name, x, dim), strict=True):
        assert_same_bits(actual, expected)


@both
@pytest.mark.parametrize("soc", [P310, A910, A2, A950])
def test_each_chip_has_its_dtypes(acl, name, soc):
    further = {A2: ["bfloat16"], A950: ["bfloat16", "int32"]}.get(soc, [])
    for dtype in ACL_DTYPES:
        planned = Call(acl, name, tensor([2], dtype), 0, False, tensor([], dtype), positions([]))
        is_taken = dtype in ["float32", "float16", "int64", "bool", *further]
        assert planned.status == (0 if is_taken else INVALID), dtype


def positions(shape, **more):
    return tensor(shape, "int64", **more)


X, OUT, AT = tensor([3, 4]), tensor([4]), positions([4])
RULES = [
    (None, 0, False, OUT, AT, NULLPTR, "self is NULL"),
    (X, 9, False, None, AT, NULLPTR, "out is NULL"),
    (X, 9, False, OUT, None, NULLPTR, "indices is NULL"),
    (X, 0, False, AT, AT, INVALID, "must have that of self, float32"),
    (tensor([1] * 9), 0, False, tensor([]), positions([]), INVALID, "self has rank 9"),
    (tensor([2]), 0, False, tensor([1] * 9), positions([]), INVALID, "out has rank 9"),
    (tensor([2]), 0, False, tensor([]), positions([1] * 9), INVALID, "indices has rank 9"),
    (X, 2, False, OUT, AT, INVALID, "must lie in [-2, 1]"),
    (tensor([0, 4]), -3, False, OUT, AT, INVALID, "must lie in [-2, 1]"),
    (tensor([]), 1, False, tensor([]), positions([]), INVALID, "must lie in [-1, 0]"),
    (X, -2, True, OUT, positions([1, 4]), INVALID, "out has shape [4], but the result has shape"),
    (X, 0, False, OUT, positions([1, 4]), INVALID, "indices has shape [1, 4]"),
    (tensor([3, 4], format=29), 0, False, OUT, AT, INVALID, "private format"),
    (X, 0, False, OUT, OUT, NULLPTR, "use int32 or int64"),
    (tensor([3, 4], strides=[8, 1]), 0, False, OUT, AT, NULLPTR, "outside its storage"),
    (X, 0, False, OUT, positions([4], strides=[0]), INVALID, "its elements overlap"),
    (tensor([2**31 + 1]), 0, False, tensor([]), tensor([], "int32"), INVALID, "in int32"),
    (tensor([2**31 + 1]), 0, False, tensor([]), positions([]), 0, ""),
    (tensor([3, 4], format=0), 0, False, OUT, AT, 0, ""),
    (tensor([3, 1]), 0, False, tensor([]), positions([1, 1, 1]), 0, ""),
]


@both
def test_the_rules_of_stage_one(acl, name):
    for *arguments, status, reason in RULES:
        assert Call(acl, name, *arguments).status == status, arguments
        assert reason in (error_text() or "")


@pytest.mark.parametrize("soc", [A2])
def test_before_the_950_positions_are_cast_from_int32(acl):
    x, out = np.array([1, 5, 2], "f4"), np.zeros((), "f4")
    assert Call(acl, MAX, x, 0, False, out, np.zeros((), "f2")).result() == 1
    assert Call(acl, MAX, x, 0, False, out, tensor([], "float8_e5m2")).status == NULLPTR
    assert Call(acl, MAX, tensor([2**31 + 1]), 0, False, out, positions([])).status == INVALID


@both
def test_an_empty_input_leaves_the_outputs_as_they_are(acl, name):
    planned = Call(acl, name, tensor([0, 2]), 0, False, np.float32([7, 8, 9]), np.array([5]))
    assert planned.size == 0
    assert [each.tolist() for each in planned.results(2)] == [[7, 8, 9], [5]]


@both
@pytest.mark.parametrize(("dim", "keepdim"), [(0, False), (-1, True)])
def test_a_0d_input_is_its_own_extreme(acl, name, dim, keepdim):
    planned = Call(acl, name, np.array(-7), dim, keepdim, np.array(1), np.array(1))
    assert planned.results(2) == (-7, 0)


@given(
    name=st.sampled_from([MAX, MIN]),
    shape=st.lists(st.integers(1, 3), min_size=1, max_size=8),
    dtype=st.sampled_from(DTYPES),
    index_dtype=st.sampled_from(["i4", "i8"]),
    keepdim=st.booleans(),
    seed=st.integers(0, 999),
)
def test_any_views_and_the_rest_is_left_alone(acl, name, shape, dtype, index_dtype, keepdim, seed):
    rng = np.random.default_rng(seed)
    dim = int(rng.integers(-len(shape), len(shape)))
    stored = [size if rng.random() < 0.8 else 1 for size in shape]
    x = np.broadcast_to(scattered(rng.integers(-2, 3, stored).astype(dtype), rng), shape)
    expected = oracle(name, x, dim, keepdim)
    outputs = [scattered(np.full(expected[0].shape, 9, each), rng) for each in (dtype, index_dtype)]
    planned = Call(acl, name, x, dim, keepdim, *outputs)
    outputs[0][...], outputs[1][...] = expected
    wanted = [storage_of(each).copy() for each in outputs]
    for actual, storage in zip(planned.results(2), wanted, strict=True):
        assert_same_bits(storage_of(actual), storage)


@both
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_bit_pattern_compares_as_in_numpy(acl, name, dtype):
    with np.errstate(invalid="ignore"):
        check(acl, name, random_bits((5, 4000), dtype))


@both
@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_the_first_nan_wins_and_the_zeros_are_equal(acl, name, dtype):
    nan, inf = np.nan, np.inf
    x = np.array([[inf, -inf, -nan, nan], [0.0, -0.0, 0.0, -0.0], [-0.0, 0.0, -0.0, 0.0]])
    assert reduce(acl, name, x.astype(dtype), 1)[1].tolist() == [2, 0, 0]
    check(acl, name, x.astype(dtype), 1)


@both
@pytest.mark.parametrize("dtype", ["i4", "i8"])
def test_the_limits_of_a_dtype_can_be_the_extreme(acl, name, dtype):
    limits = np.iinfo(dtype)
    check(acl, name, np.tile(np.array([limits.min, limits.max], dtype), (70_001, 1)))


def test_any_byte_but_zero_is_true(acl):
    out, indices = reduce(acl, MAX, np.array([0, 2, 123], "u1").view("?"))
    assert (out.view("u1"), indices) == (1, 1)


@pytest.mark.parametrize("soc", [P310, B310, A910, A2, A950])
def test_int64_is_rounded_to_float32_on_the_310s_alone(acl, soc):
    x = np.array([[5, 2**24 - 1], [2**24, 2**24], [2**24 + 1, 2**24 - 2]])
    largest, at = ([2**24] * 2, [1, 1]) if soc in (P310, B310) else ([2**24 + 1, 2**24], [2, 1])
    assert [each.tolist() for each in reduce(acl, MAX, x)] == [largest, at]
    assert [each.tolist() for each in reduce(acl, MIN, -x)] == [[-each for each in largest], at]
    assert reduce(acl, MAX, np.array([2**63 - 1]))[0] == 2**63 - 1
    assert reduce(acl, MIN, np.array([2**40 + 1]))[0] == 2**40 + (soc not in (P310, B310))


def check_long_inputs():
    """Each way of cutting the work, with extremes that recur in several chunks."""
    rng = np.random.default_rng(0)
    with pg.init(soc=A950), Objects() as acl:
        for dtype in "i8", "i4", "f2":
            flat = rng.integers(-1000, 1000, 210_000).astype(dtype)
            spots = rng.integers(0, flat.size, 40)
            flat[spots[:20]], flat[spots[20:]] = 2000, -2000
            cases = [(flat[: 140_003 // k * k].reshape(-1, k), 0) for k in range(1, 9)]
            cases += [
                (flat.reshape(shape), dim) for shape in [(3, -1), (700, -1)] for dim in (0, 1)
            ]
            cases += [(flat.reshape(-1, 3)[:, 1:], 0), (flat.reshape(-1, 6)[:, ::2], 0)]
            cases += [(flat.reshape(2, -1, 3), 1), (np.broadcast_to(flat[:3], (70_000, 3)), 0)]
            cases += [(np.sort(flat), 0), (np.r_[flat[:70_001], 3000, -3000].astype(dtype), 0)]
            for x, dim in cases:
                check(acl, MAX, x, dim)
                check(acl, MIN, x, dim)


@pytest.mark.parametrize(("simd", "threads"), [("portable", 1), ("portable", 3), ("avx2", 3)])
def test_long_inputs_on_any_cpu_and_number_of_threads(simd, threads):
    if simd == "avx2" and "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this CPU has no AVX2")
    code = f"""
        sys.path.insert(0, {str(ROOT / "tests/emulator")!r})
        from test_aclnn_extremes import check_long_inputs
        check_long_inputs()
    """
    run_python(code, PYACL_GATHER_SIMD=simd, PYACL_GATHER_THREADS=threads)


def test_the_cache_key_has_the_operator_and_both_attributes(acl):
    def planned(name=MAX, dim=0, keepdim=False):
        return Call(acl, name, np.arange(7019)[:1], dim, keepdim, np.array(1), np.array(1))

    ok(planned().run())
    assert planned().make_repeatable() == ONE_SHOT
    assert planned().results(2) == (0, 0)
    for other in {"name": MIN}, {"dim": -1}, {"keepdim": True}:
        ok(planned(**other).make_repeatable())


@pytest.mark.parametrize(("soc", "status"), [(P310, ONE_SHOT), (A910, ONE_SHOT), (A2, 0)])
def test_both_results_may_lie_in_one_storage(acl, status):
    x, storage = np.array([[4, 9], [6, 2]]), np.full(7, -1)
    planned = Call(acl, MIN, x, 0, False, storage[5:], storage[1:3])
    assert planned.make_repeatable() == status
    planned.results(2)
    assert storage.tolist() == [-1, 0, 1, -1, -1, 4, 2]


@pytest.mark.parametrize(("kind", "numbers"), [("Output", (0, 1)), ("", (1, 2))])
def test_both_outputs_have_a_number_and_can_be_moved(acl, kind, numbers):
    planned = Call(acl, MAX, np.array([4, 9, 6]), 0, False, np.array(0), np.array(0))
    ok(planned.make_repeatable())
    assert planned.results(2) == (9, 1)
    x, *outputs = (planned.converted[at] for at in (0, 3, 4))
    move, places = getattr(lib, f"aclSet{kind}TensorAddr"), [acl.malloc(8), acl.malloc(8)]
    for number, output, place in zip(numbers, outputs, places, strict=True):
        ok(move(planned.executor, number, output, place))
    assert move(planned.executor, numbers[1] + 1, outputs[1], places[1]) == INVALID
    assert lib.aclSetInputTensorAddr(planned.executor, 1, outputs[0], places[0]) == INVALID
    ok(lib.aclSetInputTensorAddr(planned.executor, 0, x, acl.upload(np.array([1, 2, 3]))))
    assert planned.results(2) == (9, 1)
    assert [read(place, (), "i8") for place in places] == [3, 2]


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("name", [MAX, "aclnnCast"])
def test_the_checker_sees_a_race_on_each_tensor(acl, name, step):
    x, stream = np.arange(24).reshape(4, 6)[:, ::step], acl.stream()
    outputs = [np.zeros(x.shape[1:], "i8"), np.zeros(x.shape[1:], "i8")]
    arguments = [x, 0, False, *outputs] if name == MAX else [x, 3, np.zeros(x.shape, "i4")]
    for array in (each for each in arguments if isinstance(each, np.ndarray)):
        with pytest.raises(pg.CheckError) as caught, pg.check(), Objects() as inner:
            planned = Call(inner, name, *arguments)
            ok(lib.aclrtMemsetAsync(planned.pointers[id(storage_of(array))], 4, 0, 4, stream))
            ok(planned.run())
            ok(lib.aclrtSynchronizeStream(stream))
        assert [finding.rule for finding in caught.value.findings] == ["stream-race"]
