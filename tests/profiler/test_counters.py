"""The profiler's counters against plain counting."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from profile_support import profiled
from support import run_python

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]
A2, A5 = "Ascend910B1", "Ascend950PR_9579"
on_a2, on_a5 = (pytest.mark.parametrize("soc", [soc]) for soc in (A2, A5))

VECTOR = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void use(__gm__ float* data, uint32_t gap, uint16_t stride) {
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(data + 4096 * GetBlockIdx());
  LocalTensor<float> x(TPosition::VECCALC, 0, 2048), y(TPosition::VECCALC, gap, 256);
  LocalTensor<float> z(TPosition::VECCALC, 65536, 256);
  DataCopyPad(x, gm, {3, 40, 24, 0, 0}, {});
  SetFlag<HardEvent::MTE2_V>(2);
  WaitFlag<HardEvent::MTE2_V>(2);
  Duplicate(x, 1.0f, 2048);
  Duplicate(y, 1.0f, 256);
  Add(z, x, y, 256);
  Abs(z, x, 64, 2, {1, stride, 8, 8});
  Abs(z, x, 5, 3, {1, 1, 8, 8});
  PipeBarrier<PIPE_ALL>();
  for (int64_t i = 0; i <= GetBlockIdx(); ++i) gm.SetValue(100 + i, z.GetValue(i));
  DataCopy(gm[1024], z, 256);
}
"""
THREADS = """
#include "simt_api/asc_simt.h"
__global__ void gather(const float* x, const int32_t* index, float* y, int32_t count) {
  for (int32_t i = threadIdx.x; i < count; i += blockDim.x) {
    const int32_t at = index[i];
    const float value = x[at];
    y[i] = value;
  }
}
__global__ void column(float* y, int32_t pitch) {
  __ubuf__ float tile[32 * 66];
  tile[threadIdx.x * pitch] = 1;
  y[threadIdx.x] = 0;
}
__global__ void count(int32_t* bins, int32_t size) { asc_atomic_add(bins + threadIdx.x % size, 1); }
__global__ void sums(const int32_t* x, int32_t* y) {
  int32_t sum = 0;
  for (uint32_t i = 0; i < 100 + 30 * (threadIdx.x % 32); ++i) sum += x[i];
  y[threadIdx.x] = asc_reduce_add(sum);
}
"""


def vector_launch(gap=8192 + 256, stride=1):
    use, data = pg.compile_source(VECTOR).kernel("use"), pg.ones(2 * 4096, np.float32)
    return profiled(lambda: use(data, gap, stride, blocks=2))


def threads_launch(name, *arguments, **shape):
    function = pg.compile_source(THREADS).kernel(name)
    return profiled(lambda: function(*arguments, **shape))


def at_line(launch, line):
    return next(each["counters"] for each in launch.by_line if each["line"] == line)


@pytest.mark.parametrize("soc", [A2, A5])
def test_copies_instructions_scalars_and_waits_are_counted():
    launch = vector_launch()
    for_each_block = {
        "aiv_mte2_instructions": 1,
        "mte2_bytes": 120,
        "mte2_bursts": 3,
        "mte3_bytes": 1024,
        "mte3_bursts": 1,
        "vector_instructions": 5,
        "vector_active_lanes": 2048 + 256 + 256 + 128 + 15,
        "vector_lanes": 2048 + 256 + 256 + 128 + 192,
        "ub_bank_conflicts": 0,
        "flag_waits": 1,
        "barriers": 1,
    }
    assert {name: launch.counters[name] / 2 for name in for_each_block} == for_each_block
    assert launch.counters["ub_peak_bytes"] == 65536 + 1024
    assert [block["scalar_gm_accesses"] for block in launch.by_block] == [1, 2]
    assert (at_line(launch, 9)["mte2_bytes"], at_line(launch, 18)["scalar_ub_accesses"]) == (240, 3)
    (wait,) = launch.waits
    assert (wait["from"], wait["to"], wait["id"], wait["count"]) == ("MTE2", "V", 2, 2)


@on_a2
@pytest.mark.parametrize(("stride", "turns"), [(1, 1), (2, 1), (4, 2), (8, 4), (16, 8)])
def test_blocks_in_one_bank_group_take_turns(stride, turns):
    launch = vector_launch(gap=8192, stride=stride)
    assert at_line(launch, 14)["ub_bank_conflicts"] == 2 * 4
    assert at_line(launch, 15)["ub_bank_conflicts"] == 2 * 2 * (turns - 1)


