"""The SIMT dialect, against NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import pyacl_gather as pg

pytestmark = pytest.mark.dav_3510

PURE = r"""
#include "simt_api/asc_simt.h"
#include "simt_api/asc_fp16.h"

__aicore__ inline uint32_t flat(dim3 at, dim3 shape) {
  return (at.z * shape.y + at.y) * shape.x + at.x;
}

__global__ __launch_bounds__(2048) void coordinates(uint32_t* out, bool wait) {
  if (wait) asc_syncthreads();
  const uint32_t per_block = blockDim.x * blockDim.y * blockDim.z;
  out += 7 * (flat(blockIdx, gridDim) * per_block + flat(threadIdx, blockDim));
  const uint32_t values[] = {blockIdx.z,  blockIdx.y,  blockIdx.x,        threadIdx.z,
                             threadIdx.y, threadIdx.x, uint32_t(laneid())};
  for (uint32_t value : values) *out++ = value;
}

struct Names { int block_num, threadIdx; };
__global__ void own_names(int* out) {
  Names names{3, int(threadIdx.x)};
  const int blockIdx = 100;
  out[names.threadIdx] = blockIdx + names.block_num * names.threadIdx;
}

template <int N>
__global__ __launch_bounds__(N) void block_sums(const int* x, int* out) {
  __ubuf__ int partial[N];
  partial[threadIdx.x] = x[blockIdx.x * N + threadIdx.x];
  for (uint32_t step = N / 2; step; step /= 2) {
    asc_syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

__ubuf__ int at_file_scope[64];
extern __ubuf__ int dynamic_at_file_scope[];
__aicore__ inline int* in_helper() {
  static __ubuf__ int array[64];
  return array;
}

__global__ void every_array(int* out, uint64_t* alignment) {
  const int t = threadIdx.x, other = 63 - t;
  extern __ubuf__ int dynamic[];
  __ubuf__ __align__(256) int square[8][8], line[64];
  __ubuf__ int* pointer = line;
  __ubuf__ int scalar;
  if (t < 64) {
    __ubuf__ int inner[64];
    int* arrays[] = {at_file_scope, in_helper(), dynamic, square[0], pointer, inner};
    out += (blockIdx.x * 64 + t) * 8;
    out[7] = 0;
    for (int i = 0; i < 6; ++i) {
      out[7] += arrays[i][t];
      arrays[i][t] = 1000 * blockIdx.x + 100 * i + t;
    }
    if (t == 5) scalar = sizeof square;
    asc_syncthreads();
    arrays[2] = dynamic_at_file_scope;
    for (int i = 0; i < 6; ++i) out[i] = arrays[i][other];
    out[6] = scalar;
    *alignment = uint64_t(square) % 256 + uint64_t(inner) % 32 + uint64_t(dynamic) % 32;
  }
}

__global__ void atomics(const uint32_t* x, uint32_t* out, float* real, half* small, int64_t* wide) {
  __ubuf__ uint32_t count[1];
  if (threadIdx.x == 0) count[0] = 0;
  asc_syncthreads();
  const uint32_t value = x[blockIdx.x * blockDim.x + threadIdx.x];
  asc_atomic_add(out, value);
  asc_atomic_sub(out + 1, value);
  asc_atomic_max(out + 2, value);
  asc_atomic_min(out + 3, value);
  asc_atomic_and(out + 4, value | 0xff00);
  asc_atomic_or(out + 5, value & 0xff0);
  asc_atomic_xor(out + 6, value);
  asc_atomic_inc(out + 7, 999);
  asc_atomic_dec(out + 8, 999);
  asc_atomic_add(out + 9, asc_atomic_cas(out + 10, 7, 8) == 7);
  asc_atomic_add(out + 11, asc_atomic_exch(out + 12, 1));
  asc_atomic_add(out + 13, asc_atomic_add(count, 1));
  asc_atomic_add(real, value % 16);
  asc_atomic_max(small, half(value % 1000));
  asc_atomic_add(wide, value);
}

__global__ void warps(const int* x, int* out, int n, int width) {
  const int v = x[threadIdx.x];
  const int results[] = {
      asc_shfl(v, n, width),   asc_shfl_up(v, n, width),  asc_shfl_down(v, n, width),
      asc_shfl_xor(v, n % width, width), asc_reduce_add(v), asc_reduce_max(v), asc_reduce_min(v),
      __popc(asc_ballot(v > 0) & lanemask_lt()), asc_all(v > -90), asc_any(v > 90)};
  for (int i = 0; i < 10; ++i) out[i * blockDim.x + threadIdx.x] = results[i];
}

__aicore__ inline uint32_t company() { return asc_activemask(); }

__global__ void divergence(uint32_t* out) {
  const int lane = laneid();
  out += 8 * threadIdx.x;
  if (lane == 31) return;
  if (lane % 2) out[0] = company(); else out[0] = company();
  out[1] = company();
  out[2] = out[3] = out[4] = out[5] = 0;
  for (int round = 0; round < 3; ++round) {
    out[2] += __popc(asc_activemask());
    if (lane < 4) out[3] += __popc(asc_activemask());
  }
#pragma unroll
  for (int round = 0; round < lane % 4; ++round) out[4] += __popc(company());
  int left = lane;
  while (asc_any(left > 0)) {
    if (left > 0) left -= asc_shfl(1, lane);
    ++out[5];
  }
  do out[6] = asc_activemask(); while (++left < lane / 16 * 2);
  out[7] = asc_activemask();
}

struct Count {
  __aicore__ int operator()(int v) const { return asc_reduce_add(v); }
  static constexpr int sum(int v) { return v; }
  static constexpr int twice(int v) { return 2 * sum(v); }
};
__aicore__ inline int sum(int v) { return asc_reduce_add(v); }
template <class F> __aicore__ int apply(const F& f) { return f(1); }

__global__ void expressions(int* out) {
  const bool few = laneid() < 8;
  constexpr int one = Count::twice(Count::sum(1)) / 2;
  Count count;
  out += 8 * threadIdx.x;
  out[0] = asc_reduce_add(few ? asc_shfl(one, 0) : 1);
  out[1] = __popc(asc_ballot(!few || asc_any(1)));
  out[2] = sum(few ? sum(laneid() < 2 ? sum(1) : 0) : 0);
  out[3] = few ? count(1) : 0;
  out[4] = count(1);
  out[5] = few ? apply(count) : 0;
  out[6] = Count{}(1);
  out[7] = (few ? sum(1) : 0) + sum(1);
}

using UbPointer = __ubuf__ int*;
typedef __ubuf__ int (*UbRows)[8], *UbInts;
struct View {
  __aicore__ __ubuf__ int* get() const { return data; }
  UbPointer data, spare;
  __ubuf__ int* end;
};

__global__ void captures(int* out) {
  __ubuf__ int shared[64];
  const View view{shared, UbInts(shared), *UbRows(shared)};
  const auto get = [=](int i) { return [=] { return shared[i]; }(); };
  const auto hidden = [=](const int* shared) { return shared[threadIdx.x]; };
  view.get()[threadIdx.x] = threadIdx.x;
  asc_syncthreads();
  out[threadIdx.x] = 100 * get(63 - threadIdx.x) + hidden(view.end);
}

__global__ void math(const float* x, float* out) {
  const float v = x[threadIdx.x];
  float sine, cosine;
  sincosf(v, &sine, &cosine);
  const float results[] = {expf(v), rsqrtf(v), sine, cosine, sinpif(v), min(v, 2), hsqrt(half(v))};
  for (int i = 0; i < 7; ++i) out[i * blockDim.x + threadIdx.x] = results[i];
}
"""

HYBRID = r"""
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
using namespace AscendC;

template <class T>
__simt_vf__ __aicore__ LAUNCH_BOUND(2048) inline void stage(__gm__ const T* x, __ubuf__ T* ub) {
  const uint32_t t = Simt::GetThreadIdx<1>() * Simt::GetThreadNum() + Simt::GetThreadIdx();
  ub[t] = x[Simt::GetBlockIdx() * 2048 + t];
}

__simt_vf__ inline void reverse(__ubuf__ float* ub, __gm__ float* out) {
  const float mine = ub[2047 - threadIdx.x];
  Simt::ThreadBarrier();
  out[blockIdx.x * blockDim.x + threadIdx.x] = mine + gridDim.x;
}

extern "C" __global__ __attribute__((aiv)) void hybrid(__gm__ const float* x, __gm__ float* out) {
  __ubuf__ float ub[2048];
  Simt::VF_CALL<stage<float>>(Simt::Dim3{64, 32}, x, ub);
  ub[2047] = block_num * 10 + block_idx;
  asc_vf_call<reverse>(dim3(100), ub, out);
}
"""


@pytest.fixture
def module(runtime):
    return pg.compile_source(PURE)


def integers(shape, low=-100, high=100, dtype="i4"):
    return np.random.default_rng(0).integers(low, high, shape).astype(dtype)


@pytest.mark.parametrize("wait", [False, True])
@pytest.mark.parametrize(
    ("grid", "block"), [((3, 2, 2), (5, 3, 4)), ((70, 1, 1), (2048, 1, 1)), ((1, 1, 3), (1, 33, 1))]
)
def test_every_thread_of_a_grid_runs_with_its_own_coordinates(module, grid, block, wait):
    shape = (*grid[::-1], *block[::-1])
    out = pg.empty((*shape, 7), "u4")
    module.kernel("coordinates")(out, wait, blocks=grid, threads=block)
    lanes = np.broadcast_to(np.arange(np.prod(block)).reshape(block[::-1]) % 32, shape)
    assert_array_equal(out.numpy(), np.stack([*np.indices(shape), lanes], axis=-1))


def test_the_names_of_built_ins_are_free_for_fields_and_locals(module):
    out = pg.empty(4, "i4")
    module.kernel("own_names")(out, blocks=1, threads=4)
    assert out.numpy().tolist() == [100, 103, 106, 109]


def test_barriers_order_a_reduction_in_shared_memory(module):
    x, out = integers((9, 2048)), pg.empty(9, "i4")
    module.kernel("block_sums<2048>")(pg.asarray(x), out, blocks=9, threads=2048)
    assert_array_equal(out.numpy(), x.sum(axis=1))


def test_each_kind_of_ub_array_is_shared_by_a_block_and_starts_poisoned(module):
    out, alignment = pg.empty((20, 64, 8), "i4"), pg.empty(1, "u8")
    module.kernel("every_array")(out, alignment, blocks=20, threads=64, dynamic_ub=256)
    block, thread, array = np.indices((20, 64, 6))
    assert_array_equal(out.numpy()[..., :6], 1000 * block + 100 * array + 63 - thread)
    assert_array_equal(out.numpy()[..., 6:], np.broadcast_to([256, -6], (20, 64, 2)))
    assert alignment.numpy() == 0


def test_atomics_lose_no_update_between_blocks(module):
    blocks, threads = 200, 128
    count = blocks * threads
    x = integers(count, 1, 2**32, "u4")
    out = pg.asarray(np.array([0, 0, 0, 2**32 - 1, 2**32 - 1, 0, 0, 0, 0, 0, 7, 0, 0, 0], "u4"))
    real, small, wide = pg.zeros(1, "f4"), pg.zeros(1, "f2"), pg.zeros(1, "i8")
    module.kernel("atomics")(pg.asarray(x), out, real, small, wide, blocks=blocks, threads=threads)
    total = int(x.sum(dtype="i8"))
    assert out.numpy().tolist() == [
        *(total % 2**32, -total % 2**32, x.max(), x.min()),
        *(0xFF00, 0xFF0, np.bitwise_xor.reduce(x), count % 1000, -count % 1000),
        *(1, 8, count - 1, 1, blocks * sum(range(threads))),
    ]
    assert (real.numpy(), small.numpy(), wide.numpy()) == ((x % 16).sum(), 999, total)


def test_warp_functions_agree_with_numpy(module):
    x, out = integers((3, 32)), pg.empty((10, 3, 32), "i4")
    kernel, on_device, lane = module.kernel("warps"), pg.asarray(x), np.arange(32)

    @given(st.integers(0, 40), st.sampled_from([1, 2, 4, 8, 16, 32]))
    def check(n, width):
        kernel(on_device, out, n, width, blocks=1, threads=96)
        place = lane % width
        expected = [
            x[:, lane - place + n % width],
            x[:, np.where(place >= n, lane - n, lane)],
            x[:, np.where(place + n < width, lane + n, lane)],
            x[:, lane ^ n % width],
            *(reduce(x, axis=1, keepdims=True) for reduce in (np.sum, np.max, np.min)),
            np.cumsum(x > 0, axis=1) - (x > 0),
            (x > -90).all(axis=1, keepdims=True),
            (x > 90).any(axis=1, keepdims=True),
        ]
        assert_array_equal(out.numpy(), np.broadcast_arrays(*expected))

    check()


@pytest.mark.parametrize("threads", [32, 20])
def test_lanes_part_at_branches_and_loops_and_meet_after_them(module, threads):
    out = pg.empty((32, 8), "u4")
    module.kernel("divergence")(out, blocks=1, threads=threads)
    lanes = range(min(threads, 31))

    def mask(members):
        return sum(1 << lane for lane in members)

    for lane, row in zip(lanes, out.numpy().tolist(), strict=False):
        assert row == [
            mask(other for other in lanes if other % 2 == lane % 2),
            mask(lanes),
            3 * len(lanes),
            12 if lane < 4 else 0,
            sum(other % 4 > turn for turn in range(lane % 4) for other in lanes),
            lanes[-1],
            mask(lanes[16:] if lane >= 16 else lanes),
            mask(lanes),
        ]


def test_lanes_meet_in_nested_calls_and_in_function_objects(module):
    out = pg.empty((32, 8), "i4")
    module.kernel("expressions")(out, blocks=1, threads=32)
    assert out.numpy().tolist() == [[32, 32, 32, n, 32, n, 32, n + 32] for n in [8] * 8 + [0] * 24]


def test_lambdas_and_pointer_members_share_a_ub_array(module):
    out, thread = pg.empty(64, "i4"), np.arange(64)
    module.kernel("captures")(out, blocks=1, threads=64)
    assert_array_equal(out.numpy(), 100 * (63 - thread) + thread)


def test_math_agrees_with_numpy(module):
    x, out = np.linspace(0.1, 5, 50, dtype="f4"), pg.empty((7, 50), "f4")
    module.kernel("math")(pg.asarray(x), out, blocks=1, threads=50)
    x = x.astype("f8")
    expected = [np.exp(x), x**-0.5, np.sin(x), np.cos(x), np.sin(np.pi * x), np.minimum(x, 2)]
    assert_allclose(out.numpy(), [*expected, np.sqrt(x.astype("f2"))], rtol=1e-6, atol=1e-6)


def test_a_simd_kernel_shares_its_ub_with_its_vector_functions(runtime):
    x, out = integers((5, 2048), dtype="f4"), pg.empty((5, 100), "f4")
    pg.compile_source(HYBRID).kernel("hybrid")(pg.asarray(x), out, blocks=5)
    x[:, -1] = 50 + np.arange(5)
    assert_array_equal(out.numpy(), x[:, :-101:-1] + 5)
