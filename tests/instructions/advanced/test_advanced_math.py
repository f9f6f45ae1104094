"""The element-wise functions of the high-level API, and its random numbers."""

import math

import numpy as np
import pytest
from advanced_support import Cases, garbage, uniform, wide
from simd_support import A2, A5, BF16, compile_errors, numbers

pytestmark = [pytest.mark.emulator, pytest.mark.usefixtures("runtime")]
cases = Cases()
N = 141


def each(function):
    return np.vectorize(function, otypes=["f8"])


def swish(x, beta):
    return x / (1 + np.exp(-beta * x))


def gelu(x):
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def fast_gelu_v2(x):
    return x * (
        np.sign(x) * (0.5 - 0.1444 * (np.minimum(abs(0.7071 * x), 1.769) - 1.769) ** 2) + 0.5
    )


def add(lines, function, *sources, to=None, **options):
    exact = sources[0].dtype.kind in "iub"
    result = function(*(sources if exact else wide(*sources))).astype(to or sources[0].dtype)
    cases.add(lines, dict(zip("abc", sources, strict=False)), {"y": result}, **options)


UNARY = {
    "Acos": (np.arccos, -1, 1),
    "Acosh": (np.arccosh, 1, 99),
    "Asin": (np.arcsin, -1, 1),
    "Asinh": (np.arcsinh,),
    "Atan": (np.arctan,),
    "Atanh": (np.arctanh, -0.9, 0.9),
    "Ceil": (np.ceil,),
    "Cos": (np.cos,),
    "Cosh": (np.cosh,),
    "Erf": (each(math.erf),),
    "Erfc": (each(math.erfc),),
    "FasterGelu": (lambda x: swish(x, 1.702),),
    "FasterGeluV2": (fast_gelu_v2,),
    "Floor": (np.floor,),
    "Frac": (lambda x: np.modf(x)[0],),
    "Gelu": (gelu,),
    "Lgamma": (each(math.lgamma), -3, 9),
    "Log2": (np.log2, 0.1, 9),
    "Sigmoid": (lambda x: swish(x, 1) / x,),
    "Sign": (np.sign,),
    "Sin": (np.sin,),
    "Sinh": (np.sinh,),
    "Tan": (np.tan,),
    "Tanh": (np.tanh,),
    "Trunc": (np.trunc,),
}
for i, (name, (function, *bounds)) in enumerate(UNARY.items()):
    call = f"{name}(y, a, {'tmp, ' * (i % 3 > 0)}{N})"
    add(call, function, uniform(N, ("f2", "f4")[i % 2], *bounds))

