"""Ascend C kernels against NumPy, and their compilation against plain C++."""

from __future__ import annotations

import ctypes
import functools
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import pyacl_gather as pg

from .._toolchain.host_compiler import find_compiler
from .harness import Bench, Call, Row, compile_peer, launch_and_wait
from .simt_loops import grid_stride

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

# The same work for each element with nothing to emulate, and so the limit for that kernel.
PLAIN_SOURCE = """
#include <cstdint>
#include <thread>
#include <vector>

extern "C" void take_rows(const float* x, const int64_t* index, float* out, uint64_t count,
                          uint64_t width, uint64_t threads) {
  const auto work = [=](uint64_t part) {
    const uint64_t reciprocal = UINT64_MAX / width, end = count * (part + 1) / threads;
    for (uint64_t i = count * part / threads; i < end; ++i) {
      const uint64_t row = (unsigned __int128)(i + 1) * reciprocal >> 64;
      out[i] = x[index[row] * width + i - row * width];
    }
  };
  std::vector<std::thread> others;
  for (uint64_t part = 1; part < threads; ++part) others.emplace_back(work, part);
  work(0);
  for (std::thread& other : others) other.join();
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

TILED_ADD_SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;

__global__ __vector__ void add(__gm__ float* x, __gm__ float* y, __gm__ float* z, uint32_t count) {
  constexpr uint32_t tile = 4096;
  GlobalTensor<float> xs, ys, zs;
  xs.SetGlobalBuffer(x), ys.SetGlobalBuffer(y), zs.SetGlobalBuffer(z);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> left, right;
  TQue<TPosition::VECOUT, 2> sums;
  pipe.InitBuffer(left, 2, tile * sizeof(float));
  pipe.InitBuffer(right, 2, tile * sizeof(float));
  pipe.InitBuffer(sums, 2, tile * sizeof(float));
  const uint32_t share = count / GetBlockNum(), first = share * GetBlockIdx();
  for (uint32_t at = first; at < first + share; at += tile) {
    LocalTensor<float> a = left.AllocTensor<float>(), b = right.AllocTensor<float>();
    DataCopy(a, xs[at], tile), DataCopy(b, ys[at], tile);
    left.EnQue(a), right.EnQue(b);
    a = left.DeQue<float>(), b = right.DeQue<float>();
    LocalTensor<float> sum = sums.AllocTensor<float>();
    Add(sum, a, b, tile);
    sums.EnQue(sum), left.FreeTensor(a), right.FreeTensor(b);
    sum = sums.DeQue<float>();
    DataCopy(zs[at], sum, tile);
    sums.FreeTensor(sum);
  }
}
"""


def users_kernel() -> pg.Kernel | None:
    """Compile the SIMT source, unless this machine has no compiler."""
    try:
        return pg.compile_source(SIMT_SOURCE).kernel("take_rows")
    except pg.ToolkitError:
        return None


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
    if pg.backend().arch == "dav-3510" and (kernel := users_kernel()):
        blocks, threads = pg.kernels.block_split(min(out.size, 56 * 2048), 56)
        launches["a user's SIMT"] = lambda: kernel(
            x, positions, out, out.size, width, blocks=blocks, threads=threads, stream=stream
        )

    calls: dict[str, Call] = {"np.take": lambda: np.take(table, index, axis=0)}
    for name, launch in launches.items():
        calls[name] = functools.partial(launch_and_wait, launch, stream)
        out.copy_from(np.zeros(out.shape, np.float32))
        calls[name]()
        np.testing.assert_array_equal(out.numpy(), table[index])
    return calls


def compare(bench: Bench, unit: str, scale: float, batch: int, *sizes: int) -> Iterator[Row]:
    """Yield each kernel's time on each chip."""
    rows, width, count = sizes
    for stream in bench.streams(*EMULATED_CHIPS):
        seconds = bench.medians(contenders(rows, width, count, stream), batch)
        numpy = seconds.pop("np.take")
        for name, ours in seconds.items():
            times = {f"ours_{unit}": ours * scale, f"numpy_{unit}": numpy * scale}
            yield {"kernel": name, "soc": pg.backend().soc, **times, "times_numpy": ours / numpy}


