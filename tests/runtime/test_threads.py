import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather._opcall import operators
from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.usefixtures("runtime")


def on_new_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def current_context():
    context = ffi.new("aclrtContext*")
    assert lib.aclrtGetCurrentContext(context) == 0
    return context[0]


@pytest.mark.emulator
def test_objects_work_and_can_be_dropped_on_a_thread_without_a_context():
    with pg.Device(1):
        held = [pg.asarray([5, 6]), pg.Stream(), pg.Event()]

    def use():
        x, stream, event = held
        held.clear()
        result = pg.gather(x, 0, [1], stream=stream)
        stream.record_event(event).synchronize()
        return result.numpy().tolist()

    assert on_new_thread(use) == [6]
    on_new_thread(pg.empty_cache)
    assert {kind for kind, count in pg.emulator.live_objects().items() if count} == {"contexts"}


@pytest.mark.two_devices
def test_the_current_device_is_per_thread_and_nests():
    outside = current_context()
    with pg.Device(1):
        assert (pg.empty(1).device.id, on_new_thread(lambda: pg.empty(1).device.id)) == (1, 0)
        assert current_context() != outside
        with pg.Device(0):
            assert pg.Stream().device.id == 0
        kept = pg.asarray([4])
    assert (kept.device.id, kept.numpy(), current_context()) == (1, 4, outside)


@pytest.mark.two_devices
def test_the_callers_own_context_stays_current():
    own = ffi.new("aclrtContext*")
    assert lib.aclrtCreateContext(own, 0) == 0
    for device in (0, 1):
        with pg.Stream(device=device) as stream:
            assert pg.gather([5, 6], 0, [1], stream=stream) == 6
        assert current_context() == own[0]
    assert lib.aclrtDestroyContext(own[0]) == 0


def test_threads_share_streams_arrays_and_a_plan():
    table = np.arange(1.0, 65.0)
    x, streams = pg.asarray(table), [pg.Stream(), pg.Stream(), None]
    shared_out = pg.empty(1, "f8")
    plan = pg.aclnn.plan("aclnnGather", x, 0, pg.asarray([9]), shared_out)

    def work(seed):
        rng = np.random.default_rng(seed)
        for _ in range(300):
            index = rng.integers(64, size=rng.integers(1, 200))
            result = pg.gather(x, 0, index, stream=streams[rng.integers(3)])
            plan.launch(streams[0])
            assert (result.numpy() == table[index]).all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert shared_out.numpy() == 10


def test_closing_under_a_thread_gives_it_a_closed_error():
    index = pg.asarray([1, 0])
    for _ in range(30):
        x, stream, started = pg.asarray([5, 6]), pg.Stream(), threading.Event()

        def work(x=x, stream=stream, started=started):
            with contextlib.suppress(pg.ClosedError):
                while True:
                    result = pg.gather(x, 0, index, stream=stream)
                    started.set()
                    assert result.numpy().tolist() == [6, 5]

        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            started.wait()
            stream.close()
            x.close()
            future.result()


def test_a_wait_ends_although_another_thread_keeps_the_stream_busy(stream):
    x, index = pg.zeros(2**16), pg.zeros(2**16, "i4")
    busy, stop = threading.Event(), threading.Event()

    def feed():
        while not stop.is_set():
            for _ in range(100):
                pg.gather(x, 0, index, stream=stream)
            busy.set()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(feed)
        busy.wait()
        try:
            assert pg.gather([5, 6], 0, [1], stream=stream) == 6
        finally:
            stop.set()
        future.result()


@contextlib.contextmanager
def repeating(function):
    """Call a function again and again on another thread."""
    stop = threading.Event()

    def loop():
        while not stop.is_set():
            function()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(loop)
        try:
            yield
        finally:
            stop.set()
        future.result()


@pytest.mark.emulator
def test_a_fault_that_another_threads_device_wait_takes_still_marks():
    x, bad = pg.asarray([5]), pg.asarray([1])

    def wait():
        with contextlib.suppress(pg.DeviceFault):
            x.device.synchronize()

    with repeating(wait):
        for _ in range(1000):
            with pg.Stream() as stream, pytest.raises(pg.DeviceFault):
                pg.gather(x, 0, bad, stream=stream).numpy()


def test_closing_the_runtime_under_a_thread_leaves_no_dead_memory_in_the_pool():
    def use():
        with contextlib.suppress(pg.ClosedError):
            assert pg.gather([5, 6], 0, np.empty(0, "i8")).size == 0

    with repeating(use):
        for _ in range(1000):
            pg.init().close()
    with pg.init() as runtime:
        assert pg.gather([5, 6], 0, [1]) == 6
        runtime.close()


def test_threads_that_race_for_an_index_checks_operator_get_the_same_one(monkeypatch):
    both_inside, find = threading.Barrier(2, timeout=60), operators.catalog.built_in

    def find_together(name):
        both_inside.wait()
        return find(name)

    monkeypatch.setattr(operators, "_built_in_operators", {})
    monkeypatch.setattr(operators.catalog, "built_in", find_together)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(operators.built_in_operator, ["aclnnMaxDim"] * 2)
    assert first is second
