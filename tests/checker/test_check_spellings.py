"""Correct C++ stays correct and clean under the checker, however it is spelled."""

import contextlib
import shutil

import numpy as np
import pytest
from check_support import A5

import pyacl_gather as pg

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.parametrize("soc", [A5]),
    pytest.mark.emulator,
]
# All use the names `stride` and `repeat`, which go into narrow parameters elsewhere in the file.
HEAD = """
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
using namespace AscendC;
__aicore__ inline void api(LocalTensor<float> x, uint8_t repeat, uint16_t stride) {
  Abs(x, x, 64, repeat, {1, 1, 8, 8});
  DataCopyParams params{1, 1, stride, 0};
}
struct Narrow { int v; __aicore__ void Bind(uint16_t stride) { v = stride; } };
struct Keeper { const int* kept; __aicore__ void Bind(const int& value) { kept = &value; } };
struct Pair { int a; uint16_t stride; };
template <class T, uint8_t repeat = 101> __aicore__ T plus(T a) { return a + repeat; }
constexpr int kLength = 128;
"""
SPELLINGS = {
    "int s = 1; Keeper k; k.Bind(s); s = n; *y = *k.kept;": 7,
    "int s = n; const int& stride = s; s *= 2; *y = stride;": 14,
    "int s[1] = {n}; auto&& repeat = s[0]; repeat += 5; *y = s[0];": 12,
    "*y = plus(n);": 108,
    "Pair p{.a = n, .stride = 200}; *y = p.a + p.stride;": 207,
    "enum class E { stride = 128 }; *y = int(E::stride);": 128,
    "*y = [stride = n + 1](int a) { return a * stride; }(2);": 16,
    "uint16_t stride = (uint16_t)n++; *y = stride + n;": 15,
    "uint16_t stride = n < 3 ? 1 : 200, repeat = n > 2 ? 101 : 1; *y = stride + repeat;": 301,
    "uint16_t stride; n > 3 ? stride = 100 + n : stride = 200; *y = stride;": 107,
    "DataCopyParams p{1, kLength, 0, 0}; *y = p.blockLen;": 128,
    "if (n > 9) goto done; int t[16]; t[0] = n; *y = t[0] + threadIdx.x; done:;": 7,
    "*y = 0; while (const unsigned long long v = n--) *y += v;": 28,
    "if (n > 9) if (n > 10) *y = n + 1; else *y = n + 2; else *y = n + 3;": 10,
    "switch (n) { case 6: case 7: ++n; case 8: *y = n * 2; break; default: *y = n + 1; }": 16,
    "int total = 504 + n; uint8_t repeat = total; if (total > 255) repeat = 255;"
    "LocalTensor<float> x(TPosition::VECCALC, 0, 128); Duplicate(x, 1.0f, 64);"
    "Abs(x[64], x, 64, repeat, {1, 1, 0, 0}); *y = repeat;": 255,
}


@pytest.mark.parametrize("compiler", ["c++", "clang++"])
def test_a_check_or_profile_changes_no_result(compiler, monkeypatch, capfd):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    monkeypatch.setenv("CXX", compiler)
    kernels = (
        f"__global__ __vector__ void use{at}(__gm__ int* y, int n) {{ {body} }}\n"
        for at, body in enumerate(SPELLINGS)
    )
    module = pg.compile_source(HEAD + "".join(kernels))
    assert "checks and profiles" not in capfd.readouterr().err
    for at, (body, expected) in enumerate(SPELLINGS.items()):
        for mode in (contextlib.nullcontext, pg.check, pg.profile):
            y = pg.zeros(1, np.int32)
            with mode():
                module.kernel(f"use{at}")(y, 7, blocks=1)
            assert y.item() == expected, (body, mode)


ROW_SUMS = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void sums(__gm__ float* x, __gm__ float* y) {
  GlobalTensor<float> rows;
  rows.SetGlobalBuffer(x);
  LocalTensor<float> row(TPosition::VECCALC, 0, 1024);
  for (int i = 0; i < 4; ++i) {
    DataCopy(row, rows[256 * i], 256);
    SetFlag<HardEvent::MTE2_V>(0);
    WaitFlag<HardEvent::MTE2_V>(0);
    ReduceSum(row[512], row, row[256], 256);
    y[i] = row.GetValue(512);
  }
}
"""


def test_a_scalar_that_waits_for_a_vector_also_follows_what_that_waited_for():
    rows, y = np.arange(1024, dtype=np.float32).reshape(4, 256), pg.empty(4)
    with pg.check():
        pg.compile_source(ROW_SUMS).kernel("sums")(pg.asarray(rows), y, blocks=1)
    assert y.numpy().tolist() == rows.sum(axis=1).tolist()


TWO_LOCKS = """
#include "simt_api/asc_simt.h"
__global__ void add(int32_t* locks, int32_t* sum) {
  while (asc_atomic_or(locks, 1) & 1) {}
  while (asc_atomic_cas(locks + 32, 0, 1)) {}
  sum[0] += 1;
  asc_threadfence();
  asc_atomic_exch(locks + 32, 0);
  sum[1] += 2;
  asc_threadfence();
  asc_atomic_and(locks, 0);
}
"""


def test_an_outer_lock_holds_after_the_inner_one_is_given_back():
    locks, total = pg.zeros(64, np.int32), pg.zeros(2, np.int32)
    with pg.check():
        pg.compile_source(TWO_LOCKS).kernel("add")(locks, total, blocks=5, threads=1)
    assert total.numpy().tolist() == [5, 10]
