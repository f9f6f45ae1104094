"""Capturing and launching graphs: results, ownership, order and faults."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from support import run_python

import pyacl_gather as pg
from pyacl_gather.emulator import live_objects, paused

TABLE = np.arange(1, 13, dtype=np.float32).reshape(3, 4)
INDEX = np.array([[3, 0, 1, 2], [0, 0, 2, 1], [2, 3, 3, 1]])


def gathered(table=TABLE, index=INDEX, times=1):
    for _ in range(times):
        table = np.take_along_axis(table, index, axis=1)
    return table


@pytest.fixture
def x(runtime):
    return pg.asarray(TABLE)


@pytest.fixture
def index(runtime):
    return pg.asarray(INDEX)


def test_each_launch_sees_the_current_inputs(stream, x, index):
    out = pg.zeros(TABLE.shape)
    with stream.capture() as graph:
        pg.gather(pg.gather(x, 1, index, stream=stream), 1, index, out=out, stream=stream)
    assert not out.numpy().any()

    for step, launcher in enumerate([stream, stream, None, pg.Stream()]):
        x.copy_from(TABLE * step + 1)
        graph.launch(launcher)
        assert_array_equal(out.numpy(), gathered(TABLE * step + 1, times=2))


@pytest.mark.emulator
def test_copies_fills_and_plans_are_captured(stream, x, index):
    source, result = pg.pinned_empty(TABLE.shape), pg.pinned_empty(TABLE.shape)
    out = pg.empty(TABLE.shape)
    with stream.capture() as graph, pg.aclnn.plan("aclnnGather", x, 1, index, out) as plan:
        x.copy_from(source, stream=stream)
        plan.launch(stream)
        out.copy_to(result, stream=stream)
        plan.rebind(self=pg.zeros(TABLE.shape, stream=stream))
        plan.launch(stream)
    assert live_objects()["executors"] >= 1

    for step in (1, 2):
        source[:] = TABLE * step
        graph.launch(stream)
        stream.synchronize()
        assert_array_equal(result, gathered(TABLE * step))
        assert not out.numpy().any()


@pytest.mark.parametrize("soc", ["Ascend950PR_9579", "Ascend910B1"])
def test_kernels_are_captured(stream):
    table, rows = pg.asarray(np.tile(TABLE, 2)), pg.asarray([2, 0], np.int32)
    with stream.capture() as graph:
        out = pg.kernels.gather_rows(table, rows, stream=stream)
    for picked in ([1, 1], [0, 2]):
        rows.copy_from(np.array(picked, np.int32))
        graph.launch(stream)
        assert_array_equal(out.numpy(), np.tile(TABLE, 2)[picked])


@pytest.mark.emulator
def test_a_graph_owns_what_it_uses_until_its_last_launch_is_over(stream):
    x, index = pg.asarray(TABLE), pg.asarray(INDEX)
    with stream.capture() as graph, pg.Stream() as side, pg.Event() as event:
        side.wait_event(stream.record_event(event))
        out = pg.gather(pg.gather(x, 1, index, stream=side), 1, index, stream=side)
        stream.wait_stream(side)
    x.close()
    del index
    pg.empty_cache()
    litter = [pg.zeros(TABLE.shape) for _ in range(8)]

    with paused(stream):
        graph.launch(stream)
        graph.close()
        litter += [pg.zeros(TABLE.shape) for _ in range(8)]
        pg.empty_cache()
        assert live_objects()["graphs"] == 1
    assert_array_equal(out.numpy(), gathered(times=2))
    assert not any(each.numpy().any() for each in litter)

    stream.synchronize()
    del out, litter
    assert pg.memory_stats().used_bytes == 0
    assert [live_objects()[kind] for kind in ("graphs", "events", "streams")] == [0, 0, 1]
    with pytest.raises(pg.ClosedError, match="Graph"):
        graph.launch(stream)


@pytest.mark.emulator
def test_an_unreferenced_graph_is_released_without_the_collector(stream, x, index):
    gc.disable()
    try:
        with stream.capture() as graph:
            pg.gather(x, 1, index, stream=stream)
        watch = weakref.ref(graph)
        del graph
        stream.synchronize()
    finally:
        gc.enable()
    assert watch() is None
    assert live_objects()["graphs"] == 0


@pytest.mark.emulator
def test_a_graph_takes_no_memory_that_earlier_work_still_uses(stream, x, index):
    other = pg.Stream()
    with paused(stream):
        pg.gather(x, 0, pg.zeros(TABLE.shape, np.int64), stream=stream)
        with stream.capture() as graph:
            out = pg.gather(x, 1, index, stream=stream)
        graph.launch(other)
        other.synchronize()
    stream.synchronize()
    assert_array_equal(out.numpy(), gathered())


def test_host_access_waits_for_a_launch(stream, x, index):
    with stream.capture() as graph:
        out = pg.gather(x, 1, index, stream=stream)
    for _ in range(300):
        graph.launch(stream)
    x.copy_from(-TABLE)
    assert stream.query()
    assert_array_equal(out.numpy(), gathered())


@pytest.mark.emulator
def test_launches_on_two_streams_do_not_overlap(stream, x, index):
    other = pg.Stream()
    with stream.capture() as graph:
        x.copy_from(pg.gather(x, 1, index, stream=stream), stream=stream)
    with paused(stream):
        graph.launch(stream)
        graph.launch(other)
        assert not other.query()
    assert_array_equal(x.numpy(), gathered(times=2))


@pytest.mark.emulator
def test_a_long_capture_and_many_launches_never_fill_a_queue(stream, x, index):
    out = pg.empty(TABLE.shape)
    with paused(stream):
        pg.gather(x, 1, index, out=out, stream=stream)
        with stream.capture() as long:
            for _ in range(2500):
                pg.gather(x, 1, index, out=out, stream=stream)
    with stream.capture() as empty:
        pass
    x.copy_from(-TABLE)
    for graph in [long] + [empty] * 2500:
        graph.launch(stream)
    assert_array_equal(out.numpy(), gathered(-TABLE))


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), max_size=12), st.integers(1, 3))
def test_any_chain_over_three_streams_equals_a_plain_loop(runtime, steps, launches):
    streams, index = [pg.Stream() for _ in range(3)], pg.asarray(INDEX)
    expected = [TABLE * scale for scale in (1, 2, 3)]
    arrays = [pg.asarray(each) for each in expected]
    steps = [step for step in steps if step[1] != step[2]]
    with streams[0].capture() as graph:
        previous = streams[0]
        for lane, source, target in steps:
            streams[lane].wait_stream(previous)
            previous = streams[lane]
            pg.gather(arrays[source], 1, index, out=arrays[target], stream=previous)
        streams[0].wait_stream(previous)

    for _ in range(launches):
        graph.launch(streams[1])
        for _, source, target in steps:
            expected[target] = gathered(expected[source])
    assert_array_equal([each.numpy() for each in arrays], expected)


@pytest.mark.emulator
def test_a_fault_names_the_graph_and_marks_what_it_wrote(stream, x, index):
    with stream.capture() as graph:
        middle = pg.gather(x, 1, index, stream=stream)
        out = pg.gather(middle, 1, index, stream=stream)
    with stream.capture() as reader:
        pg.gather(out, 1, index, stream=stream)
    for _ in range(2):
        graph.launch(stream)
        index.copy_from(INDEX + 9)
        graph.launch(stream)
        named = r"graph captured at test_graphs.py:\d+ \(aclnnGather at .*\), queued at test_graphs"
        with pytest.raises(pg.DeviceFault, match=named):
            stream.synchronize()
        for use in (middle.numpy, out.numpy, lambda: reader.launch(stream)):
            with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
                use()
        assert_array_equal(x.numpy(), TABLE)

        index.copy_from(INDEX)
        graph.launch(stream)
        reader.launch(stream)
        assert_array_equal(out.numpy(), gathered(times=2))


@pytest.mark.dav_3510
@pytest.mark.emulator
def test_a_kernel_of_a_closed_module_faults_only_in_the_launch_that_gives_it_cause(stream):
    source = """
        #include "simt_api/asc_simt.h"
        #include "utils/debug/asc_assert.h"
        __global__ void twice(const int* x, int* y) {
          assert(x[blockIdx.x] > 0);
          y[blockIdx.x] = 2 * x[blockIdx.x];
        }
    """
    x, y = pg.asarray([1, 0, 3], np.int32), pg.empty(3, np.int32)
    with pg.compile_source(source) as module, stream.capture() as graph:
        module.kernel("twice")(x, y, blocks=3, threads=1, stream=stream)
    graph.launch(stream)
    with pytest.raises(pg.DeviceFault, match="kernel twice"):
        stream.synchronize()
    x.copy_from(np.array([1, 2, 3], np.int32))
    graph.launch(stream)
    assert y.numpy().tolist() == [2, 4, 6]


@pytest.mark.emulator
def test_a_fault_marks_the_outputs_of_a_graph_that_was_closed(stream, x):
    index = pg.asarray(INDEX + 9)
    with stream.capture() as graph:
        out = pg.gather(x, 1, index, stream=stream)
    graph.launch(stream)
    graph.close()
    for _ in range(2):
        with pytest.raises(pg.DeviceFault):
            out.numpy()


@pytest.mark.two_devices
def test_a_graph_stays_on_its_device(stream):
    with stream.capture() as graph:
        pass
    with pytest.raises(pg.InvalidArgumentError, match="the graph is on device 0"):
        graph.launch(pg.Stream(device=1))
    with pytest.raises(TypeError, match="comes from"):
        pg.Graph()


@pytest.mark.parametrize("release", ["8.1", "9"])
def test_a_process_may_end_with_a_graph_running_and_a_capture_open(release):
    code = """
        x, index, stream = pg.asarray([1.0, 2.0]), pg.asarray([1, 0]), pg.Stream()
        with stream.capture() as graph:
            out = pg.gather(x, 0, index, stream=stream)
        graph.launch(stream)
        print(out.numpy())
        graph.launch()
        unfinished = stream.capture()
        unfinished.__enter__()
    """
    result = run_python(code, PYACL_GATHER_RELEASE=release)
    assert (result.stdout, result.stderr) == ("[2. 1.]\n", "")
