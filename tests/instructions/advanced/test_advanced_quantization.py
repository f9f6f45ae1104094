"""Quantisation and its inverses, bit for bit."""

import ml_dtypes
import numpy as np
import pytest
from advanced_support import Cases, padded, uniform
from simd_support import A2, A5, BF16, numbers

pytestmark = [pytest.mark.emulator, pytest.mark.usefixtures("runtime")]
cases = Cases()
E4M3, E2M1 = np.dtype(ml_dtypes.float8_e4m3fn), np.dtype(ml_dtypes.float4_e2m1fn)
only_950 = {"chips": (A5,)}


def add(lines, result, chips=(A2, A5), has_garbage=False, fault="", **inputs):
    cases.add(
        lines, inputs, {"y": result}, chips=chips, exact=True, has_garbage=has_garbage, fault=fault
    )


def to_int8(values, rounding=np.rint):
    return rounding(values.astype("f4")).clip(-128, 127).astype("i1")


def pairs(nibbles):
    nibbles = nibbles.view("u1") & 15
    return nibbles[..., ::2] | nibbles[..., 1::2] << 4


def factors(shape, dtype):
    return {"s": uniform(shape, dtype, 0.5, 3, seed=1), "o": uniform(shape, dtype, seed=2)}


def spread(values, shape):
    return values.repeat(shape[0] // values.shape[0], 0).repeat(shape[1] // values.shape[1], 1)


x = uniform((32, 64), "f4", -70, 70)
h, q, n = x.astype("f2"), numbers((32, 64), "i1"), numbers((32, 64), "i4") >> 12
channel = factors((1, 64), "f2")
s, o = channel.values()

# NumPy rounds each step to half, as the device does.
add("AscendQuant(y, x, 2.1f, 0.9f)", to_int8(h * np.float16(2.1) + np.float16(0.9)), x=x)
add("AscendQuant(y, x, tmp, s, o)", to_int8(h * s + o), x=h, **channel)
add("AscendQuant(y, x, s, half(1), 32, 64)", to_int8(h[0] * np.tile(s[0, :32], 2) + 1), x=h, s=s)
add("AscendQuant(y, x, s, o, 48, 48, 96)", q, x=h, **channel, fault="scaleCount is 48")

add(
    "AscendAntiQuant<int8_t, half, false>(y, x, half(3), half(0.1f), 32)",
    (q + np.float16(3)) * np.float16(0.1),
    x=q,
)
rows, columns = factors((2, 64), "f2"), factors((32, 2), BF16)
add(
    "AscendAntiQuant<int8_t, half, false>(y, x, o, s, 32, {2, 64, 2, 64})",
    (q + spread(rows["o"], q.shape)) * spread(rows["s"], q.shape),
    x=q,
    **rows,
)
add(
    "AscendAntiQuant<int8_t, bfloat16_t, true>(y, x, s, tmp, 64, {0, 0, 32, 2})",
    (q.astype("f4") * spread(columns["s"], q.shape).astype("f4")).astype(BF16),
    x=q,
    **columns,
)
add(
    "AscendAntiQuant<int4b_t, half, false>(y, x.ReinterpretCast<int4b_t>(), half(3), tmp, 32)",
    (q >> 4).astype("f2") * 3,
    chips=(A2,),
    x=pairs(q >> 4),
)
add("AscendAntiQuant<int8_t, half, false>(y, x, o, s, 32)", h, x=q, **rows, fault="SetShapeInfo")

scale = s.astype("f4") / 999
products = n.astype("f4") * scale
add("AscendDequant(y, x, s)", products, x=n, s=scale)
add("AscendDequant(y, x, s, {1, 2048, 64})", products.astype(BF16), x=n, s=scale)
add(
    "AscendDequant(y, x, s, tmp, DequantParams{32, 64, 64})",
    products.astype("f2"),
    x=n,
    s=scale.view("u4").astype("u8") | np.uint64(7 << 40),
)
add(
    "AscendDequant(y, x, 0.5f, {4, 8, 5})",
    padded((n[0, :32].reshape(4, 8)[:, :5].astype("f4") / 2).astype(BF16), 16),
    has_garbage=True,
    x=n,
)

SHARED = {"CHANNEL": ((1, 64), 1), "TOKEN": ((32, 1), 1), "GROUP": ((32, 2), 1)}
for policy, (shape, k_dim) in [*SHARED.items(), ("GROUP", ((1, 64), 0))]:
    both = factors(shape, "f4")
    a, b = (spread(each, x.shape) for each in both.values())
    for name, options, source, result in (
        ("Quantize", "true, RoundMode::CAST_FLOOR", x, to_int8(x * a + b, np.floor)),
        ("Dequantize", "false", n, n.astype("f4") * a),
        ("AntiQuantize", "true", q, ((q + b) * a).astype("f2")),
    ):
        if (name, policy) != ("AntiQuantize", "CHANNEL"):
            config = (
                f"static constexpr {name}Config k{{{name}Policy::PER_{policy}, {options}, {k_dim}}}"
            )
            add(
                f"{config}; {name}<k>(y, x, s, o, {{32, 64, 32}})",
                result,
                x=source,
                **both,
                **only_950,
            )

add(
    """static constexpr QuantizeConfig k{QuantizePolicy::PER_TENSOR, true};
    Quantize<k>(y, x, 9.0f, 0.5f, {32, 64})""",
    (x * 9 + 0.5).clip(-448, 448).astype(E4M3),
    x=x,
    **only_950,
)
add("AscendQuant(y, x, s, o)", (h.astype("f4") * s + o).astype(E4M3), x=h, **channel, **only_950)

POLICY = "static constexpr {0}Config k{{{1}}}; static constexpr auto p = {0}Policy::PER_{2};"
token, group = factors((32, 1), "f2"), factors((32, 2), "f4")
add(
    POLICY.format("AscendQuant", "true", "TOKEN")
    + "AscendQuant<int8_t, half, half, false, k, p>(y, x, s, o, {32, 64, 2048})",
    to_int8(h * token["s"] + token["o"]),
    x=h,
    **token,
    **only_950,
)
add(
    POLICY.format("AscendQuant", "false", "GROUP")
    + """AscendQuant<fp4x2_e2m1_t, float, float, false, k, p>(
        y.ReinterpretCast<fp4x2_e2m1_t>(), x, s, 0.0f, {32, 64, 2048, 32})""",
    pairs((x / 32 * spread(group["s"], x.shape)).astype(E2M1)),
    x=x / 32,
    **group,
    **only_950,
)
add(
    POLICY.format("AscendAntiQuant", "false, true, 0", "GROUP")
    + "AscendAntiQuant<float, int8_t, float, k, p>(y, x, s, o, {32, 64, 2048, 32})",
    q * spread(group["s"], q.shape),
    x=q,
    **group,
    **only_950,
)
add(
    POLICY.format("AscendDeQuant", "false", "TOKEN")
    + "AscendDequant<half, float, half, k, p>(y, x, s, o, tmp, {32, 64, 2048})",
    (x * token["s"]).astype("f2"),
    x=x,
    **token,
    **only_950,
)
small, exponents = (x / 12).astype(E2M1), numbers((32, 2), "u1") % 8 + 123
add(
    "AscendAntiQuant<fp4x2_e2m1_t, half, true>(y, x.ReinterpretCast<fp4x2_e2m1_t>(), s, 64)",
    (small.astype("f4") * 2.0 ** (spread(exponents, x.shape) - 127.0)).astype("f2"),
    x=pairs(small),
    s=exponents.view(ml_dtypes.float8_e8m0fnu),
    **only_950,
)
cases.add(
    "AscendQuant(y, x, s, o, 64, 64, 64)",
    {"x": h, "s": s, "o": o[:, :32]},
    {"y": q[0]},
    finding="uninitialized-read",
)


@cases.parametrize()
def test_function(soc, number):
    cases.verify(soc, number)
