"""The relatives of aclnnGather: the rules of stage one, and the results on each chip."""

import numpy as np
import pytest
from acl_calls import A2, A950, ACL_DTYPES, P310, error_text, ok, on_new_thread
from chosen_setting import marked
from numpy.testing import assert_array_equal
from operator_calls import Call, scattered, storage_of, tensor
from support import assert_same_bits, random_bits, reference_json

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator

FAULT, AI_CPU_FAULT, INVALID, INNER = 507035, 507018, 161002, 561103
V2, V3, SELECT = "aclnnGatherV2", "aclnnGatherV3", "aclnnIndexSelect"
TAKE, EMBEDDING, ND = "aclnnTake", "aclnnEmbedding", "aclnnGatherNd"
FAMILY = [V2, V3, SELECT, TAKE, EMBEDDING, ND]


@pytest.fixture
def soc():
    return A950


def call(acl, name, x, index, out, dim=0, batchDims=0, mode=1, negativeIndexSupport=False):
    """A tensor may also be a list, which is its shape."""
    x, out = (tensor(each) if isinstance(each, list) else each for each in (x, out))
    index = tensor(index, "int64") if isinstance(index, list) else index
    inputs = {
        V2: (x, dim, index),
        V3: (x, dim, index, batchDims, mode),
        SELECT: (x, dim, index),
        ND: (x, index, negativeIndexSupport),
    }
    return Call(acl, name, *inputs.get(name, (x, index)), out)


def pick_rows(acl, name, rows, dtype="float32", **attributes):
    """Every operator's way to take entries of [1, 2, 3]."""
    x, index = np.arange(1, 4).astype(dtype), np.array(rows)
    out = np.full(len(rows), 9, dtype)
    if name == EMBEDDING:
        x, out = x[:, None], out[:, None]
    return call(acl, name, x, index[:, None] if name == ND else index, out, **attributes)


@pytest.mark.parametrize("soc", [A2])
@pytest.mark.parametrize("name", marked(FAMILY, release_9=[V3]))
def test_the_reference_cases_give_their_status(acl, name):
    cases = [case for case in reference_json("cases/aclnn_cases.json") if case["op"] == name]
    assert {case["soc"] for case in cases} == {pg.backend().soc}
    for case in cases:
        planned = call(acl, name, *case["tensors"].values(), **case["attrs"])
        assert planned.status == case["status"], case


