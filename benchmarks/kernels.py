"""Time Ascend C kernels against np.take, and their compilation against plain C++.

Usage: kernels.py [SECTION ...], from speed, latency and compilation. The default is all.
"""

from __future__ import annotations

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import ROUNDS, Call, choose_sections, describe_machine, medians, row, run_sections

import pyacl_gather as pg

EMULATED_CHIPS = ("Ascend950PR_9579", "Ascend910B1")

# What a user would write first: one thread for each element, and a division to find its row.
SIMT_SOURCE = """
#include "simt_api/asc_simt.h"

__global__ __launch_bounds__(2048) void take_rows(const float* x, const int64_t* index, float* out,
                                                  uint64_t count, uint64_t width) {
  for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    out[i] = x[index[i / width] * width + i % width];
  }
}
"""

CPP_API_SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;

__global__ __vector__ void twice(__gm__ float* x) {
  GlobalTensor<float> all;
  all.SetGlobalBuffer(x);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 1, 256);
  pipe.InitBuffer(outputs, 1, 256);
  LocalTensor<float> in = inputs.AllocTensor<float>(), out = outputs.AllocTensor<float>();
  DataCopy(in, all, 64);
  inputs.EnQue(in);
  in = inputs.DeQue<float>();
  Add(out, in, in, 64);
  inputs.FreeTensor(in);
  outputs.EnQue(out);
  out = outputs.DeQue<float>();
  DataCopy(all, out, 64);
  outputs.FreeTensor(out);
}
"""


def streams() -> Iterator[pg.Stream]:
    """Yield a stream on each emulated chip with kernels, or on the one real chip."""
    with pg.init() as runtime:
        chips = EMULATED_CHIPS if runtime.backend.name == "emulator" else [None]
        runtime.close()
    for soc in chips:
        with pg.init(soc=soc), pg.Stream() as stream:
            yield stream


def contenders(rows: int, width: int, count: int, stream: pg.Stream) -> dict[str, Call]:
    """Prepare the same row gather for NumPy and for each kernel, and check that all agree."""
    rng = np.random.default_rng(0)
    # The same picks from each half of the table, so that this is also a gather along axis 1.
    table, picks = rng.random((rows, width), np.float32), rng.integers(rows // 2, size=count // 2)
    index = np.concatenate([picks, picks + rows // 2])
    x, positions, out = pg.asarray(table), pg.asarray(index), pg.empty((count, width), np.float32)
    halves = (x.reshape(2, -1, width), positions[: count // 2])
    out_halves = out.reshape(2, -1, width)
    launches: dict[str, Call] = {
        "gather_rows": lambda: pg.kernels.gather_rows(x, positions, out=out, stream=stream),
        "gather_v2": lambda: pg.kernels.gather_v2(x, positions, out=out, stream=stream),
        "gather_v2, axis 1": lambda: pg.kernels.gather_v2(
            *halves, 1, out=out_halves, stream=stream
        ),
    }
    if pg.backend().arch == "dav-3510":
        kernel = pg.compile_source(SIMT_SOURCE).kernel("take_rows")
        blocks, threads = pg.kernels.block_split(min(out.size, 56 * 2048), 56)
        launches["a user's SIMT"] = lambda: kernel(
            x, positions, out, out.size, width, blocks=blocks, threads=threads, stream=stream
        )

    calls: dict[str, Call] = {"np.take": lambda: np.take(table, index, axis=0)}
    for name, launch in launches.items():
        calls[name] = lambda launch=launch: (launch(), stream.synchronize())
        out.copy_from(np.zeros(out.shape, np.float32))
        calls[name]()
        np.testing.assert_array_equal(out.numpy(), table[index])
    return calls


def compare(unit: str, scale: float, batch: int, *sizes: int) -> None:
    """Print each kernel's time on each chip."""
    row(unit, "chip", pg.backend().name, "np.take", "ours / numpy")
    for stream in streams():
        seconds = medians(contenders(*sizes, stream), batch)
        numpy = seconds.pop("np.take")
        for name, ours in seconds.items():
            times = (f"{each * scale:.2f}" for each in (ours, numpy))
            row(name, pg.backend().arch, *times, f"{ours / numpy:.1f}x")


def speed() -> None:
    """12288 rows of 100000 x 128 float32, plus synchronisation, with the data on the device."""
    compare("ms", 1e3, 1, 100_000, 128, 12_288)


def latency() -> None:
    """4 rows of 4 x 2, likewise."""
    compare("us", 1e6, 20, 4, 2, 4)


def seconds_of(call: Call) -> float:
    """Time one call."""
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def compilation() -> None:
    """From a small source to a kernel, against c++ -O2 -c on only <iostream> and <vector>."""
    sources = {"C++ API": (CPP_API_SOURCE, "twice")}
    if pg.backend().arch == "dav-3510":
        sources["SIMT"] = (SIMT_SOURCE, "take_rows")
    row("ms", "cold", "cached", "plain C++", "cold / plain")
    with tempfile.TemporaryDirectory() as folder:
        plain, path = Path(folder, "plain.cpp"), Path(folder, "kernel.asc")
        plain.write_text("#include <iostream>\n#include <vector>\n")
        compiler = shlex.split(os.environ.get("CXX") or "c++")
        command = [*compiler, "-std=c++17", "-O2", "-c", plain, "-o", plain.with_suffix(".o")]
        for name, (source, kernel) in sources.items():
            samples = []
            for number in range(ROUNDS):
                path.write_text(f"{source}// Not in the cache yet: {number}\n")
                calls: list[Call] = [lambda kernel=kernel: pg.compile(path).kernel(kernel)] * 2
                calls.append(lambda: subprocess.run(command, check=True))
                samples.append([seconds_of(call) for call in calls])
            cold, cached, baseline = map(statistics.median, zip(*samples, strict=True))
            times = (f"{each * 1e3:.1f}" for each in (cold, cached, baseline))
            row(name, *times, f"{cold / baseline:.2f}x")


if __name__ == "__main__":
    chosen = choose_sections(speed, latency, compilation)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PYACL_GATHER_CACHE"] = cache
        describe_machine()
        run_sections(chosen)
