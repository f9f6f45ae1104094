"""A TilingPipeline in a graph."""

import numpy as np
import pytest
from fake_bisheng import A2, A5
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.emulator import live_objects, paused

VALUES = np.random.default_rng(0).standard_normal(600).astype("f4")
TABLE, INDEX = VALUES[:40].reshape(10, 4), np.array([7, 2, 9, 0, 4])


def first_rows(count):
    return np.where(np.arange(5)[:, None] < count, TABLE[INDEX], 0)


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5, A2])
@pytest.mark.parametrize("depth", [1, 2])
def test_a_pipeline_works_before_inside_and_after_a_capture(stream, depth):
    x, sizes = pg.asarray(VALUES), range(100, 600, 70)
    with pg.TilingPipeline(depth=depth, stream=stream) as pipe:
        with paused(stream):
            before = [pipe.abs(x[:size]) for size in sizes]
            with stream.capture() as graph:
                inside = [pipe.abs(x[: size + 1]) for size in sizes]
        for size, result in zip(sizes, before, strict=True):
            assert_array_equal(result.numpy(), abs(VALUES[:size]))
        for scale in (2, 3):
            x.copy_from(VALUES * scale, stream=stream)
            graph.launch(stream)
            after = [pipe.abs(x[: size + 2]) for size in sizes]
            for size, captured, queued in zip(sizes, inside, after, strict=True):
                assert_array_equal(captured.numpy(), abs(VALUES[: size + 1] * scale))
                assert_array_equal(queued.numpy(), abs(VALUES[: size + 2] * scale))


@pytest.mark.emulator
@pytest.mark.parametrize("tiling", ["aicpu", "host"])
def test_a_pipeline_on_the_default_stream_is_captured_through_its_core_stream(runtime, tiling):
    table, index = pg.asarray(TABLE), pg.asarray(INDEX)
    with pg.TilingPipeline(tiling) as pipe:
        core, streams = pipe.core_stream, live_objects()["streams"]
        with pytest.raises(pg.AclError, match="inside a capture"), core.capture():
            pipe.synchronize()
        with core.capture() as graph:
            rows = pipe.abs(pg.index_select(table, 0, index, stream=core))
            with pytest.raises(pg.AclError, match="another one cannot begin"), core.capture():
                pass
        assert (core.handle, live_objects()["streams"]) == (0, streams)
        for scale in (2, 3):
            table.copy_from(TABLE * scale, stream=core)
            graph.launch(core)
            assert_array_equal(pipe.abs(rows).numpy(), abs(TABLE[INDEX] * scale))


def test_each_launch_tiles_for_the_current_count(stream):
    table, index, count = pg.asarray(TABLE), pg.asarray(INDEX), pg.asarray([0])
    with pg.TilingPipeline(stream=stream) as pipe:
        with stream.capture() as graph:
            out = pipe.gather_rows(table, index, count)
        with pytest.raises(pg.InvalidArgumentError, match="no tiling yet"):
            pipe.last_tiling()
        for rows in (3, 0, 5, 1):
            pipe.gather_rows(table, index, rows)
            expected = pipe.last_tiling()
            pipe.abs(table)
            count.copy_from([rows], stream=stream)
            graph.launch(stream)
            assert pipe.last_tiling() == expected
            assert_array_equal(out.numpy(), first_rows(rows))


@pytest.mark.emulator
def test_a_tiler_waits_for_the_captured_work_that_writes_its_count(stream):
    table, index = pg.asarray(TABLE), pg.asarray(INDEX)
    counts, count = pg.asarray([1, 4, 2]), pg.asarray([0])
    picks = [pg.asarray([position]) for position in range(3)]
    with stream.capture() as graph, pg.TilingPipeline(stream=stream) as pipe:
        results = [
            pipe.gather_rows(table, index, pg.gather(counts, 0, pick, out=count, stream=stream))
            for pick in picks
        ]
    del table, index, picks

    for values in np.random.default_rng(0).integers(6, size=(20, 3)):
        counts.copy_from(values)
        graph.launch()
        assert_array_equal([each.numpy() for each in results], [first_rows(n) for n in values])
    graph.close()
    assert [live_objects()[kind] for kind in ("graphs", "events", "streams")] == [0, 0, 1]


@pytest.mark.emulator
def test_a_later_tiler_waits_for_the_graph_that_writes_its_count(stream):
    table, index = pg.asarray(TABLE), pg.asarray(INDEX)
    source, count = pg.asarray([3]), pg.asarray([0])
    with stream.capture() as graph:
        count.copy_from(source, stream=stream)
    with pg.TilingPipeline(stream=stream) as pipe:
        for rows in (3, 4):
            source.copy_from([rows])
            with paused(stream):
                graph.launch(stream)
                out = pipe.gather_rows(table, index, count)
                with pytest.raises(pg.SyncTimeout):
                    pipe.aicpu_stream.synchronize(timeout=0.02)
            assert_array_equal(out.numpy(), first_rows(rows))


def test_host_tiling_is_captured_unless_it_reads_the_device(stream):
    table, index, count = pg.asarray(TABLE), pg.asarray(INDEX), pg.asarray([2])
    with pg.TilingPipeline("host", stream=stream) as pipe, stream.capture() as graph:
        results = [pipe.gather_rows(table, index, rows) for rows in range(5)]
        with pytest.raises(pg.AclError, match="inside a capture"):
            pipe.gather_rows(table, index, count)
    graph.launch(stream)
    assert_array_equal([each.numpy() for each in results], [first_rows(n) for n in range(5)])


def test_a_pipeline_cannot_be_waited_for_inside_a_capture(pipe, stream):
    x = pg.asarray(VALUES)
    with stream.capture() as graph:
        out = pipe.abs(x)
        for call in (pipe.synchronize, pipe.last_tiling, lambda: pipe.abs(VALUES)):
            with pytest.raises(pg.AclError, match="inside a capture"):
                call()
    graph.launch(stream)
    assert_array_equal(out.numpy(), abs(VALUES))
