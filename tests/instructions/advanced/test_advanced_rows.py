"""The SoftMax family and the normalisations."""

import numpy as np
import pytest
from advanced_support import Cases, garbage, padded, uniform, wide
from simd_support import A2, A5, BF16

pytestmark = [pytest.mark.emulator, pytest.mark.usefixtures("runtime")]
cases = Cases()


def blocks(column, dtype="f4"):
    return np.repeat(column, 32 // np.dtype(dtype).itemsize, axis=1).astype(dtype)


def nz(matrix):
    return matrix.reshape(len(matrix), -1, 16).transpose(1, 0, 2).copy()


def as_type(dtype, **arrays):
    return {name: array.astype(dtype) for name, array in arrays.items()}


def powers(x, floor=-np.inf):
    top = np.maximum(x.max(1, keepdims=True), floor)
    e = np.exp(x - top)
    return e, e.sum(1, keepdims=True), top


h = uniform((8, 64), "f2")
x, g = h.astype("f4"), uniform((8, 64), "f4", seed=1)
e, total, top = powers(*wide(x))
y = (e / total).astype("f4")
stats = {"s": blocks(total), "m": blocks(top)}
T = "SoftMaxTiling{}, {8, 64, 8, 64}"

cases.add(f"SoftMax<float, false, true>(y, s, m, x, {T})", {"x": x}, {"y": y} | stats)
cases.add(f"SoftMax<half>(x, s, m, x, tmp, {T})", {"x": h}, {"x": y.astype("f2")} | stats)
cases.add(
    f"SoftMax<float, false, false, true>(y, s, m, x, {T})", {"x": nz(x)}, {"y": nz(y)} | stats
)
cases.add(
    "uint32_t d[] = {2, 4, 64}; x.SetShapeInfo(ShapeInfo(3, d)); SoftMax(y, x, SoftMaxTiling{})",
    {"x": x},
    {"y": y},
)
part, part_total, _ = powers(*wide(x[:, :50]))
cases.add(
    "SoftMax(y, x, tmp, SoftMaxTiling{}, {8, 64, 8, 50})",
    {"x": x},
    {"y": padded((part / part_total).astype("f4"), 64)},
    has_garbage=True,
)
cases.add(f"SimpleSoftMax(y, s, m, x, {T})", {"x": x} | stats, {"y": y})
cases.add(
    "LogSoftMax(y, s, m, x, tmp, {}, {8, 64, 8, 64})",
    {"x": x},
    {"y": np.log10(e / total).astype("f4")} | stats,
)
marked = np.where(np.arange(8)[:, None] % 3, top, 1)
cases.add(
    "if (!AdjustSoftMaxRes(y, m, 0x3f800000, 9.0f, {8, 64, 8, 64})) y.SetValue(0, 0)",
    {"y": y, "m": blocks(marked)},
    {"y": np.where(marked == 1, np.float32(9), y)},
)

dot = (g.astype("f8") * y).sum(1, keepdims=True)
cases.add(f"SoftmaxGradFront(d, g, y, {T})", {"g": g, "y": y}, {"d": blocks(dot)})
cases.add(
    "SoftmaxGrad(g, g, y, tmp, {}, false, {8, 64, 8, 64})",
    {"g": g, "y": y},
    {"g": ((g - dot) * y).astype("f4")},
)

old_total, old_top = wide(uniform((8, 1), "f2", 1, 9, seed=2), uniform((8, 1), "f2", 2, 6, seed=3))
before = {"x": x, "s": blocks(old_total), "m": blocks(old_top)}
new_e, new_total, new_top = powers(*wide(x), old_top)
decay = np.exp(old_top - new_top)
new_total += decay * old_total
after = {"s": blocks(new_total), "m": blocks(new_top)}
cases.add(
    "SoftmaxFlash(y, s, m, x, d, s, m, {}, true, {8, 64, 8, 64})",
    before,
    after | as_type("f4", y=new_e / new_total, d=blocks(decay * old_total / new_total)),
)
cases.add(f"SoftmaxFlashV2(y, s, m, x, m, s, m, {T})", {"x": x}, as_type("f4", y=e) | stats)
cases.add(
    f"SoftmaxFlashV2<half, true>(y, s, m, x, d, s, m, tmp, {T})",
    before | {"x": h},
    after | as_type("f2", y=new_e, d=blocks(decay, "f2")),
)
cases.add(
    """static constexpr SoftmaxConfig k{false, 8, 64, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
    constexpr SoftMaxShapeInfo shape{8, 64, 8, 64};
    constexpr SoftMaxTiling t = SoftMaxFlashV2TilingFunc(shape, 4, 4, 512);
    static_assert(t.splitM == 7 && t.tailM == 1);
    SoftmaxFlashV2<float, true, false, false, false, k>(y, r, s, m, x, d, s, m, t, shape)""",
    as_type("f4", x=x, s=old_total, m=old_top),
    as_type("f4", y=new_e, r=top, s=new_total, m=new_top, d=decay),
)


def add_flash_v3():
    x = uniform((8, 512), "f2", seed=4)
    pieces = x.astype("f8").reshape(8, 8, 64)
    means, scale = pieces.mean(2, keepdims=True), 0.75 / (1 - 0.75)
    mean, old_mean = means.mean(1), old_top / 8
    moved = (pieces - (mean[:, None] - means) * scale).reshape(8, 512)
    new_mean = (mean + 2 * old_mean) / 3
    earlier = old_top + (old_mean - new_mean) * scale
    e, total, top = powers(moved + (mean - new_mean) * scale, earlier)
    decay = np.exp(earlier - top)
    cases.add(
        """const SoftMaxParams p{8, 512, 8, 512, 3, 8, 0.75};
        SoftmaxFlashV3<half, float, true>(y, a, s, m, x, d, a, s, m, {}, p)""",
        before | {"x": x, "a": blocks(old_mean)},
        as_type("f2", y=e, d=blocks(decay, "f2"))
        | {"a": blocks(new_mean), "s": blocks(total + decay * old_total), "m": blocks(top)},
    )


add_flash_v3()
io = ({"x": x}, {"y": y})
cases.add("SoftMax(y, x, SoftMaxTiling{})", *io, fault="the source has no shape")
cases.add("SoftMax(y, x, SoftMaxTiling{}, {8, 60, 8, 60})", *io, fault="srcK is 60")
cases.add(f"SoftMax(y, x, first(tmp, 512), {T})", *io, fault="at least (544|3360)")
cases.add(
    "SoftMax<float, false, true>(y, x, SoftMaxTiling{}, {16, 32, 16, 32})",
    *io,
    fault="isBasicBlock",
)
cases.add(f"SoftMax(y, x, {T})", {"x": x.ravel()[:-8]}, {"y": y}, finding="uninitialized-read")


def normalized(x, axis=-1):
    mean, variance = x.mean(axis, keepdims=True), x.var(axis, keepdims=True)
    return (x - mean) / np.sqrt(variance + 0.125), mean, variance


gamma, beta = uniform((2, 64), "f2", seed=5).astype("f4")
weights = {"x": x, "w": gamma, "b": beta}
unit, mean, variance = normalized(*wide(x))
rstd = 1 / np.sqrt(variance + 0.125)
layer = {"y": unit * gamma + beta, "m": mean, "v": variance}
LAYER = "LayerNormTiling t; GetLayerNormNDTilingInfo(dims<2, 4, 64, {}>, 4096, {}, false, t);"
cases.add(
    LAYER.format(64, 2) + "LayerNorm(y, m, v, x, w, b, half(0.125f), t)",
    as_type("f2", **weights),
    as_type("f2", **layer),
)
cases.add(
    LAYER.format(50, 4) + "LayerNorm<float, true>(y, m, v, x, w, b, tmp, 0.125f, t)",
    weights | as_type("f4", m=mean, v=variance),
    {
        "y": padded((normalized(*wide(x[:, :50]))[0] * gamma[:50] + beta[:50]).astype("f4"), 64),
        "x": garbage(x.shape, "f4"),
    },
    has_garbage=True,
)
results = as_type("f4", **layer)
cases.add(
    LAYER.format(64, 4) + "LayerNorm(y, m, v, x, w, b, first(tmp, 1024), 0.125f, t)",
    weights,
    results,
    chips=(A2,),
    fault="at least 3840",
)
cases.add(
    "LayerNorm(y, m, v, x, w, b, 0.125f, LayerNormTiling{})", weights, results, fault="0 rows"
)
SEPARATE = (
    "LayerNormSeparateTiling t; GetLayerNormNDTilingInfo(dims<8, 64>, 8192, 2, false, true, t);"
)
cases.add(
    SEPARATE + "LayerNorm(y, m, r, x, w, b, 0.125f, {8, 64, 64}, t)",
    weights | {"x": h},
    as_type("f2", y=layer["y"]) | as_type("f4", m=mean, r=rstd),
)
short = x.astype(BF16)
cases.add(
    SEPARATE
    + """static constexpr LayerNormConfig k{true, true, false, false};
    LayerNorm<float, bfloat16_t, false, k>(y, m, v, x, {}, {}, 0.125f, tmp, {8, 64, 64}, t)""",
    {"x": short},
    {
        n: a.astype(t)
        for n, a, t in zip("ymv", normalized(*wide(short)), (BF16, "f4", "f4"), strict=True)
    },
    chips=(A5,),
)
cases.add(
    "Normalize<float, float, false, NLCFG_NOBETA>(y, r, m, v, x, w, b, 0.125f, {8, 64, 64})",
    weights | as_type("f4", m=mean, v=variance),
    as_type("f4", y=unit * gamma, r=rstd),
)
cases.add(
    """RmsNormTiling t; GetRmsNormTilingInfo(dims<2, 4, 64>, dims<2, 4, 64>, 1024, 4, t);
    RmsNorm(x, x, w, first(tmp, 1024), 0.125f, t)""",
    weights,
    as_type("f4", x=x / np.sqrt((x.astype("f8") ** 2).mean(1, keepdims=True) + 0.125) * gamma),
)
deep, deep_mean, deep_variance = normalized(3 * x.astype("f8") + g)
cases.add(
    """DeepNormTiling t;
    GetDeepNormTilingInfo(dims<2, 4, 64>, dims<2, 4, 64>, 2048, 4, false, true, t);
    DeepNorm<float, false, true>(y, m, v, x, g, b, w, 3.0f, 0.125f, t)""",
    weights | {"g": g},
    as_type("f4", y=deep * gamma + beta, m=deep_mean, v=deep_variance),
)
batch, batch_mean, batch_variance = normalized(*wide(x), 0)
cases.add(
    """BatchNormTiling t;
    GetBatchNormNDTilingInfo(dims<8, 2, 32>, dims<8, 2, 32>, 4096, 4, false, t);
    BatchNorm(y, m, v, x, w, b, 0.125f, t)""",
    weights,
    as_type("f4", y=batch * gamma[:8, None] + beta[:8, None], m=batch_mean, v=batch_variance),
)
group, group_mean, group_variance = normalized(x.astype("f8").reshape(4, 128))
cases.add(
    """GroupNormTiling t; GetGroupNormNDTilingInfo(dims<2, 8, 4, 8>, 8192, 4, false, 2, t);
    GroupNorm(y, m, v, x, w, b, 0.125f, t)""",
    weights,
    as_type(
        "f4",
        y=group.reshape(2, 8, 32) * gamma[:8, None] + beta[:8, None],
        m=group_mean,
        v=group_variance,
    ),
)
scaled = g.astype("f8") * gamma
dx = rstd * (scaled - scaled.mean(1, keepdims=True) - unit * (scaled * unit).mean(1, keepdims=True))
cases.add(
    """LayerNormGradTiling t; GetLayerNormGradNDTilingInfo(dims<2, 4, 64, 64>, 16384, 4, false, t);
    LayerNormGrad(d, r, g, x, v, m, w, 0.125f, t)""",
    as_type("f4", g=g, x=x, v=variance, m=mean, w=gamma),
    as_type("f4", d=dx, r=unit),
)
cases.add(
    """LayerNormGradBetaTiling t;
    GetLayerNormGradBetaNDTilingInfo(dims<2, 4, 64, 64>, 512, 4, false, t);
    LayerNormGradBeta(w, b, x, g, t)""",
    {"g": g, "x": x},
    as_type("f4", w=(g.astype("f8") * x).sum(0), b=g.astype("f8").sum(0)),
)

zeros = np.zeros(64, "f4")
WELFORD = """
    static constexpr WelfordUpdateConfig k{{true}};
    for (uint32_t i = 0; i < 8; ++i) {{
      const WelfordUpdateParam p{{1, 64, i < 7 ? 64u : {0}u, 1.0f / (i + 1)}};
      WelfordUpdate<half, float, false, k>(a, b, a, b, x[i * 64], p);
      PipeBarrier<PIPE_V>();
    }}
    WelfordFinalizePara p{{8, 64, 8, {0}, {0} < 64 ? 7 : 0, 64 - {0},
                          1.0f / 64, 1.0f / (448 + {0})}};
    WelfordFinalize(m, v, a, b, {1} p)"""
for last, counts in ((64, ""), (24, ""), (24, "c, tmp,")):
    samples = x.astype("f8").ravel()[: 448 + last]
    cases.add(
        WELFORD.format(last, counts),
        {"x": h, "a": zeros, "b": zeros, "c": 7 + (np.arange(64) < last).astype("i4")},
        as_type("f4", m=samples.mean(keepdims=True), v=samples.var(keepdims=True)),
    )


@cases.parametrize()
def test_function(soc, number):
    cases.verify(soc, number)
