"""aclnnGather: the rules of stage one, and the results on each chip."""

import ml_dtypes
import numpy as np
import pytest
from acl_calls import (
    A2,
    A950,
    ACL_DTYPES,
    INDEX,
    NULL,
    P310,
    TABLE,
    Gather,
    error_text,
    ok,
)
from numpy.testing import assert_array_equal
from support import DTYPES, assert_same_bits, gather_oracle, random_bits, reference_json

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator

FAULT = 507035
MIB = 1 << 20


@pytest.fixture
def soc():
    return A2


def stage_one(acl, x, dim, index, out=None, dtype="float32"):
    """Each tensor is a shape or the keywords of one. `out` defaults to the shape of `index`."""
    x, index, out = ({"shape": t} if isinstance(t, list) else t for t in (x, index, out))
    return acl.stage_one(
        acl.tensor(**{"dtype": dtype} | x),
        dim,
        acl.tensor(**{"dtype": "int64"} | index),
        acl.tensor(**{"dtype": dtype, "shape": index["shape"]} | (out or {})),
    )


def test_the_reference_cases_give_their_status(acl):
    cases = [c for c in reference_json("cases/aclnn_cases.json") if c["op"] == "aclnnGather"]
    assert {case["soc"] for case in cases} == {pg.backend().soc}
    for case in cases:
        given = (case["tensors"][name] for name in ("self", "index", "out"))
        x, index, out = (acl.tensor(**tensor) if tensor else NULL for tensor in given)
        assert acl.stage_one(x, case["attrs"]["dim"], index, out)[0] == case["status"], case


ACCEPTED = {
    "index longer on dim": ([2, 3], 0, [9, 3]),
    "index shorter elsewhere": ([2, 3], 0, [2, 1]),
    "lowest dim": ([2, 3], -2, [9, 3]),
    "rank 8": ([2] * 8, 7, [2] * 8),
    "0-d": ([], 0, []),
    "0-d with dim -1": ([], -1, []),
    "0-d self, 1-D index": ([], 0, [4]),
    "1-D self, 0-d index": ([4], 0, []),
    "int32 index": ([4], 0, {"shape": [2], "dtype": "int32"}),
    "private format": ({"shape": [4, 4], "format": 29}, 0, [2, 2]),
    "dense view outside its storage": ({"shape": [4], "storage_shape": [2]}, 0, [2]),
    "broadcast self": ({"shape": [4, 4], "strides": [0, 1], "storage_shape": [4]}, 0, [2, 2]),
    "more than 2**32 elements": ([2**20, 2**20], 0, [2**20, 2**20]),
}


@pytest.mark.parametrize("case", ACCEPTED)
def test_stage_one_accepts(acl, case):
    ok(stage_one(acl, *ACCEPTED[case])[0])


