import threading

import numpy as np
import pytest
from dlpack_peer import Producer, capsule_name, consume, look_into
from numpy.testing import assert_array_equal
from support import DTYPES, assert_same_bits, random_bits, run_python

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
VALUES = np.arange(1, 65, dtype=np.float32)


class Forwarding:
    """An array that is known through DLPack alone."""

    def __init__(self, array, **options):
        self.__dlpack_device__ = array.__dlpack_device__
        self._export = lambda **asked: array.__dlpack__(**options, **asked)

    def __dlpack__(self, **asked):
        return self._export(**asked)


@pytest.fixture
def memory():
    return pg.asarray(VALUES)


def test_an_own_array_that_is_closed_meanwhile_is_imported_without_a_wait(monkeypatch):
    export = pg.DeviceArray.__dlpack__

    def export_and_close(array, **options):
        with array:
            return export(array, **options)

    monkeypatch.setattr(pg.DeviceArray, "__dlpack__", export_and_close)
    x = pg.asarray(VALUES)
    monkeypatch.setattr(pg.Device, "synchronize", lambda _: pytest.fail("it waited"))
    assert_array_equal(pg.from_dlpack(x).numpy(), VALUES)


@pytest.mark.two_devices
def test_an_export_has_the_form_that_torch_npu_takes():
    x = pg.asarray(VALUES.reshape(8, 8), device=1)[1:, 3::2]
    capsule = x.__dlpack__()
    tensor = look_into(capsule).tensor
    assert capsule_name(capsule) == b"dltensor"
    assert x.__dlpack_device__() == (tensor.device_type, tensor.device_id) == (12, 1)
    assert (tensor.data, tensor.byte_offset) == (x.ptr, 0)
    assert (tensor.code, tensor.bits, tensor.lanes) == (2, 32, 1)
    assert (tensor.ndim, tensor.shape[:2], tensor.strides[:2]) == (2, [7, 3], [8, 2])


def test_the_capsule_is_versioned_only_on_request(memory):
    assert capsule_name(memory.__dlpack__(max_version=(0, 8))) == b"dltensor"
    for asked, given in [((1, 0), (1, 0)), ((2, 3), (1, 1))]:
        managed = look_into(memory.__dlpack__(max_version=asked))
        assert (managed.major, managed.minor, managed.flags) == (*given, 0)
    assert look_into(memory.broadcast_to((2, 64)).__dlpack__(max_version=(1, 0))).flags == 1
    copied = look_into(memory.__dlpack__(max_version=(1, 0), copy=True))
    assert copied.flags == 2
    assert copied.tensor.data != memory.ptr


@pytest.mark.parametrize("version", [None, (1, 0)])
def test_an_export_holds_the_memory_until_it_is_dropped_or_deleted(version):
    capsule = pg.asarray(VALUES).__dlpack__(max_version=version)
    assert pg.memory_stats().used_bytes > 0
    del capsule
    assert pg.memory_stats().used_bytes == 0

    let_go = consume(pg.asarray(VALUES).__dlpack__(max_version=version))
    assert pg.memory_stats().used_bytes > 0
    thread = threading.Thread(target=let_go)
    thread.start()
    thread.join()
    assert pg.memory_stats().used_bytes == 0


@pytest.mark.emulator
def test_an_export_without_a_stream_waits_and_raises_the_fault(stream, memory):
    y = pg.gather(memory, 0, pg.asarray([64]), stream=stream)
    with pytest.raises(pg.DeviceFault):
        y.__dlpack__()
    with pytest.raises(pg.DeviceFault):
        y.__dlpack__(stream=stream.handle)


@pytest.mark.emulator
def test_the_consumers_stream_waits_and_the_host_does_not(stream, memory):
    index = pg.asarray([5, 2])
    with pg.Stream() as consumer:
        with pg.emulator.paused(stream):
            y = pg.gather(memory, 0, index, stream=stream)
            y.__dlpack__(stream=-1)
            assert consumer.query()
            shared = pg.from_dlpack(Forwarding(y), stream=consumer)
            z = pg.empty(2)
            z.copy_from(shared, stream=consumer)
            assert not consumer.query()
        assert_array_equal(z.numpy(), [6, 3])


