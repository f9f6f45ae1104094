"""Element-wise instructions on tensors and on pointers to UB, and the mask that they share."""

import numpy as np
import pytest
from elementwise_cases import DTYPES, Case, mapping, put, run, setting, verify, wide
from simd_support import A2, A5, both_chips, compile_errors

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")

FIRST = np.arange(100)
#: Function, name on tensors, name in the C API, and types on dav-2201 and, besides, on dav-3510.
BINARY = [
    ("Add", "Add", "asc_add", "half int32_t", "int8_t bfloat16_t uint64_t complex32 complex64"),
    ("Sub", "Sub", "asc_sub", "float int16_t", "uint8_t complex64"),
    ("Mul", "Mul", "asc_mul", "half int16_t", "uint32_t int64_t complex32 complex64"),
    ("Div", "Div", "asc_div", "float half", "int16_t uint32_t int64_t complex64"),
    ("Max", "Max", "asc_max", "half int32_t", "uint16_t"),
    ("Min", "Min", "asc_min", "float int16_t", "uint64_t"),
    ("And", "And", "asc_and", "int16_t", "int32_t uint8_t"),
    ("Or", "Or", "asc_or", "uint16_t", "int64_t"),
    ("AddRelu", "AddRelu", "asc_add_relu", "half int16_t", "uint64_t"),
    ("SubRelu", "SubRelu", "asc_sub_relu", "float", "int64_t"),
    ("MulAddDst", "MulAddDst", "asc_fma", "float half", "int64_t"),
    ("MulDstAdd", "FusedMulAdd", "asc_mul_add", "half", "bfloat16_t"),
    ("MulAddRelu", "MulAddRelu", "asc_mul_add_relu", "float", "int64_t"),
    ("MulAddRelu", "FusedMulAddRelu", None, "half", ""),
    ("Prelu", "Prelu", None, "", "half float"),
    ("AbsSub", "AbsSub", None, "", "half"),
    ("ExpSub", "ExpSub", None, "", "float"),
    ("ShiftLeft", "ShiftLeft", None, "", "int8_t int64_t"),
    ("ShiftRight", "ShiftRight", None, "", "int16_t"),
]
WITH_SCALAR = [
    ("Add", "Adds", "asc_add_scalar", "float int16_t", "complex64"),
    ("Sub", None, "asc_sub_scalar", "half", ""),
    ("Sub", "Subs", None, "", "float"),
    ("Mul", "Muls", "asc_mul_scalar", "int32_t", "bfloat16_t"),
    ("Div", "Divs", None, "", "float uint64_t"),
    ("Max", "Maxs", "asc_max_scalar", "float", "int8_t"),
    ("Min", "Mins", "asc_min_scalar", "half", "int64_t"),
    ("Prelu", "LeakyRelu", "asc_leakyrelu", "half float", ""),
    ("And", "Ands", None, "", "int16_t"),
    ("Or", "Ors", None, "", "uint64_t"),
    ("MulAddDst", "Axpy", "asc_axpy", "half", "uint64_t"),
    ("ShiftLeft", "ShiftLeft", "asc_shiftleft", "int16_t uint32_t", "uint8_t"),
    ("ShiftRight", "ShiftRight", "asc_shiftright", "int32_t uint16_t", "int64_t"),
]
UNARY = [
    ("Abs", "Abs", "asc_abs", "half", "int8_t"),
    ("Neg", "Neg", None, "", "half int64_t"),
    ("Not", "Not", "asc_not", "uint16_t", ""),
    ("Relu", "Relu", "asc_relu", "int32_t", "int64_t"),
    ("Exp", "Exp", "asc_exp", "half", ""),
    ("Ln", "Ln", "asc_log", "float", ""),
    ("Sqrt", "Sqrt", "asc_sqrt", "half", ""),
    ("Rsqrt", "Rsqrt", "asc_rsqrt", "float", ""),
    ("Reciprocal", "Reciprocal", "asc_rcp", "float", ""),
]
FILL = [("Duplicate", "Duplicate", "asc_duplicate", "bfloat16_t", "complex32 uint8_t")]
KINDS = [
    (BINARY, "d, a, b", "pd, pa, pb", "2, 2, 2, 16, 16, 16"),
    (WITH_SCALAR, "d, a, s", "pd, pa, s", "2, 2, 16, 16"),
    (UNARY, "d, a", "pd, pa", "2, 2, 16, 16"),
    (FILL, "d, s", "pd, s", "2, 16"),
]


def strided(type_, mask=37):
    """The elements of two repeats with a block stride of 2."""
    per_block = 32 // DTYPES[type_].itemsize
    lanes = np.arange(mask)
    return (
        lanes // per_block * 2 * per_block + lanes % per_block + [[0], [16 * per_block]]
    ).ravel()


