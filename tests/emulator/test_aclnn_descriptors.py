"""Tensors, scalars, arrays and lists."""

import pytest
from acl_calls import ND, NULL, fetch, new, ok

from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator


def dims(getter, tensor):
    values, count = new("int64_t*"), new("uint64_t")
    ok(getter(tensor, values, count))
    return ffi.unpack(values[0], count[0])


def describe(tensor):
    return [
        *(dims(getattr(lib, f"aclGet{name}"), tensor) for name in ("ViewShape", "ViewStrides")),
        dims(lib.aclGetStorageShape, tensor),
        fetch("int64_t", lib.aclGetViewOffset, tensor),
        fetch("aclDataType", lib.aclGetDataType, tensor),
        fetch("aclFormat", lib.aclGetFormat, tensor),
        fetch("void*", lib.aclGetRawTensorAddr, tensor),
    ]


def new_scalar():
    return lib.aclCreateScalar(ffi.new("double*", 2.5), lib.ACL_DOUBLE)


def new_tensor():
    return lib.aclCreateTensor([2], 1, 0, NULL, 0, ND, [2], 1, NULL)


MAKERS = {
    "Tensor": new_tensor,
    "Scalar": new_scalar,
    "IntArray": lambda: lib.aclCreateIntArray([1, 2, 3], 3),
    "FloatArray": lambda: lib.aclCreateFloatArray([1, 2, 3], 3),
    "BoolArray": lambda: lib.aclCreateBoolArray([True, False, True], 3),
    "TensorList": lambda: lib.aclCreateTensorList([new_tensor() for _ in range(3)], 3),
    "ScalarList": lambda: lib.aclCreateScalarList([new_scalar() for _ in range(3)], 3),
}
SEQUENCES = list(MAKERS)[2:]


def test_a_tensor_keeps_its_values_unchecked(acl):
    data = ffi.cast("void*", 3)
    tensor = acl.tensor([2, -3], "int16", [-7, 0], 2**40, [5], format=47, data=data)
    assert describe(tensor) == [[2, -3], [-7, 0], [5], 2**40, 6, 47, data]


@pytest.mark.parametrize(("shape", "strides"), [([], []), ([5], [1]), ([2, 3, 4], [12, 4, 1])])
def test_null_strides_are_row_major(acl, shape, strides):
    assert dims(lib.aclGetViewStrides, acl.tensor(shape)) == strides


def test_a_tensor_copies_its_arrays(acl):
    values = ffi.new("int64_t[]", [2, 3])
    tensor = acl.tensor(values, strides=values)
    values[0] = 9
    assert describe(tensor)[:3] == [[2, 3]] * 3


def test_a_tensor_does_not_own_its_data(acl):
    data = acl.upload()
    ok(lib.aclDestroyTensor(acl.tensor([32], data=data)))
    ok(lib.aclrtFree(data))


def test_a_tensor_can_be_described_again(acl):
    tensor, data = acl.tensor([2]), acl.upload()
    ok(lib.aclInitTensor(tensor, [3, 4], 2, 9, [1, 3], 5, 0, [17], 1, NULL))
    ok(lib.aclSetRawTensorAddr(tensor, data))
    assert describe(tensor) == [[3, 4], [1, 3], [17], 5, 9, 0, data]


def test_null_values_give_a_null_descriptor(acl):
    assert lib.aclCreateTensor(NULL, 1, 0, NULL, 0, ND, [2], 1, NULL) == NULL
    assert lib.aclCreateTensor([2], 1, 0, NULL, 0, ND, NULL, 1, NULL) == NULL
    assert lib.aclCreateScalar(NULL, 0) == NULL
    assert lib.aclCreateIntArray(NULL, 1) == NULL


@pytest.mark.parametrize("kind", SEQUENCES)
def test_a_sequence_knows_its_size_even_if_empty(acl, kind):
    for sequence, size in ((MAKERS[kind](), 3), (getattr(lib, f"aclCreate{kind}")(NULL, 0), 0)):
        assert fetch("uint64_t", getattr(lib, f"aclGet{kind}Size"), sequence) == size
        ok(getattr(lib, f"aclDestroy{kind}")(sequence))


@pytest.mark.parametrize("kind", MAKERS)
def test_destroy_takes_null_but_no_stale_handle(acl, kind):
    destroy, handle = getattr(lib, f"aclDestroy{kind}"), MAKERS[kind]()
    assert [destroy(NULL), destroy(handle), destroy(handle)] == [0, 0, 161002]


def test_a_handle_of_another_kind_is_refused(acl):
    assert lib.aclDestroyScalar(ffi.cast("aclScalar*", acl.tensor([2]))) == 161002


@pytest.mark.parametrize("kind", ["Tensor", "Scalar"])
def test_destroying_a_list_destroys_its_members(acl, kind):
    member = MAKERS[kind]()
    ok(getattr(lib, f"aclDestroy{kind}List")(getattr(lib, f"aclCreate{kind}List")([member], 1)))
    assert getattr(lib, f"aclDestroy{kind}")(member) == 161002


def test_a_member_listed_twice_is_reported_and_nothing_leaks(acl):
    twice = new_tensor()
    tensors = lib.aclCreateTensorList([twice, twice, new_tensor()], 3)
    assert lib.aclDestroyTensorList(tensors) == 161002
