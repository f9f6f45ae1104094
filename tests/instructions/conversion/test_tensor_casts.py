"""Cast and its kin on UB and on scalars, and the control register."""

import numpy as np
import pytest
from conversion_support import (
    MODES,
    PREAMBLE,
    ROUNDED,
    Calls,
    bits_of,
    converted,
    decode,
    samples,
    to_whole,
)
from numpy.testing import assert_array_equal
from simd_support import A2, A5, both_chips, compile_errors, numbers, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
only_3510 = pytest.mark.parametrize("soc", [A5])


def pairs(*rows):
    return {
        (a, b): modes for sources, to, modes in rows for a in sources.split() for b in to.split()
    }


SHARED = pairs(
    ("int4b_t int8_t uint8_t", "half", ["NONE"]),
    ("half bfloat16_t int16_t", "float", ["NONE"]),
    ("int32_t", "int16_t int64_t", ["NONE"]),
    ("int64_t", "int32_t", ["NONE"]),
    ("float", "half", ["NONE", "ODD", *ROUNDED]),
    ("float", "bfloat16_t int16_t int32_t int64_t", ROUNDED),
    ("half", "int4b_t int8_t uint8_t int16_t int32_t", ROUNDED),
    ("bfloat16_t", "int32_t", ROUNDED),
    ("int16_t", "half", ROUNDED),
    ("int32_t int64_t", "float", ROUNDED),
)
ONLY_3510 = pairs(
    ("int4b_t", "int16_t bfloat16_t", ["NONE"]),
    ("int8_t", "int16_t int32_t", ["NONE"]),
    ("uint8_t", "uint16_t uint32_t", ["NONE"]),
    ("int16_t", "int4b_t uint8_t int32_t uint32_t", ["NONE"]),
    ("uint16_t", "uint8_t uint32_t", ["NONE"]),
    ("int32_t uint32_t", "uint8_t int16_t uint16_t", ["NONE"]),
    ("fp4x2_e2m1_t fp4x2_e1m2_t", "bfloat16_t", ["NONE"]),
    ("hifloat8_t", "half float", ["NONE"]),
    ("fp8_e4m3fn_t fp8_e5m2_t", "float", ["NONE"]),
    ("half float", "hifloat8_t", ["ROUND"]),
    ("float", "fp8_e4m3fn_t fp8_e5m2_t", ["RINT"]),
    ("half", "bfloat16_t", ROUNDED),
    ("bfloat16_t", "half fp4x2_e2m1_t fp4x2_e1m2_t", ROUNDED),
    ("int64_t", "double", ROUNDED),
    ("double", "float bfloat16_t", ROUNDED),
    ("double", "int32_t int64_t", ["TRUNC"]),
)
SUFFIXES = dict(zip(MODES, ["", "_rn", "_rd", "_ru", "_rna", "_rz", "_ro"], strict=False))


def c_name(source, to, mode):
    short = [name.removesuffix("_t").replace("int4b", "int4") for name in (source, to)]
    return f"asc_{short[0]}2{short[1]}{SUFFIXES[mode]}"


def each_pair(table):
    # q turns the default saturation round.
    flip = (
        "SetSaturationFlag<SaturationMode::FLOAT>(q); SetSaturationFlag<SaturationMode::CAST>(!q)"
    )
    return {
        (a, b): f"{flip}; Cast(r.at<{b}>(0), r.at<{a}>(1), RoundMode(p), 256)" for a, b in table
    }


TO_HALF = "Cast(r.at<half>(0), r.at<float>(1), RoundMode::CAST_RINT, "
TO_INT4 = "Cast(r.at<int4b_t>(0), r.at<half>(1), RoundMode::CAST_RINT, "
TABLE = """float scales[16]; int16_t offsets[16]; bool signs[16];
    for (int i = 0; i < 16; ++i) scales[i] = 0.25f * i, offsets[i] = 3 * i - 20, signs[i] = true;"""
