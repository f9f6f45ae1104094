"""The maths of SIMT code, in its C and C++ forms, against NumPy and the standard library."""

import functools
import math
import operator
from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from simd_support import BF16, numbers

import pyacl_gather as pg

pytestmark = pytest.mark.dav_3510

erf, erfc, gamma = map(np.vectorize, (math.erf, math.erfc, math.gamma))
quantile = np.vectorize(NormalDist().inv_cdf)
ANGLES = np.linspace(0, np.pi, 201)[:-1, None] + np.pi / 400


def bessel_j(n, x):
    return np.cos(n * ANGLES - x * np.sin(ANGLES)).mean(0)


def norm(*parts):
    return np.sqrt(sum(part**2 for part in parts))


def signed(value, bits=32):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


# By the calls that must give it. x lies in (0, 1), and y and z have either sign.
ON_FLOATS = {
    "rsqrtf(x); Rsqrt(x)": lambda x, y, z: x**-0.5,
    "rcbrtf(y); Rcbrt(y)": lambda x, y, z: 1 / np.cbrt(y),
    "fdividef(x, y); __fdividef(x, y)": lambda x, y, z: x / y,
    "sinpif(y); Sinpi(y); (sincospif(y, &s, &c), s)": lambda x, y, z: np.sin(np.pi * y),
    "cospif(y); Cospi(y); (Sincospi(y, s, c), c)": lambda x, y, z: np.cos(np.pi * y),
    "tanpif(y); Tanpi(y)": lambda x, y, z: np.tan(np.pi * y),
    "erfinvf(x); Erfinv(x); -erfinvf(-x)": lambda x, y, z: quantile((1 + x) / 2) / 2**0.5,
    "erfcinvf(2 * x); Erfcinv(2 * x)": lambda x, y, z: -quantile(x) / 2**0.5,
    "erfcxf(y); Erfcx(y)": lambda x, y, z: np.exp(y * y) * erfc(y),
    "normcdff(y); Normcdf(y)": lambda x, y, z: erfc(-y / 2**0.5) / 2,
    "normcdfinvf(x * 0x1p-100f)": lambda x, y, z: quantile(x * 2.0**-100),
    "cyl_bessel_i0f(y); CylBesselI0(y)": lambda x, y, z: np.i0(y),
    "cyl_bessel_i1f(y); CylBesselI1(y)": lambda x, y, z: (
        np.exp(y * np.cos(ANGLES)) * np.cos(ANGLES)
    ).mean(0),
    "J0(y)": lambda x, y, z: bessel_j(0, y),
    "J1(y)": lambda x, y, z: bessel_j(1, y),
    "Jn(2, x + 1)": lambda x, y, z: bessel_j(2, x + 1),
    "J1(x) * Y0(x) - J0(x) * Y1(x); J1(x) * Yn(0, x) - J0(x) * Yn(1, x)": lambda x, y, z: (
        2 / np.pi / x
    ),
    "Hypot(y, z); 1 / rhypotf(y, z); 1 / Rhypot(y, z)": lambda x, y, z: norm(y, z),
    "norm3df(x, y, z); Norm3d(x, y, z); normf(3, v); Norm(3, v)": norm,
    "1 / rnorm3df(x, y, z); 1 / Rnorm3d(x, y, z); 1 / rnormf(3, v); 1 / Rnorm(3, v)": norm,
    "norm4df(x, y, z, y); Norm4d(x, y, z, y)": lambda x, y, z: norm(x, y, z, y),
    "rnorm4df(x, y, z, y); Rnorm4d(x, y, z, y)": lambda x, y, z: 1 / norm(x, y, z, y),
    "__saturatef(y)": lambda x, y, z: y.clip(0, 1),
    "Fma(x, y, z)": lambda x, y, z: x * y + z,
    "Atan2(y, z)": lambda x, y, z: np.arctan2(y, z),
    "Pow(x, y)": lambda x, y, z: x**y,
    "Fdim(y, z)": lambda x, y, z: np.maximum(y - z, 0),
    "Mod(y, z)": lambda x, y, z: np.fmod(y, z),
    "Remainder(y, z); RemQuo(y, z, &n)": lambda x, y, z: y - np.rint(y / z) * z,
    "CopySign(x, y)": lambda x, y, z: np.copysign(x, y),
    "Max(y, z); -Min(-y, -z)": lambda x, y, z: np.maximum(y, z),
    "Ldexp(y, 3); ScaLbn(y, 3L); (s = Frexp(y, n), Ldexp(s, n + 3))": lambda x, y, z: 8 * y,
    "Logb(y); float(Ilogb(y))": lambda x, y, z: np.floor(np.log2(abs(y))),
    "Acosh(x + 2)": lambda x, y, z: np.arccosh(x + 2),
    "Lgamma(x / 2)": lambda x, y, z: np.log(gamma(x / 2)),
    "(Sincos(y, s, c), s * c)": lambda x, y, z: np.sin(2 * y) / 2,
}
OF_X = {"Asin": np.arcsin, "Acos": np.arccos, "Atanh": np.arctanh, "Tgamma": gamma}
OF_X |= {name: getattr(np, name.lower()) for name in ["Log", "Log2", "Log10", "Log1p", "Sqrt"]}
OF_Y = {"Atan": np.arctan, "Asinh": np.arcsinh, "Erf": erf, "Erfc": erfc, "NearbyInt": np.rint}
OF_Y |= {"Exp10": lambda y: 10**y, "Round": np.round}
IN_NUMPY = "Sin Cos Tan Sinh Cosh Tanh Exp Exp2 Expm1 Cbrt Abs Rint Floor Ceil Trunc"
OF_Y |= {name: getattr(np, name.lower()) for name in IN_NUMPY.split()}
ON_FLOATS |= {f"{name}(x)": lambda x, y, z, f=f: f(x) for name, f in OF_X.items()}
ON_FLOATS |= {f"{name}(y)": lambda x, y, z, f=f: f(y) for name, f in OF_Y.items()}

