import gc

import numpy as np
import pytest
from support import run_python

import pyacl_gather as pg
from pyacl_gather.emulator import live_objects, paused

pytestmark = pytest.mark.usefixtures("runtime")


def stats():
    current = pg.memory_stats()
    return current.used_bytes, current.cached_bytes


@pytest.mark.emulator
def test_freed_memory_is_cached_reused_and_freed_on_request():
    with pg.DeviceBuffer(4096) as buffer:
        address = buffer.ptr
        assert (buffer.nbytes, address % 64, stats()) == (4096, 0, (4096, 0))
    assert stats() == (0, 4096)
    with pytest.raises(pg.ClosedError):
        _ = buffer.ptr
    assert pg.empty(1000, "f4").ptr == address
    pg.empty_cache()
    assert (stats(), live_objects()["device_allocations"]) == ((0, 0), 0)


@pytest.mark.two_devices
def test_each_device_has_its_own_pool():
    with pg.DeviceBuffer(512, device=1):
        assert (pg.memory_stats(1).used_bytes, pg.memory_stats().used_bytes) == (512, 0)


@pytest.mark.emulator
def test_queued_work_keeps_its_inputs(stream):
    x, index = pg.asarray([5, 6, 7]), pg.asarray([2, 0, 1])
    with paused(stream):
        result = pg.gather(x, 0, index, stream=stream)
        x.close()
        del index
        pg.empty_cache()
        others = [pg.zeros(3, "i8"), pg.gather(pg.asarray([0]), 0, [0, 0, 0])]
        others[1].numpy()
    assert result.numpy().tolist() == [7, 5, 6]


@pytest.mark.emulator
def test_the_same_stream_reuses_memory_at_once(stream):
    x, index = pg.asarray([5, 6, 7]), pg.asarray([1, 2, 0])
    addresses = set()
    with paused(stream):
        for _ in range(100):
            x = pg.gather(x, 0, index, stream=stream)
            addresses.add(x.ptr)
    assert len(addresses) == 2
    assert x.numpy().tolist() == [6, 7, 5]


@pytest.mark.emulator
@pytest.mark.dav_3510
def test_nothing_is_held_past_the_next_synchronisation(stream):
    with paused(stream):
        pg.gather(pg.asarray([5, 6], stream=stream), 0, [1], stream=stream)
        assert stats()[0] > 16 * 2**20
    stream.synchronize()
    assert stats()[0] == 0
    pg.empty_cache()
    assert live_objects()["device_allocations"] == live_objects()["host_allocations"] == 0


@pytest.mark.emulator
def test_an_event_releases_what_was_used_before_it(stream):
    pg.zeros(1000, stream=stream)
    event = stream.record_event()
    with paused(stream):
        stream.record_event()
        event.synchronize()
        assert stats()[0] == 0


@pytest.mark.emulator
def test_a_queued_copy_keeps_its_pinned_source(stream):
    pinned = pg.pinned_empty(3, "i8")
    pinned[:] = [1, 2, 3]
    with paused(stream):
        array = pg.asarray(pinned, stream=stream)
        del pinned
        pg.pinned_empty(3, "i8")[:] = 0
        pg.empty_cache()
    assert array.numpy().tolist() == [1, 2, 3]


@pytest.mark.emulator
def test_a_view_keeps_pinned_memory_alive():
    pinned = pg.pinned_empty((2, 3), "bfloat16")
    assert (type(pinned), pinned.flags.writeable) == (np.ndarray, True)
    pinned[:] = 3
    view = pinned[1]
    del pinned
    gc.collect()
    pg.empty_cache()
    assert (live_objects()["host_allocations"], view.tolist()) == (1, [3, 3, 3])


@pytest.mark.emulator
@pytest.mark.parametrize("size", [2**40, 2**62, 2**64, 10**30])
@pytest.mark.parametrize("allocate", [pg.DeviceBuffer, pg.zeros, pg.pinned_empty])
def test_too_large_an_allocation_is_refused_and_leaks_nothing(allocate, size):
    before = live_objects()
    with pytest.raises(pg.OutOfMemoryError):
        allocate(size)
    assert live_objects() == before
    assert pg.gather([4, 5], 0, [1]).tolist() == [5]


@pytest.mark.dav_3510
def test_the_pool_frees_its_cache_before_it_gives_up():
    code = """
        import pytest
        MiB = 2**20
        pg.DeviceBuffer(40 * MiB).close()
        with pg.DeviceBuffer(50 * MiB):
            assert pg.memory_stats().cached_bytes == 0
            with pytest.raises(MemoryError, match="207001"):
                pg.DeviceBuffer(20 * MiB)
        pg.empty_cache()
        free, total = pg.Device(0).memory_info()
        assert free == total == 63 * MiB
        pg.DeviceBuffer(free)  # Rounding up to the pool's next size would not fit.
    """
    run_python(code, PYACL_GATHER_MEMORY_MIB=63)


@pytest.mark.emulator
def test_the_pool_waits_for_memory_that_queued_work_is_about_to_release():
    code = """
        import threading
        got = []
        waiter = threading.Thread(target=lambda: got.append(pg.DeviceBuffer(50 * 2**20)))
        with pg.Stream() as stream, pg.emulator.paused(stream):
            pg.zeros(40 * 2**20, "u1", stream=stream)
            waiter.start()
            waiter.join(0.1)
            assert waiter.is_alive()
        waiter.join()
        assert got
    """
    run_python(code, PYACL_GATHER_MEMORY_MIB=64)


@pytest.mark.emulator
@pytest.mark.parametrize("check_indices", [False, None])
def test_many_calls_leave_the_live_objects_flat(stream, check_indices):
    x = pg.asarray(np.arange(50.0))
    index = pg.zeros(50, "i8")
    for call in range(5000):
        part, positions = x[: 1 + call % 50], index[: call % 47]
        pg.gather(part, 0, positions, stream=stream, check_indices=check_indices)
    stream.synchronize()
    live = {kind: count for kind, count in live_objects().items() if count}
    # Each index check in the device's queue has a slot.
    assert live.pop("device_allocations") <= (4 if check_indices is False else 1000)
    assert live == {"contexts": 1, "streams": 1}
