"""Cast, Truncate, Compare and Select on registers."""

import numpy as np
import pytest
from conversion_support import (
    DTYPES,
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
from simd_support import A5, compile_errors, numbers

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.parametrize("soc", [A5])]

# `d`, `a` and `b` start as rows 0 to 2. A byte of row 3 that is not 0 sets that bit of `m`.
ON_REGISTERS = """
using namespace Reg;
template <class R>
__simd_callee__ void load(R& reg, __ubuf__ uint8_t* row) {
  for (int k = 0; k < R::REG_NUM; ++k) LoadAlign((RegTensor<uint8_t>&)reg.reg[k], row + 256 * k);
}
template <class D, class S, class Body>
__simd_vf__ void on_registers(__ubuf__ uint8_t* rows, bool has_b) {
  D d; S a, b; RegTensor<uint8_t> bytes;
  MaskReg m, all = CreateMask<uint8_t>();
  load(d, rows); load(a, rows + 2048); load(bytes, rows + 6144);
  if (has_b) load(b, rows + 4096);
  Reg::Compares<uint8_t, CMPMODE::NE>(m, bytes, 0, all);
  Body::run(d, a, b, m);
  for (int k = 0; k < D::REG_NUM; ++k) {
    StoreAlign(rows + 256 * k, (RegTensor<uint8_t>&)d.reg[k], all);
  }
}
"""
TWO = "int64_t, RegTraitNumTwo"


def call(to, source, body, before=""):
    return f"""{before}; using D = RegTensor<{to}>; using S = RegTensor<{source}>;
        struct Body {{ static void run(D& d, S& a, S& b, MaskReg& m) {{ {body}; }} }};
        asc_vf_call<on_registers<D, S, Body>>(r.ptr<uint8_t>(0), !q)"""


def trait_cast(part, saturation, mode, merge="ZEROING"):
    return f"""static constexpr CastTrait trait = {{
            RegLayout({part}), SatMode::{saturation}, MaskMergeMode::{merge}, RoundMode::{mode}}};
        Reg::Cast<DefaultType, DefaultType, trait>(d, a, m)"""


#: The source, the target, the part, whether it saturates, the mode, and the name in the C API.
CASTS = [
    ("half", "float", 1, False, "NONE", "asc_half2float_v2"),
    ("float", "half", 0, True, "ODD", "asc_float2half_ro_sat"),
    ("float", "bfloat16_t", 1, False, "ROUND", "asc_float2bfloat16_rna_v2"),
    ("float", "int32_t", 0, False, "FLOOR", "asc_float2int32_rd"),
    ("float", "int64_t", 1, True, "CEIL", "asc_float2int64_ru_sat_v2"),
    ("float", "fp8_e4m3fn_t", 2, True, "RINT", "asc_float2e4m3_rn_sat_v3"),
    ("hifloat8_t", "float", 3, False, "NONE", "asc_hif82float_v4"),
    ("int32_t", "uint8_t", 3, False, "NONE", "asc_int322uint8_v4"),
    ("int16_t", "uint32_t", 0, True, "NONE", "asc_int162uint32"),
    ("int64_t", "float", 1, False, "TRUNC", "asc_int642float_rz_v2"),
    ("half", "int4x2_t", 1, True, "RINT", "asc_half2int4x2_rn_sat_v2"),
    ("fp4x2_e1m2_t", "bfloat16_t", 2, False, "NONE", "asc_e1m2x22bfloat16_v3"),
]
WHOLE = ["asc_rint", "asc_floor", "asc_ceil", "asc_round", "asc_trunc"]
COMPARISONS = {"lt": np.less, "ge": np.greater_equal, "ne": np.not_equal}
CHOSEN = ["int8_t", "half", "bfloat16_t", "uint32_t", "float", "int64_t"]
BY_TRAIT = "if (!p) SetCtrlSpr<60, 60>(0)"
GREATER = "MaskReg c; Reg::Compare<DefaultType, CMPMODE::GT>(c, a, b, m); Reg::Select(d, a, b, c)"

statements = {}
for source, to, part, saturates, mode, name in CASTS:
    body = trait_cast(part, "SAT" if saturates else "NO_SAT", f"CAST_{mode}")
    statements[source, to] = call(to, source, body, BY_TRAIT)
    statements[name] = call(to, source, f"{name}(d.reg[0], a.reg[0], m)", BY_TRAIT)
statements |= {name: call("half", "half", f"{name}(d.reg[0], a.reg[0], m)") for name in WHOLE}
statements |= {name: call(name, name, GREATER) for name in [*CHOSEN, TWO]}
for name in COMPARISONS:
    statements[name] = call(
        "int16_t",
        "int16_t",
        f"""MaskReg c; asc_{name}(c, a.reg[0], b.reg[0], m); asc_{name}_scalar(c, a.reg[0], 1, c);
            asc_select(d.reg[0], a.reg[0], d.reg[0], c)""",
    )
statements |= {
    "truncate": call("float", "float", "Reg::Truncate<float, RoundMode::CAST_CEIL>(d, a, m)"),
    "merge": call("float", "half", trait_cast(0, "UNKNOWN", "UNKNOWN", "MERGING")),
    "to two": call(TWO, "int32_t", trait_cast(-1, "UNKNOWN", "UNKNOWN")),
    "from two": call("float", TWO, trait_cast(-1, "UNKNOWN", "CAST_RINT")),
    "to e8m0": call("fp8_e8m0_t", "bfloat16_t", trait_cast(0, "UNKNOWN", "UNKNOWN")),
    "from e8m0": call("bfloat16_t", "fp8_e8m0_t", trait_cast(0, "UNKNOWN", "UNKNOWN")),
    "cast b": call("float", "half", "asc_half2float(d.reg[0], b.reg[0], m)"),
}
run = Calls(statements, ON_REGISTERS)
MASK = (np.random.default_rng(3).random(256) < 0.8).astype("u1")
ALL = np.ones(256, "u1")


