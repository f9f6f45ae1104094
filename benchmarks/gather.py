"""Time aclnnGather against torch.gather and np.take_along_axis, in one process.

Usage: gather.py [SECTION ...], from speed, latency, scaling, memory and idle. The default is all.
"""

from __future__ import annotations

import os
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from timing import THREADS, Call, choose_sections, describe_machine, medians, row, run_sections

import pyacl_gather as pg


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


WORKLOADS = [
    Workload("Rows", (100_000, 128), (12_288, 128), 0, whole_rows=True, broadcast=True),
    Workload("Rows, dense index", (100_000, 128), (12_288, 128), 0, whole_rows=True),
    Workload("Last axis", (4096, 4096), (4096, 1024), 1),
    Workload("First axis", (4096, 1024), (4096, 1024), 0),
    Workload("Top-8 routing", (16_384, 256), (16_384, 8), 1),
]


def contenders(workload: Workload, stream: pg.Stream) -> dict[str, Call]:
    """Prepare the same gather for each library, and check that the three agree."""
    rng = np.random.default_rng(0)
    dim, shape = workload.dim, workload.index
    table = rng.random(workload.table, np.float32)
    stored = rng.integers(workload.table[dim], size=(shape[0], 1) if workload.whole_rows else shape)
    if not workload.broadcast:
        stored = np.broadcast_to(stored, shape).copy()
    index = np.broadcast_to(stored, shape)

    x, positions = pg.asarray(table), pg.asarray(stored).broadcast_to(shape)
    out = pg.empty(shape, np.float32)
    torch_table, torch_index = torch.from_numpy(table), torch.from_numpy(stored).expand(shape)
    torch_out = torch.from_numpy(np.empty(shape, np.float32))

    def ours() -> None:
        pg.gather(x, dim, positions, out=out, stream=stream)
        stream.synchronize()

    calls: dict[str, Call] = {
        "ours": ours,
        "torch": lambda: torch.gather(torch_table, dim, torch_index, out=torch_out),
        "numpy": lambda: np.take_along_axis(table, index, dim),
    }
    ours()
    expected = calls["numpy"]()
    np.testing.assert_array_equal(out.numpy(), expected)
    np.testing.assert_array_equal(calls["torch"](), expected)
    return calls


def speed(stream: pg.Stream) -> None:
    """Gather plus synchronisation, with the data on the device."""
    row("ms", pg.backend().name, "torch", "numpy", "speed-up")
    ratios = []
    for workload in WORKLOADS:
        seconds = medians(contenders(workload, stream))
        ratios.append(min(seconds["torch"], seconds["numpy"]) / seconds["ours"])
        row(
            workload.name, *(f"{each * 1e3:.3f}" for each in seconds.values()), f"{ratios[-1]:.2f}x"
        )
    row("geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.2f}x")


def latency(stream: pg.Stream) -> None:
    """Gather 4 x 2 elements and synchronise."""
    seconds = medians(contenders(Workload("", (4, 2), (4, 2), 0), stream), batch=100)
    row("us", pg.backend().name, "torch", "numpy", "ours / numpy")
    ratio = seconds["ours"] / seconds["numpy"]
    row("4 x 2", *(f"{each * 1e6:.2f}" for each in seconds.values()), f"{ratio:.2f}x")


def scaling(stream: pg.Stream) -> None:
    """Nanoseconds per element, at the usual size and at ten times the rows."""
    row("ns, 1x -> 10x", pg.backend().name, "torch", "numpy")
    for workload in WORKLOADS:
        costs = []
        for sized in (workload, workload.scaled(10)):
            seconds = medians(contenders(sized, stream))
            costs.append([each * 1e9 / np.prod(sized.index) for each in seconds.values()])
            pg.empty_cache()
        row(workload.name, *(f"{a:.2f} -> {b:.2f}" for a, b in zip(*costs, strict=True)))


def resident_kib() -> int:
    """Return this process's resident memory."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024


def memory(stream: pg.Stream) -> None:
    """Growth of resident memory over 100,000 calls, after 20,000 to warm up."""
    table, index = np.ones((4, 2), np.float32), np.zeros((4, 2), np.int64)
    x, positions = pg.asarray(table), pg.asarray(index)
    calls: dict[str, Call] = {
        "device, never waits": lambda: pg.gather(x, 0, positions, stream=stream),
        "NumPy in and out": lambda: pg.gather(table, 0, index),
        "np.take_along_axis": lambda: np.take_along_axis(table, index, 0),
    }
    row("", "KiB")
    for name, call in calls.items():
        for count in (20_000, 100_000):
            before = resident_kib()
            for _ in range(count):
                call()
        row(name, f"{resident_kib() - before:+}")
        stream.synchronize()


def idle(stream: pg.Stream) -> None:
    """CPU time of the whole process while it sleeps for a second, soon after a gather."""
    contenders(WORKLOADS[0], stream)["ours"]()
    time.sleep(0.2)
    before = time.process_time()
    time.sleep(1)
    row("CPU ms per second", f"{(time.process_time() - before) * 1e3:.3f}")


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    chosen = choose_sections(speed, latency, scaling, memory, idle)
    describe_machine(f"torch {torch.__version__} on the CPU")
    with pg.Stream() as shared_stream:
        run_sections(chosen, shared_stream)