ON_BOTH = each_pair(SHARED) | {
    "whole": "Cast(r.at<float>(0), r.at<float>(1), RoundMode(p), 256)",
    "strides": TO_HALF + "p, 3, {2, 1, 8, 9})",
    "bits": "uint64_t mask[] = {0xf0f0f0f0f0f0f0f1, 0};" + TO_HALF + "mask, 2, {1, 1, 4, 8})",
    "counter": """SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(p);
        Cast<half, float, false>(r.at<half>(0), r.at<float>(1), RoundMode::CAST_RINT,
                                 MASK_PLACEHOLDER, 1, {1, 1, 4, 8})""",
    "int4 mask": TO_INT4 + "p, 2, {1, 1, 2, 8})",
    "int4 count": TO_INT4 + "p)",
    "from the end": "Cast(r.at<float>(0), r.at<half>(0)[p], RoundMode::CAST_NONE, 512)",
    "overwrites": "Cast(r.at<float>(0), r.at<half>(0), RoundMode::CAST_NONE, 64, 2, {1, 1, 8, 4})",
    "unwritten": "Cast(r.at<half>(0), r.at<float>(4), RoundMode::CAST_RINT, 64, 1, {})",
    "beyond": TO_HALF + "64, 9, {1, 1, 4, 8})",
    "scaled": """if (p) SetDeqScale(half(0.375));
        if (q) CastDequant(r.at<half>(0), r.at<int32_t>(1), 256);
        else Cast(r.at<half>(0), r.at<int32_t>(1), RoundMode::CAST_NONE, 256)""",
    "to bytes": """SetDeqScale(0.3f, -7, p);
        CastDeq<int8_t, int16_t, false, true>(r.at<int8_t>(0), r.at<int16_t>(1), 200)""",
    "by table": TABLE
    + """SetDeqScale(r.at<uint64_t>(4), VdeqInfo(scales, offsets, signs));
        CastDequant<int8_t, int16_t, true, true, false>(
            r.at<int8_t>(0), r.at<int16_t>(1), 128, 2, {})""",
    "scalars": """const float x = r.at<float>(1).GetValue(0);
        r.at<half>(0).SetValue(0, ScalarCast<float, half, RoundMode::CAST_ODD>(x));
        r.report(Cast<float, int32_t, RoundMode::CAST_FLOOR>(-x))""",
    "set ctrl": "asc_set_ctrl(asc_get_ctrl() ^ 1ull << p); r.report(asc_get_ctrl())",
    "too wide": "SetCtrlSpr<48, 48>(2)",
}
IN_C = {
    c_name(a, b, mode): f"{c_name(a, b, mode)}(r.ptr<{b}>(0), r.ptr<{a}>(1), 256)"
    for (a, b), modes in SHARED.items()
    for mode in modes
}
CALLS = {
    "dav-2201": Calls(
        ON_BOTH
        | IN_C
        | {
            "c strides": """SetVectorMask<float>(p);
                asc_float2half_rn(r.ptr<half>(0), r.ptr<float>(1), 3, 2, 1, 8, 9)""",
            "c table": TABLE
            + """asc_set_deq_scale(r.ptr<uint64_t>(4), scales, offsets, signs);
                asc_vdeq_int162b8_l_sync(r.ptr<int8_t>(0), r.ptr<int16_t>(1), 256)""",
        }
    ),
    "dav-3510": Calls(
        ON_BOTH
        | each_pair(ONLY_3510)
        | {
            "complex": "Cast(r.at<complex32>(0), r.at<complex64>(1), RoundMode::CAST_CEIL, 128)",
            "truncate": "Truncate<half, RoundMode::CAST_ROUND>(r.at<half>(0), r.at<half>(1), 256)",
            "keep nan": """SetCtrlSpr<50, 50>(1); ResetCtrlSpr<48, 48>();
                Cast(r.at<fp8_e5m2_t>(0), r.at<float>(1), RoundMode::CAST_RINT, 2)""",
            "atomic": """SetAtomicMax<int16_t>(); r.report(GetCtrlSpr<6, 10>());
                SetCtrlSpr<6, 10>(4)""",
            "small scalars": """auto out = r.at<float>(0);
                out.SetValue(0, Cast(hifloat8_t{0x2e}));
                out.SetValue(1, ToFloat(fp4x2_e2m1_t{0x1f}));
                out.SetValue(2, asc_float2int32_rna(-2.5f));
                out.SetValue(3, complex32(3, 4).imag)""",
        }
    ),
}