def split(values):
    """As two registers hold them."""
    return values.view("u4").reshape(-1, 2).T


def test_a_cast_uses_one_part_of_each_lane_and_zeroes_the_rest(soc):
    for source, to, part, saturates, mode, name in CASTS:
        data = np.resize(samples(source), 256)
        values = 2 if 4 in (bits_of(source), bits_of(to)) else 1
        sizes = [bits_of(each) * values // 8 for each in (source, to)]
        starts = [np.arange(0, 256, max(sizes)) + part * size % max(sizes) for size in sizes]
        enabled = MASK[starts[0]] != 0
        read, written = (
            (start[enabled] // size * values)[:, None] + np.arange(values)
            for start, size in zip(starts, sizes, strict=True)
        )
        for key, follows_control in [((source, to), False), (name, False), (name, True)]:
            expected = np.zeros(2048 // bits_of(to), np.longdouble)
            choice = None if follows_control else saturates
            expected[written] = converted(decode(data, source)[read], to, mode, choice)
            result = run(key, data, None, MASK, p=follows_control)
            assert_array_equal(decode(result[:256], to), expected, name)


def test_merging_two_registers_and_exponents(soc):
    halves, before = numbers(128, "f2"), numbers(64, "f4")
    result = run("merge", halves, None, MASK, dst=before).view("f4")[:64]
    assert_array_equal(result, np.where(MASK[::4], halves[::2], before))
    words, longs = numbers(64, "i4"), numbers(64, "i8")
    result = run("to two", words, None, MASK).view("u4")[:128]
    assert_array_equal(result, split(words.astype("i8") * MASK[::4]).ravel())
    result = run("from two", split(longs), None, MASK).view("f4")[:64]
    assert_array_equal(result, longs.astype("f4") * MASK[::4])

    values = np.array([1, -3.5, 0, np.inf, np.nan], DTYPES["bfloat16_t"])
    assert run("to e8m0", values, None, ALL)[:10:2].tolist() == [127, 128, 0, 254, 255]
    result = run("from e8m0", np.array([127, 130, 255], "u2"), None, ALL)
    assert_array_equal(decode(result, "bfloat16_t", 3), [1, 8, np.nan])


def test_truncation_rounds_to_whole_numbers(soc):
    cases = [*((name, "half", mode) for name, mode in zip(WHOLE, ROUNDED, strict=True))]
    for name, element, mode in [*cases, ("truncate", "float", "CEIL")]:
        data = samples(element)[:256]
        expected = np.where(
            MASK[:: bits_of(element) // 8], to_whole(decode(data, element), mode), 0
        )
        assert_array_equal(decode(run(name, data, None, MASK)[:256], element), expected)


def test_a_comparison_makes_the_mask_of_a_selection(soc):
    for name in CHOSEN:
        size = bits_of(name) // 8
        a, b = (numbers(256 // size, DTYPES[name], seed) for seed in range(2))
        result = run(name, a, b, MASK)[:256].view(a.dtype)
        assert_array_equal(result, np.where((a > b) & (MASK[::size] != 0), a, b), name)
    a, b = numbers(64, "i8"), numbers(64, "i8", seed=1)
    expected = split(np.where((a > b) & (MASK[::4] != 0), a, b))
    assert_array_equal(run(TWO, split(a), split(b), MASK).view("u4")[:128], expected.ravel())
    a, b = numbers(128, "i2") >> 13, numbers(128, "i2", seed=1) >> 13
    for name, compare in COMPARISONS.items():
        expected = np.where(compare(a, b) & compare(a, 1) & (MASK[::2] != 0), a, 0x5555)
        assert_array_equal(run(name, a, b, MASK).view("i2")[:128], expected)


@pytest.mark.emulator
def test_the_checker_follows_the_enabled_lanes(soc):
    with pg.check():
        run("float", None, None, MASK)
        run("to two", None, None, MASK)
        run("cast b", None, None, 0 * ALL, q=1)
    for name in ["cast b", "float"]:
        with pytest.raises(pg.CheckError, match="uninitialized-read"), pg.check():
            run(name, None, None, MASK, q=1)


def test_a_trait_must_suit_the_pair(soc):
    refused = {
        call("float", "int8_t", trait_cast(0, "SAT", "CAST_RINT")): "this pair of types: go",
        call("half", "float", trait_cast(0, "SAT", "UNKNOWN")): "roundMode is not",
        call("half", "float", trait_cast(0, "UNKNOWN", "CAST_RINT")): "satMode must be",
        call("half", "float", trait_cast(2, "SAT", "CAST_RINT")): "layoutMode must be",
        call("half", "float", trait_cast(1, "SAT", "CAST_RINT", "MERGING")): "mrgMode must be",
        "asc_half2float(r.ptr<float>(0), r.ptr<half>(1), 8)": "only on dav-2201",
    }
    body = "".join(f"{{ {text}; }}" for text in refused)
    errors = compile_errors(f"{PREAMBLE}{ON_REGISTERS} void f(Rows& r, int q) {{ {body} }}")
    assert [text for text in refused.values() if text not in errors] == []
