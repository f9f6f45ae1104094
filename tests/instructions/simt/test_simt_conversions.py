"""Every conversion of SIMT code, against exact arithmetic."""

import functools
import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from simd_support import BF16, compile_errors

import pyacl_gather as pg

pytestmark = pytest.mark.dav_3510

FLOATS = {"float": ("float", "f4"), "half": ("half", "f2"), "bfloat16": ("bfloat16_t", BF16)}
INTEGERS = {"int": ("int", "i4"), "uint": ("unsigned", "u4")}
INTEGERS |= {"ll": ("long long", "i8"), "ull": ("unsigned long long", "u8")}
TYPES = FLOATS | INTEGERS
HALF = Fraction(1, 2)
MODES = {
    "rn": round,
    "rz": math.trunc,
    "rd": math.floor,
    "ru": math.ceil,
    "rna": lambda x: math.trunc(x + (HALF if x > 0 else -HALF)),
    "ro": lambda x: math.floor(x) | (x != math.floor(x)),
}
WIDENINGS = [("half", "float"), ("bfloat16", "float")]
PAIRS = [(a, b) for a in TYPES for b in TYPES if {a, b} & set(FLOATS) and (a, b) not in WIDENINGS]
SATURATING = [("float", "half"), ("float", "bfloat16"), ("bfloat16", "half")]
SATURATING += [("int", "half"), ("uint", "half")]


def modes_of(pair):
    return list(MODES)[: 6 if pair == ("float", "half") else 5]


def row(at, pair, end=""):
    calls = ", ".join(f"__{pair[0]}2{pair[1]}_{mode}{end}(value)" for mode in modes_of(pair))
    return f"CASE({at}, {TYPES[pair[0]][0]}, {TYPES[pair[1]][0]}, {calls})"


SOURCE = """
#include "kernel_operator.h"
#include "simt_api/asc_fp8.h"
#define CASE(at, From, To, ...) case at: { \\
    const From value = ((const From*)x)[i]; \\
    const To results[] = {__VA_ARGS__}; \\
    To* own = (To*)out + i * (sizeof results / sizeof(To)); \\
    for (To result : results) *own++ = result; \\
  } break;
#define ALL(f, end) f##_rn##end(value), f##_rz##end(value), f##_rd##end(value), \\
    f##_ru##end(value), f##_rna##end(value)
#define FP8(how, format) __asc_cvt_float2_to_fp8x2(value, how, format)
using namespace AscendC;

__simt_vf__ inline void each(__gm__ uint8_t* x, __gm__ uint8_t* out, int which) {
  const int i = threadIdx.x;
  switch (which) {
    ROWS
    CASE(200, float2, half2, ALL(__float22half2, ), __float22half2_ro(value))
    CASE(201, float2, bfloat16x2_t, ALL(__float22bfloat162, ))
    CASE(202, float2, half2, ALL(__float22half2, _sat), __float22half2_ro_sat(value))
    CASE(203, float2, bfloat16x2_t, ALL(__float22bfloat162, _sat))
    CASE(204, float2, uint16_t, FP8(__ASC_NOSAT, __ASC_E4M3), FP8(__ASC_NOSAT, __ASC_E5M2),
         FP8(__ASC_SATFINITE, __ASC_E4M3), FP8(__ASC_SATFINITE, __ASC_E5M2))
    CASE(205, float8_e4m3x2_t, float2, __e4m3x22float2(value))
    CASE(206, float8_e5m2x2_t, float2, __e5m2x22float2(value))
    CASE(207, float2, float2, __hif822float2(__float22hif82_rna(value)),
         __half22float2(__hif822half2(__half22hif82_rna_sat(__float22half2_rn(value)))))
    CASE(208, float, half, Simt::Cast<half, float, RoundMode::CAST_ZERO>(value),
         Simt::Cast<half, float, RoundMode::CAST_EVEN, Simt::SatMode::SAT>(value))
    CASE(209, half, half, __hadd(value, value), hlog(value))
  }
}

__global__ __vector__ void run(__gm__ uint8_t* x, __gm__ uint8_t* out, int which, int count,
                               int control) {
  if (control == 1) SetCtrlSpr<60, 60>(0);
  if (control == 2) SetCtrlSpr<48, 48>(0);
  asc_vf_call<each>(dim3(count), x, out, which);
}
""".replace(
    "ROWS",
    "\n".join(
        [row(at, pair) for at, pair in enumerate(PAIRS)]
        + [row(100 + at, pair, "_sat") for at, pair in enumerate(SATURATING)]
    ),
)
DEFAULT, BY_NAME, ALWAYS = range(3)


@functools.cache
def module():
    return pg.compile_source(SOURCE)


def run(which, x, dtype, results, control=DEFAULT):
    out = pg.empty(x.size * results * np.dtype(dtype).itemsize, "u1")
    source = pg.asarray(x.reshape(-1).view("u1"))
    with pg.check():
        module().kernel("run")(source, out, which, len(x), control, blocks=1)
    return out.numpy().view(dtype).reshape(len(x), results, *x.shape[1:])