def run(*arguments, **options):
    return CALLS[pg.backend().arch](*arguments, **options)


@both_chips
@pytest.mark.parametrize("flipped", [False, True])
def test_every_pair_rounds_and_saturates(soc, flipped):
    for (source, to), modes in (SHARED if soc == A2 else SHARED | ONLY_3510).items():
        data = samples(source)
        if flipped and (to in ("float", "double") or (source, to) == ("int16_t", "uint32_t")):
            continue
        saturates = "int" not in to if flipped else None
        for mode in modes:
            result = run((source, to), data, p=MODES.index(mode), q=flipped)
            expected = converted(decode(data, source), to, mode, saturates)
            assert_array_equal(decode(result, to, 256), expected, f"{source} {to} {mode}")
            assert (result[32 * bits_of(to) :] == 0x55).all()


@only_2201
def test_each_name_of_the_c_api_has_its_mode(soc):
    for (source, to), modes in SHARED.items():
        data = samples(source)
        for mode in modes:
            name = c_name(source, to, mode)
            expected = converted(decode(data, source), to, mode)
            assert_array_equal(decode(run(name, data), to, 256), expected, name)


@both_chips
def test_float_to_float_gives_whole_numbers(soc):
    data = samples("float")
    for mode in ROUNDED:
        result = run("whole", data, p=MODES.index(mode))
        assert_array_equal(decode(result, "float", 256), to_whole(decode(data, "float"), mode))
    zero = run("whole", np.array([-0.0], "f4"), p=1).view("f4")[0]
    assert np.signbit(zero) == (soc == A5)


@only_3510
def test_hybrid_rounding_takes_its_threshold_from_the_low_bits(soc):
    # 16 to 20 is one step. A quarter of the way is 0x1000 in 14 bits, and 1 in 2 bits.
    floats = (np.float32(17).view("u4") + np.array([0x800, 0x2000], "u4")).view("f4")
    halves = (np.float16(17).view("u2") + np.array([0, 1], "u2")).view("f2")
    for source, values in [("float", floats), ("half", halves)]:
        near_one = np.array([1.0625], values.dtype)
        result = run((source, "hifloat8_t"), np.r_[values, near_one], p=MODES.index("HYBRID"))
        assert decode(result, "hifloat8_t", 3).tolist() == [20, 16, 1.125]


@only_3510
def test_complex_truncate_nan_and_small_scalars(soc):
    floats, halves = samples("float"), samples("half")
    expected = converted(decode(floats, "float"), "half", "CEIL")
    assert_array_equal(decode(run("complex", floats), "half", 256), expected)
    expected = to_whole(decode(halves, "half"), "ROUND")
    assert_array_equal(decode(run("truncate", halves), "half", 256), expected)
    assert_array_equal(decode(run("keep nan", floats), "fp8_e5m2_t", 2), [np.nan, 57344])
    assert run("small scalars").view("f4")[:4].tolist() == [14, -6, -3, 4]