x, z, w = (uniform(N, "f4", seed=seed) for seed in (1, 2, 3))
h, positive = x.astype("f2"), abs(x)
ties = np.arange(-8, 8, dtype="f4") / 2
add("Log(y, a)", np.log, positive)
add("Log10(y, a)", np.log10, positive)
add("Round(y, a, 16)", np.rint, ties)
add(f"Silu(y, a, {N})", lambda a: swish(a, 1), x)
add(f"Swish(y, a, {N}, half(1.5f))", lambda a: swish(a, 1.5), h)
add(f"ClampMax(y, a, 1.0f, {N})", lambda a: a.clip(None, 1), x)
add(f"ClampMin(y, a, tmp, 1.0f, {N})", lambda a: a.clip(1), x)
add(f"Exp<float, 0>(y, a, {N})", np.exp, x)
add(f"Exp<float, 2>(y, a, tmp, {N})", lambda a: np.exp(a // 1) * (1 + a % 1 + (a % 1) ** 2 / 2), x)
add("Fmod(y, a, b, tmp)", np.fmod, x, z)
add("GeGLU(y, a, b)", lambda a, b: a * gelu(b), x, z)
add("SwiGLU(y, a, b, 0.5f, tmp)", lambda a, b: a * swish(b, 0.5), x, z)
add(f"ReGlu(y, a, b, {N})", lambda a, b: a * b.clip(0), x.astype(BF16), z.astype(BF16))
add("Power(y, a, b)", np.power, positive, z)
add("Power(y, a, 3.0f, tmp)", lambda a: a**3, x)
add("Power(y, 3, a)", lambda a: 3**a, np.arange(24, dtype="i4"))
add("Xor(y, a, b)", np.bitwise_xor, numbers(N, "i2"), numbers(N, "i2", 1))
gamma = 0.5772156649015329
digammas = np.array([-gamma, 1 - gamma, -gamma - math.log(4), 2 - gamma - math.log(4)])
add("Digamma(y, a, 4)", lambda _: digammas, np.array([1, 2, 0.5, -0.5], "f4"))
add("Sin(y, a)", lambda a: np.array([np.sin(65504.0), np.nan]), np.array([65504, 1e5], "f4"))
cases.add(f"Axpy(y, a, half(3), tmp, {N})", {"a": h, "y": z}, {"y": 3 * h.astype("f4") + z})
cases.add(f"Gelu(a, a, {N})", {"a": x}, {"a": gelu(x.astype("f8")).astype("f4")})
for name in ("Floor", "Ceil", "Log", "Log2", "Log10", "Sin", "Cos"):
    in_place = getattr(np, name.lower())(abs(x).astype("f8")).astype("f4")
    cases.add(f"{name}(a, a, {N})", {"a": abs(x)}, {"a": in_place})

only_950 = {"chips": (A5,)}
odd = np.array([0, -0.0, 1, np.nan, np.inf, -np.inf, -2, 0], "f4")
p, q = numbers(N, "u8"), numbers(N, "u8", 1)
for name, function in {"And": np.bitwise_and, "Or": np.bitwise_or, "Xor": np.bitwise_xor}.items():
    add(f"Bitwise{name}(y, a, b, {N})", function, p, q, **only_950)
    logical = getattr(np, f"logical_{name.lower()}")
    add(f"Logical{name}(y, a, b, 8)", logical, odd, odd[::-1], to="?", **only_950)
for name, function in {"IsFinite": np.isfinite, "IsInf": np.isinf, "IsNan": np.isnan}.items():
    add(f"{name}(y, a, 8)", function, odd, to="?" if name != "IsInf" else "f4", **only_950)
add(f"BitwiseNot(y, a, {N})", np.invert, numbers(N, "i1"), **only_950)
add("LogicalNot(y, a, 8)", np.logical_not, odd, to="?", **only_950)
add("LogicalOrs(y, 0.0f, a, 8)", lambda a: a != 0, odd, to="?", **only_950)
add("LogicalAnds(y, a, b[1], 8)", lambda a, _: a != 0, odd, odd[1:], to="?", **only_950)
add(f"Clamp(y, a, b, 1ull << 63, {N})", lambda a, b: a.clip(b, 2**63), p, q, **only_950)
add("Clamp(y, a, 1, -1, 8)", lambda a: a.clip(1, -1), odd, **only_950)
add(f"Where(y, a, 7, b, {N})", lambda a, b: np.where(b, a, 7), x, z > 0, **only_950)
add(f"Fma(y, a, b, c, {N})", lambda a, b, c: a * b + c, x, z, w, **only_950)
add("Hypot(y, a, b)", np.hypot, odd, odd[::-1], **only_950)
add("Rint(y, a, tmp, 16)", np.rint, ties, **only_950)
add("Sign(y, a)", np.sign, numbers(N, "i8"), **only_950)
REDUCED = "static constexpr CosConfig k{CosAlgo::RADIAN_REDUCTION}; Cos<float, false, k>"
add(f"{REDUCED}(y, a)", np.cos, x * 1e9, **only_950)
cases.add(f"SinCos(s, c, a, {N})", {"a": x}, {"s": np.sin(x), "c": np.cos(x)}, **only_950)

# The first is the known answer that the generator's authors give for 10 rounds.
PI = "{0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}"
known = np.array([0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1], "u4")
cases.add(f"PhiloxRandom<10>(y, {PI}, 4)", {}, {"y": known}, **only_950)
fractions = ((known & 0x7FFFFF) / 2**23).astype("f4")
cases.add(f"PhiloxRandom<10>(y, {PI}, 3)", {}, {"y": fractions[:3]}, exact=True, **only_950)
cases.add(
    """PhiloxRandom(a, {1, 2}, {~0u, 0, 0, 0}, {24, 2, 8});
    PhiloxRandom(b, {1, 2}, {5, 1, 0, 0}, 8);
    BitwiseXor(y, a[8], b, 8)""",
    {"a": np.zeros(16, "u4"), "b": np.ones(8, "u4")},
    {"y": np.zeros(8, "u4")},
    **only_950,
)

io = ({"a": x}, {"y": x})
cases.add("Erf(y, a, first(tmp, 736))", *io, chips=(A2,), fault="has 736 bytes.*at least 768")
add("Erf(y, a, first(tmp, 32))", each(math.erf), x, **only_950)
cases.add(
    "TBuf<> rest; GetTPipePtr()->InitBuffer(rest, 27 * 1024 + 512); Tan(y, a)",
    *io,
    chips=(A2,),
    fault="InitBuffer has left.*at least 1024",
)
cases.add("Tanh(a, a)", *io, fault="the destination .* overlaps a source")
cases.add("Sin<float, true>(a, a)", *io, fault="the destination .* overlaps a source")
cases.add("Tanh(y, a, a.ReinterpretCast<uint8_t>())", *io, fault="sharedTmpBuffer .* overlaps")
cases.add("Tanh(y, a[1], 8)", *io, fault="aligned to 32 bytes")
cases.add("PhiloxRandom(y, {}, {}, {4, 2, 8})", *io, fault="at least column", **only_950)
cases.add("Tanh(y, a[2552], 16)", {"a": x}, {"y": x[:0]}, finding="out-of-bounds")
cases.add("Tanh(y, a[8], 141)", *io, finding="uninitialized-read")
cases.add("Sin<float, true>(y, a)", {"y": x, "a": x}, {"a": garbage(N, "f4")}, has_garbage=True)
cases.add(
    "Sigmoid(y, a, b.ReinterpretCast<uint8_t>())",
    {"y": x, "a": x, "b": x},
    {"b": garbage(N, "f4")},
    has_garbage=True,
)


@cases.parametrize()
def test_function(soc, number):
    cases.verify(soc, number)


REFUSALS = {
    "Sin(i, i)": "Sin does not take this element type",
    "Power(b, b, b)": "bfloat16_t only with PowerAlgo::DOUBLE_FLOAT_TECH",
    "Axpy(h, f, 1.0f, tmp, 8)": "the destination must be float",
    "LogicalAnd(f, f, f, 8)": "must be a tensor of bool",
    "IsNan(h, f, 8)": "must be bool, or have the source's type",
    "Where(f, h, 0, LocalTensor<bool>(), 8)": "the tensors must have one element type",
    "PhiloxRandom<8>(f, {}, {}, 8)": "Rounds must be 7 or 10",
    "AscendDequant(h, i, f)": "these types of destination, source and scale",
    "SoftmaxFlashV2(f, f, f, f, f, f, f, f, SoftMaxTiling{})": "only for ND and SOFTMAX_OUTPUT",
    "Normalize(f, f, f, f, f, h, h, 1.0f, {})": "gamma and beta must be float",
}


@pytest.mark.parametrize("soc", [A5])
def test_refusals(soc):
    errors = compile_errors(f"""#include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void k() {{
          LocalTensor<float> f; LocalTensor<half> h; LocalTensor<bfloat16_t> b;
          LocalTensor<int32_t> i; LocalTensor<uint8_t> tmp;
          {";".join(REFUSALS)};
        }}""")
    assert [message for message in REFUSALS.values() if message not in errors] == []
