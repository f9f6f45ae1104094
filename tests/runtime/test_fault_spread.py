"""Every wait and every read raises a fault of the work that it depends on, and no other."""

import functools

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import paused

pytestmark = pytest.mark.emulator

WEIGHT = np.arange(1, 49, dtype=np.float32).reshape(3, 16)


@pytest.fixture(params=[None, False], ids=["found by the check", "found by the device"])
def lookup(request, runtime):
    """Queues a gather of one row. Row 7 is a fault."""
    weight = pg.asarray(WEIGHT)

    def queue(row, stream, out=None):
        index = pg.asarray([row])
        if request.param is None:
            return pg.take(weight, index, 0, out=out, stream=stream)
        return pg.embedding(weight, index, out=out, stream=stream, check_indices=False)

    return queue


@pytest.fixture
def other(runtime):
    with pg.Stream() as created:
        yield created


def double(x, stream, out=None):
    out = pg.empty(x.shape) if out is None else out
    pg.aclnn.call("aclnnAdd", x, x, 1, out, stream=stream)
    return out


def fails(words="is 7"):
    return pytest.raises(pg.DeviceFault, match=words)


def test_an_event_raises_although_more_is_queued(stream, lookup):
    y = lookup(7, stream)
    event = stream.record_event()
    with paused(stream):
        later = lookup(1, stream)
        with fails():
            event.synchronize(timeout=10)
        event.synchronize(timeout=10)
    stream.synchronize()
    assert later.numpy().tolist() == [WEIGHT[1].tolist()]
    with fails():
        y.numpy()


@pytest.mark.parametrize("ahead", [1, 4])
@pytest.mark.parametrize("is_busy", [False, True])
def test_a_server_loses_just_the_steps_that_fail(stream, lookup, ahead, is_busy):
    rows, y, queued, seen = [0, 7, 1, 2, 7, 7, 0, 1, 2, 0], pg.zeros((1, 16)), [], []
    for step in range(len(rows) + ahead):
        if step < len(rows):
            result = pg.pinned_empty((1, 16))
            lookup(rows[step], stream, y).copy_to(result, stream=stream)
            queued.append((stream.record_event(), result))
        if step < ahead:
            continue
        event, result = queued.pop(0)
        with paused(stream):
            if is_busy:
                pg.zeros(1, stream=stream)
            try:
                event.synchronize(timeout=10)
                seen.append(result[0, 0])
            except pg.DeviceFault as fault:
                assert f"step {step - ahead}," in str(fault)
                seen.append(None)
    assert seen == [WEIGHT[row, 0] if row < 3 else None for row in rows]


def test_the_next_step_fails_too_if_it_reads_what_the_failed_one_wrote(stream, lookup):
    state, result = lookup(7, stream), pg.pinned_empty((1, 16))
    first = stream.record_event()
    double(state, stream).copy_to(result, stream=stream)
    second = stream.record_event()
    with fails() as cause:
        first.synchronize()
    with fails() as effect:
        second.synchronize()
    assert effect.value.__cause__ is cause.value
    stream.synchronize()


def test_an_event_raises_what_another_wait_has_raised_before(stream, lookup):
    before = stream.record_event()
    lookup(7, stream)
    behind = stream.record_event()
    with fails():
        stream.synchronize()
    before.synchronize()
    with fails():
        behind.synchronize()
    stream.record_event(behind).synchronize()


def test_an_event_whose_handle_others_have_raises_too(stream, lookup):
    event = pg.Event()
    assert event.handle
    lookup(7, stream)
    event.record(stream)
    with paused(stream), fails():
        lookup(1, stream)
        event.synchronize(timeout=10)


WAITS = {
    "numpy": lambda z, stream: z.numpy(),
    "stream": lambda z, stream: stream.synchronize(timeout=10),
    "event": lambda z, stream: stream.record_event().synchronize(timeout=10),
    "close": lambda z, stream: stream.close(),
}


