"""Element-wise instructions of AscendC::Reg, and of the C API on registers."""

import numpy as np
import pytest
from elementwise_cases import DTYPES, Case, mapping, put, run, setting, verify, wide
from simd_support import A5

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.parametrize("soc", [A5])]

# A statement sees the rows as the registers z, x, y and w, and the mask m of the first n lanes.
PRELUDE = """
using Reg::MaskMergeMode;
using Reg::RegLayout;
constexpr Reg::DivSpecificMode kDiv{MaskMergeMode::ZEROING, true,
                                    DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr Reg::ExpSpecificMode kExp{MaskMergeMode::ZEROING, ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
template <class D, class T, const Reg::RegTrait& kOfD, const Reg::RegTrait& kOfT, class F>
__simd_vf__ void on_tensors(__ubuf__ D* d, __ubuf__ T* a, __ubuf__ T* b, __ubuf__ D* e,
                            uint32_t n, F f) {
  Reg::RegTensor<D, kOfD> z, w;
  Reg::RegTensor<T, kOfT> x, y;
  Reg::LoadAlign(z, d), Reg::LoadAlign(x, a), Reg::LoadAlign(y, b), Reg::LoadAlign(w, e);
  Reg::MaskReg m = Reg::UpdateMask<T, kOfT>(n);
  Reg::MaskReg all = Reg::CreateMask<D, Reg::MaskPattern::ALL, kOfD>();
  f(z, x, y, w, m, all);
  Reg::StoreAlign(d, z, all), Reg::StoreAlign(e, w, all);
}
template <int k>
constexpr Reg::RegTrait kTrait{k};
#define REG(k, n, ...) on_tensors<D, T, kTrait<sizeof(D) == sizeof(T) ? k : 1>, kTrait<k>>( \\
  pd, pa, pb, pe, n, [=](auto& z, auto& x, auto& y, auto& w, \\
  Reg::MaskReg& m, Reg::MaskReg& all) { using namespace Reg; __VA_ARGS__; })
#define C_API(n, ...) REG(1, n, [&](auto& z, auto& x, auto& y, auto& w) { __VA_ARGS__; }( \\
  z.reg[0], x.reg[0], y.reg[0], w.reg[0]))
"""

#: Function, name in AscendC::Reg and in the C API, and types. The first is tried in both.
BINARY = [
    ("Add", "Add", "asc_add", "uint8_t float int64_t complex32"),
    ("Sub", "Sub", "asc_sub", "bfloat16_t complex64"),
    ("Mul", "Mul", "asc_mul", "uint16_t uint64_t"),
    ("Div", "Div", "asc_div", "int32_t half"),
    ("Max", "Max", "asc_max", "int8_t"),
    ("Min", "Min", "asc_min", "float"),
    ("And", "And", "asc_and", "uint32_t"),
    ("Or", "Or", "asc_or", "int8_t"),
    ("Xor", "Xor", "asc_xor", "int16_t uint64_t"),
    ("Prelu", "Prelu", "asc_prelu", "half"),
    ("AbsSub", "AbsSub", "asc_abs_sub", "float"),
    ("ExpSub", "ExpSub", "asc_exp_sub", "float"),
    ("MulDstAdd", "MulDstAdd", "asc_madd", "half"),
    ("MulAddDst", "MulAddDst", None, "int16_t int64_t"),
    ("ShiftLeft", "ShiftLeft", "asc_shiftleft", "int32_t"),
    ("ShiftRight", "ShiftRight", "asc_shiftright", "int8_t int64_t"),
]
WITH_SCALAR = [
    ("Add", "Adds", "asc_add_scalar", "uint16_t complex64"),
    ("Mul", "Muls", "asc_mul_scalar", "float"),
    ("Max", "Maxs", "asc_max_scalar", "uint32_t"),
    ("Min", "Mins", "asc_min_scalar", "half"),
    ("Prelu", "LeakyRelu", "asc_leakyrelu", "float"),
    ("MulAddDst", "Axpy", "asc_axpy", "float"),
    ("ShiftLeft", "ShiftLefts", "asc_shiftleft_scalar", "int16_t"),
    ("ShiftRight", "ShiftRights", "asc_shiftright_scalar", "int16_t"),
]
UNARY = [
    ("Abs", "Abs", "asc_abs", "int16_t"),
    ("Neg", "Neg", "asc_neg", "float"),
    ("Not", "Not", "asc_not", "uint8_t"),
    ("Relu", "Relu", "asc_relu", "half"),
    ("Exp", "Exp", "asc_exp", "float"),
    ("Ln", "Ln", "asc_ln", "half"),
    ("Ln", "Log", None, "float"),
    ("Log2", "Log2", None, "half"),
    ("Log10", "Log10", None, "float"),
    ("Sqrt", "Sqrt", "asc_sqrt", "float"),
]
FILL = [("Duplicate", "Duplicate", "asc_duplicate_scalar", "half int64_t")]


