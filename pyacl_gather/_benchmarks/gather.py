"""aclnnGather against torch.gather and np.take_along_axis, in one process."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pyacl_gather as pg

from .harness import Bench, Call, Row, columns, resident_kib


@dataclass(frozen=True)
class Workload:
    """A float32 table and random int64 indices."""

    name: str
    table: tuple[int, int]
    index: tuple[int, int]
    dim: int
    #: Whether each row of the index repeats one value, and if so whether it is stored only once.
    whole_rows: bool = False
    broadcast: bool = False

    def scaled(self, factor: int) -> Workload:
        """Return the workload with `factor` times the rows in both arrays."""
        table, index = ((rows * factor, columns) for rows, columns in (self.table, self.index))
        return Workload(self.name, table, index, self.dim, self.whole_rows, self.broadcast)

    def data(self) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Return the table, and the index as it is stored."""
        rng = np.random.default_rng(0)
        table = rng.random(self.table, np.float32)
        shape = (self.index[0], 1) if self.whole_rows else self.index
        stored = rng.integers(self.table[self.dim], size=shape)
        if self.whole_rows and not self.broadcast:
            stored = np.broadcast_to(stored, self.index).copy()
        return table, stored

    def bytes_moved(self) -> int:
        """Return the least traffic: the index, the result, and the table's lines that are read."""
        table, stored = self.data()
        lines = (np.arange(table.size, dtype=np.int32) // (64 // 4)).reshape(self.table)
        read = np.take_along_axis(lines, np.broadcast_to(stored, self.index), self.dim)
        return stored.nbytes + 4 * read.size + 64 * int(np.count_nonzero(np.bincount(read.ravel())))


WORKLOADS = [
    Workload("Rows", (100_000, 128), (12_288, 128), 0, whole_rows=True, broadcast=True),
    Workload("Rows, dense index", (100_000, 128), (12_288, 128), 0, whole_rows=True),
    Workload("Last axis", (4096, 4096), (4096, 1024), 1),
    Workload("First axis", (4096, 1024), (4096, 1024), 0),
    Workload("Top-8 routing", (16_384, 256), (16_384, 8), 1),
]


def contenders(workload: Workload, stream: pg.Stream, torch: Any = None) -> dict[str, Call]:
    """Prepare the same gather for each library, and check that they agree."""
    dim, shape = workload.dim, workload.index
    table, stored = workload.data()
    index = np.broadcast_to(stored, shape)

    x, positions = pg.asarray(table), pg.asarray(stored).broadcast_to(shape)
    out = pg.empty(shape, np.float32)

    def ours() -> None:
        pg.gather(x, dim, positions, out=out, stream=stream)
        stream.synchronize()

    calls: dict[str, Call] = {"ours": ours, "numpy": lambda: np.take_along_axis(table, index, dim)}
    ours()
    expected = calls["numpy"]()
    np.testing.assert_array_equal(out.numpy(), expected)
    if torch:
        torch_table, torch_index = torch.from_numpy(table), torch.from_numpy(stored).expand(shape)
        torch_out = torch.from_numpy(np.empty(shape, np.float32))
        calls["torch"] = lambda: torch.gather(torch_table, dim, torch_index, out=torch_out)
        np.testing.assert_array_equal(calls["torch"](), expected)
    return calls


def plain_copy(traffic: int, stream: pg.Stream) -> Call:
    """Prepare a copy that reads and writes so many bytes. Emulated, it is a threaded memcpy."""
    values = np.arange(traffic // 8, dtype=np.int32)
    source, target = pg.asarray(values), pg.empty(values.shape, np.int32)
    with stream.capture() as graph:  # Which leaves next to nothing for the host to do.
        target.copy_from(source, stream=stream)

    def copy() -> None:
        graph.launch(stream)
        stream.synchronize()

    copy()
    np.testing.assert_array_equal(target.numpy(), values)
    return copy


def speed(bench: Bench) -> Iterator[Row]:
    """Gather and synchronise, with the data on the device. The speed-up is on the faster peer."""
    for stream in bench.streams():
        ratios = []
        for workload in WORKLOADS:
            calls = contenders(workload, stream, bench.torch)
            seconds = bench.medians({**calls, "memcpy": plain_copy(workload.bytes_moved(), stream)})
            ratios.append(min(seconds["numpy"], seconds.get("torch", math.inf)) / seconds["ours"])
            yield {
                "workload": workload.name,
                **columns(seconds, "ms", 1e3),
                "speed_up": ratios[-1],
                "memcpy_ms": seconds["memcpy"] * 1e3,
                "times_memcpy": seconds["ours"] / seconds["memcpy"],
            }
        yield {"workload": "geometric mean", "speed_up": statistics.geometric_mean(ratios)}


def latency(bench: Bench) -> Iterator[Row]:
    """Gather 4 x 2 elements and synchronise."""
    for stream in bench.streams():
        calls = contenders(Workload("", (4, 2), (4, 2), 0), stream, bench.torch)
        seconds = bench.medians(calls, batch=100)
        ratio = seconds["ours"] / seconds["numpy"]
        yield {"workload": "4 x 2", **columns(seconds, "us", 1e6), "times_numpy": ratio}


def scaling(bench: Bench) -> Iterator[Row]:
    """Time each element, at the usual size and at ten times the rows."""
    for stream in bench.streams():
        for workload in WORKLOADS[-1:] if bench.quick else WORKLOADS:
            for sized in (workload, workload.scaled(10)):
                seconds = bench.medians(contenders(sized, stream, bench.torch))
                costs = columns(seconds, "ns", 1e9 / math.prod(sized.index))
                yield {"workload": sized.name, "rows": sized.index[0], **costs}
                pg.empty_cache()


def small_calls(stream: pg.Stream) -> dict[str, Call]:
    """Prepare a tiny gather in each style."""
    table, index = np.ones((4, 2), np.float32), np.zeros((4, 2), np.int64)
    x, positions = pg.asarray(table), pg.asarray(index)
    return {
        "device, never waits": lambda: pg.gather(x, 0, positions, stream=stream),
        "NumPy in and out": lambda: pg.gather(table, 0, index),
        "np.take_along_axis": lambda: np.take_along_axis(table, index, 0),
    }


def memory(bench: Bench) -> Iterator[Row]:
    """Watch resident memory over many calls, after a fifth as many to warm up."""
    calls = 1000 if bench.quick else 100_000
    for stream in bench.streams():
        for name, call in small_calls(stream).items():
            for count in (calls // 5, calls):
                before = resident_kib()
                for _ in range(count):
                    call()
            yield {"call": name, "calls": calls, "growth_kib": resident_kib() - before}
            stream.synchronize()


def idle(bench: Bench) -> Iterator[Row]:
    """Take the CPU time of the whole process while it sleeps, soon after a gather."""
    seconds = 0.1 if bench.quick else 1.0
    for stream in bench.streams():
        contenders(WORKLOADS[0], stream)["ours"]()
        time.sleep(0.2)
        before = time.process_time()
        time.sleep(seconds)
        yield {"asleep_s": seconds, "cpu_ms": (time.process_time() - before) * 1e3}


SECTIONS = [speed, latency, scaling, memory, idle]