def speed(bench: Bench) -> Iterator[Row]:
    """Gather 12288 rows of 100000 x 128 float32 and synchronise, against np.take."""
    return compare(bench, "ms", 1e3, 1, 100_000, 128, 12_288)


def limit(bench: Bench) -> Iterator[Row]:
    """Do the user's SIMT gather as a plain C++ loop over the elements, on the same threads."""
    rng = np.random.default_rng(0)
    table, index = rng.random((100_000, 128), np.float32), rng.integers(100_000, size=12_288)
    out = np.zeros((len(index), 128), np.float32)
    arguments = [ctypes.c_void_p(each.ctypes.data) for each in (table, index, out)]
    sizes = [*map(ctypes.c_uint64, (out.size, 128, bench.threads))]
    for stream in bench.streams(EMULATED_CHIPS[0]):
        calls, peer = contenders(100_000, 128, len(index), stream), compile_peer(PLAIN_SOURCE)
        if peer is None or "a user's SIMT" not in calls:
            return
        calls = {name: calls[name] for name in ("np.take", "a user's SIMT")}
        calls["plain C++"] = functools.partial(peer.take_rows, *arguments, *sizes)
        seconds = bench.medians(calls)
        np.testing.assert_array_equal(out, table[index])
        for name, each in seconds.items():
            yield {"code": name, "time_ms": each * 1e3, "times_numpy": each / seconds["np.take"]}


def latency(bench: Bench) -> Iterator[Row]:
    """Gather 4 rows of 4 x 2 float32 and synchronise, against np.take."""
    return compare(bench, "us", 1e6, 20, 4, 2, 4)


def tiled_add(bench: Bench) -> Iterator[Row]:
    """Add 16M float32 in tiles through queues and synchronise, against np.add."""
    x, y = np.random.default_rng(0).random((2, 1 << 24), np.float32)
    expected = x + y
    for stream in bench.streams(*EMULATED_CHIPS):
        kernel = pg.compile_source(TILED_ADD_SOURCE).kernel("add")
        arrays = pg.asarray(x), pg.asarray(y), pg.empty(x.shape, x.dtype)
        launch = functools.partial(kernel, *arrays, x.size, blocks=32, stream=stream)
        calls: dict[str, Call] = {
            "ours_ms": functools.partial(launch_and_wait, launch, stream),
            "numpy_ms": lambda: np.add(x, y, out=expected),
        }
        times = {name: each * 1e3 for name, each in bench.medians(calls, 1).items()}
        np.testing.assert_array_equal(arrays[2].numpy(), expected)
        ratio = times["ours_ms"] / times["numpy_ms"]
        yield {"soc": pg.backend().soc, **times, "times_numpy": ratio}


def seconds_of(function: Callable[..., object], *args: object) -> float:
    """Time one call."""
    start = time.perf_counter()
    function(*args)
    return time.perf_counter() - start


def compilation(bench: Bench) -> Iterator[Row]:
    """Make a kernel of a small source, against c++ -O2 -c on only <iostream> and <vector>."""
    sources = {"C++ API": (CPP_API_SOURCE, "twice")}
    if pg.backend().arch == "dav-3510":
        sources["SIMT"] = (SIMT_SOURCE, "take_rows")
    with tempfile.TemporaryDirectory() as folder:
        plain, path = Path(folder, "plain.cpp"), Path(folder, "kernel.asc")
        plain.write_text("#include <iostream>\n#include <vector>\n")
        compiler = find_compiler(is_c=False)
        command = [*compiler, "-std=c++17", "-O2", "-c", str(plain), "-o", f"{plain}.o"]
        for name, (source, kernel) in sources.items():
            samples = []
            for number in range(bench.rounds):
                path.write_text(f"{source}// Not in the cache yet: {number}\n")
                ours = [seconds_of(lambda k: pg.compile(path).kernel(k), kernel) for _ in range(2)]
                samples.append([*ours, seconds_of(subprocess.check_call, command)])
            cold, cached, peer = (statistics.median(s) * 1e3 for s in zip(*samples, strict=True))
            times = {"cold_ms": cold, "cached_ms": cached, "plain_ms": peer}
            yield {"style": name, **times, "times_plain": cold / peer}


SECTIONS = [speed, latency, limit, grid_stride, tiled_add, compilation]
