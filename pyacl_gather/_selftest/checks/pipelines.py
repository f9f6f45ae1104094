"""The shipped pipelines and a user's, each with both kinds of tiling."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

import pyacl_gather as pg

from ..cases import SOURCES, Log, needs_kernels
from .data import Host, expect, positions, require, values

MODES: tuple[Any, ...] = ("aicpu", "host")


@contextlib.contextmanager
def _pipeline(mode: Any) -> Iterator[pg.TilingPipeline]:
    needs_kernels()
    with pg.TilingPipeline(mode) as pipe:
        yield pipe


def abs(log: Log) -> None:
    """Pipeline abs, with more launches queued than it has slots."""
    for mode in MODES:
        for dtype in ("float32", "float16"):
            with log.step(f"{mode}, {dtype}"), _pipeline(mode) as pipe:
                inputs = [values(size, dtype) for size in (10, 100_003, 1, 4096, 77)]
                results = list(map(pipe.abs, [pg.asarray(x) for x in inputs]))
                for x, y in zip(inputs, results, strict=True):
                    expect(y, np.abs(x))


def gather_rows(log: Log) -> None:
    """Pipeline gather_rows, with a count that is still being written."""
    x, index = values((500, 33)), positions(500, 300)
    expected = x[index]
    expected[201:] = 0
    for mode in MODES:
        with log.step(mode), _pipeline(mode) as pipe, pg.Stream() as producer:
            table, rows = pg.asarray(x), pg.asarray(index)
            # The first call compiles, and no process may be started during a queued copy.
            for stream in (None, producer):
                expect(pipe.gather_rows(table, rows, pg.asarray([201], stream=stream)), expected)


def dequant_swiglu_quant(log: Log) -> None:
    """Pipeline dequant_swiglu_quant, with each of its six tiling keys."""
    needs_kernels()
    is_2201 = pg.backend().arch == "dav-2201"
    for mode in MODES:
        for dtype in ("float16", "bfloat16", "int32"):
            # The longest rows leave room for only one buffer.
            longest = (5632, 7168) if dtype == "int32" else (8192, 11264)
            for half in (100, longest[0 if is_2201 else 1]):
                with log.step(f"{mode}, {dtype}, H = {half}"), _pipeline(mode) as pipe:
                    _swiglu(pipe, values((70, 2 * half), dtype))


def _swiglu(pipe: pg.TilingPipeline, x: Host) -> None:
    x[1] = 0
    wide, options = x.astype(np.float64), {}
    if x.dtype == np.int32:
        options["weight_scale"] = values(x.shape[1]) / 1000
        wide *= options["weight_scale"]
    y, scale = pipe.dequant_swiglu_quant(x, **options)  # type: ignore[call-overload]
    left, right = np.split(wide, 2, axis=1)
    gated = right / (1 + np.exp(-right)) * left
    exact = np.abs(gated).max(axis=1) / 127
    np.testing.assert_allclose(scale, exact, rtol=1e-4)
    # The order of roundings can move a result by 1.
    np.testing.assert_allclose(y, np.rint(gated / np.where(exact, exact, 1)[:, None]), 0, 1)


def submit(log: Log) -> None:
    """A user's tiling kernel and core kernel."""
    needs_kernels()
    module = pg.compile(SOURCES / "tiler.aicpu", SOURCES / "tiled.asc")
    tiler, kernel = module.kernel("tile", args="TilerArgs"), module.kernel("tiled")
    for mode in MODES:
        with log.step(mode), _pipeline(mode) as pipe:
            out, struct = pg.zeros(1, np.int32), module.struct("Tiling")
            arguments = {"tiling": pg.TILING, "input": pg.asarray([20], np.int32), "status": 0}
            pipe.submit(tiler, arguments, kernel, pg.TILING, out, struct=struct, blocks=1)
            expect(out, np.array([42], np.int32))
            require(pipe.last_tiling()["value"] == 21, f"the tiling is {pipe.last_tiling()}")


CASES = (abs, gather_rows, dequant_swiglu_quant, submit)
