"""Signatures as the compiler sees them drive what a launch accepts."""

import ctypes
import gc
import re
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pyacl_gather as pg

pytestmark = pytest.mark.dav_3510

SOURCE = """
#include "simt_api/asc_simt.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_bf16.h"
#include "utils/debug/asc_assert.h"

#define FIELD(type, name) type name##_value
#define FILL(name, type) __global__ void fill_##name(type* out, type value) { *out = value; }
typedef uint16_t Small;
using Input = const float*;
enum class Mode : int8_t { kOff, kOn };

namespace geometry {
struct Span { Small begin; int64_t end; };
struct Base { bool flag; };
struct Job : Base {
  static constexpr int kSpans = 2;
  Span spans[kSpans];
  FIELD(half, scale);
  Mode mode;
  int16_t grid[2][3];
  const float* __restrict source;
  float* targets[2];
  __aicore__ int64_t last() const { return spans[1].end; }
};

__global__ void run(Job job, int64_t* seen) {
  seen[0] = job.flag;
  seen[1] = job.spans[0].begin;
  seen[2] = job.last();
  seen[3] = int(job.mode);
  seen[4] = job.grid[1][2];
  seen[5] = job.targets[0] == nullptr;
  *job.targets[1] = *job.source * float(job.scale_value);
}
}

struct __attribute__((packed)) Packed { uint8_t tag; uint32_t value; };
struct alignas(64) Wide { uint32_t value; };
struct Bits { uint8_t first; uint8_t low : 3; uint32_t last; };
union Either { uint32_t whole; uint8_t bytes[4]; };

__global__ void layouts(uint32_t* out, Packed packed, Wide wide, Bits bits, Either either) {
  out[0] = packed.value, out[1] = wide.value, out[2] = bits.low, out[3] = either.bytes[1];
}

FILL(int8, int8_t) FILL(uint16, Small) FILL(int32, int) FILL(uint64, unsigned long long)
FILL(int64, int64_t) FILL(bool, bool) FILL(float16, half) FILL(bfloat16, bfloat16_t)
FILL(float32, float)

extern "C" __global__ void axpy(Input x, float* __restrict__ y, float a, uint32_t n) {
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    y[i] += a * x[i];
  }
}

__global__ void first_bytes(uint8_t* a, const void* b, const Packed* c, uint8_t* out) {
  out[0] = a ? *a : 99, out[1] = *(const uint8_t*)b, out[2] = c->tag;
}

__global__ __launch_bounds__(2 * 1024) void shape(uint32_t* out) {
  out[0] = gridDim.x, out[1] = gridDim.y, out[2] = gridDim.z;
  out[3] = blockDim.x, out[4] = blockDim.y, out[5] = blockDim.z;
}

__global__ void copy_if(uint8_t* from, uint8_t* to, bool healthy) {
  assert(healthy);
  to[threadIdx.x] = from[threadIdx.x];
}

__global__ void nothing() {}

#ifdef NEVER_DEFINED
__global__ void absent() {}
#endif
"""


@pytest.fixture(scope="module")
def module():
    with pg.init():
        return pg.compile_source(SOURCE, options=["-Wall", "-Wextra", "-Werror"])


@pytest.fixture
def one(module, runtime):
    """Launches a kernel with one thread."""
    return lambda name, *args, **more: module.kernel(name)(*args, blocks=1, threads=1, **more)


def floats(*values, **options):
    return pg.asarray(np.array(values, np.float32), **options)


def job(**changes):
    return {
        "flag": True,
        "spans": [{"begin": 65535, "end": 1}, (2, -(2**40))],
        "scale_value": 1.5,
        "mode": 1,
        "grid": np.arange(6).reshape(2, 3) - 9,
        "source": None,
        "targets": [None, None],
        **changes,
    }


def test_a_kernel_gives_numpys_result_on_views(module, stream):
    x, y = np.arange(1000, dtype="f4"), np.arange(1010, dtype="f4") * 2
    device_y = pg.asarray(y)
    axpy = module.kernel("axpy")
    axpy(pg.asarray(x), device_y[7:1007], 0.5, 1000, blocks=3, threads=64, stream=stream)
    y[7:1007] += 0.5 * x
    assert_array_equal(device_y.numpy(), y)


