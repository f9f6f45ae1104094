"""Captured work, launched with new inputs."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

import pyacl_gather as pg

from ..cases import Log, needs_graphs, needs_kernels
from .data import Host, expect, positions, values
from .pipelines import MODES

_SHAPE = (200, 24)


def _replay(
    work: Callable[[pg.DeviceArray, pg.Stream], pg.DeviceArray],
    oracle: Callable[[Host], Host],
    *,
    on_default_stream: bool = False,
) -> None:
    needs_graphs()
    x = pg.asarray(values(_SHAPE))
    with pg.Stream() as stream:
        with stream.capture() as graph:
            y = work(x, stream)
        for _ in range(3):
            x.copy_from(host := values(_SHAPE))
            graph.launch(None if on_default_stream else stream)
            expect(y, oracle(host))


def operators(log: Log) -> None:
    """Graphs of operators, on one stream and on two, and launched on the default stream."""
    index = positions(200, 200)
    rows = pg.asarray(index)

    def once(x: pg.DeviceArray, stream: pg.Stream) -> pg.DeviceArray:
        y: pg.DeviceArray = pg.index_select(x, 0, rows, stream=stream)
        return y

    def forked(x: pg.DeviceArray, stream: pg.Stream) -> pg.DeviceArray:
        side.wait_stream(stream)
        y = once(x, side)
        stream.wait_stream(side)
        return once(y, stream)

    with log.step("one stream"):
        _replay(once, lambda x: x[index])
    with log.step("fork and join"), pg.Stream() as side:
        _replay(forked, lambda x: x[index][index])
    with log.step("on the default stream"):
        _replay(once, lambda x: x[index], on_default_stream=True)


def kernels(log: Log) -> None:
    """Graphs of a kernel, and of a pipeline with its AI CPU kernel."""
    needs_kernels()
    index = positions(200, 50)
    rows = pg.asarray(index)
    with log.step("a kernel"):
        _replay(lambda x, s: pg.kernels.gather_rows(x, rows, stream=s), lambda x: x[index])
    for mode in MODES:
        with log.step(f"a pipeline, {mode}"), pg.Stream() as stream:
            x = pg.asarray(values(_SHAPE))
            with pg.TilingPipeline(mode, stream=stream) as pipe, stream.capture() as graph:
                y = pipe.abs(x)
            for _ in range(3):
                x.copy_from(host := values(_SHAPE))
                graph.launch(stream)
                expect(y, np.abs(host))


CASES = (operators, kernels)