@pytest.mark.parametrize("wait", WAITS)
@pytest.mark.parametrize("is_busy", [False, True])
def test_a_fault_reaches_what_two_more_streams_compute_from_it(
    stream, other, lookup, wait, is_busy
):
    with pg.Stream() as third:
        y = double(lookup(7, stream), other)
        z = double(y, third)
        with paused(stream):
            good = lookup(1, stream) if is_busy else None
            with fails():
                WAITS[wait](z, third)
        pg.Device(0).synchronize()
        for spoiled in (y, z):
            with fails("Overwrite all of it"):
                spoiled.numpy()
    assert not is_busy or good.numpy()[0, 0] == WEIGHT[1, 0]


def test_a_stream_that_has_used_failed_work_says_so_once(stream, other, lookup):
    unrelated = double(pg.asarray(WEIGHT), other)
    z = double(lookup(7, stream), other)
    with fails() as cause:
        stream.synchronize()
    with fails("depends on that") as effect:
        other.synchronize()
    assert effect.value.__cause__ is cause.value
    other.synchronize()
    assert unrelated.numpy()[0, 0] == 2
    with fails():
        z.numpy()


def test_the_work_can_be_done_again_at_once(stream, other, lookup):
    y = lookup(7, stream)
    z = double(y, other)
    with fails():
        stream.synchronize()
    double(lookup(1, stream, y), other, z)
    assert z.numpy()[0, 0] == 2 * WEIGHT[1, 0]


def test_closing_raises_for_pinned_memory_that_no_mark_guards(stream, other, lookup):
    result = pg.pinned_empty((1, 16))
    lookup(7, stream).copy_to(result, stream=other)
    with fails():
        stream.synchronize()
    with fails():
        other.close()


def test_a_fault_behind_the_work_that_was_used_stays_on_its_stream(stream, other, lookup):
    z = double(lookup(1, stream), other)
    lookup(7, stream)
    while not stream.query():
        pass
    assert z.numpy()[0, 0] == 2 * WEIGHT[1, 0]
    with fails():
        stream.synchronize()
    assert z.numpy()[0, 0] == 2 * WEIGHT[1, 0]


def test_waiting_for_a_reader_is_no_dependence_on_it(stream, other, runtime):
    weight = pg.asarray(WEIGHT)
    pg.embedding(weight, pg.asarray([7]), stream=stream)
    weight.copy_from(-WEIGHT, stream=other)
    assert weight.numpy()[0, 0] == -1
    with fails():
        stream.synchronize()


def test_a_bare_stream_gets_the_fault_through_its_event(stream, lookup):
    with pg.Stream(ordered=False) as bare:
        y = lookup(7, stream)
        bare.wait_stream(stream)
        with fails():
            double(y, bare).numpy()


def test_a_graphs_output_on_another_stream_is_spoiled(stream, other, lookup):
    y = pg.zeros((1, 16))
    with other.capture() as graph:
        z = double(y, other)
    lookup(7, stream, y)
    graph.launch(other)
    with fails():
        z.numpy()


@pytest.mark.parametrize("steps", [200, 6000])
def test_the_message_names_the_step_that_the_device_has_failed(stream, steps):
    weight, y = pg.asarray(WEIGHT), pg.zeros((1, 16))
    good, bad = pg.asarray([1]), pg.asarray([7])
    for step in range(steps):
        index = bad if step in (137, 150) else good
        pg.embedding(weight, index, out=y, stream=stream, check_indices=False)
    with fails(r"first to fail was aclnnEmbedding, queued at test_fault_spread.py:\d+: call 138 "):
        stream.synchronize()


def test_a_second_fault_is_not_taken_for_the_one_that_an_event_has_raised(stream, lookup):
    lookup(7, stream)
    event = stream.record_event()
    with paused(stream), fails():
        lookup(8, stream)
        event.synchronize(timeout=10)
    with fails("is 8"):
        stream.synchronize()
    stream.synchronize()


def test_a_kernel_does_not_take_an_operators_failed_result(stream, lookup):
    source = "__global__ __vector__ void copy(__gm__ char* x, __gm__ char* y) { y[0] = x[0]; }"
    copy, y = pg.compile_source(source).kernel("copy"), lookup(7, stream)
    with fails():
        stream.synchronize()
    with fails("Overwrite all of it"):
        copy(y, pg.zeros(1), blocks=1)


