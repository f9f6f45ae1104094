"""Another thread may close an object between any two lines. A trace hook does so at each."""

import contextlib
import itertools
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg

PACKAGE = str(Path(pg.__file__).parent)
X = -np.arange(1, 17, dtype="f4")
REVERSE = np.arange(16)[::-1].copy()


def new_objects(increment):
    o = SimpleNamespace(x=pg.asarray(X), index=pg.asarray(REVERSE), out=pg.zeros(16))
    o.increment, o.stream, o.event = increment, pg.Stream(), pg.Event(True)
    o.plan = pg.aclnn.plan("aclnnAbs", o.x, o.out)
    with o.stream.capture() as o.graph:
        o.plan.launch(o.stream)
    o.pipeline, o.buffer = pg.TilingPipeline(), pg.DeviceBuffer(max(o.plan.workspace_size, 1))
    o.event.record(o.stream)
    o.stream.synchronize()
    return o


def gather(o):
    assert_array_equal(pg.gather(o.x, 0, o.index, out=o.out, stream=o.stream).numpy(), X[::-1])


def plan(o):
    o.plan.rebind(self=o.x)
    o.plan.launch(o.stream, workspace=o.buffer)
    assert_array_equal(o.out.numpy(), -X)


def graph(o):
    o.graph.launch(o.stream)
    assert_array_equal(o.out.numpy(), -X)


def kernel(o):
    o.increment(o.out, o.x, 16, blocks=1, stream=o.stream)
    assert_array_equal(o.out.numpy(), X + 1)


def pipeline(o):
    o.pipeline.abs(o.x, out=o.out)
    o.pipeline.synchronize()
    o.pipeline.last_tiling()
    assert_array_equal(o.out.numpy(), -X)


def copies(o):
    pg.from_dlpack(o.x, stream=o.stream)[:].copy_to(o.out, stream=o.stream)
    assert_array_equal(o.out.numpy(), X)


def ordering(o):
    with o.stream.using(o.x):
        o.stream.wait_event(o.stream.record_event(o.event))
    o.event.synchronize()
    assert o.event.elapsed_time(o.event) == 0


def capture(o):
    with o.stream.capture() as recorded:
        o.plan.launch(o.stream)
    recorded.launch(o.stream)
    assert_array_equal(o.out.numpy(), -X)


def pipeline_capture(o):
    with o.pipeline.core_stream.capture() as recorded:
        o.pipeline.abs(o.x, out=o.out)
    recorded.launch()
    assert_array_equal(o.out.numpy(), -X)


def closing(o):
    for each in (o.pipeline, o.graph, o.plan, o.event, o.stream, o.buffer, o.x):
        try:
            repr(each)
            each.close()
        except pg.ClosedError:
            pytest.fail(f"a {type(each).__name__} could not be shown, or closed again")


VICTIMS = {
    gather: "x index out stream",
    plan: "x plan buffer stream",
    graph: "graph stream",
    kernel: "x stream",
    pipeline: "x out pipeline",
    copies: "x out stream",
    ordering: "x event stream",
    capture: "plan",
    pipeline_capture: "pipeline",
    closing: "pipeline graph plan event stream buffer x",
}


def closes_during(program, objects, victim, line):
    """Return whether the program got as far as that line of the package."""
    lines = itertools.count()

    def hook(frame, event, _):
        if event == "line" and next(lines) == line:
            victim.close()
        return hook if frame.f_code.co_filename.startswith(PACKAGE) else None

    previous = sys.gettrace()
    sys.settrace(hook)
    try:
        with contextlib.suppress(pg.ClosedError):
            program(objects)
    finally:
        sys.settrace(previous)
    return next(lines) > line


@pytest.mark.parametrize(
    ("program", "victim"),
    [(program, victim) for program, names in VICTIMS.items() for victim in names.split()],
)
def test_the_result_is_right_or_the_object_is_closed(program, victim, increment, runtime):
    program(new_objects(increment))
    for line in itertools.count():
        objects = new_objects(increment)
        if not closes_during(program, objects, getattr(objects, victim), line):
            break
    assert line > 10
