"""`from_pointer`, and our objects as arguments of `raw.lib`."""

import ctypes
import gc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyacl_gather as pg
from pyacl_gather.emulator import paused
from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.usefixtures("runtime")
VALUES = np.arange(1, 65, dtype=np.int32)


class Owner:
    pass


@pytest.fixture
def address(runtime):
    """Memory from aclrtMalloc that holds VALUES."""
    pointer, size = ffi.new("void**"), VALUES.nbytes
    with pg.Stream() as stream, stream.using():
        assert lib.aclrtMalloc(pointer, size, 0) == 0
        assert lib.aclrtMemcpy(pointer[0], size, VALUES, size, lib.ACL_MEMCPY_HOST_TO_DEVICE) == 0
    yield int(ffi.cast("uintptr_t", pointer[0]))
    pg.Device(0).synchronize()
    with pg.Stream() as stream, stream.using():
        assert lib.aclrtFree(pointer[0]) == 0


@settings(max_examples=30)
@given(st.integers(0, 7), st.integers(0, 7), st.integers(1, 3), st.booleans())
def test_a_view_has_the_elements_that_numpy_finds(address, row, column, step, is_transposed):
    expected = VALUES.reshape(8, 8)[row::step, column:]
    expected = expected.T if is_transposed else expected
    start = address + 4 * (8 * row + column)
    x = pg.from_pointer(start, expected.shape, np.int32, strides=expected.strides)
    assert (x.ptr, x.numpy().tolist()) == (start, expected.tolist())
    assert pg.take(x, [0, -1]).numpy().tolist() == expected.ravel()[[0, -1]].tolist()


def test_any_form_of_pointer_shares_the_memory(address):
    typed = ctypes.cast(address, ctypes.POINTER(ctypes.c_int32))
    forms = np.uint64(address), ctypes.c_void_p(address), typed, ffi.cast("int*", address)
    for number, pointer in enumerate(forms):
        pg.from_pointer(pointer, 2, "i4").copy_from([number, -1])
        assert pg.from_pointer(address, 3, "i4").numpy().tolist() == [number, -1, 3]
    assert pg.from_pointer(address, (2, 1), "i4", strides=(0, 4)).numpy().tolist() == [[3], [3]]
    assert pg.from_pointer(0, (0, 3), "i4").shape == (0, 3)


def test_records_may_start_anywhere(address):
    dtype = np.dtype([("a", "i4"), ("b", "i4", 2)])
    x = pg.from_pointer(address + 4, 5, dtype)
    assert x[1::2].numpy().tobytes() == VALUES[1:16].view(dtype)[1::2].tobytes()


@pytest.mark.emulator
def test_the_owner_lasts_as_long_as_views_and_queued_work(address, stream):
    owner = Owner()
    alive, view = weakref.ref(owner), pg.from_pointer(address, 8, "i4", owner=owner)[2:]
    index = pg.asarray([1])
    del owner
    with paused(stream):
        picked = pg.take(view, index, stream=stream)
        del view
        gc.collect()
        assert alive() is not None
    stream.synchronize()
    assert (picked.numpy().tolist(), alive()) == ([4], None)


@pytest.mark.emulator
def test_two_views_of_one_address_are_ordered(address, stream):
    first, second = pg.from_pointer(address, 4, "i4"), pg.from_pointer(address + 8, 4, "i4")
    source, out = pg.asarray([-5, -6, -7, -8], "i4"), pg.empty(4, "i4")
    with pg.Stream() as other, paused(stream):
        pg.aclnn.call("aclnnAbs", source, first, stream=stream)
        pg.aclnn.call("aclnnAbs", second, out, stream=other)
        assert not other.query()
    assert out.numpy().tolist() == [7, 8, 5, 6]
    with pytest.raises(pg.InvalidArgumentError, match="out overlaps self"):
        pg.aclnn.call("aclnnAbs", first, second)


