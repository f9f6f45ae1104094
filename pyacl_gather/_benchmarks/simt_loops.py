"""SIMT grid-stride loops, against the same work with a thread for each element."""

from __future__ import annotations

import functools
from collections.abc import Iterator

import numpy as np

import pyacl_gather as pg

from .harness import Bench, Call, Row, launch_and_wait

_WORK = {
    "scale": "out[i] = 3 * x[i];",
    "add": "out[i] = x[i] + x[count - 1 - i];",
    "gather": "out[i] = x[index[i / width] * width + i % width];",
}
_SOURCE = """
__global__ __launch_bounds__(2048) void {name}_loop({parameters}) {{
  const uint32_t stride = gridDim.x * blockDim.x;
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {work}
}}

__global__ __launch_bounds__(2048) void {name}_flat({parameters}) {{
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {work}
}}
"""
_PARAMETERS = "const float* x, const uint32_t* index, float* out, uint32_t count, uint32_t width"
_GRIDS = ((1, 1024), (4, 256), (56, 256), (56, 2048))
_ROWS, _WIDTH, _FLAT_THREADS = 32768, 128, 1024


def grid_stride(bench: Bench) -> Iterator[Row]:
    """Run grid-stride loops over 4M float32 and synchronise, against flat kernels."""
    rng = np.random.default_rng(0)
    x, index = rng.random((_ROWS, _WIDTH), np.float32), rng.integers(_ROWS, size=_ROWS, dtype="u4")
    expected = {"scale": 3 * x, "add": x + x[::-1, ::-1], "gather": x[index]}
    parts = (_SOURCE.format(name=n, work=w, parameters=_PARAMETERS) for n, w in _WORK.items())
    source = '#include "simt_api/asc_simt.h"\n' + "".join(parts)
    for stream in bench.streams("Ascend950PR_9579"):
        if pg.backend().arch != "dav-3510":
            continue
        module, out = pg.compile_source(source), pg.empty(x.shape, x.dtype)
        arguments = (pg.asarray(x), pg.asarray(index), out, x.size, _WIDTH)
        for name in _WORK:
            shapes = {"flat": (x.size // _FLAT_THREADS, _FLAT_THREADS)}
            shapes |= {f"{blocks} x {threads}": (blocks, threads) for blocks, threads in _GRIDS}
            calls: dict[str, Call] = {}
            for grid, (blocks, threads) in shapes.items():
                kernel = module.kernel(f"{name}_{'flat' if grid == 'flat' else 'loop'}")
                launch = functools.partial(
                    kernel, *arguments, blocks=blocks, threads=threads, stream=stream
                )
                calls[grid] = functools.partial(launch_and_wait, launch, stream)
                out.copy_from(np.zeros_like(x))
                calls[grid]()
                np.testing.assert_array_equal(out.numpy(), expected[name])
            seconds = bench.medians(calls)
            flat = seconds.pop("flat")
            for grid, ours in seconds.items():
                times = {"ours_ms": ours * 1e3, "flat_ms": flat * 1e3, "times_flat": ours / flat}
                yield {"kernel": name, "grid": grid, **times}