NZ = {"format": 29}
RULES = [
    (V2, [2, 3], [4, 5], [2, 4, 5], {"dim": -1}, 0, ""),
    (V2, [2, 3], [], [1, 3], {}, 0, ""),
    (V2, [2, 3], [], [3], {}, INVALID, "the result has shape [1, 3]"),
    (V2, [], [4], [], {}, 0, ""),
    (V2, [], [4], [4], {}, INVALID, "the result has shape []"),
    (V2, [1] * 8, [1] * 8, [1] * 15, {}, 0, ""),
    (V2, [2], [1] * 9, [1] * 9, {}, INVALID, "index has rank 9"),
    (V2, [2, 3], [4], [4, 3], {"dim": 2}, INVALID, "dim is 2"),
    (V2, [2, 3], tensor([0], "int16"), [0, 3], {}, INVALID, "index has dtype int16"),
    (V2, [2, -3], [4], [4, -3], {}, INVALID, "cannot be negative"),
    (V2, tensor([2, 3], **NZ), [4], [4, 3], {}, 0, ""),
    (V2, tensor([4], strides=[2]), [4], [4], {}, INNER, "outside its storage"),
    (V3, [2, 3], [], [3], {}, 0, ""),
    (V3, [2, 3], [], [1, 3], {}, INVALID, "the result has shape [3]"),
    (V3, [2, 3, 4], [2, 5], [2, 3, 5], {"dim": 2, "batchDims": 1, "mode": 7}, 0, ""),
    (V3, [2, 3, 4], [2, 5], [2, 5, 4], {"dim": -2, "batchDims": -1}, 0, ""),
    (V3, [2, 3], [2], [2], {"dim": 1, "batchDims": 1}, 0, ""),
    (V3, [2, 3], [2], [2], {"dim": 1, "batchDims": -2}, INVALID, "must lie in [-1, 1]"),
    (V3, [2, 3], [2, 3], [3], {"batchDims": 1}, INVALID, "after the batch axes"),
    (V3, [2, 3], [2, 3], [2], {"dim": 1, "batchDims": 2}, INVALID, "after the batch axes"),
    (V3, [2, 3], [4, 5], [2, 5], {"dim": 1, "batchDims": 1}, INVALID, "must agree"),
    (SELECT, [2, 3], [], [2, 1], {"dim": 1}, 0, ""),
    (SELECT, [], [1], [], {"dim": -1}, 0, ""),
    (SELECT, [], [1], [1], {}, INVALID, "the result has shape []"),
    (SELECT, [2, 3], [1, 4], [1, 4, 3], {}, INVALID, "must be 0-d or 1-D"),
    (SELECT, [2, 3], [4], [3, 4], {}, INVALID, "the result has shape [4, 3]"),
    (SELECT, [2, 3], [0], [7], {}, 0, ""),
    (SELECT, [2, 0], [4], [7], {}, 0, ""),
    (SELECT, [2, 3], tensor([0], "int64", storage_shape=[8]), [7], {}, INVALID, "out has shape"),
    (SELECT, tensor([2, 3], storage_shape=[0]), [4], [7], {}, INNER, "out has shape"),
    (SELECT, tensor([2, 3], **NZ), [4], [4, 3], {}, INVALID, "self has the private format 29"),
    (TAKE, [2] * 12, [3], [3], {}, 0, ""),
    (TAKE, [], [], [], {}, 0, ""),
    (TAKE, [2], [], [1], {}, INVALID, "the result has shape []"),
    (TAKE, [2], [3], tensor([3], **NZ), {}, INVALID, "out has the private format"),
    (EMBEDDING, [5, 3], [], [3], {}, 0, ""),
    (EMBEDDING, [5, 3], [2], [2], {}, INVALID, "and one more axis"),
    (EMBEDDING, [5, 3], [2], [4, 3], {}, INVALID, "and one more axis"),
    (EMBEDDING, [5, 3], [1] * 8, [1] * 8 + [3], {}, INVALID, "out has rank 9"),
    (EMBEDDING, [5, 3], [2], [2, 4], {}, INNER, "the result has shape [2, 3]"),
    (EMBEDDING, [5], [2], [2, 1], {}, INNER, "must be 2-D"),
    (EMBEDDING, [5, 3, 2], [2], [2, 3], {}, INNER, "must be 2-D"),
    (EMBEDDING, [5, 3], [0], [0, 4], {}, 0, ""),
    (ND, [2, 3], [2], [], {}, 0, ""),
    (ND, [], [1], [], {}, INVALID, "neither can be 0-d"),
    (ND, [2], [], [], {}, INVALID, "neither can be 0-d"),
    (ND, [2, 3], [4, 0], [4, 2, 3], {}, INVALID, "last size must lie in [1, 2]"),
    (ND, [2, 3], [4, 3], [4], {}, INVALID, "last size must lie in [1, 2]"),
    (ND, [2, 3], [4, 1], [4], {}, INVALID, "the result has shape [4, 3]"),
]


@pytest.mark.release_9
def test_the_rules_of_stage_one(acl):
    for rule in RULES:
        *arguments, attributes, status, reason = rule
        assert call(acl, *arguments, **attributes).status == status, rule
        assert reason in (error_text() or ""), rule


@pytest.mark.release_9
@pytest.mark.parametrize("soc", [A2, P310])
@pytest.mark.parametrize("attributes", [{"dim": 1}, {"dim": 1, "batchDims": 1}, {"mode": 0}])
def test_before_the_950_gather_v3_has_one_set_of_attributes(acl, attributes):
    assert call(acl, V3, [2, 2], [2], [2, 2], **attributes).status == INVALID
    assert "must be 0, 0 and 1" in error_text()


