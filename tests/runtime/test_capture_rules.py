"""What a capture refuses. The emulator voids a capture in which ACL itself had to refuse a call."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.emulator import fail_next, live_objects, paused

VALUES = np.arange(1, 9, dtype=np.float32)
REVERSE = np.arange(8)[::-1]


@pytest.fixture
def work(stream):
    x, index, out = pg.asarray(VALUES), pg.asarray(REVERSE), pg.zeros(8)

    def queue(on=stream):
        pg.gather(x, 0, index, out=out, stream=on)

    def check(graph):
        out.copy_from(-VALUES)
        graph.launch(stream)
        assert_array_equal(out.numpy(), VALUES[::-1])

    def check_stream():
        out.copy_from(-VALUES)
        queue()
        assert_array_equal(out.numpy(), VALUES[::-1])
        assert live_objects()["graphs"] == 0

    return SimpleNamespace(**locals())


def timed(stream):
    return stream.record_event(pg.Event(enable_timing=True))


REFUSED = {
    "stream.synchronize": lambda w: w.stream.synchronize(),
    "stream.query": lambda w: w.stream.query(),
    "stream.close": lambda w: w.stream.close(),
    "device.synchronize": lambda w: pg.Device(0).synchronize(),
    "event.synchronize": lambda w: w.stream.record_event().synchronize(),
    "event.query": lambda w: w.stream.record_event().query(),
    "event.elapsed_time": lambda w: timed(w.stream).elapsed_time(timed(w.stream)),
    "numpy": lambda w: w.out.numpy(),
    "asarray": lambda w: pg.asarray(VALUES),
    "copy_from": lambda w: w.x.copy_from(-VALUES),
    "strided copy": lambda w: w.x[::2].copy_from(VALUES[:4], stream=w.stream),
    "pageable download": lambda w: w.out.copy_to(np.empty(8, "f4"), stream=w.stream),
    "host index": lambda w: pg.gather(w.x, 0, [1], stream=w.stream),
    "check_indices": lambda w: pg.gather(w.x, 0, w.index, stream=w.stream, check_indices=True),
    "second capture": lambda w: w.stream.capture().__enter__(),
    "wait for the outside": lambda w: w.stream.wait_stream(pg.Stream()),
    "default stream joins": lambda w: pg.Stream.from_handle(0).wait_stream(w.stream),
    "another stream reads": lambda w: pg.gather(w.out, 0, w.index, stream=pg.Stream()),
}


@pytest.mark.emulator
@pytest.mark.parametrize("call", REFUSED)
def test_a_refused_call_leaves_the_capture_whole(work, call):
    with work.stream.capture() as graph:
        work.queue()
        with pytest.raises(pg.AclError, match="captur") as caught:
            REFUSED[call](work)
        assert caught.value.call is None
    work.check(graph)


@pytest.mark.emulator
def test_graphs_are_not_launched_into_a_capture(work):
    with work.stream.capture() as first:
        work.queue()
        with pytest.raises(pg.AclError, match="still being captured"):
            first.launch()
    with work.stream.capture(), pytest.raises(pg.AclError, match="cannot be launched"):
        first.launch(work.stream)
    work.check(first)


@pytest.mark.emulator
@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_exception_ends_the_capture_on_every_stream(work, error):
    side = pg.Stream()
    with pytest.raises(error), work.stream.capture() as graph:
        side.wait_stream(work.stream)
        work.queue(side)
        raise error
    assert graph.is_closed
    side.synchronize()
    work.check_stream()


@pytest.mark.emulator
def test_closing_the_graph_inside_its_block_ends_the_capture(work):
    with work.stream.capture() as graph:
        graph.close()
        work.check_stream()


@pytest.mark.emulator
def test_work_on_a_joined_stream_must_be_waited_for(work):
    side = pg.Stream()
    with pytest.raises(pg.AclError, match="wait_stream") as caught, work.stream.capture():
        side.wait_stream(work.stream)
        work.queue(side)
    assert caught.value.code == 107025
    side.synchronize()
    work.check_stream()


@pytest.mark.emulator
def test_a_captured_event_must_be_recorded_again(work):
    with work.stream.capture() as graph:
        work.queue()
        event = work.stream.record_event()
    for use in (event.query, event.synchronize, lambda: work.stream.wait_event(event)):
        with pytest.raises(pg.AclError, match="record it again"):
            use()
    work.stream.record_event(event).synchronize()
    work.check(graph)


@pytest.mark.emulator
def test_two_captures_do_not_mix(work):
    rival = pg.Stream()
    with work.stream.capture() as graph, rival.capture():
        work.queue()
        with pytest.raises(pg.AclError, match="another capture"):
            rival.wait_stream(work.stream)
    work.check(graph)


@pytest.mark.emulator
def test_housekeeping_and_other_threads_leave_a_capture_whole(work):
    def elsewhere():
        for refused in (work.stream.synchronize, pg.Device(0).synchronize):
            with pytest.raises(pg.AclError, match="is capturing"):
                refused()
        return pg.gather(VALUES, 0, REVERSE)

    with work.stream.capture() as old:
        work.queue()
    with paused(work.stream), ThreadPoolExecutor(1) as pool:
        old.launch(work.stream)
        pg.gather(work.x, 0, work.index, stream=work.stream)
        garbage = [old, pg.Stream(), work.stream.record_event()]
        with work.stream.capture() as graph:
            work.queue()
            del old, garbage
            pg.empty(8)
            pg.memory_stats()
            pg.empty_cache()
            assert_array_equal(pool.submit(elsewhere).result(), VALUES[::-1])
    work.check(graph)


@pytest.mark.emulator
def test_a_foreign_stream_can_join(work):
    side = pg.Stream()
    with work.stream.capture() as graph:
        side.wait_stream(work.stream)
        work.queue(SimpleNamespace(npu_stream=side.handle))
        with side.using(work.x):
            pass
        work.stream.wait_stream(side)
    work.check(graph)


@pytest.mark.emulator
@pytest.mark.parametrize("function", ["aclmdlRICaptureBegin", "aclmdlRICaptureEnd"])
def test_a_failure_to_begin_or_end_leaves_the_stream_usable(work, function):
    fail_next(function, 507000)
    with pytest.raises(pg.AclError, match=function), work.stream.capture():
        pass
    work.check_stream()


@pytest.mark.parametrize("soc", ["Ascend310B1"])
def test_what_cannot_capture(stream):
    for unable in (stream, pg.Stream.from_handle(0)):
        with pytest.raises(pg.UnsupportedError, match="cannot capture"), unable.capture():
            pass
        unable.synchronize()