def table_cases():
    for rows, sources in [(BINARY, "x, y"), (WITH_SCALAR, "x, s"), (UNARY, "x"), (FILL, "s")]:
        for function, name, c_name, types in rows:
            for k, type_ in enumerate(types.split()):
                lanes = 256 // DTYPES[type_].itemsize
                calls = [(f"REG(1, 27, Reg::{name}(z, {sources}, m))", 27, lanes)]
                if k == 0 and c_name:
                    calls.append((f"C_API({lanes}, {c_name}(z, {sources}, m))", lanes, lanes))
                if lanes == 32 or type_ == "complex32":
                    calls.append((f"REG(2, 50, Reg::{name}(z, {sources}, m))", 50, 2 * lanes))
                for code, count, cleared in calls:
                    yield mapping(
                        function, type_, code, slice(count), scalar="s" in sources, cleared=cleared
                    )


def words(operation):
    """The low words of a 64-bit function of x and y go to z, and the high words to w."""

    def expect(d, a, b, e):
        x, y = a[:64].astype("u8"), b[:64].astype("u8")
        result = operation(x, y)
        put(d, slice(64), result)
        put(e, slice(64), result >> np.uint64(32))

    return expect


SUM = words(lambda x, y: (x | y << 32) + (y | x << 32))
DIFFERENCE = words(lambda x, y: (x | y << 32) - (y | x << 32))
PRODUCT = words(np.multiply)


def spread(values, odd):
    row = np.zeros(128)
    row[odd : 2 * len(values) : 2] = values
    return row


def padded(values, lanes):
    return np.concatenate([values, np.zeros(lanes - len(values), np.asarray(values).dtype)])


def on_masks(call, lanes):
    code = f"REG(1, 8, MaskReg k = CreateMask<T, MaskPattern::M3>(), r; {call}; Duplicate(z, 1, r))"
    return setting("int32_t", code, [lane < 8 and lanes(lane % 3 == 0) for lane in range(64)])


