"""No old answer survives in new memory, and a copy shares none."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg

POISON = 0x7B
VALUES = np.arange(1, 13, dtype=np.float32).reshape(3, 4)


def contents(buffer):
    host = np.empty(buffer.nbytes, np.uint8)
    ffi, lib = pg.raw.ffi, pg.raw.lib
    with buffer.device:
        source, kind = ffi.cast("void*", buffer.ptr), lib.ACL_MEMCPY_DEVICE_TO_HOST
        assert lib.aclrtMemcpy(ffi.from_buffer(host), host.size, source, host.size, kind) == 0
    return host


@pytest.mark.emulator
@pytest.mark.parametrize("size", [1, 1000, 3 << 20])
@pytest.mark.parametrize(
    "allocate", [lambda size: pg.empty(size, np.uint8), pg.DeviceBuffer], ids=["array", "buffer"]
)
def test_reused_memory_holds_no_old_answer(runtime, allocate, size):
    with pg.asarray(np.ones(size, np.uint8)) as answer:
        address = answer.ptr
    fresh = allocate(size)
    assert fresh.ptr == address
    assert (contents(fresh) == POISON).all()


@pytest.mark.emulator
def test_reused_pinned_memory_holds_no_old_answer(runtime):
    pg.pinned_empty(100, np.uint8)[...] = 1
    assert (pg.pinned_empty(100, np.uint8) == POISON).all()


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
@pytest.mark.parametrize("part", [np.s_[...], np.s_[:, ::2], np.s_[1, 2], np.s_[:0]], ids=str)
def test_a_copy_of_an_array_has_its_own_memory(stream, duplicate, part):
    x = pg.asarray(VALUES, stream=stream)
    y = duplicate(x[part])
    x.copy_from(-VALUES)
    assert_array_equal(y.numpy(), VALUES[part])
    assert y.is_contiguous


def test_a_copy_of_a_broadcast_view_can_be_written(runtime):
    y = copy.copy(pg.asarray(VALUES[0]).broadcast_to((3, 4)))
    y[1].copy_from(VALUES[1])
    assert_array_equal(y.numpy(), VALUES[[0, 1, 0]])


def test_a_deep_copy_keeps_what_was_one_array_one(runtime):
    x = pg.asarray(VALUES)
    first, second = copy.deepcopy([x, x])
    assert first is second is not x


def test_a_copy_of_a_buffer_has_its_own_memory(runtime):
    buffer = pg.DeviceBuffer(64)
    with buffer.device:
        assert pg.raw.lib.aclrtMemset(pg.raw.ffi.cast("void*", buffer.ptr), 64, 9, 64) == 0
    duplicate = copy.copy(buffer)
    assert duplicate.ptr != buffer.ptr
    assert (contents(duplicate) == 9).all()


def test_what_cannot_be_copied_says_so(stream):
    x = pg.asarray(VALUES)
    for each in (stream, pg.Event(), pg.aclnn.plan("aclnnAbs", x, x)):
        with pytest.raises(TypeError, match="share this one, or create another"):
            copy.copy(each)
    with pytest.raises(TypeError, match=r"numpy\(\)"):
        pickle.dumps(x)