@pytest.mark.parametrize("dtype", [*DTYPES, "c8", "c16", "float8_e4m3fn", "float8_e5m2"], ids=str)
def test_every_dtype_comes_back_from_the_device_and_from_the_cpu(dtype):
    values = random_bits((3, 4), dtype)
    x = pg.asarray(values).T
    shared = pg.from_dlpack(x)
    assert (shared.ptr, shared.strides) == (x.ptr, x.strides)
    assert_same_bits(shared.numpy(), values.T)
    copied = pg.from_dlpack(x.__dlpack__(dl_device=(1, 0), max_version=(1, 1)))
    assert copied.ptr != x.ptr
    assert_same_bits(copied.numpy(), values.T)


def test_our_own_array_is_recognised_when_it_comes_back(memory):
    shared = pg.from_dlpack(memory[8:].__dlpack__())
    with pytest.raises(pg.InvalidArgumentError, match="out overlaps"):
        pg.gather(memory, 0, pg.asarray([1, 2]), out=shared[:2])


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="no device= in NumPy")
def test_numpy_gets_a_copy_when_it_asks_for_the_cpu(memory):
    assert_array_equal(np.from_dlpack(memory[::2], device="cpu"), VALUES[::2])
    with pytest.raises(BufferError, match="only as a copy"):
        np.from_dlpack(memory, device="cpu", copy=False)
    with pytest.raises((RuntimeError, BufferError)):
        np.from_dlpack(memory)
    with pytest.raises(BufferError, match=r"dl_device is \(2, 0\)"):
        memory.__dlpack__(dl_device=(2, 0))


