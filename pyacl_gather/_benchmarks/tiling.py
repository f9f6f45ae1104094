"""Tiling on the AI CPU against tiling on the host, and against a plain launch."""

from __future__ import annotations

import contextlib
import functools
import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np

import pyacl_gather as pg

from .harness import Bench, Call, Row, resident_kib

MODES = ("aicpu", "host")
PLAIN_SOURCE = "__global__ __vector__ void plain(__gm__ const float*, __gm__ float*, uint32_t) {}"


@contextlib.contextmanager
def pipelines(stream: pg.Stream) -> Iterator[dict[str, pg.TilingPipeline]]:
    """Open a pipeline of each mode."""
    with contextlib.ExitStack() as stack:
        yield {mode: stack.enter_context(pg.TilingPipeline(mode, stream=stream)) for mode in MODES}


def queue_and_wait(
    bench: Bench, calls: dict[str, Call], count: int, before: Call = lambda: None
) -> dict[str, tuple[float, float]]:
    """Return the seconds that `count` calls take to queue, and until the device has run them."""
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in calls}
    for _ in range(1 + 2 * bench.rounds):
        for name, call in calls.items():
            before()
            start = time.perf_counter()
            for _ in range(count):
                call()
            queued = time.perf_counter()
            pg.Device().synchronize()
            samples[name].append((queued - start, time.perf_counter() - start))
    return {
        name: (statistics.median(q for q, _ in each[1:]), statistics.median(t for _, t in each[1:]))
        for name, each in samples.items()
    }


def workloads() -> dict[str, Callable[[pg.TilingPipeline], object]]:
    """Prepare a small launch of each shipped pipeline, and check them in both modes."""
    rng = np.random.default_rng(0)
    table, picks = rng.standard_normal((64, 16), np.float32), rng.integers(64, size=64)
    x, halves, index = pg.asarray(table), pg.asarray(table, np.float16), pg.asarray(picks)
    count, y = pg.asarray([40]), pg.empty(table.shape)
    quantised = pg.empty((64, 8), np.int8), pg.empty(64)
    launches: dict[str, Callable[[pg.TilingPipeline], object]] = {
        "abs": lambda pipe: pipe.abs(x, out=y),
        "gather_rows": lambda pipe: pipe.gather_rows(x, index, count, out=y),
        "dequant_swiglu_quant": lambda pipe: pipe.dequant_swiglu_quant(halves, out=quantised)[1],
    }
    left, right = np.split(halves.numpy().astype(np.float64), 2, axis=1)
    expected = (
        abs(table),
        table[picks] * (np.arange(64) < 40)[:, None],
        abs(right / (1 + np.exp(-right)) * left).max(axis=1) / 127,
    )
    for mode in MODES:
        with pg.TilingPipeline(mode) as pipe:
            for launch, values in zip(launches.values(), expected, strict=True):
                np.testing.assert_allclose(np.asarray(launch(pipe)), values, rtol=1e-5)
    return launches


def modes(bench: Bench) -> Iterator[Row]:
    """Queue 1,000 launches on 64 x 16 values: host time for each, and the time until all ran."""
    count = 50 if bench.quick else 1000
    for stream in bench.streams():
        with pipelines(stream) as pipes:
            for name, launch in workloads().items():
                calls: dict[str, Call] = {
                    mode: functools.partial(launch, pipe) for mode, pipe in pipes.items()
                }
                for mode, (queued, total) in queue_and_wait(bench, calls, count).items():
                    times = {"host_us": queued / count * 1e6, "total_ms": total / count * 1e6}
                    yield {"pipeline": name, "tiling": mode, **times}


def queue_copies(pairs: list[tuple[pg.DeviceArray, pg.DeviceArray]], stream: pg.Stream) -> None:
    """Queue a copy for each destination and source."""
    for target, source in pairs:
        target.copy_from(source, stream=stream)


def busy(bench: Bench) -> Iterator[Row]:
    """Host time of 10 gather_rows whose count is written behind 16 copies of 32 MB."""
    for stream in bench.streams():
        source, target = (pg.zeros(2**20 if bench.quick else 2**23) for _ in range(2))
        x, index, y = pg.asarray(np.arange(1.0, 65)), pg.asarray(np.arange(64)), pg.empty(64, float)
        forty, count = pg.asarray([40]), pg.zeros(1, np.int64)
        copies = [(target, source)] * 16 + [(count, forty)]
        with pipelines(stream) as pipes:
            calls: dict[str, Call] = {
                mode: functools.partial(pipe.gather_rows, x, index, count, out=y)
                for mode, pipe in pipes.items()
            }
            seconds = queue_and_wait(
                bench, calls, 10, functools.partial(queue_copies, copies, stream)
            )
        assert np.count_nonzero(y.numpy()) == 40
        ours, host = (seconds[mode][0] for mode in MODES)
        yield {"aicpu_ms": ours * 1e3, "host_ms": host * 1e3, "times_host": ours / host}


def overhead(bench: Bench) -> Iterator[Row]:
    """Host time of pipe.abs(x, out=y) on 64 floats, against a plain launch of an empty kernel."""
    for stream in bench.streams():
        plain = pg.compile_source(PLAIN_SOURCE).kernel("plain")
        x, y = pg.asarray(np.arange(-32, 32), np.float32), pg.empty(64)
        with pg.TilingPipeline(stream=stream) as pipe:
            calls: dict[str, Call] = {
                "abs": functools.partial(pipe.abs, x, out=y),
                "plain": functools.partial(plain, x, y, 64, blocks=1, stream=stream),
            }
            # The longer run fills the stream's queue, so the host goes at the device's pace.
            for count in (200,) if bench.quick else (200, 5000):
                ours, peer = (
                    queued / count for queued, _ in queue_and_wait(bench, calls, count).values()
                )
                times = {"abs_us": ours * 1e6, "plain_us": peer * 1e6}
                yield {"launches": count, **times, "times_plain": ours / peer}
        np.testing.assert_array_equal(y.numpy(), abs(x.numpy()))


def memory(bench: Bench) -> Iterator[Row]:
    """Growth over 100,000 launches of abs with no synchronisation, after 5,000 to warm up."""
    warm_up, count = (100, 500) if bench.quick else (5000, 100_000)
    for stream in bench.streams():
        x = pg.asarray(np.arange(-32, 32), np.float32)
        with pipelines(stream) as pipes:
            for mode, pipe in pipes.items():
                readings = []
                for launches in (warm_up, count):
                    for _ in range(launches):
                        pipe.abs(x)
                    pool = pg.memory_stats()
                    readings.append((resident_kib(), pool.used_bytes + pool.cached_bytes))
                pipe.synchronize()
                process, device = np.diff(readings, axis=0)[0].tolist()
                yield {"tiling": mode, "growth_kib": process, "pool_growth_bytes": device}


SECTIONS = [modes, busy, overhead, memory]