# u and w are 32 random bits, i and j the same with a sign, and a and b have 64.
ON_INTEGERS = {
    "__popc(a); Popc(a)": lambda u, w, a, b: bin(a).count("1"),
    "__clz(int(u >> w % 32)); Clz(u >> w % 32)": lambda u, w, a, b: 32 - (u >> w % 32).bit_length(),
    "__clz(short(u & 255))": lambda u, w, a, b: 32 - (u & 255).bit_length(),
    "__ffs(i); Ffs(i)": lambda u, w, a, b: (u & -u).bit_length(),
    "__brev(u); Brev(u)": lambda u, w, a, b: int(f"{u:032b}"[::-1], 2),
    "__brev(a); Brev(a)": lambda u, w, a, b: int(f"{a:064b}"[::-1], 2),
    "__byte_perm(u, w, 0x7e03); BytePerm(u, w, 0x7603u)": lambda u, w, a, b: (
        u >> 24 | (u & 255) << 8 | w & 0xFFFF0000
    ),
    "__mulhi(i, j); MulHi(i, j)": lambda u, w, a, b: signed(u) * signed(w) >> 32,
    "__umulhi(u, w); MulHi(u, w)": lambda u, w, a, b: u * w >> 32,
    "__mul64hi(a, b)": lambda u, w, a, b: signed(a, 64) * signed(b, 64) >> 64,
    "__umul64hi(a, b)": lambda u, w, a, b: a * b >> 64,
    "__mul_i32toi64(i, j)": lambda u, w, a, b: signed(u) * signed(w),
    "__mul_i32toi64(u, w)": lambda u, w, a, b: u * w,
    "__mul24(i, j)": lambda u, w, a, b: signed(signed(u, 24) * signed(w, 24)),
    "__umul24(u, w)": lambda u, w, a, b: u % 2**24 * (w % 2**24) % 2**32,
    "__sad(i, j, 5)": lambda u, w, a, b: abs(signed(u) - signed(w)) + 5,
    "__usad(u, w, 5)": lambda u, w, a, b: abs(u - w) + 5,
    "__hadd(i, j)": lambda u, w, a, b: (signed(u) + signed(w)) // 2,
    "__rhadd(i, j)": lambda u, w, a, b: (signed(u) + signed(w) + 1) // 2,
    "__uhadd(u, w)": lambda u, w, a, b: (u + w) // 2,
    "__urhadd(u, w)": lambda u, w, a, b: (u + w + 1) // 2,
    "umax(u, w); ~umin(~u, ~w)": lambda u, w, a, b: max(u, w),
    "ullmax(a, b); ~ullmin(~a, ~b); Max(a, b)": lambda u, w, a, b: max(a, b),
    "llmin(a, b); ~llmax(~a, ~b)": lambda u, w, a, b: min(signed(a, 64), signed(b, 64)),
    "Abs(int64_t(a))": lambda u, w, a, b: abs(signed(a, 64)),
    "UintDiv(u / 2, 0x24924925u, 3u)": lambda u, w, a, b: u // 2 // 7,
}


def both(single, pair, arguments="x"):
    first, second = (", ".join(f"{name}.{lane}" for name in arguments) for lane in "xy")
    return f"P{{{single}({first}), {single}({second})}}; {pair}({', '.join(arguments)})"


def fma(x, y, z, dtype):
    return (x * y + z).astype(dtype).astype("f8")