@given(data=st.data(), name=st.sampled_from(["int8", "uint16", "int32", "int64", "uint64"]))
def test_integers_arrive_or_are_refused(one, data, name):
    low, high = np.iinfo(name).min, np.iinfo(name).max
    value = data.draw(st.sampled_from([low - 1, low, high, high + 1]) | st.integers(low, high))
    out = pg.zeros(1, name)
    if low <= value <= high:
        one(f"fill_{name}", out, value)
        assert out.numpy().item() == value
    else:
        with pytest.raises(pg.InvalidArgumentError, match=f"value is {value}, .* not fit {name}"):
            one(f"fill_{name}", out, value)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32])
@pytest.mark.parametrize("value", [0.1, -3, np.float32(2.5), ml_dtypes.bfloat16(7), float("inf")])
def test_floats_are_rounded_as_numpy_does(one, dtype, value):
    out = pg.zeros(1, dtype)
    one(f"fill_{np.dtype(dtype).name}", out, value)
    assert out.numpy()[0] == dtype(float(value))


@pytest.mark.parametrize(
    ("dtype", "value", "message"),
    [
        ("float16", 1e5, "value is 100000.0, which does not fit float16"),
        ("float32", 10**400, "does not fit float32"),
        ("float32", "1", "value is '1'; pass a number"),
        ("int32", 1.0, "value is 1.0; pass an integer"),
        ("int32", True, "value is True; pass an integer"),
        ("bool", 2, "value is 2, which does not fit bool"),
    ],
)
def test_wrong_scalars_are_refused(one, dtype, value, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        one(f"fill_{dtype}", pg.zeros(1, dtype), value)


@pytest.mark.two_devices
@pytest.mark.parametrize(
    ("make_x", "message"),
    [
        (lambda: np.ones(2, "f4"), r"axpy: x is a host array .* asarray\(x\)"),
        (lambda: pg.pinned_empty(2), "x is a host array"),
        (lambda: pg.zeros(2, "i4"), "x is an array of int32, but the parameter points to float32"),
        (lambda: pg.zeros(4, "f4")[::2], "x is not contiguous"),
        (lambda: pg.zeros((2, 2), "f4").T, "x is not contiguous"),
        (lambda: floats(1).broadcast_to(2), "x is not contiguous"),
        (lambda: 4096, "x is 4096, but the parameter is a pointer"),
        (lambda: floats(1, 1, device=1), "x is on device 1, but y is on device 0"),
    ],
)
def test_wrong_arrays_are_refused_before_the_launch(one, make_x, message):
    y = floats(5, 6)
    with pytest.raises(pg.InvalidArgumentError, match=message):
        one("axpy", make_x(), y, 1.0, 2)
    assert_array_equal(y.numpy(), [5, 6])


def test_a_wrong_count_lists_the_parameters(one):
    with pytest.raises(TypeError, match=r"takes 4 arguments \(x, y, a, n\), but got 3; n missing"):
        one("axpy", None, None, 1)


@pytest.mark.two_devices
def test_launches_follow_their_arrays_device(one):
    y = floats(1, device=1)
    one("axpy", floats(2, device=1), y, 3, 1)
    assert y.numpy() == 7
    with pytest.raises(pg.InvalidArgumentError, match="stream is on device 0"):
        one("axpy", y, y, 3, 1, stream=pg.Stream())


def test_untyped_pointers_take_anything(one):
    out, wide = pg.zeros(3, "u1"), pg.asarray(np.array([0x0102, 0x0304], "i8"))
    one("first_bytes", None, wide, wide[1:], out)
    assert_array_equal(out.numpy(), [99, 2, 4])
    buffer = pg.DeviceBuffer(8)
    one("fill_int64", buffer, 5)
    one("first_bytes", buffer, ctypes.c_void_p(wide.ptr + 1), buffer, out)
    assert_array_equal(out.numpy(), [5, 1, 5])


def test_a_struct_passes_as_a_dict(one):
    seen, target = pg.zeros(6, "i8"), floats(0)
    one("geometry::run", job(source=floats(4), targets=[None, target]), seen)
    assert_array_equal(seen.numpy(), [1, 65535, -(2**40), 1, -4, 1])
    assert target.numpy() == 6


@pytest.mark.emulator
def test_a_record_keeps_the_arrays_that_it_points_to(module, one, stream):
    seen, source, target = pg.zeros(6, "i8"), floats(4), floats(0)
    record = np.zeros((), module.struct("geometry::Job"))
    record["scale_value"], record["source"], record["targets"][1] = 2, source.ptr, target.ptr
    with pg.emulator.paused(stream):
        one("run", record, seen, stream=stream)
        del source
        floats(-1)  # Would take the place of a block freed too early.
    assert target.numpy() == 8


@pytest.mark.two_devices
def test_a_records_pointers_are_checked_like_others(module, one):
    record, seen = np.zeros((), module.struct("geometry::Job")), pg.zeros(6, "i8")
    source, near, far = floats(4), floats(0), floats(0, device=1)
    record["source"] = source.ptr
    for host in (np.zeros(1, "f4"), pg.pinned_empty(1)):
        record["targets"][1] = host.ctypes.data
        with pytest.raises(pg.InvalidArgumentError, match=r"job.targets\[1\] is 0x.* no open"):
            one("run", record, seen)
    record["targets"][1] = far.ptr
    with pytest.raises(pg.InvalidArgumentError, match=r"job.targets\[1\] is on device 1"):
        one("run", record, seen)
    record["targets"] = near.ptr + 4, near.ptr  # The end of an array is a pointer too.
    one("run", record, seen)


@pytest.mark.emulator
def test_a_fault_marks_what_a_record_points_to(module, one):
    record, seen = np.zeros((), module.struct("geometry::Job")), pg.zeros(6, "i8")
    source, target = floats(4), floats(7, 0)
    record["scale_value"], record["source"], record["targets"][1] = 2, source.ptr, target[1:].ptr
    pg.Device().synchronize()
    one("run", record, seen)
    one("copy_if", None, None, False)
    with pytest.raises(pg.DeviceFault):
        pg.Device().synchronize()
    with pytest.raises(pg.DeviceFault):
        target.numpy()
    assert (source.numpy(), target[:1].numpy()) == (4, 7)
    one("run", record, seen)
    assert_array_equal(target.numpy(), [7, 8])


def test_struct_gives_the_layout_of_a_c_compiler(module, runtime):
    span = np.dtype([("begin", "u2"), ("end", "i8")], align=True)
    fields = [("flag", "?"), ("spans", span, 2), ("scale_value", "f2"), ("mode", "i1")]
    fields += [("grid", "i2", (2, 3)), ("source", "u8"), ("targets", "u8", 2)]
    assert module.struct("geometry::Job") == np.dtype(fields, align=True)
    assert module.struct("Packed") == np.dtype([("tag", "u1"), ("value", "u4")])
    with pytest.raises(pg.InvalidArgumentError, match="no struct Missing"):
        module.struct("Missing")


def test_unusual_layouts(one):
    out = pg.zeros(4, "u4")
    one("layouts", out, (1, 2**31), {"value": 7}, b"\0\5" + bytes(6), bytes([1, 2, 3, 4]))
    assert_array_equal(out.numpy(), [2**31, 7, 5, 2])
    with pytest.raises(pg.InvalidArgumentError, match="bit-fields; pass its 8 bytes"):
        one("layouts", out, (1, 2), {"value": 7}, {"first": 1, "last": 2}, bytes(4))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"extra": 1}, "job has the unknown field 'extra'"),
        ({"spans": [(0, 0), {"begin": 0}]}, "job.spans[1] lacks the field 'end'"),
        ({"spans": [(0, 0)]}, "job.spans has 1 values; pass 2"),
        ({"spans": [(-1, 0), (0, 0)]}, "job.spans[0].begin is -1"),
        ({"targets": [None, np.ones(1, "f4")]}, "job.targets[1] is a host array"),
    ],
)
def test_wrong_fields_are_named(one, changes, message):
    with pytest.raises(pg.InvalidArgumentError, match=re.escape(message)):
        one("run", job(**changes), None)