@both_chips
def test_masks_and_strides_leave_the_rest_alone(soc):
    x, before = numbers(512, "f4"), numbers(1024, "f2", seed=1)

    def expect(places, sources):
        expected = before.copy()
        expected[places] = x[sources]
        return expected

    repeat, lane = np.mgrid[:3, :37]
    strided = expect(128 * repeat + lane // 16 * 32 + lane % 16, 72 * repeat + lane)
    for name in ["strides", "c strides"] if soc == A2 else ["strides"]:
        assert_array_equal(run(name, x, p=37, dst=before).view("f2"), strided)
    lanes = [i for i in range(128) if 0xF0F0F0F0F0F0F0F1 >> i % 64 & 1]
    assert_array_equal(run("bits", x, dst=before).view("f2"), expect(lanes, lanes))
    first = np.arange(150)
    assert_array_equal(run("counter", x, p=150, dst=before).view("f2"), expect(first, first))

    halves = numbers(256, "f2")
    expected = np.where(np.arange(256) % 128 < 70, np.rint(halves).clip(-8, 7), 5)
    assert_array_equal(decode(run("int4 mask", halves, p=70), "int4b_t", 256), expected)
    assert_array_equal(run("from the end", p=512, dst=before).view("f4"), before[512:])


@both_chips
def test_dequantisation_uses_the_scales_that_were_set(soc):
    words = numbers(256, "i4") >> 15
    for q in range(2):
        result = run("scaled", words, p=1, q=q).view("f2")[:256]
        assert_array_equal(result, (words * 0.375).astype("f2"))

    x = numbers(256, "i2") >> 6
    scale = (np.float32(0.3).view("u4") & 0xFFFFE000).astype("u4").view("f4")
    blocks = run("to bytes", x, p=1).view("i1").reshape(-1, 2, 16)
    assert_array_equal(blocks[:, 1].ravel()[:200], (np.rint(x * scale) - 7).clip(-128, 127)[:200])
    assert (blocks[:, 0] == 0x55).all()
    assert (blocks[:, 1].ravel()[200:] == 0x55).all()

    i = np.arange(16)
    expected = (np.rint(x.reshape(16, 16) * i / 4).clip(-256, 255) + 3 * i - 20).clip(-128, 127)
    for name in ["by table", "c table"] if soc == A2 else ["by table"]:
        assert_array_equal(run(name, x).view("i1").reshape(-1, 2, 16)[:16, 0], expected)


@both_chips
def test_scalar_casts_and_the_control_register(soc):
    result = run("scalars", np.array([2048.25], "f4"))
    assert (result.view("f2")[0], result.view("i8")[-1]) == (2050, -2049)
    at_start = 1 << 48 | (0 if soc == A2 else 1 << 60 | 8)
    for bit in (48, 56, 59):
        assert run("set ctrl", p=bit).view("i8")[-1] == at_start ^ 1 << bit


@only_3510
def test_the_control_register_has_the_mode_of_atomic_copies(soc):
    before = np.r_[numbers(510, "i4") >> 1, 0, 0].astype("i4")
    assert_array_equal(run("atomic", dst=before).view("i4"), np.r_[2 * before[:510], 0b01011, 0])


@pytest.mark.emulator
@only_2201
@pytest.mark.parametrize(
    ("name", "p", "message"),
    [
        (("half", "int32_t"), 0, "does not take CAST_NONE"),
        ("int4 count", 7, "count is 7, but must be even"),
        ("int4 mask", 7, "only one of lanes 6 and 7"),
        ("from the end", 256, "partly overlaps"),
        ("overwrites", 0, "in repeat 0 the destination partly overlaps"),
        ("scaled", 0, "none is set"),
        ("to bytes", 0, "sign mode is false"),
        ("set ctrl", 49, "bit 49 of CTRL, which the emulator does not model"),
        ("too wide", 0, "2 does not fit"),
    ],
)
def test_a_broken_rule_faults(soc, name, p, message):
    with pytest.raises(pg.DeviceFault, match=message):
        run(name, p=p)


@pytest.mark.emulator
@only_2201
def test_the_checker_passes_right_casts_and_finds_wrong_ones(soc):
    with pg.check():
        for name in ["strides", "int4 mask", "scaled", "to bytes", "by table", "c table"]:
            run(name, p=40)
    for name, rule in [("unwritten", "uninitialized-read"), ("beyond", "out-of-bounds")]:
        with pytest.raises(pg.CheckError, match=rule), pg.check():
            run(name)


@only_2201
def test_what_the_chip_lacks_does_not_compile(soc):
    refused = {
        "Cast(r.at<int16_t>(0), r.at<int8_t>(1), RoundMode::CAST_NONE, 8)": "this pair of types",
        "Truncate<half, RoundMode::CAST_RINT>(r.at<half>(0), r.at<half>(1), 8)": "Truncate does",
        "CastDequant(r.at<half>(0), r.at<int16_t>(1), 8)": "CastDequant converts",
        "Cast<float, half, RoundMode::CAST_RINT>(1)": "Cast of a scalar",
        "SetCtrlSpr<60, 60>(0)": "SetCtrlSpr sets bit 48",
        "ResetCtrlSpr<48, 48>()": "ResetCtrlSpr needs dav-3510",
        "asc_float2int32_rn(1.5f)": "of a scalar needs dav-3510",
    }
    errors = compile_errors(f"{PREAMBLE} __aicore__ void f(Rows& r) {{ {';'.join(refused)}; }}")
    assert [text for text in refused.values() if text not in errors] == []