def samples(name):
    dtype, rng = np.dtype(TYPES[name][1]), np.random.default_rng(1)
    if name in INTEGERS:
        limits = np.iinfo(dtype)
        edges = [0, 257, 259, 2049, 2051, 65505, 65520, 65536, 2**24 + 1, 2**24 + 3, limits.max]
        wide = rng.integers(limits.min, limits.max, 60, dtype)
        values = np.array([*edges, *(-x for x in edges if limits.min), limits.min], dtype)
        return np.concatenate([values, wide >> rng.integers(0, limits.bits, 60).astype(dtype)])
    edges = [0, 0.5, 1.5, 2.5, 1 + 2**-11, 1 + 2**-8, 3 * 2**-25, 65505, 65520, 65536, 2**31, 2**63]
    values = [*edges, 3.4e38, np.inf, np.nan, *2 ** rng.uniform(-26, 34, 45)]
    with np.errstate(over="ignore"):
        return np.array([*values, *np.negative(values)], "f4").astype(dtype)


def expected(value, source, target, mode, saturates=False):
    value = int(value) if source in INTEGERS else float(value)
    dtype = TYPES[target][1]
    if target in INTEGERS:
        limits = np.iinfo(dtype)
        whole = MODES[mode](Fraction(value)) if math.isfinite(value) else value
        return 0 if math.isnan(value) else min(max(whole, limits.min), limits.max)
    limits = ml_dtypes.finfo(dtype)
    if math.isfinite(value) and value:
        value = Fraction(value)
        exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
        step = (
            1 if source == target else Fraction(2) ** (max(exponent, limits.minexp) - limits.nmant)
        )
        value = float(MODES[mode](value / step) * step)
    if math.isnan(value):
        return 0 if saturates else value
    highest = float(limits.max)
    return (
        math.copysign(highest if saturates else math.inf, value) if abs(value) > highest else value
    )


def check(which, pair, control, saturates, lanes=()):
    x, modes, dtype = samples(pair[0]), modes_of(pair), TYPES[pair[1]][1]
    wanted = np.array([[expected(v, *pair, mode, saturates) for mode in modes] for v in x], dtype)
    got = run(which, x.reshape(-1, *lanes), dtype, len(modes), control)
    got = np.moveaxis(got, 1, -1).reshape(wanted.shape)
    as_type = "f4" if pair[1] in FLOATS else dtype
    assert_array_equal(got.astype(as_type), wanted.astype(as_type))


@pytest.mark.parametrize("pair", PAIRS, ids="2".join)
def test_each_conversion_rounds_once_in_its_mode(pair):
    check(PAIRS.index(pair), pair, DEFAULT, False)


@pytest.mark.parametrize("pair", SATURATING, ids="2".join)
def test_the_control_register_decides_what_saturates(pair):
    plain, named = PAIRS.index(pair), 100 + SATURATING.index(pair)
    check(named, pair, DEFAULT, False)
    check(named, pair, BY_NAME, True)
    check(plain, pair, BY_NAME, False)
    check(plain, pair, ALWAYS, True)


@pytest.mark.parametrize("which", range(4))
def test_pairs_are_converted_lane_by_lane(which):
    check(200 + which, SATURATING[which % 2], BY_NAME, which >= 2, lanes=(2,))


def test_pairs_of_8_bit_floats():
    x = samples("float").reshape(-1, 2)
    got = run(204, x, "u1", 4, BY_NAME)
    for at, dtype in enumerate([ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2]):
        highest = float(ml_dtypes.finfo(dtype).max)
        for bits, values in (
            (got[:, at], x),
            (got[:, 2 + at], np.nan_to_num(x.clip(-highest, highest))),
        ):
            assert_array_equal(bits.view(dtype).astype("f4"), values.astype(dtype).astype("f4"))
        every = np.arange(256, dtype="u1").reshape(-1, 2)
        assert_array_equal(run(205 + at, every, "f4", 1)[:, 0], every.view(dtype).astype("f4"))

    got = run(207, np.array([[1.0625, -17], [1e9, -np.inf]], "f4"), "f4", 2, BY_NAME)
    assert got.tolist() == [[[1.125, -16]] * 2, [[np.inf, -np.inf], [32768, -32768]]]


def test_the_cpp_cast_has_its_own_modes():
    got = run(208, np.array([2051, -1e6], "f4"), "f2", 2, BY_NAME)
    assert got.tolist() == [[2050, 2052], [-np.inf, -65504]]


def test_half_arithmetic_follows_the_control_register():
    x = np.array([-60000, 0], "f2")
    assert_array_equal(run(209, x, "f2", 2), [[-np.inf, np.nan], [0, -np.inf]])
    assert_array_equal(run(209, x, "f2", 2, ALWAYS), [[-65504, 0], [0, -65504]])


def test_what_a_vector_function_lacks_is_refused():
    errors = compile_errors("""
        #include "kernel_operator.h"
        #include "simt_api/cooperative_groups.h"
        #include "simt_api/cpp/kernel_simt_intf.h"
        using namespace AscendC;
        namespace cg = cooperative_groups;
        __simt_vf__ inline void f(__gm__ float4* wide, __gm__ half* h, __gm__ float3* odd) {
          __isGlobal(h);
          Simt::Exp(*h);
          Simt::Cast<half, int64_t, RoundMode::CAST_RINT>(1);
          asc_atomic_sub(h, 1);
          asc_shfl(*wide, 0);
          asc_ldcg(odd);
          auto large = cg::tiled_partition<64>(cg::this_thread_block());
          large.ballot(1);
          cg::binary_partition(large, true);
          cg::tiled_partition<64>(large);
          cg::tiled_partition<3>(large);
        }
    """)
    for words in (
        "need --enable-simt",
        "Simt::Exp takes float",
        "Simt::Cast has no such round mode",
        "asc_atomic_sub takes",
        "warp functions take",
        "with a cache hint takes",
        "shfl_xor need a tile of at most 32",
        "binary_partition needs a tile",
        "below the parent's",
        "a power of two",
    ):
        assert words in errors
