"""How time and memory grow with the size of the data, with queued tasks and with streams."""

from __future__ import annotations

import contextlib
import gc
import resource
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import pyacl_gather as pg

from .gather import WORKLOADS, Workload
from .harness import Bench, Call, Row, resident_kib, settled_kib
from .task_patterns import PATTERNS, Pattern, Tasks

MOST_BYTES = 4 * 10**9
#: A stream's queue takes about 2000 tasks, so it takes several to hold 10,000.
STREAMS_FOR_A_BACKLOG = 8


class Cost(NamedTuple):
    """The time that some work takes, and the resident memory that it adds."""

    seconds: float
    kib: int


@contextlib.contextmanager
def _capped_memory() -> Iterator[None]:
    """Let allocations fail once the process would hold more than `MOST_BYTES`."""
    mapped = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    untouched = max(mapped - resident_kib() * 1024, 0)
    limits = resource.getrlimit(resource.RLIMIT_DATA)
    finite = [limit for limit in limits if limit != resource.RLIM_INFINITY]
    resource.setrlimit(resource.RLIMIT_DATA, (min([MOST_BYTES + untouched, *finite]), limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, limits)


def _compared(small: Cost, large: Cost, factor: int) -> Row:
    return {
        "work_growth": factor,
        "small_ms": small.seconds * 1e3,
        "large_ms": large.seconds * 1e3,
        "time_growth": large.seconds / small.seconds,
        "small_kib": small.kib,
        "large_kib": large.kib,
        "memory_growth": large.kib / small.kib if small.kib > 0 else None,
    }


def _prepared(workload: Workload, launch: Callable[..., Any], stream: pg.Stream) -> Call:
    """Return a checked gather whose data is on the device alone."""
    table, stored = workload.data()
    x, index = pg.asarray(table), pg.asarray(stored).broadcast_to(workload.index)
    out = pg.empty(workload.index, np.float32)

    def call() -> None:
        launch(x, workload.dim, index, out=out, stream=stream)
        stream.synchronize()

    call()
    sample = slice(None, None, 17)
    picks = np.broadcast_to(stored, workload.index)[sample]
    expected = np.take_along_axis(table[sample] if workload.dim else table, picks, workload.dim)
    np.testing.assert_array_equal(out.numpy()[sample], expected)
    return call


def _cost_of_each(bench: Bench, copies: int, *gather: Any) -> Cost:
    pg.empty_cache()
    before = settled_kib()
    calls = [_prepared(*gather) for _ in range(copies)]
    seconds = bench.medians({"all": lambda: [call() for call in calls]})["all"]
    return Cost(seconds / copies, (settled_kib() - before) // copies)


def _by_kernel(x: pg.DeviceArray, _: int, index: pg.DeviceArray, **more: Any) -> None:
    pg.kernels.gather_rows(x, index[:, 0], **more)


def sizes(bench: Bench) -> Iterator[Row]:
    """Gather ten times the rows. Ten small gathers take turns, so that no cache favours them."""
    cases: list[tuple[str, Workload, Callable[..., Any]]] = [
        ("Rows, by the kernel gather_rows", WORKLOADS[0], _by_kernel),
        *((workload.name, workload, pg.gather) for workload in WORKLOADS),
    ]
    for stream in bench.streams():
        for name, workload, launch in cases[-1:] if bench.quick else cases:
            with _capped_memory():
                small = _cost_of_each(bench, 10, workload, launch, stream)
                large = _cost_of_each(bench, 1, workload.scaled(10), launch, stream)
            yield {"workload": name, **_compared(small, large, 10)}


def _run(pattern: Pattern, streams: Sequence[pg.Stream], count: int, *, weighs: bool) -> Cost:
    tasks = Tasks(streams, count)
    gc.collect()
    if weighs:
        pg.empty_cache()
    before = settled_kib() if weighs else 0
    start = time.perf_counter()
    with contextlib.ExitStack() as held:
        for stream in streams if len(streams) > 1 else ():
            held.enter_context(pg.emulator.paused(stream))
        result = pattern(tasks)
        kib = resident_kib() - before if weighs else 0
    for stream in streams:
        stream.synchronize()
    seconds = time.perf_counter() - start
    tasks.check(result)
    return Cost(seconds, kib)


def _growth(bench: Bench, pattern: Pattern, *shapes: tuple[int, int]) -> Row:
    """Compare two pairs of a number of streams and a number of tasks."""
    costs = []
    with _capped_memory():
        for stream_count, count in shapes:
            with contextlib.ExitStack() as stack:
                streams = [stack.enter_context(pg.Stream()) for _ in range(stream_count)]
                kib = _run(pattern, streams, count, weighs=True).kib
                runs = [_run(pattern, streams, count, weighs=False) for _ in range(bench.rounds)]
            costs.append(Cost(statistics.median(run.seconds for run in runs), kib))
    return _compared(costs[0], costs[1], shapes[1][1] // shapes[0][1])


def tasks(bench: Bench) -> Iterator[Row]:
    """Queue 1,000 and 10,000 tasks, and run them: on one stream, or held back on eight."""
    few = 100 if bench.quick else 1000
    for _ in bench.streams():
        for count in (1, STREAMS_FOR_A_BACKLOG):
            for name, pattern in PATTERNS.items():
                growth = _growth(bench, pattern, (count, few), (count, 10 * few))
                yield {"tasks": name, "streams": count, **growth}


def streams(bench: Bench) -> Iterator[Row]:
    """Queue 150 tasks on each of 8 and of 64 streams that are held back, and run them."""
    few = 2 if bench.quick else 8
    for _ in bench.streams():
        for name, pattern in PATTERNS.items():
            growth = _growth(bench, pattern, (few, few * 150), (8 * few, 8 * few * 150))
            yield {"tasks": name, **growth}


def idle(bench: Bench) -> Iterator[Row]:
    """Take the CPU time of the sleeping process, with streams that have run gathers and kernels."""
    seconds = 0.1 if bench.quick else 1.0
    for _ in bench.streams():
        for count in (0, 8) if bench.quick else (0, 8, 64):
            with _capped_memory(), contextlib.ExitStack() as stack:
                opened = [stack.enter_context(pg.Stream()) for _ in range(count)]
                for name in ("gathers", "kernels") if opened else ():
                    _run(PATTERNS[name], opened, count, weighs=False)
                time.sleep(0.2)
                before = time.process_time()
                time.sleep(seconds)
                used = time.process_time() - before
            yield {"streams": count, "asleep_s": seconds, "cpu_ms": used * 1e3}


SECTIONS = [sizes, tasks, streams, idle]