@pytest.mark.release_9
@pytest.mark.parametrize("soc", ["Ascend910A", P310, A2, A950])
def test_each_operator_has_its_dtypes_on_each_chip(acl, soc):
    base = "float32 float16 int8 uint8 int32 int64 bool" + " bfloat16" * (soc in (A2, A950))
    wide, unsigned = "float64 int16 complex64 complex128", "uint16 uint32 uint64"
    further = {
        V2: wide + " uint16" * (soc == A950),
        V3: f"{wide} bfloat16",
        SELECT: f"{wide} {unsigned}",
        TAKE: f"{wide} {unsigned}",
        EMBEDDING: wide,
        ND: f"float64 int16 {unsigned}" * (soc == A950),
    }
    for name in FAMILY:
        x, out = [1] * (1 + (name == EMBEDDING)), [1] * ((name != ND) + (name == EMBEDDING))
        statuses = {
            dtype: call(acl, name, tensor(x, dtype), [1], tensor(out, dtype)).status
            for dtype in ACL_DTYPES
        }
        supported = f"{base} {further[name]}".split()
        assert statuses == {each: INVALID * (each not in supported) for each in ACL_DTYPES}, name


@pytest.mark.parametrize("name", marked([V2, V3, SELECT, EMBEDDING, ND], release_9=[V3]))
def test_an_empty_self_needs_no_workspace_and_writes_nothing(acl, name):
    index = np.zeros((2, 1) if name == ND else 2, int)
    planned = call(acl, name, [0, 3], index, np.full((2, 3), 9, "f4"))
    assert planned.size == 0
    assert_array_equal(planned.result(), np.full((2, 3), 9))


def random_case(name, rng, largest):
    """Return x, index, the attributes and NumPy's result."""

    def shape(least, most):
        return tuple(rng.integers(1, largest, rng.integers(least, most + 1)))

    dtypes = ["u1", "f2", "f4", "i8"] + ["c16"] * (name != ND)
    x = random_bits(shape(2, 2) if name == EMBEDDING else shape(1, 3), rng.choice(dtypes))
    dim = 0 if name == EMBEDDING else int(rng.integers(x.ndim))
    if name == TAKE:
        index = rng.integers(x.size, size=shape(0, 3))
        return x, index, {}, np.take(x, index)
    if name == ND:
        index = rng.integers(x.shape[: dim + 1], size=(*shape(0, 2), dim + 1))
        return x, index, {}, x[(*np.moveaxis(index, -1, 0), ...)]
    batch = int(rng.integers(dim + 1)) * (name == V3)
    picks = shape(int(name in (V2, SELECT)), 1 if name == SELECT else 2)
    index = rng.integers(x.shape[dim], size=x.shape[:batch] + picks)
    parts = [np.take(x[at], index[at], dim - batch) for at in np.ndindex(x.shape[:batch])]
    expected = np.reshape(parts, x.shape[:batch] + np.shape(parts[0]))
    return x, index, {"dim": dim, "batchDims": batch}, expected


@pytest.mark.parametrize("name", marked(FAMILY, release_9=[V3]))
@pytest.mark.parametrize(("largest", "count"), [(5, 60), (24, 16)])
def test_results_are_numpys_and_the_rest_of_out_is_left_alone(acl, name, largest, count):
    rng = np.random.default_rng(0)
    for number in range(count):
        x, index, attributes, expected = random_case(name, rng, largest)
        given = x, np.asarray(index, rng.choice(["i4", "i8"])), np.ones_like(expected)
        x, index, out = (scattered(a, rng) if number % 4 else a.copy() for a in given)
        planned = call(acl, name, x, index, out, **attributes)
        planned.make_repeatable()  # Keeps aclnnGatherV3 out of the cache.
        out[...] = expected
        wanted = storage_of(out).copy()
        assert_same_bits(storage_of(planned.result()), wanted)


def test_a_0_d_self_gives_its_one_element(acl):
    assert call(acl, V2, np.array(7.0), np.zeros(3, int), np.zeros(())).result() == 7


