"""benchmark(). Only bounds that hold on any machine are asserted: the device is held up, or the
host sleeps, for a known time."""

import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest

import pyacl_gather as pg

HOLD = 0.02


def held_up(stream, *launches):
    """Return a function whose work takes the device at least HOLD, and the host no time."""

    def fn():
        first, *rest = launches
        first(stream)
        pause = pg.emulator.paused(stream)
        pause.__enter__()
        for launch in rest:
            launch(stream)
        threading.Timer(HOLD, pause.__exit__, (None, None, None)).start()

    return fn


@pytest.mark.emulator
@pytest.mark.parametrize("named", [False, True])
def test_device_time_covers_work_that_the_host_does_not_wait_for(launch, stream, named):
    fn = held_up(stream, launch, launch, launch)
    timing = pg.benchmark(fn, stream=stream if named else None, repeat=3, warmup=1)
    assert timing.device_us >= HOLD * 1e6
    assert timing.host_us < timing.device_us
    assert stream.query()


def test_host_time_around_the_work_is_not_device_time(launch, stream):
    def fn():
        time.sleep(HOLD)
        launch(stream)
        launch(stream)
        stream.synchronize()
        time.sleep(HOLD)

    timing = pg.benchmark(fn, repeat=5, warmup=1)
    assert 0 < timing.device_us <= timing.host_us - 1.5 * HOLD * 1e6


@pytest.mark.emulator
@pytest.mark.parametrize("device", [0, 1])
def test_every_stream_counts_unless_one_is_named(launch, stream, device):
    with pg.Stream(device=device) as slow:
        fill = lambda stream: pg.zeros(64, stream=stream)  # noqa: E731
        hold = held_up(slow, fill, fill)
        assert pg.benchmark(lambda: (launch(stream), hold()), repeat=3).device_us >= HOLD * 1e6
        with pg.emulator.paused(slow):
            assert pg.benchmark(lambda: (launch(stream), fill(slow)), stream=stream, repeat=2)


def test_timing_a_stream_that_gets_none_of_the_work_is_an_error(launch, stream):
    with pg.Stream() as other:
        for fn in (
            lambda: launch(other),
            lambda: launch(other).numpy(),
            lambda: (launch(other), stream.record_event()),
            lambda: (stream.wait_stream(other), launch(other)),
        ):
            with pytest.raises(pg.InvalidArgumentError, match="stream gets none of the work"):
                pg.benchmark(fn, stream=stream, repeat=2)
        result = pg.sweep(lambda on: launch(on), stream=stream, on=[stream, other], repeat=2)
        assert [row["error"] is None for row in result.rows] == [True, False]


def test_a_stream_that_waits_for_the_work_or_is_lent_to_other_code_is_timed(launch, stream):
    def lend():
        launch(other)
        with stream.using():
            pass

    with pg.Stream() as other:
        set_up = iter([other])
        for fn in (
            lambda: (launch(other), stream.wait_stream(other)),
            lambda: [launch(each) for each in set_up],  # Only the first call has work that we see.
            lend,
        ):
            assert pg.benchmark(fn, stream=stream, repeat=3, warmup=0).samples == 3


@pytest.mark.emulator
def test_a_call_may_queue_less_than_the_one_before(launch, stream):
    calls = iter([held_up(stream, *[launch] * count) for count in (5, 2)])
    assert pg.benchmark(lambda: next(calls)(), warmup=1, repeat=1).device_us >= HOLD * 1e6


@pytest.mark.emulator
def test_streams_may_come_and_go_inside_the_call(launch):
    def fn():
        with pg.Stream() as own:
            held_up(own, launch, launch)()

    assert pg.benchmark(fn, repeat=2).device_us >= HOLD * 1e6


@pytest.mark.emulator
def test_the_call_may_capture_a_graph_and_launch_it(launch, stream):
    def fn():
        with pg.Stream() as side, stream.capture() as graph:
            side.wait_stream(stream)
            launch(side)
            stream.wait_stream(side)
        held_up(stream, graph.launch, graph.launch)()

    assert pg.benchmark(fn, repeat=2).device_us >= HOLD * 1e6