@pytest.mark.emulator
def test_our_own_memory_is_kept_and_needs_no_wait(stream):
    x = pg.asarray(VALUES, device=1)
    with paused(stream):
        view = pg.from_pointer(x.ptr + 4, 63, "i4")
    with pytest.raises(pg.InvalidArgumentError, match="ends 252 bytes after"):
        pg.from_pointer(x.ptr + 4, 64, "i4")
    with pytest.raises(pg.InvalidArgumentError, match="ptr is on device 1"):
        pg.from_pointer(x.ptr, 1, "i4", device=0)
    del x
    pg.zeros(64, "i4", device=1)  # It would get the memory, if that were free.
    assert (view.device.id, view.numpy().tolist()) == (1, VALUES[1:].tolist())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ptr": 0}, "ptr is 0x0"),
        ({"ptr": -8}, "ptr is -8"),
        ({"ptr": 1.5}, "ptr is 1.5; pass a device address"),
        ({"ptr": 4098}, "a multiple of 4"),
        ({"dtype": None}, "dtype is None"),
        ({"dtype": object}, "a device cannot hold"),
        ({"strides": (4,)}, "one for each axis"),
        ({"strides": (2, 1)}, "in bytes"),
        ({"strides": (8, -4)}, "from 0 up"),
        ({"strides": (4, 4)}, "run into each other"),
        ({"strides": (2**70, 4)}, "further than any memory"),
        pytest.param({"shape": 65}, "span 260 bytes", marks=pytest.mark.release_9),
        pytest.param({"ptr": VALUES.ctypes.data}, "no device memory", marks=pytest.mark.release_9),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_argument_is_named(address, change, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        pg.from_pointer(**{"ptr": address, "shape": (2, 2), "dtype": "i4", **change})


def test_pinned_memory_is_no_device_memory():
    pinned = pg.pinned_empty(4)
    with pytest.raises(pg.InvalidArgumentError, match="no device memory"):
        pg.from_pointer(pinned.ctypes.data, 4, "f4")


def test_raw_functions_take_our_objects(stream):
    x, buffer, host = pg.asarray(VALUES), pg.DeviceBuffer(256), pg.pinned_empty(64, "i4")
    on_device, to_host = lib.ACL_MEMCPY_DEVICE_TO_DEVICE, lib.ACL_MEMCPY_DEVICE_TO_HOST
    with pg.Event() as event, stream.using():
        assert lib.aclrtMemcpyAsync(buffer, 256, x, 256, on_device, stream) == 0
        assert lib.aclrtMemcpyAsync(host, 256, buffer, 256, to_host, stream) == 0
        assert lib.aclrtRecordEvent(event, stream) == lib.aclrtSynchronizeEvent(event) == 0
    assert host.tolist() == VALUES.tolist()


@pytest.mark.emulator
def test_a_raw_call_on_a_stream_is_ordered_with_our_work(stream):
    x, out = pg.asarray(VALUES), pg.empty(64, "i4")
    with pg.Stream() as other, paused(stream):
        assert lib.aclrtMemsetAsync(x, 256, 255, 256, stream) == 0
        pg.aclnn.call("aclnnAbs", x, out, stream=other)
        assert not other.query()
    assert out.numpy().tolist() == [1] * 64


@pytest.mark.emulator
def test_a_raw_copy_waits_for_the_writer_and_raises_its_fault(stream):
    picked, host = pg.take(pg.asarray(VALUES), pg.asarray([99]), stream=stream), np.zeros(1, "i4")
    with pytest.raises(pg.DeviceFault, match="index"), stream.using():
        lib.aclrtMemcpy(host, 4, picked, 4, lib.ACL_MEMCPY_DEVICE_TO_HOST)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: lib.aclrtGetDeviceCount(x), "argument 1 .* DeviceArray, but .* uint32_t"),
        (lambda x: lib.aclDestroyTensor(x), "has the type .*aclTensor"),
        (lambda x: lib.aclrtMemset(x, x[0], 0, 4), "argument 2 of aclrtMemset"),
        (lambda x: lib.aclrtMemset(x), "takes 4 arguments, but got 1"),
        (lambda x: lib.aclrtMemset(x[::2], 4, 0, 4), "not contiguous"),
        (lambda x: lib.aclrtMemcpy(np.frombuffer(bytes(8)), 4, x, 4, 2), "read-only"),
        (lambda x: lib.aclrtFree(x), "releases itself"),
        (lambda x: lib.aclrtDestroyStream(pg.Stream()), "releases itself"),
    ],
)
def test_a_raw_function_refuses_what_would_crash_or_corrupt(call, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        call(pg.asarray(VALUES))


def test_a_raw_function_refuses_a_closed_object():
    with pg.zeros(1) as x:
        pass
    with pytest.raises(pg.ClosedError):
        lib.aclrtMemset(x, 4, 0, 4)