WRAPS, ZEROS, FAULTS = [2, 3], [2, 0], None
#: What [1, -1] and [1, 3] give on the 950, and before it.
INDEX_RULES = [
    (V2, {}, (WRAPS, ZEROS), (WRAPS, FAULTS)),
    (TAKE, {}, (WRAPS, ZEROS), (WRAPS, FAULTS)),
    (SELECT, {}, (ZEROS, ZEROS), (FAULTS, FAULTS)),
    (V3, {}, (ZEROS, ZEROS), (FAULTS, FAULTS)),
    (EMBEDDING, {}, (FAULTS, FAULTS), (FAULTS, FAULTS)),
    (ND, {}, (ZEROS, ZEROS), (FAULTS, FAULTS)),
    (ND, {"negativeIndexSupport": True}, (WRAPS, ZEROS), (WRAPS, FAULTS)),
]


@pytest.mark.parametrize("soc", [P310, A2, A950])
@pytest.mark.parametrize(
    ("name", "attributes", "on_950", "earlier"), marked(INDEX_RULES, release_9=[V3])
)
def test_each_chip_has_its_rule_for_bad_indices(acl, soc, name, attributes, on_950, earlier):
    negative, outside = on_950 if soc == A950 else earlier
    for value, expected in {-1: negative, 3: outside, -4: outside, 2**32: outside}.items():
        planned = pick_rows(acl, name, [1, value], **attributes)
        if expected is FAULTS:
            assert planned.run() == FAULT
            assert f"] is {value}, but " in error_text()
        else:
            assert planned.result().ravel().tolist() == expected


@pytest.mark.parametrize("soc", [A2])
@pytest.mark.parametrize("dtype", ["float64", "complex64"])
@pytest.mark.parametrize("name", [V2, TAKE, SELECT, EMBEDDING])
def test_the_ai_cpu_wraps_fails_with_its_own_code_and_is_not_cached(acl, name, dtype):
    planned = pick_rows(acl, name, [1, -1], dtype)
    assert planned.result().ravel().tolist() == WRAPS
    ok(planned.plan().make_repeatable())
    assert pick_rows(acl, name, [1, 3], dtype).run() == AI_CPU_FAULT


GRID = np.arange(1, 7, dtype="f4").reshape(2, 3)


def test_places_on_several_axes_wrap_and_give_zeros_one_by_one(acl):
    index, out = np.array([[-1, -3], [0, 3], [2, 0], [0, 1]]), np.ones(4, "f4")
    assert call(acl, ND, GRID, index, out, negativeIndexSupport=True).result().tolist() == [
        4,
        0,
        0,
        2,
    ]
    assert call(acl, TAKE, GRID.T, np.array([-2, 6, -7, 1]), out).result().tolist() == [3, 0, 0, 4]


@pytest.mark.parametrize("soc", [A2])
def test_a_fault_names_the_axis_of_the_bad_coordinate(acl):
    assert call(acl, ND, GRID, np.array([[1, 2], [0, 3]]), np.ones(2, "f4")).run() == FAULT
    assert "indices[1, 1] is 3, but axis 1 has size 3" in error_text()
    assert call(acl, TAKE, GRID.T, np.array([5, 6]), np.ones(2, "f4")).run() == FAULT
    assert "index[1] is 6, but self has size 6" in error_text()


@pytest.mark.parametrize("soc", [P310])
@pytest.mark.parametrize("name", [V2, SELECT, TAKE])
def test_old_chips_do_not_repeat_a_plan_whose_out_ends_early(acl, name):
    assert call(acl, name, [3], [2], tensor([2], storage_shape=[4])).make_repeatable() == 561000


@pytest.mark.release_9
def test_only_gather_v3_leaves_its_attributes_out_of_the_cache_key(acl):
    x, index = random_bits((3, 3), "i4"), np.array([2, 0, 1])

    def calls_with_an_empty_cache():
        ok(lib.aclrtSetDevice(0))

        def along(name, dim):
            return call(acl, name, x, index, np.zeros_like(x), dim)

        for name, dim in [(V2, 0), (V2, 1), (V3, 0), (V3, -2)]:
            assert_array_equal(along(name, dim).result(), np.take(x, index, dim))
        assert along(V3, 1).run() == FAULT
        assert "replays the plan of an earlier call" in error_text()
        ok(lib.aclrtResetDevice(0))

    on_new_thread(calls_with_an_empty_cache)