REFUSED = {
    "dim is 2": ([2, 3], 2, [2, 3]),
    "dim is -3": ([2, 3], -3, [2, 3]),
    "dim is 1": ([], 1, []),
    f"dim is {-(2**63)}": ([2, 3], -(2**63), [2, 3]),
    "dim is 5": ([2, 3], 5, [0, 3]),
    "self has rank 9": ([1] * 9, 0, [1] * 9),
    "index has rank 9": ([1] * 8, 0, [1] * 9),
    "shapes are [2, 3] and [2]": ([2, 3], 0, [2]),
    "shapes are [2, 3] and [0]": ([2, 3], 0, [0]),
    "out has shape [2, 3]": ([2, 3], 0, [2, 1], [2, 3]),
    "out has shape [6]": ([2, 3], 0, [2, 3], [6]),
    "out has shape [0, 2]": ([2, 3], 0, [0, 3], [0, 2]),
    "larger than self of shape [2, 3] on axis 1": ([2, 3], 0, [2, 4]),
    "larger than self of shape [2, 0] on axis 1": ([2, 0], 0, [2, 1]),
    "nothing to gather on axis 0": ([0, 3], 0, [2, 3]),
    "sizes cannot be negative": ([2, 3], 0, [-1, 3]),
    "out has dtype float16": ([2], 0, [2], {"dtype": "float16"}),
    "out has dtype int8": ([2], 0, [0], {"dtype": "int8"}),
    "index has dtype int16": ([2], 0, {"shape": [2], "dtype": "int16"}),
    "index has dtype uint64": ([2], 0, {"shape": [2], "dtype": "uint64"}),
    "index has dtype float32": ([2], 0, {"shape": [2], "dtype": "float32"}),
    "self has strides [-1]": ({"shape": [2], "strides": [-1], "offset": 1}, 0, [2]),
    "index has offset -1": ([2], 0, {"shape": [2], "offset": -1}),
    "its elements overlap": ([2], 0, [2], {"strides": [0]}),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_stage_one_refuses_and_gives_the_reason(acl, reason):
    assert stage_one(acl, *REFUSED[reason])[0] == 161002
    assert reason in error_text()


@pytest.mark.parametrize("missing", range(3))
def test_a_null_tensor_is_reported_before_anything_else(acl, missing):
    tensors = [acl.tensor([2], "complex64") for _ in range(3)]
    tensors[missing] = NULL
    assert acl.stage_one(tensors[0], 9, *tensors[1:])[0] == 161001


def test_a_destroyed_tensor_is_refused(acl):
    gather = Gather(acl)
    ok(lib.aclDestroyTensor(gather.out))
    assert acl.stage_one(gather.x, 0, gather.index, gather.out)[0] == 161002


@pytest.mark.parametrize("name", ["x", "index"])
@pytest.mark.parametrize(
    ("stride", "offset", "status"), [(3, 0, 0), (3, 1, 561103), (4, 0, 561103), (2**62, 0, 561103)]
)
def test_a_strided_input_must_stay_in_its_storage(acl, name, stride, offset, status):
    view = {"shape": [4], "strides": [stride], "offset": offset, "storage_shape": [2, 5]}
    assert stage_one(acl, dim=0, **{"x": [4], "index": [4], name: view})[0] == status


@pytest.mark.parametrize(
    ("soc", "extra"),
    [
        ("Ascend910A", ""),
        (P310, ""),
        (A2, "bfloat16"),
        ("Ascend910_9391", "bfloat16"),
        (A950, "bfloat16 float8_e5m2 float8_e4m3fn float8_e8m0fnu"),
    ],
)
def test_each_chip_has_its_dtypes(acl, extra):
    everywhere = {dtype.name for dtype in DTYPES} - {"bfloat16"}
    supported = everywhere | set(extra.split())
    statuses = {name: stage_one(acl, [2], 0, [2], dtype=name)[0] for name in ACL_DTYPES}
    assert statuses == {name: 0 if name in supported else 161002 for name in ACL_DTYPES}


@pytest.mark.parametrize(
    ("x", "index"),
    [([2, 3], [0, 3]), ([0, 3], [0, 3]), ([2, 3], [0, 9]), ([2], {"shape": [0], "dtype": "bool"})],
)
def test_an_empty_index_needs_no_checks_workspace_or_memory(acl, x, index):
    status, size, executor = stage_one(acl, x, 0, index)
    assert (status, size) == (0, 0)
    ok(lib.aclnnGather(NULL, 0, executor, NULL))
    ok(lib.aclrtSynchronizeStream(NULL))


@pytest.mark.parametrize(
    ("soc", "dtype"),
    [(A2, "float32"), (A2, "float16"), (A2, "bfloat16"), (A2, "int32"), (A950, "int8")],
)
def test_the_element_kernels_ask_for_16_mib(acl, dtype):
    assert stage_one(acl, [4, 2], 1, [4, 2], dtype=dtype)[1] >= 16 * MIB


@pytest.mark.parametrize("soc", [P310])
@pytest.mark.parametrize("cause", ["x", "index", "out", "dim"])
def test_strides_and_an_early_dim_need_room_for_a_temporary(acl, cause):
    dense = {"x": [512, 512], "dim": 1, "index": [512, 512]}
    change = 0 if cause == "dim" else {"shape": [512, 512], "strides": [1, 512]}
    assert 0 < stage_one(acl, **dense)[1] < MIB < stage_one(acl, **dense | {cause: change})[1]


@pytest.mark.parametrize(("dim", "expected"), [(0, [[1, 8], [4, 2]]), (1, [[1, 3], [5, 4]])])
def test_a_worked_example(acl, dim, expected):
    gather = Gather(acl, TABLE, dim, INDEX)
    ok(gather.run())
    assert_array_equal(gather.result(), expected)


@pytest.mark.parametrize("soc", [A950])
@pytest.mark.parametrize("index_dtype", ["int32", "int64"])
@pytest.mark.parametrize("dtype", [*DTYPES, np.dtype(ml_dtypes.float8_e5m2)], ids=str)
def test_every_dtype_moves_bit_for_bit(acl, dtype, index_dtype):
    x = random_bits((5, 37), dtype)
    index = np.random.default_rng(1).integers(37, size=(4, 43), dtype=index_dtype)
    gather = Gather(acl, x, 1, index)
    ok(gather.run())
    assert_same_bits(gather.result(), gather_oracle(x, 1, index))


@pytest.mark.parametrize("rank", range(9))
def test_every_rank_and_dim(acl, rank):
    x = random_bits((3,) * rank, "i2")
    index = np.random.default_rng(rank).integers(3 if rank else 1, size=(2,) * rank)
    for dim in range(-max(rank, 1), max(rank, 1)):
        gather = Gather(acl, x, dim, np.asarray(index))
        ok(gather.run())
        assert_same_bits(gather.result(), gather_oracle(x, dim, index))


def view_of(acl, storage, view, data):
    return acl.tensor(
        view.shape,
        view.dtype.name,
        [stride // view.itemsize for stride in view.strides],
        (view.ctypes.data - storage.ctypes.data) // view.itemsize,
        [storage.size],
        data=data,
    )


@pytest.mark.parametrize("dim", [0, 1])
def test_views_count_elements_and_leave_the_rest_of_out_alone(acl, dim):
    x, out = random_bits((9, 11), "i2"), np.full((8, 9), 7, "i2")
    index = np.random.default_rng(1).integers(4, size=(7, 5))
    x_view, index_view, out_view = x[1::2, 2:].T, index[1::2, 1:], out[1::2, 2::3].T
    gather = Gather(acl, x, dim, index)
    gather.out_data, gather.shape = acl.upload(out), out.shape
    gather.x = view_of(acl, x, x_view, gather.x_data)
    gather.index = view_of(acl, index, index_view, gather.index_data)
    gather.out = view_of(acl, out, out_view, gather.out_data)
    ok(gather.run())
    out_view[...] = gather_oracle(x_view, dim, index_view)
    assert_array_equal(gather.result(), out)


def test_a_dense_view_that_leaves_its_allocation_faults(acl):
    gather = Gather(acl)
    gather.out = acl.tensor([2, 2], offset=2**33, data=gather.out_data)
    assert gather.run() == FAULT
    assert "out is out of bounds" in error_text()


@pytest.mark.parametrize("soc", [A2, P310, "Ascend910A"])
def test_chips_before_950_wrap_negative_indices(acl):
    gather = Gather(acl, index=INDEX - 3)
    ok(gather.run())
    assert_array_equal(gather.result(), gather_oracle(TABLE, 0, INDEX))


@pytest.mark.parametrize(
    ("soc", "dtype", "value"),
    [(A950, "f4", -1), (A2, "f8", -1), (A2, "?", -1)]
    + [(A2, "f4", value) for value in (3, -4, 2**32, -(2**63))],
)
def test_an_index_whose_result_is_undefined_faults(acl, dtype, value):
    gather = Gather(acl, TABLE.astype(dtype), index=np.array([[0, 2], [value, 0]]))
    assert gather.run() == FAULT
    assert f"index[1, 0] is {value}, but axis 0 has size 3" in error_text()


def broadcast_rows(acl, rows):
    gather = Gather(acl, index=np.zeros((2, 3), np.int64))
    gather.index = acl.tensor([2, 3], "int64", [1, 0], 0, [2], data=acl.upload(np.array(rows)))
    return gather


@pytest.mark.parametrize("soc", [A2, A950])
def test_the_broadcast_shortcut_wraps_negative_indices_on_every_chip(acl):
    gather = broadcast_rows(acl, [-1, -3])
    ok(gather.run())
    assert_array_equal(gather.result(), TABLE[[2, 0]])


def test_the_broadcast_shortcut_faults_out_of_range(acl):
    assert broadcast_rows(acl, [0, 3]).run() == FAULT
