"""What is queued and never waits, and no_host_wait, which tells."""

import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
HOST = np.arange(60, dtype=np.float32).reshape(6, 10)

WAITS = {
    "numpy": lambda x, stream: x.numpy(),
    "item": lambda x, stream: x[0, 0].item(),
    "bool": lambda x, stream: bool(x[0, 0] == 0),
    "NumPy": lambda x, stream: np.sum(x),
    "pageable": lambda x, stream: x.copy_to(np.empty_like(HOST), stream=stream),
    "pinned, at once": lambda x, stream: x.copy_to(pg.pinned_empty(x.shape)),
    "host result": lambda x, stream: pg.take(HOST, [0]),
    "checked index": lambda x, stream: pg.take(x, x.argmax(1), check_indices=True),
    "stream": lambda x, stream: stream.synchronize(),
    "event": lambda x, stream: stream.record_event().synchronize(),
    "device": lambda x, stream: x.device.synchronize(),
    "closing": lambda x, stream: (x.copy(stream=stream), stream.close()),
}


@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
def test_a_wait_raises_even_if_the_device_is_idle(stream, wait):
    x = pg.asarray(HOST)
    with pg.no_host_wait():
        with pg.no_host_wait():
            pass
        with pytest.raises(pg.AclError, match=r"inside no_host_wait\(\)"):
            wait(x, stream)
    wait(x, stream)


def test_other_threads_may_wait():
    x, seen = pg.asarray(HOST), []
    with pg.no_host_wait():
        thread = threading.Thread(target=lambda: seen.append(x.tolist()))
        thread.start()
        thread.join()
    assert seen == [HOST.tolist()]


def test_without_a_stream_uploads_and_copies_are_queued():
    with pg.no_host_wait():
        x, y = pg.asarray(HOST), pg.zeros(HOST.shape)
        y[1:].copy_from(x[:-1])
        picked = pg.take(y, [1, -1], axis=0) + HOST[0]
    assert_array_equal(picked.numpy(), HOST[[0, 4]] + HOST[0])


@pytest.mark.emulator
def test_views_with_gaps_and_odd_addresses_do_not_stall(stream):
    x, log, table = pg.asarray(HOST), pg.zeros((4, 3)), pg.zeros((8, 16))
    index = pg.asarray(np.ones((1,) * 8, int))
    with pg.emulator.paused(stream), pg.no_host_wait():
        log[1].copy_from(x[0, 4:7], stream=stream)
        table[:4, :8].copy_from(HOST[:4, :8], stream=stream)
        taken = pg.take(x[::2, None, 1::3], index, axis=0, stream=stream)
        narrow = pg.asarray(x.T, np.int8, stream=stream)
    assert log.tolist() == [[0] * 3, [4, 5, 6], [0] * 3, [0] * 3]
    assert_array_equal(table.numpy(), np.pad(HOST[:4, :8], [(0, 4), (0, 8)]))
    assert_array_equal(taken.numpy().ravel(), HOST[2, 1::3])
    assert_array_equal(narrow.numpy(), HOST.T.astype(np.int8), strict=True)


@pytest.mark.release_9
@pytest.mark.parametrize("key", [np.s_[1], np.s_[:, 1], np.s_[1:, 2:5], np.s_[::2]], ids=str)
def test_a_download_into_part_of_a_pinned_array_is_queued(stream, key):
    x, pinned = pg.asarray(HOST), pg.pinned_empty(HOST.shape)
    pinned[...] = -1
    with pg.no_host_wait():
        x[key].copy_to(pinned[key], stream=stream)
    stream.synchronize()
    expected = np.full_like(HOST, -1)
    expected[key] = HOST[key]
    assert_array_equal(pinned, expected)


def test_a_pinned_target_that_cannot_be_queued_says_why(stream):
    x, pinned = pg.ones((2, 2, 2)), pg.pinned_empty((3, 3, 3))
    with pg.no_host_wait(), pytest.raises(pg.UnsupportedError, match="has uneven gaps"):
        x.copy_to(pinned[:2, :2, :2], stream=stream)


def test_a_graph_does_not_freeze_an_array_without_axes(stream):
    x = pg.ones(4)
    with pytest.raises(pg.AclError, match="would repeat what it holds now"), stream.capture():
        x * np.array(2, np.float32)


@pytest.mark.emulator
def test_operators_go_to_the_current_stream_and_are_no_race():
    with pg.check(), pg.Stream() as first, pg.Stream() as second:
        x = pg.asarray(HOST)
        with pg.emulator.paused(first):
            with pg.use_stream(first):
                x += 1
            with pg.use_stream(second):
                y = (x * 2).sum(0)
                x[pg.arange(2)] = y
            assert not second.query()
        assert_array_equal(x[1].numpy(), ((HOST + 1) * 2).sum(0))


def test_a_graph_repeats_array_work(stream):
    x, total = pg.asarray(HOST), pg.zeros(10)
    with stream.capture() as graph:
        total += pg.where(x > 20, x / 2.5, [1]).astype(np.float32).max(0)
        x[::2] *= 2
    host, expected = HOST.copy(), np.zeros(10, np.float32)
    for _ in range(3):
        graph.launch(stream)
        expected += np.where(host > 20, host / 2.5, 1).max(0)
        host[::2] *= 2
    assert_array_equal(total.numpy(), expected)