MATHS = {"exp10": lambda x: 10**x, "rsqrt": lambda x: 1 / np.sqrt(x), "rcp": lambda x: 1 / x}
NUMPY_MATHS = "exp exp2 log log2 log10 sqrt sin cos tanh floor ceil rint trunc"
MATHS |= {name: getattr(np, name) for name in NUMPY_MATHS.split()}
ROUNDED = {both(f"h{n}", f"h2{n}"): lambda x, y, z, f=f: f(x) for n, f in MATHS.items()}
EXACT = {
    both("__hadd", "__haddx2", "xy") + "; x + y; (z = x, z += y)": lambda x, y, z: x + y,
    both("__hsub", "__hsubx2", "xy") + "; x - y": lambda x, y, z: x - y,
    both("__hmul", "__hmulx2", "xy") + "; x * y": lambda x, y, z: x * y,
    both("__hdiv", "__hdivx2", "xy") + "; x / y": lambda x, y, z: x / y,
    both("__hneg", "__hnegx2") + "; -x": lambda x, y, z: -x,
    both("__habs", "__habsx2"): lambda x, y, z: abs(x),
    both("__hfma", "__hfmax2", "xyz"): lambda x, y, z: x * y + z,
    both("__hfma_relu", "__hfmax2_relu", "xyz"): lambda x, y, z: np.maximum(x * y + z, 0),
    both("__hmax_nan", "__hmaxx2_nan", "xy") + "; __hmaxx2(x, y)": lambda x, y, z: np.maximum(x, y),
    both("__hmin_nan", "__hminx2_nan", "xy") + "; __hminx2(x, y)": lambda x, y, z: np.minimum(x, y),
    "P{__hmax(x.x, y.x), __hmax(x.y, y.y)}": lambda x, y, z: np.fmax(x, y),
    "P{__hmin(x.x, y.x), __hmin(x.y, y.y)}": lambda x, y, z: np.fmin(x, y),
    both("__hisnan", "__isnanx2"): lambda x, y, z: np.isnan(x),
    "__lowhigh2highlow(x); P{__high2float(x), __low2float(x)}": lambda x, y, z: x[:, ::-1],
    "2 * x; x / 0.5f": lambda x, y, z: 2 * x,
}
for name in ["eq", "ne", "lt", "le", "gt", "ge"]:
    for u in "", "u":

        def holds(x, y, z, name=name, u=u):
            return np.where(np.isnan(x) | np.isnan(y), bool(u), getattr(operator, name)(x, y))

        pair, mask = f"__h{name}{u}x2", f"__h{name}{u}x2_mask(x, y)"
        calls = f"{pair}(x, y)" if name + u == "ne" else both(f"__h{name}{u}", pair, "xy")
        EXACT[f"{calls}; P{{({mask} & 0xffff) / 0xffff, ({mask} >> 16) / 0xffff}}"] = holds
        EXACT[f"P{{1, 1}} * __hb{name}{u}x2(x, y)"] = lambda *xyz, f=holds: (
            f(*xyz).all(1, keepdims=True).repeat(2, 1)
        )
ON_PAIRS = ROUNDED | EXACT


def calls_of(table):
    return [(call, function) for calls, function in table.items() for call in calls.split("; ")]


def stores(table):
    return "\n".join(f"*out++ = {call};" for call, _ in calls_of(table))