def test_the_device_raises_for_the_pinned_memory_of_a_stream_that_was_dropped(lookup):
    dropped, result = pg.Stream(), pg.pinned_empty((1, 16))
    lookup(7, dropped).copy_to(result, stream=dropped)
    while not dropped.query():
        pass
    del dropped
    with pytest.warns(RuntimeWarning, match="was dropped"):
        pg.memory_stats()
    with fails():
        pg.Device(0).synchronize()
    pg.Device(0).synchronize()


@pytest.mark.release_9
def test_a_server_that_reads_each_step_loses_only_the_one_that_failed(stream, lookup):
    steps = [(lookup(row, stream), stream.record_event()) for row in (0, 1, 7, 2, 0)]
    seen = []
    for y, event in steps:
        try:
            event.synchronize()
            seen.append(y.numpy()[0, 0])
        except pg.DeviceFault:
            seen.append(None)
    assert seen == [1, 17, None, 33, 1]


def test_a_failed_row_among_many_spoils_its_reader(stream, other, lookup):
    cache = pg.zeros((70, 1, 16))
    lookup(7, stream, cache[0])
    event = stream.record_event()
    for row in range(1, 70):
        lookup(1, stream, cache[row])
    copy = double(cache[0], other)
    for wait in (event.synchronize, copy.numpy):
        with fails():
            wait()


@pytest.mark.parametrize("order", ["graph twice", "graph last", "graph first"])
def test_a_wait_that_ends_between_graph_launches_spoils_the_rest(stream, other, order):
    weight, row, x = pg.asarray(WEIGHT), pg.asarray([1]), pg.zeros((1, 16))
    with stream.capture() as graph:
        y = double(x, stream) if order == "graph last" else pg.take(weight, row, 0)
    for _ in range(3):
        graph.launch(stream)
    stream.synchronize()
    row.copy_from([7], stream=stream)
    if order == "graph last":
        pg.take(weight, row, 0, out=x, stream=stream)
    else:
        graph.launch(stream)
    between = double(weight, stream)
    if order == "graph first":
        y = double(y, stream)
    else:
        graph.launch(stream)
    for read in (double(between, other).numpy, y.numpy):
        with fails("is 7|first to fail was graph"):  # ACL has a text for only one of two faults.
            read()


def test_a_check_that_has_overtaken_a_write_is_not_remembered(stream):
    weight, row = pg.asarray(WEIGHT), pg.asarray([1])
    with pg.Stream(ordered=False) as bare, paused(stream):
        row.copy_from([7], stream=stream)
        pg.take(weight, row, 0, stream=bare)
        bare.synchronize()
    with fails():
        pg.take(weight, row, 0).numpy()


KERNELS = """
__global__ __vector__ void produce(GM_ADDR y, int fail) {
  *(__gm__ float*)y = 1;
  if (fail) __builtin_trap();
}
__global__ __vector__ void consume(GM_ADDR y, GM_ADDR z) {
  *(__gm__ float*)z = *(__gm__ float*)y + 1;
}
"""


@pytest.fixture
def kernels(runtime):
    module = pg.compile_source(KERNELS)
    return [functools.partial(module.kernel(name), blocks=1) for name in ("produce", "consume")]


def test_a_chain_can_be_repeated_from_the_kernel_that_failed_but_not_behind_it(kernels):
    produce, consume = kernels
    y, z = pg.zeros(1), pg.zeros(1)
    produce(y, 1)
    consume(y, z)
    for use in (z.numpy, lambda: consume(y, z)):
        with fails("trap"):
            use()
    produce(y, 0)
    consume(y, z)
    assert z.numpy()[0] == 2


def test_a_kernel_does_not_clear_what_an_operator_has_spoiled(kernels, lookup):
    y, z = lookup(7, None), pg.zeros(1)
    kernels[1](y, z)
    for use in (z.numpy, lambda: kernels[1](y, z), y.numpy):
        with fails():
            use()


def test_a_fault_that_other_code_has_taken_still_marks_its_result(kernels):
    y, unrelated = pg.zeros(1), pg.zeros(1)
    kernels[0](y, 1)
    kernels[0](unrelated, 0)
    assert pg.raw.lib.aclrtSynchronizeStream(pg.raw.ffi.NULL) == 507035
    with fails("produce, queued at"):
        y.numpy()
    assert unrelated.numpy()[0] == 1