def table_cases(soc):
    for rows, tensors, pointers, strides in KINDS:
        params = strides if rows is FILL else f"{{{strides}}}"
        for function, name, c_name, on_both, on_3510 in rows:
            calls = []
            for type_ in on_both.split() + on_3510.split() * (soc == A5):
                calls.append((name, type_, f"{name}({tensors}, 100)", FIRST))
            for type_ in on_both.split()[:1]:
                calls.append((name, type_, f"{name}({tensors}, 37, 2, {params})", strided(type_)))
                if soc == A2:
                    repeats = f"asc_set_vector_mask(0, (1ul << 37) - 1); {c_name}({pointers}, 2, "
                    calls.append((c_name, type_, f"{c_name}_sync({pointers}, 100)", FIRST))
                    calls.append((c_name, type_, f"{repeats}{strides})", strided(type_)))
            for exists, type_, code, lanes in calls:
                if exists:
                    yield mapping(function, type_, code, lanes, scalar=", s" in tensors)


def rounded(values, low, high):
    return np.clip(np.rint(values.astype("f2").astype("f8")), low, high)


def interpolation(per_block):
    def prepare(d, a, b, e):
        a[:], b[:] = np.round(a), np.round(b)
        e.view("u4")[:32] = np.arange(32) * 7 % 32 * 32

    def expect(d, a, b, e):
        blocks = wide(a).reshape(32, 16)[e.view("u4")[:32] // 32].reshape(2, 2, 8, 16)
        weights = wide(b)[:32].reshape(2, 2, 8, 1) if per_block else b[:4].reshape(2, 2, 1, 1)
        d.reshape(2, 256)[:, :100] = (blocks * weights).sum(axis=1).reshape(2, 128)[:, :100]

    code = f"""BilinearInterpolation(d, a, e.ReinterpretCast<uint32_t>(), b, 100, 2,
        {int(per_block)}, 1, 256, 2, LocalTensor<uint8_t>(TPosition::VECCALC, 4096, 2048))"""
    return Case("half", code, expect, prepare=prepare)


COUNTER = "SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(70); "
BITS = "uint64_t bits[] = {0x8000000000000005, 2}; "
SPECIAL = [
    # Masks
    mapping("Add", "half", BITS + "Add(d, a, b, bits, 2, {})", [0, 2, 63, 65, 128, 130, 191, 193]),
    mapping("Add", "float", "Add(d, a, b, 128, 2, {})", np.arange(128)),
    mapping("Add", "float", "Add(d, a, b, 0, 2, {})", []),
    mapping("Add", "float", "Add<T, false>(d, a, b, MASK_PLACEHOLDER, 1, {})", np.arange(64)),
    mapping("Abs", "half", "SetVectorMask<T>(2, 1); Abs<T, false>(d, a, 0, 1, {})", [0, 65]),
    mapping("Abs", "half", "SetVectorMask<T>(3); ResetMask(); Abs<T, false>(d, a, 0, 1, {})",
            np.arange(128)),
    mapping("Sub", "float", COUNTER + "Sub<T, false>(d, a, b, 0, 1, {})", np.arange(70)),
    mapping("Sub", "float", COUNTER + "Sub<T, false>(d, a, b, 0, 9, {1, 1, 1, 16, 16, 16})",
            np.r_[:64, 128:134]),
    mapping("Abs", "half", "SetMaskCount(); uint64_t n[] = {130, 0}; Abs(d, a, n, 1, {})",
            np.arange(130)),
    mapping("Add", "float", "Adds<T, T, true>(d, a, s, 100)", FIRST, scalar=True),
    # Operators and overlaps
    *[
        mapping(function, type_, f"d = a {symbol} b", slice(None))
        for function, symbol, type_ in zip(
            ["Add", "Sub", "Mul", "Div", "And", "Or"], "+-*/&|", ["half"] * 4 + ["int16_t"] * 2,
            strict=True)
    ],
    setting("int32_t", "Add(d, a, d, 64, 4, {1, 1, 1, 0, 8, 0})",
            lambda d, a, b: d[:64] + a.reshape(4, 64).sum(axis=0)),
    setting("float", "Adds(d, d[64], 0.0f, 192)", lambda d, a, b: d[64:].copy()),
    # Other types of result
    mapping("MulAddDst", "half", "MulAddDst(d, a, b, 64, 2, {1, 1, 1, 8, 4, 4})", np.arange(128),
            result="float"),
    mapping("MulAddDst", "half", "Axpy(d, a, s, 9, 2, {1, 1, 4, 2})", np.r_[:9, 32:41], scalar=True,
            result="float"),
    mapping("AddRelu", "float", "AddReluCast(d, a, b, 100)", FIRST, result="half"),
    setting("int16_t", "AddReluCast(d, a, b, 3)", [127, 0, 5], result="int8_t",
            given={"a": [32767, -32768, 7], "b": [32767, -32768, -2]}),
    setting("half", "SubReluCast(d, a, b, 128, 2, {1, 1, 1, 4, 8, 8})",
            lambda d, a, b: rounded(a - b, 0, 127)[:256], result="int8_t"),
    setting("half", "MulCast(d, a, b, 500)", lambda d, a, b: rounded(a * b, 0, 255)[:500],
            result="uint8_t"),
    setting("int32_t", "SetDeqScale(half(0.5f)); AddDeqRelu<true>(d, a, b, 3, 1, {})",
            [0, 2.5, 35008], result="half", given={"a": [-9, 2, 70000], "b": [1, 3, 1]}),
    interpolation(False),
    interpolation(True),
]  # fmt: skip
FUSED = {"d": [-1 - 2**-11], "a": [1 + 2**-12], "b": [1 + 2**-12]}
ON_2201 = [
    mapping("Add", "float", COUNTER + "Adds<T, false>(d, a, s, 1)", np.arange(70), scalar=True),
    mapping("Abs", "float", COUNTER + "Abs(d, a, 1); PipeBarrier<PIPE_V>(); "
            "Abs<T, false>(d, a, 0, 2, {})", np.arange(128)),
    mapping("Abs", "float", "Abs(d, a, 5, 0, {}); Abs<T, false>(d, a, 0, 1, {})", np.arange(5)),
    mapping("Abs", "half", "asc_set_mask_count(); asc_set_vector_mask(0, 300); "
            "asc_abs(pd, pa, 1, 1, 1, 8, 8); asc_set_mask_norm()", np.arange(300)),
    mapping("And", "int32_t", "And(d, a, b, 200)", FIRST),
    mapping("SubRelu", "float", "asc_sub_relu(pd, pa, pb, 100)", FIRST, result="half"),
    setting("half", "asc_mul_cast_half2int8(pd, pa, pb, 2)", [-128, 2], result="int8_t",
            given={"a": [-100, 0.5], "b": [2, 5]}),
    setting("int16_t", "ShiftRight(d, a, 5, 3, 1, {}, true)", [1, 0, -1],
            given={"a": [17, 15, -17]}),
    setting("int32_t", "asc_shiftright_round(pd, pa, 1, 2)", [2, -1], given={"a": [3, -3]}),
    setting("float", "MulAddDst(d, a, b, 1)", [0], given=FUSED),
    setting("half", "SetSaturationFlag<SaturationMode::FLOAT>(true); Mul(d, a, b, 2)", [65504, 0],
            given={"a": [300, np.inf], "b": [300, 0]}),
]  # fmt: skip


def wide_product(d, a, b, e):
    product = a[:200].astype("i8") * b[:200]
    put(d, slice(200), product)
    put(e, slice(200), product >> 32)


TINY = {"a": [2.0**-140, 2.0**127]}
ON_3510 = [
    setting("float", "Subs(d, s, a, 100)", lambda d, a, b: b[0] - a[:100]),
    setting("half", "Divs(d, a, b[3], 300)", lambda d, a, b: a[:300] / b[3]),
    setting("float", "Subs<BinaryDefaultType, true, kLeft>(d, b[1], a, 8, 2, {1, 1, 1, 8})",
            lambda d, a, b: b[1] - a[np.r_[:8, 64:72]]),
    setting("int64_t", "Duplicate(d, a[1], 9)", lambda d, a, b: [a[1]] * 9),
    setting("float", "MulsCast(d, 1.0f, a, 1)", [2050], given={"a": [2049]}, result="half"),
    setting("int64_t", "MulCast(d, a, b, 2)", [2**31 - 1, -6], result="int32_t",
            given={"a": [2**20, 2], "b": [2**20, -3]}),
    mapping("Abs", "complex64", "Abs(d, a, 100)", FIRST, result="float"),
    mapping("ExpSub", "half", "FusedExpSub(d, a, b, 100)", FIRST, result="float"),
    Case("int32_t", "Mull(d, e, a, b, 200)", wide_product),
    setting("float", "MulAddDst(d, a, b, 1)", [2**-24], given=FUSED),
    setting("float", "Sqrt(d, a, 1)", [0], given=TINY),
    setting("float", "Sqrt<T, kFast>(d, a, 2)", [2.0**-70, 0], given=TINY),
    setting("float", "Reciprocal<T, true, kKeep>(d, a, 2, 1, {})", [np.inf, 2.0**-127], given=TINY),
    setting("int32_t", "ShiftRight(d, a, 99, 2)", [-1, 0], given={"a": [-5, 5]}),
    setting("int16_t", "ShiftLeft(d, a, 17, 1)", [0], given={"a": [-5]}),
    setting("int32_t", "Div(d, a, b, 2)", [-1, -(2**31)], given={"a": [7, -(2**31)], "b": [0, -1]}),
    setting("int16_t", "SetCtrlSpr<53, 53>(1); Muls(d, a, 300, 2)", [32767, -32768],
            given={"a": [300, -300]}),
]  # fmt: skip
PRELUDE = """
constexpr BinaryConfig kLeft{0};
constexpr SqrtConfig kFast{SqrtAlgo::FAST_INVERSE};
constexpr ReciprocalConfig kKeep{ReciprocalAlgo::PRECISION_1ULP_FTZ_FALSE};
"""


@both_chips
@pytest.mark.parametrize("checked", [False, pytest.param(True, marks=pytest.mark.emulator)])
def test_each_form_gives_what_numpy_does(soc, checked):
    verify([*table_cases(soc), *SPECIAL, *(ON_2201 if soc == A2 else ON_3510)], PRELUDE, checked)


UNWRITTEN = "LocalTensor<T> u(TPosition::VECCALC, 4096, 64); "
FAULTS = {
    "Add(d, a, b, -1, 1, {})": "the mask is -1",
    "Add(d, a, b, 65, 1, {})": "Add: the mask is 65, but a repeat has 64 lanes",
    "SetMaskCount(); Add<T, false>(d, a, b, 0, 1, {})": "in counter mode the mask is a number",
    "SetMaskCount(); Add(d, a, b, 64, 1, {})": "Call SetMaskNorm first",
    "Add(d, d, a, 64, 2, {1, 1, 1, 0, 0, 8})": "repeat 1 reads UB offset 0, which an earlier",
    "Add(d, d[8], a, 64, 1, {})": "partly overlaps",
    "Add(d, a, b, 64, 1, {0, 1, 1, 8, 8, 8})": "block stride is 0",
    "Axpy(d, d.ReinterpretCast<half>(), 1, 64)": "wider elements must not overlap",
    "asc_shiftleft((int32_t*)pd, (int32_t*)pa, 33, 8)": "the distance is 33",
}
FINDINGS = {
    UNWRITTEN + "Axpy(u, a, s, 64); PipeBarrier<PIPE_V>(); Abs(d, u, 64)": "uninit",
    UNWRITTEN + "MulAddDst(d, a, u, 8, 2, {})": "bounds",
    UNWRITTEN + "FusedMulAdd(d, a, u, 8, 2, {1, 1, 1, 1, 1, 2})": "uninit",
}
WRONG = [Case("float", code) for code in {**FAULTS, **FINDINGS}]


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A2])
@pytest.mark.parametrize("code", FAULTS)
def test_a_broken_rule_faults(code):
    with pytest.raises(pg.DeviceFault, match=FAULTS[code]):
        run(WRONG, only=Case("float", code))


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A2])
@pytest.mark.parametrize("code", FINDINGS)
def test_the_checker_follows_all_three_operands(code):
    with pytest.raises(pg.CheckError, match=FINDINGS[code]), pg.check():
        run(WRONG, only=Case("float", code))


