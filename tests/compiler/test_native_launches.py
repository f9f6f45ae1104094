"""The extension packs and queues the usual launches, with the same outcome as Python."""

import contextlib
import gc
import math
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather._launch import submission
from pyacl_gather.compiler import build_library
from pyacl_gather.compiler import kernel as kernel_module
from pyacl_gather.emulator import paused

pytestmark = pytest.mark.dav_3510

SOURCE = """
#include "simt_api/asc_simt.h"
#include "simt_api/asc_fp16.h"
#include "utils/debug/asc_assert.h"

#define FILL(name, type) __global__ void fill_##name(type* out, type value) { *out = value; }
FILL(int8, int8_t) FILL(uint16, uint16_t) FILL(int32, int32_t) FILL(uint32, uint32_t)
FILL(int64, int64_t) FILL(uint64, uint64_t) FILL(bool, bool) FILL(float16, half)
FILL(float32, float)

struct Span { int8_t step; int16_t ends[2]; };
struct Job { const float* x; Span span; float* outs[2]; float scale; };
__global__ void run(Job job) {
  for (int i = job.span.ends[0]; i != job.span.ends[1]; i += job.span.step) {
    job.outs[!job.outs[0]][i] = job.x[i] * job.scale;
  }
}

template <class T> __global__ void add(const T* x, T* y, T addend) {
  assert(addend != T(13));
  y[threadIdx.x] = x[threadIdx.x] + addend;
}

__global__ void shape(uint32_t* out) {
  out[0] = gridDim.x, out[1] = gridDim.y, out[2] = gridDim.z;
  out[3] = blockDim.x, out[4] = blockDim.y, out[5] = blockDim.z;
}

extern "C" int16_t launch(const float* x, float* y, float addend, void* stream) {
  add<float><<<1, 8, 0, stream>>>(x, y, addend);
  return -addend;
}
"""
X = np.arange(1, 9, dtype="f4")
INTEGERS = [
    sign * 2**bits + step
    for bits in (0, 7, 16, 31, 32, 63, 64)
    for sign in (1, -1)
    for step in (-1, 0)
]
REALS = [0.1, -0.0, 65520.0, 3.4028235e38, 3.4028236e38, -1e39, math.inf, math.nan, 10**400]
OTHERS = [True, False, None, "1", np.int16(-3), np.float32(2.5), np.True_]


@pytest.fixture(scope="module")
def module():
    with pg.init():
        return pg.compile_source(SOURCE)


def natively():
    return mock.patch.object(submission.Launcher, "pack", side_effect=AssertionError("in Python"))


@contextlib.contextmanager
def in_python():
    declining = SimpleNamespace(call_launcher=lambda *_: None)
    with (
        mock.patch.object(kernel_module, "_launch", declining.call_launcher),
        mock.patch.object(submission, "fast_path", declining),
    ):
        yield


def assert_same_outcome(kernel, out, *args, **shape):
    outcomes = []
    for way in (contextlib.nullcontext, in_python):
        out.copy_from(np.ones(out.shape, out.dtype))
        try:
            with way():
                kernel(*args, **{"blocks": 1, "threads": 1, **shape})
            outcomes.append(out.numpy().tobytes())
        except pg.InvalidArgumentError as error:
            outcomes.append((type(error), str(error)))
    assert outcomes[0] == outcomes[1], (args, shape)


@pytest.mark.parametrize(
    "dtype", ["int8", "uint16", "int32", "uint32", "int64", "uint64", "bool", "float16", "float32"]
)
def test_each_number_gives_the_same_bits_or_the_same_error(module, runtime, dtype):
    kernel, out = module.kernel(f"fill_{dtype}"), pg.empty(1, dtype)
    for value in [*INTEGERS, *REALS, *OTHERS]:
        assert_same_outcome(kernel, out, out, value)


