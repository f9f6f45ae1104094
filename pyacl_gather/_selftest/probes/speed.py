"""How long kernels take on the device, beside the profiler's estimates."""

from __future__ import annotations

import functools
import statistics
from collections.abc import Callable

import numpy as np

import pyacl_gather as pg

from ..cases import Log, needs_kernels

_SAMPLES = 9
# The width of a row of floats, the number of indices, and the blocks; None is the default.
_GATHERS = ((128, 1, 1), (8, 65536, None), (128, 16384, None), (2048, 2048, None), (128, 4096, 1))
_TABLE_ROWS = 4096


def _time(log: Log, name: str, launch: Callable[[], object]) -> None:
    launch()  # The first call builds and loads the kernel.
    with pg.profile() as report:
        launch()
    if (first := report.launches[0]).measured_us is None:
        log.times(name, estimate_us=first.estimate_us, low_us=first.low_us, high_us=first.high_us)
        return
    with pg.profile() as report:
        for _ in range(_SAMPLES):
            launch()
    log.times(name, measured_us=statistics.median(e.measured_us or 0 for e in report.launches))


def estimates(log: Log) -> None:
    """The times of shipped kernels that are bound by the launch, by one core and by memory."""
    needs_kernels()
    # The device and the emulator must get the same indices.
    positions = np.random.default_rng(0).integers(_TABLE_ROWS, size=65536, dtype=np.int32)
    for width, count, blocks in _GATHERS:
        x, index = pg.zeros((_TABLE_ROWS, width)), pg.asarray(positions[:count])
        out = pg.empty((count, width))
        name = f"gather_rows, {count} x {width} floats" + ", one block" * bool(blocks)
        _time(
            log, name, functools.partial(pg.kernels.gather_rows, x, index, out=out, blocks=blocks)
        )
    arrays = [pg.asarray(each) for each in (np.arange(5) * _TABLE_ROWS, positions % 4, positions)]
    linearize = functools.partial(pg.kernels.linearize_cache_indices, *arrays)
    _time(log, f"linearize_cache_indices, {len(positions)} indices", linearize)


CASES = (estimates,)