def test_blocks_and_threads_have_three_dimensions(module, runtime):
    out = pg.zeros(6, "u4")
    module.kernel("shape")(out, blocks=(2, np.int64(3)), threads=[16, 32, 4])
    assert_array_equal(out.numpy(), [2, 3, 1, 16, 32, 4])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"blocks": 0}, "blocks is 0; pass from 1 to 65535"),
        ({"blocks": (256, 256)}, r"blocks is \(256, 256\)"),
        ({"blocks": (1, 1, 1, 1)}, "up to three"),
        ({"blocks": 1.0}, "blocks is 1.0"),
        ({"threads": None}, "pass threads="),
        ({"threads": (-1, -1)}, "threads is"),
        ({"threads": 1025}, "threads is 1025.*__launch_bounds__ is 1024"),
        ({"dynamic_ub": -1}, "dynamic_ub is -1"),
        ({"dynamic_ub": 2**20}, "107000"),
        ({"stream": 0}, "stream is 0"),
    ],
)
def test_wrong_launch_shapes_are_refused(module, runtime, changes, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        module.kernel("nothing")(**{"blocks": 1, "threads": 1, **changes})
    module.kernel("nothing")(blocks=1, threads=1024)
    pg.Device().synchronize()


def test_an_unknown_name_lists_the_kernels(module, runtime):
    with pytest.raises(pg.InvalidArgumentError, match=r"no __global__ function absent .* axpy"):
        module.kernel("absent")


@pytest.mark.emulator
def test_a_launch_outlives_its_module_and_arrays(module, stream):
    y = floats(1)
    with pg.emulator.paused(stream):
        with pg.compile_source(SOURCE, options=["-Wall", "-Wextra", "-Werror"]) as own:
            axpy = own.kernel("axpy")
            axpy(floats(2), y, 3, 1, blocks=1, threads=1, stream=stream)
        own.close()
        with pytest.raises(pg.ClosedError):
            axpy(y, y, 3, 1, blocks=1, threads=1)
        del own, axpy
        gc.collect()
        floats(-1)  # Would take the place of a block freed too early.
    assert y.numpy() == 7


@pytest.mark.emulator
def test_a_fault_names_the_launch_and_marks_what_it_may_have_written(one):
    constant, source, target = floats(1), pg.asarray(np.array([3], "u1")), pg.zeros(1, "u1")
    spoiled = floats(0)
    one("axpy", constant, spoiled, 1, 1)
    one("copy_if", source, target, False)
    with pytest.raises(pg.DeviceFault, match=r"copy_if, queued at test_launch_arguments.py:\d+"):
        pg.Device().synchronize()

    assert constant.numpy() == 1
    with pytest.raises(pg.DeviceFault):
        target.numpy()
    with pytest.raises(pg.DeviceFault):
        one("axpy", spoiled, constant, 1, 1)
    one("copy_if", source, target, True)
    assert (source.numpy(), target.numpy()) == (3, 3)


@pytest.mark.parametrize("soc", ["Ascend910B1"])
def test_a_module_is_refused_on_another_architecture(module, runtime):
    with pytest.raises(pg.UnsupportedError, match="dav-3510, but Ascend910B1 is dav-2201"):
        module.kernel("nothing")


def test_threads_share_a_kernel_and_a_stream(module, stream):
    x, y, axpy = floats(1), floats(0), module.kernel("axpy")
    with ThreadPoolExecutor(4) as pool:
        launches = range(1, 2001)
        list(pool.map(lambda a: axpy(x, y, a, 1, blocks=1, threads=1, stream=stream), launches))
    assert y.numpy() == sum(launches)