def test_each_shape_gives_the_same_grid_or_the_same_error(module, runtime):
    kernel, out = module.kernel("shape"), pg.empty(6, "u4")
    for size in [0, 3, -1, 65536, 2**64, True, None, (), (2,), (2, 3, 4), (1,) * 4, (2, 0), [2, 3]]:
        assert_same_outcome(kernel, out, out, blocks=size)
        assert_same_outcome(kernel, out, out, threads=size)
    for more in [{"blocks": (256, 256)}, {"threads": (32, 33)}, {"dynamic_ub": -1}]:
        assert_same_outcome(kernel, out, out, **more)


def test_each_struct_gives_the_same_values_or_the_same_error(module, runtime):
    kernel, x, out = module.kernel("run"), pg.asarray(X), pg.empty(8)
    job = {"x": x, "span": {"step": -1, "ends": [6, 1]}, "outs": (None, out), "scale": 3}
    for value in [
        job,
        tuple(job.values()),
        list(job.values()),
        {**job, "span": (2, (0, 8)), "scale": np.float32(0.5)},
        {**job, "span": (128, (0, 8))},
        {**job, "outs": [out]},
        {**job, "more": 1},
        {name.upper(): each for name, each in job.items()},
        {**job, "x": x[::2]},
        {**job, "x": pg.asarray(X, "i4")},
        {**job, "x": X},
    ]:
        assert_same_outcome(kernel, out, value)
    with natively():
        kernel(job, blocks=1, threads=1)
    assert out.numpy().tolist() == [1, 1, 9, 12, 15, 18, 21, 1]


@pytest.mark.emulator
def test_scalars_and_dtypes_may_change_from_call_to_call(module, stream):
    add, dtypes = module.kernel("add"), ("f4", "i4")
    for dtype in dtypes:
        add(pg.asarray(X, dtype), pg.empty(8, dtype), 0, blocks=1, threads=8)
    outs = [pg.zeros(8, dtypes[number % 2]) for number in range(6)]
    with paused(stream), natively():
        for number, out in enumerate(outs):
            with pg.use_stream(stream):
                add(pg.asarray(X, out.dtype), out, number, blocks=1, threads=8)
            gc.collect(0)  # The input is gone, and the next one must not get its memory.
            pg.zeros(8, out.dtype)
        assert not stream.query()
    for number, out in enumerate(outs):
        assert_array_equal(out.numpy(), X + number)
    with pytest.raises(pg.InvalidArgumentError, match="both point to T"):
        add(outs[0], outs[1], 1, blocks=1, threads=8)


@pytest.mark.emulator
def test_streams_are_ordered_and_a_fault_names_the_line(module, stream):
    add, x, y, z = module.kernel("add<float>"), pg.asarray(X), pg.zeros(8), pg.zeros(8)
    with pg.Stream() as other, natively():
        with paused(stream):
            add(x, y, 1, blocks=1, threads=8, stream=stream)
            add(y, z, 2, blocks=1, threads=8, stream=other)
            assert not other.query()
        assert_array_equal(z.numpy(), X + 3)
        add(x, y, 13, blocks=1, threads=8, stream=stream)
        with pytest.raises(pg.DeviceFault, match=r"add<float>, queued at test_native_launches"):
            stream.synchronize()


def test_what_is_closed_is_refused(module, stream):
    add, x, y = module.kernel("add<float>"), pg.asarray(X), pg.zeros(8)
    stream.close()
    with pytest.raises(pg.ClosedError, match="Stream"):
        add(x, y, 1, blocks=1, threads=8, stream=stream)
    x.close()
    with pytest.raises(pg.ClosedError, match="DeviceArray"):
        add(x, y, 1, blocks=1, threads=8)


def test_a_librarys_launcher_gives_its_result(stream, tmp_path):
    (source := tmp_path / "add.asc").write_text(SOURCE)
    declared = "int16_t launch(const float* x, float* y, float addend, void* stream);"
    launch, x, y = pg.load(build_library(source), declared).launch, pg.asarray(X), pg.zeros(8)
    with natively():
        assert [launch(x, y, 1), launch(y, x, 2, stream), launch(x, y, 3, stream=stream)] == [
            -1,
            -2,
            -3,
        ]
    assert_array_equal(y.numpy(), X + 6)
    with pytest.raises(pg.InvalidArgumentError, match="queue="):
        launch(x, y, 1, queue=stream)