@on_a5
@settings(max_examples=15)
@given(st.integers(1, 30_000), st.sampled_from([1, 32, 50, 96]), st.integers(1, 5000))
def test_a_warps_transactions_are_its_distinct_lines(count, threads, size):
    index = np.random.default_rng(count).integers(size, size=count, dtype=np.int32)
    x, y = np.arange(1, size + 1, dtype=np.float32), pg.empty(count)
    arrays = pg.asarray(x), pg.asarray(index), y
    counters = at_line(threads_launch("gather", *arrays, count, blocks=1, threads=threads), 6)
    requests = [
        (index[start + first : start + min(first + 32, threads)], min(32, threads - first))
        for start in range(0, count, threads)
        for first in range(0, min(threads, count - start), 32)
    ]
    assert counters["simt_gm_requests"] == len(requests)
    assert counters["simt_gm_transactions"] == sum(len(set(each // 32)) for each, _ in requests)
    assert counters.get("simt_divergent_requests", 0) == sum(len(a) < b for a, b in requests)
    assert counters["simt_gm_bytes"] == 4 * count
    assert_array_equal(y.numpy(), x[index])


@on_a5
@pytest.mark.parametrize(("pitch", "turns"), [(1, 1), (2, 1), (4, 2), (32, 16), (34, 1), (64, 32)])
def test_lanes_in_one_subbank_take_turns(pitch, turns):
    launch = threads_launch("column", pg.empty(32), pitch, blocks=1, threads=32)
    assert launch.counters["ub_bank_conflicts"] == turns - 1


@on_a5
def test_atomics_are_counted_by_address_over_all_blocks():
    counters = threads_launch("count", pg.zeros(3, np.int32), 3, blocks=5, threads=64).counters
    assert (counters["gm_atomics"], counters["gm_atomics_on_one_address"]) == (320, 5 * 22)


@on_a5
def test_a_warp_function_waits_for_a_lane_that_the_profiler_has_paused():
    x, y = np.arange(1100, dtype=np.int32), pg.empty(64, np.int32)
    threads_launch("sums", pg.asarray(x), y, blocks=1, threads=64)
    assert y.tolist() == [sum(x[: 100 + 30 * lane].sum() for lane in range(32))] * 64


@on_a5
def test_results_do_not_depend_on_the_host():
    code = f"""
        import numpy as np, pyacl_gather as pg
        use = pg.compile_source({VECTOR!r}).kernel("use")
        gather = pg.compile_source({THREADS!r}).kernel("gather")
        x, index = pg.ones(200 * 4096, "f4"), pg.asarray(np.arange(9000, dtype="i4") * 37)
        y = pg.empty(9000)
        with pg.profile() as report:
            use(x, 8192, 4, blocks=200)
            gather(x, index, y, 9000, blocks=70, threads=96)
        print([vars(each) for each in report.launches])
    """
    variables = {"PYACL_GATHER_SOC": A5, "PYACL_GATHER_CHECK": 0}
    runs = {run_python(code, PYACL_GATHER_THREADS=n, **variables).stdout for n in (1, 2, 7)}
    assert len(runs) == 1 and "estimate_us" in runs.pop()


SAME_WORK = [
    ("if (n > 9) v = powf(v, v);", "if (n > 9) { v = powf(v, v); }"),
    ("if (n < 9) v += 1; else v = sinf(v);", "if (n < 9) { v += 1; } else { v = sinf(v); }"),
    ("for (int k : four) v = sinf(v) + k;", "for (int k : four) { v = sinf(v) + k; }"),
    (
        "auto f = [](float a) -> float { return sinf(a); }; for (int k : four) { v = f(v); }",
        "auto f = [](float a) { return sinf(a); }; for (int k : four) { v = f(v); }",
    ),
    ("v += n / kWidth + n % (kWidth * 2);", "v += n / 128 + n % 256 * 2;"),
    ("switch (n) { case 7: v += 1; break; default: v = sinf(v); }", "v += 1;"),
]


@on_a5
def test_the_count_of_operations_does_not_depend_on_spelling():
    source = '#include "simt_api/asc_simt.h"\nconstexpr int kWidth = 128;\n' + "".join(
        f"__global__ void use{at}_{side}(float* y, int n) {{"
        f"float v = *y; int four[] = {{1, 2, 3, 4}}; {body} *y = v; }}\n"
        for at, pair in enumerate(SAME_WORK)
        for side, body in enumerate(pair)
    )
    module, y = pg.compile_source(source), pg.zeros(1)
    for at, pair in enumerate(SAME_WORK):
        with pg.profile() as report:
            for side in (0, 1):
                module.kernel(f"use{at}_{side}")(y, 7, blocks=1, threads=1)
        first, second = (launch.roofline["operations"] for launch in report.launches)
        assert first == second > 0, pair