SOURCE = f"""
#include "kernel_operator.h"
#include "simt_api/asc_bf16.h"
using namespace AscendC;
using namespace AscendC::Simt;

__simt_vf__ inline void on_floats(__gm__ float* v, __gm__ float* out) {{
  v += 3 * threadIdx.x, out += {len(calls_of(ON_FLOATS))} * threadIdx.x;
  float x = v[0], y = v[1], z = v[2], s, c;
  int n;
  {stores(ON_FLOATS)}
}}

__simt_vf__ inline void on_integers(__gm__ uint64_t* v, __gm__ uint64_t* out) {{
  v += 2 * threadIdx.x, out += {len(calls_of(ON_INTEGERS))} * threadIdx.x;
  const uint64_t a = v[0], b = v[1];
  const uint32_t u = a, w = b;
  const int i = u, j = w;
  {stores(ON_INTEGERS)}
}}

template <class P>
__simt_vf__ inline void on_pairs(__gm__ P* v, __gm__ P* out) {{
  v += 3 * threadIdx.x, out += {len(calls_of(ON_PAIRS)) + 1} * threadIdx.x;
  const P x = v[0], y = v[1], addend = v[2];
  P z;
  {stores(ON_PAIRS).replace("*out++", "z = addend, *out++")}
  *out = __hcmadd(x, y, addend);
}}

__simt_vf__ inline void at_edges(__gm__ float*, __gm__ float* out) {{
  const float inf = ASCRT_INF_F, nan = ASCRT_NAN_F;
  const float results[] = {{
      sinpif(3), cospif(0.5f), sinpif(ASCRT_MAX_NORMAL_F), erfinvf(1), erfinvf(1.5f), erfcinvf(2),
      erfcxf(inf), erfcxf(-inf), normcdfinvf(0), cyl_bessel_i1f(-inf), norm3df(nan, inf, 1),
      rhypotf(nan, inf), __saturatef(nan), rsqrtf(ASCRT_MIN_DENORM_F), Jn(-1, 1.0f),
      1 / float(__hmin(half(0), ASCRT_NEG_ZERO_FP16)), float(__hne(ASCRT_NAN_FP16, ASCRT_ONE_FP16)),
      float(__hne(ASCRT_NAN_BF16, ASCRT_ONE_BF16)), ASCRT_MAX_NORMAL_FP16,
      // Rounding the sum to a double first would make this a tie.
      __hfma(bfloat16_t(7), bfloat16_t(37), bfloat16_t(-1e-30f))}};
  for (float result : results) *out++ = result;
}}

__global__ __vector__ void run(__gm__ uint8_t* x, __gm__ uint8_t* out, int which, int count) {{
  if (which == 0) asc_vf_call<on_floats>(dim3(count), (float*)x, (float*)out);
  if (which == 1) asc_vf_call<on_integers>(dim3(count), (uint64_t*)x, (uint64_t*)out);
  if (which == 2) asc_vf_call<on_pairs<half2>>(dim3(count), (half2*)x, (half2*)out);
  if (which == 3) {{
    asc_vf_call<on_pairs<bfloat16x2_t>>(dim3(count), (bfloat16x2_t*)x, (bfloat16x2_t*)out);
  }}
  if (which == 4) asc_vf_call<at_edges>(dim3(count), (float*)x, (float*)out);
}}
"""


@functools.cache
def module():
    return pg.compile_source(SOURCE)


def run(which, x, results):
    """Return the results of each call, for all rows of `x`."""
    out, source = pg.empty(x[:, 0].nbytes * results, "u1"), pg.asarray(x.reshape(-1).view("u1"))
    with pg.check():
        module().kernel("run")(source, out, which, len(x), blocks=1)
    return out.numpy().view(x.dtype).reshape(len(x), results, *x.shape[2:]).swapaxes(0, 1)


def test_functions_of_floats():
    x = numbers(3 * 64, "f4").reshape(-1, 3)
    x[:, 0] = abs(x[:, 0]) / 8
    calls = calls_of(ON_FLOATS)
    for (call, function), got in zip(calls, run(0, x, len(calls)), strict=True):
        assert_allclose(got, function(*x.astype("f8").T), 2e-6, 1e-7, err_msg=call)


def test_functions_of_integers():
    x = numbers(2 * 64, "u8").reshape(-1, 2)
    calls = calls_of(ON_INTEGERS)
    for (call, function), got in zip(calls, run(1, x, len(calls)), strict=True):
        wanted = [function(a % 2**32, b % 2**32, a, b) % 2**64 for a, b in x.tolist()]
        assert got.tolist() == wanted, call


@pytest.mark.parametrize(("which", "dtype", "step"), [(2, "f2", 2**-10), (3, BF16, 2**-7)])
def test_functions_of_narrow_floats_and_their_pairs(which, dtype, step):
    values = numbers(128 * 6, dtype).reshape(-1, 3, 2)
    values[:16, 1] = values[:16, 0]
    values[12:20, 0, 0] = values[18:24, 1, 1] = np.nan
    x, y, z = values.astype("f8").swapaxes(0, 1)
    calls = calls_of(ON_PAIRS)
    *results, product = run(which, values, len(calls) + 1).astype("f8")
    for (call, function), got in zip(calls, results, strict=True):
        with np.errstate(all="ignore"):
            wanted = function(x, y, z).astype(dtype).astype("f8")
        assert_allclose(got, wanted, step * (function in ROUNDED.values()), err_msg=call)

    first = fma(x[:, :1], y, z, dtype)
    assert_array_equal(product, fma(x[:, 1:] * [-1, 1], y[:, ::-1], first, dtype))


def test_special_values():
    inf, nan = np.inf, np.nan
    wanted = [0, 0, nan, inf, nan, -inf, 0, inf, -inf, -inf, inf, 0, 0, inf, nan, -inf, 1, 0]
    wanted += [65504, 258]
    assert_array_equal(run(4, np.zeros((1, 1), "f4"), len(wanted))[:, 0], wanted)