def test_another_librarys_stream_is_timed(launch, runtime):
    handle = pg.raw.ffi.new("aclrtStream*")
    with pg.Device(0):
        assert pg.raw.lib.aclrtCreateStream(handle) == 0
        foreign = SimpleNamespace(npu_stream=int(pg.raw.ffi.cast("uintptr_t", handle[0])))
        fn = lambda: (time.sleep(HOLD), pg.memory_stats())  # noqa: E731
        assert pg.benchmark(fn, stream=foreign, repeat=2).device_us >= HOLD * 1e6
        assert pg.benchmark(lambda: launch(foreign).numpy(), repeat=3).device_us > 0
        pg.Device(0).synchronize()
        assert pg.raw.lib.aclrtDestroyStream(handle[0]) == 0


def test_a_synchronous_copy_is_device_time_and_gives_a_bandwidth(runtime):
    values = np.ones(1 << 16, np.float32)
    x = pg.empty(values.shape)
    timing = pg.benchmark(lambda: x.copy_from(values), repeat=5, nbytes=values.nbytes)
    assert timing.gb_per_s == pytest.approx(values.nbytes / (timing.device_us * 1e-6) / 1e9)
    for text in (str(timing), repr(timing)):
        where = f"{pg.backend().name} ({pg.backend().soc})"
        for words in ("host", "device", "GB/s", "5 samples", where):
            assert words in text


def test_a_call_without_device_work_says_so(runtime):
    timing = pg.benchmark(lambda: None, nbytes=8)
    assert (timing.device_us, timing.gb_per_s) == (0, None)
    assert "no work" in str(timing)


def test_the_counts_are_kept_or_chosen(runtime):
    calls = []
    assert pg.benchmark(lambda: calls.append(1), repeat=7, warmup=2).samples == 7
    assert len(calls) == 9
    assert pg.benchmark(lambda: time.sleep(0.05), warmup=0).samples == 5
    assert pg.benchmark(lambda: None).samples > 5


def test_the_figures_are_the_median_and_the_interquartile_range(runtime, monkeypatch):
    ticks = iter([tick for us in (900, 10, 30, 20, 40) for tick in (0, us * 1000)])
    monkeypatch.setattr(time, "perf_counter_ns", lambda: next(ticks))
    timing = pg.benchmark(lambda: None, repeat=5, warmup=0)
    assert (timing.host_us, timing.host_spread_us) == (30, 20)


@pytest.mark.emulator
def test_a_fault_is_raised_and_left_on_no_stream(launch_fault, stream):
    with pytest.raises(pg.DeviceFault, match="aclnnGather"):
        pg.benchmark(lambda: (launch_fault(stream), launch_fault()))
    pg.Device(0).synchronize()


@pytest.mark.emulator
def test_work_that_got_no_event_is_not_reported_as_fast(launch, stream):
    pg.emulator.fail_next("aclrtCreateEventExWithFlag", 207007)
    with pytest.raises(pg.AclError, match="gave no time"):
        pg.benchmark(lambda: (launch(stream), launch(stream)), warmup=0, repeat=1)


@pytest.mark.parametrize("soc", ["Ascend310P3"])
def test_a_long_call_fits_the_queue_and_the_events_of_the_smallest_chip(launch, stream):
    assert pg.benchmark(lambda: [launch(stream) for _ in range(2100)], repeat=1, warmup=0).device_us


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"fn": 3}, "fn is 3; pass a function"),
        ({"repeat": 0}, "repeat is 0"),
        ({"repeat": 2.5}, "repeat is 2.5"),
        ({"warmup": -1}, "warmup is -1"),
        ({"nbytes": -4}, "nbytes is -4"),
        ({"stream": 5}, "stream is 5"),
    ],
)
def test_bad_arguments_are_named(runtime, keywords, words):
    with pytest.raises(pg.InvalidArgumentError, match=words):
        pg.benchmark(**{"fn": lambda: None, **keywords})