REFUSED = {
    A2: {
        "Neg(f, f, 8)": "Neg does not take this element type",
        "And(i, i, i, 8, 1, {})": "And takes this element type only with a count",
        "Adds(f, 1.0f, f, 8)": "Adds takes a tensor and then a scalar",
        "Sqrt<float, kFast>(f, f, 8)": "Sqrt takes a config only on dav-3510",
        "MulCast(f, h, h, 8)": "MulCast has no destination of this element type",
    },
    A5: {
        "Mul(c, c, c, 8)": "Mul does not take this element type",
        "Add(c, c, c, 8, 1, {})": "Add takes this element type only with a count",
        "Sqrt<half, kFast>(h, h, 8)": "Sqrt: this algorithm is not for this element type",
        "ShiftLeft(i, i, c, 8)": "ShiftLeft takes distances that are signed integers as wide",
        "Reg::Sub<float, Reg::MaskMergeMode::MERGING>(r, r, r, m)": "Sub does not take this Mask",
        "Reg::And(r, r, r, m)": "And does not take this element type",
    },
}


@both_chips
def test_what_the_reference_lacks_does_not_compile(soc):
    errors = compile_errors(f"""
        #include "kernel_operator.h"
        using namespace AscendC;
        {PRELUDE}
        __global__ __vector__ void kernel() {{
          LocalTensor<float> f; LocalTensor<half> h; LocalTensor<int32_t> i; LocalTensor<int8_t> c;
          {"Reg::RegTensor<float> r; Reg::MaskReg m;" * (soc == A5)}
          {"; ".join(REFUSED[soc])};
        }}""")
    assert [words for words in REFUSED[soc].values() if words not in errors] == []