TINY = {"a": [2.0**-140], "b": [2.0**-141]}
ZEROS = {"a": [0.0, -0.0], "b": [-0.0, 0.0]}
SPECIAL = [
    mapping("Add", "half", "REG(1, 9, Add<T, MaskMergeMode::MERGING>(z, x, y, m))", slice(9)),
    mapping("Max", "int64_t", "REG(2, 9, Max<T, MaskMergeMode::MERGING>(z, x, y, m))", slice(9)),
    mapping("Duplicate", "float", "REG(1, 0, Duplicate(z, s))", slice(64), scalar=True),
    mapping("Duplicate", "int8_t", "C_API(0, asc_duplicate_scalar(z, s))", slice(256), scalar=True),
    mapping("Duplicate", "int64_t", "REG(2, 9, Duplicate(z, y, m))", slice(9), scalar=True,
            cleared=64),
    mapping("Duplicate", "half", "C_API(9, asc_duplicate(z, y, m))", slice(9), scalar=True,
            cleared=128),
    mapping("Abs", "complex64", "REG(1, 9, Abs(z, x, m))", slice(9), result="float", cleared=64),
    mapping("Abs", "complex32", "REG(2, 99, Abs(z, x, m))", slice(99), result="half", cleared=128),
    Case("uint32_t", "REG(1, 64, MaskReg c; Add(c, z, x, y, m); AddC(c, w, y, x, c, m))", SUM),
    Case("uint32_t", "REG(1, 64, MaskReg c; Sub(c, z, x, y, m); SubC(c, w, y, x, c, m))",
         DIFFERENCE),
    Case("uint32_t", "C_API(64, vector_bool c; asc_add(c, z, x, y, m); asc_addc(c, w, y, x, c, m))",
         SUM),
    Case("uint32_t", "C_API(64, vector_bool c; asc_sub(c, z, x, y, m); asc_subc(c, w, y, x, c, m))",
         DIFFERENCE),
    Case("uint32_t", "REG(1, 64, Mull(z, w, x, y, m))", PRODUCT),
    Case("uint32_t", "C_API(64, asc_mull(z, w, x, y, m))", PRODUCT),
    setting("float", "REG(1, 5, MulsCast<D, T, T, RegLayout::ONE>(z, x, 2.0f, m))",
            lambda d, a, b: spread(a[:5] * 2, 1), result="half"),
    setting("float", "C_API(5, asc_muls(z, x, 2.0f, m))", lambda d, a, b: spread(a[:5] * 2, 0),
            result="half"),
    setting("half", "REG(1, 9, ExpSub<D, T, RegLayout::ONE>(z, x, y, m))",
            lambda d, a, b: padded(np.exp(wide(a) - wide(b))[1:9:2], 64),
            result="float")._replace(is_exact=False),
    setting("float", "REG(1, 1, Div(z, x, y, m))", padded([np.nan], 64), given=TINY),
    setting("float", "REG(1, 1, Div<T, &kDiv>(z, x, y, m))", padded([2], 64), given=TINY),
    setting("half", "REG(1, 1, Exp(z, x, m))", np.zeros(128), given={"a": [-16.640625]}),
    setting("half", "REG(1, 1, Exp<T, &kExp>(z, x, m))", padded([2.0**-24], 128),
            given={"a": [-16.640625]}),
    *[
        setting("float", f"REG(1, 2, {name}(x, x, y, m); Duplicate(y, 1); Div(z, y, x, m))",
                padded([sign * np.inf] * 2, 64), given=ZEROS)
        for name, sign in [("Max", 1), ("Min", -1)]
    ],
    on_masks("And(r, k, all, m)", lambda k: k),
    on_masks("Or(r, k, all, m)", lambda k: True),
    on_masks("asc_xor(r, k, all, m)", lambda k: not k),
    on_masks("asc_not(r, k, m)", lambda k: not k),
]  # fmt: skip


@pytest.mark.parametrize("checked", [False, pytest.param(True, marks=pytest.mark.emulator)])
def test_each_form_gives_what_numpy_does(checked):
    verify([*table_cases(), *SPECIAL], PRELUDE, checked)


UNWRITTEN = [
    Case("float", f"REG(1, 9, RegTensor<T, kTrait<1>> u; {code})")
    for code in [
        "Axpy(u, x, s, m); z = u",
        "Add<T, MaskMergeMode::MERGING>(u, x, y, m); z = u",
        "Duplicate(z, u, m)",
    ]
] + [Case("float", "LocalTensor<T> u(TPosition::VECCALC, 4096, 8); Adds(d, a, u[1], 9)")]


@pytest.mark.emulator
@pytest.mark.parametrize("case", UNWRITTEN, ids=lambda case: case.code)
def test_the_checker_finds_a_result_of_unwritten_lanes(case):
    with pytest.raises(pg.CheckError, match="uninit"), pg.check():
        run(UNWRITTEN, PRELUDE, only=case)