@pytest.mark.parametrize("device_type", [12, 21])
@pytest.mark.parametrize(("shift", "byte_offset"), [(0, 0), (12, 0), (0, 44), (32, 4)])
def test_an_import_at_any_offset_suits_an_operator(memory, device_type, shift, byte_offset):
    producer = Producer(
        memory.ptr + shift, (3, 4), (10, 2), device_type=device_type, byte_offset=byte_offset
    )
    x = pg.from_dlpack(producer)
    expected = VALUES[(shift + byte_offset) // 4 :][:30].reshape(3, 10)[:, :8:2]
    assert x.ptr == memory.ptr + shift + byte_offset
    assert_array_equal(x.numpy(), expected)
    assert_array_equal(pg.gather(x, 0, [[2, 0, 1, 2]]).numpy(), expected[[[2, 0, 1, 2]], range(4)])
    assert producer.deleted == 0
    del x
    assert producer.deleted == 1


@pytest.mark.emulator
def test_borrowed_memory_goes_back_only_after_our_queued_work(stream, memory):
    producer, index = Producer(memory.ptr, (64,)), pg.asarray([9])
    x = pg.from_dlpack(producer)
    with pg.emulator.paused(stream):
        y = pg.gather(x, 0, index, stream=stream)
        del x
        pg.memory_stats()
        assert producer.deleted == 0
    stream.synchronize()
    assert producer.deleted == 1
    assert y.numpy() == 10


def test_closing_the_runtime_gives_borrowed_memory_back():
    pointer = pg.raw.ffi.new("void**")
    with pg.Device(0):
        assert pg.raw.lib.aclrtMalloc(pointer, 64, 0) == 0
    producer = Producer(int(pg.raw.ffi.cast("uintptr_t", pointer[0])), (16,))
    x = pg.from_dlpack(producer)
    assert pg.raw.lib.aclrtFree(pointer[0]) == 0
    pg.init().close()
    assert (x.is_closed, producer.deleted) == (True, 1)


@pytest.mark.emulator
@pytest.mark.parametrize("name_the_stream", [False, True])
def test_an_import_sees_what_the_producer_had_queued(stream, memory, name_the_stream):
    producer = Producer(memory.ptr, (64,))
    memory.copy_from(-VALUES, stream=stream)
    pg.gather(memory, 0, pg.asarray([64]), stream=stream)  # Only a wait brings this to light.
    with pytest.raises(pg.DeviceFault):
        pg.from_dlpack(producer, stream=stream if name_the_stream else None).numpy()
    assert producer.streams == [stream.handle if name_the_stream else None]


def test_operators_and_asarray_take_producers(memory):
    on_device = Producer(memory.ptr, (64,))
    assert pg.asarray(on_device).ptr == pg.asarray(memory.__dlpack__()).ptr == memory.ptr
    assert_array_equal(pg.gather(on_device, 0, [3, -1]).numpy(), [4, 64])

    on_cpu, index = Forwarding(VALUES[::-2]), Forwarding(np.array([1, 0], np.int16))
    assert_array_equal(pg.gather(on_cpu, 0, index), [62, 64])
    for make in (pg.asarray, pg.from_dlpack):
        assert_array_equal(make(on_cpu).numpy(), VALUES[::-2])
    assert pg.asarray(on_cpu, np.int8).dtype == np.int8
    memory[:32].copy_from(on_cpu)
    assert_array_equal(memory[:32].numpy(), VALUES[::-2])


def test_a_cpu_capsule_is_deleted_after_its_copy():
    producer = Producer(VALUES.ctypes.data, (2, 3), device_type=1, byte_offset=8)
    assert_array_equal(pg.from_dlpack(producer.__dlpack__()).numpy(), VALUES[2:8].reshape(2, 3))
    assert producer.deleted == 1


@pytest.mark.two_devices
def test_copies_are_made_on_request_and_of_read_only_memory(memory):
    read_only = Producer(memory.ptr, (64,), version=(1, 0), flags=1)
    for copied in (
        pg.from_dlpack(read_only),
        pg.asarray(read_only),
        pg.asarray(read_only.__dlpack__()),
        pg.from_dlpack(memory, copy=True),
        pg.from_dlpack(memory, device=1),
    ):
        assert copied.ptr != memory.ptr
        assert_array_equal(copied.numpy(), VALUES)
    for source in (read_only, VALUES):
        with pytest.raises(pg.InvalidArgumentError, match="copy is False"):
            pg.from_dlpack(source, copy=False)


def test_empty_and_0_d_tensors(memory):
    assert pg.from_dlpack(Producer(None, (0, 3))).shape == (0, 3)
    assert pg.from_dlpack(Producer(memory.ptr + 4, ())).numpy() == 2
    assert pg.from_dlpack(memory[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"device_type": 2}, "device type 2"),
        ({"device_id": 1}, "ACL has no memory"),
        # CANN 8.1 only fails for such an address, as it may for good ones.
        pytest.param(
            {"data": VALUES.ctypes.data}, "ACL has no memory", marks=pytest.mark.release_9
        ),
        ({"data": None}, "no memory"),
        ({"lanes": 4}, "4 lanes"),
        ({"bits": 128}, "128 bits"),
        ({"byte_offset": 2}, "multiple of its item size"),
        ({"strides": (-1,)}, "negative strides"),
        ({"version": (2, 0)}, "version 2"),
    ],
)
def test_a_refused_capsule_stays_its_producers(memory, fields, message):
    producer = Producer(memory.ptr, (4,), **fields)
    capsule = producer.__dlpack__()
    with pytest.raises(BufferError, match=message):
        pg.from_dlpack(capsule)
    assert (capsule_name(capsule)[:8], producer.deleted) == (b"dltensor", 0)


def test_what_is_no_tensor_is_refused(memory):
    capsule = memory.__dlpack__()
    pg.from_dlpack(capsule)
    with pytest.raises(pg.InvalidArgumentError, match="used once"):
        pg.from_dlpack(capsule)
    with pytest.raises(TypeError, match=r"obj is \[1\]"):
        pg.from_dlpack([1])
    with pytest.raises(TypeError, match="stream is 'default'"):
        memory.__dlpack__(stream="default")


def test_copies_of_a_32_byte_base_work_on_8_1_and_exports_may_outlive_the_runtime():
    run_python(
        """
        from dlpack_peer import Producer
        memory = pg.zeros(64)
        producer = Producer(memory.ptr + 32, (16,))
        x = pg.from_dlpack(producer)
        with pg.Stream() as stream:
            x.copy_from(np.arange(16, dtype="f4"), stream=stream)
        assert memory.numpy()[8:24].tolist() == list(range(16))
        capsules = x.__dlpack__(), memory.__dlpack__()
        """,
        PYACL_GATHER_RELEASE="8.1",
    )
