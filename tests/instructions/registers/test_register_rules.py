"""Wrong uses of registers fail to compile, fault, or are found by the checker."""

import pytest
from register_support import HEAD, Cases
from simd_support import A5, compile_errors

import pyacl_gather as pg

pytestmark = [
    pytest.mark.emulator,
    pytest.mark.usefixtures("runtime"),
    pytest.mark.parametrize("soc", [A5]),
]
cases = Cases()


def group(*rows):
    for lines, expected in rows:
        cases.add("u4", lines, expected)
    return pytest.mark.parametrize("case", cases.all[-len(rows) :], ids=str)


@group(
    ("LoadAlign(r, x + 1);", "LoadAlign: the source .* aligned to 32 bytes"),
    ("LoadAlign<T, LoadDist::DIST_E2B_B16>(r, x + 2);", "aligned to 16 bytes"),
    ("StoreAlign(y + 4, a, all);", "StoreAlign: the destination .* aligned to 32 bytes"),
    ("LoadAlign<T, kBlocks>(r, x, 65536, all);", "block stride is 65536"),
    ("UnalignReg u; LoadUnAlignPre(u, x); LoadUnAlign(r, u, x + 9);", "Call LoadUnAlignPre"),
    ("UnalignReg u; StoreUnAlign(y, a, u, 3); StoreUnAlign(++y, a, u, 3);", "holds the 12 bytes"),
    ("UnalignReg u; asc_storeunalign(y, u, a, 3); asc_storeunalign_post(y, u, 0);", "ended"),
    ("Store(y, a, 65);", "the count is 65, but the register has 64"),
    ("UnalignReg u; StoreUnAlign(y, a, u);", "must follow a Squeeze"),
    ("asc_squeeze_with_status(r, a, m); asc_squeeze_with_status(r, a, m);", "must alternate"),
    ("Scatter(y, a, b, all);", "Scatter: lane 0 has the index"),
    ("Interleave(r, r, a, b);", "different registers"),
    ("for (int i = 1; i < 3; ++i) asc_update_addr_reg_b32(64);", "needs a loop around this call"),
    ("asc_copy(m, a, 32);", "the part is 32, but must be 0 to 31"),
)
def test_fault(case):
    with pytest.raises(pg.DeviceFault, match=case.expected):
        cases.run(case)


NUMBERED = "Arange((RegTensor<int>&)s, 0);"
# The first eight lanes of `r` come from the end of `x`, and the others from beyond it.
PARTLY = "LoadAlign(r, x + 504); n = CreateMask<T, MaskPattern::VL8>();"
STORED = "StoreAlign(y, a, all);"


@group(
    (f"{PARTLY} StoreAlign(y, r, n);", None),
    (f"{PARTLY} Reduce(s, r, n); Squeeze(r, r, n); put(r, s);", None),
    (f"{PARTLY} Move(a, r, n); Interleave(r, s, r, r); put(a); Store(y, r, 16);", None),
    (f"{PARTLY} UnalignReg u; StoreUnAlign(++y, r, u, 8); StoreUnAlignPost(y, u, 0);", None),
    ("LoadAlign(r, y + 504); Load(s, y + 511);", None),
    (f"{STORED} LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>(); LoadAlign(r, y);", None),
    (f"{STORED} LoadAlign(a, y);", None),
)
def test_clean(case):
    with pg.check():
        cases.run(case)


@group(
    (f"{PARTLY} put(r);", "uninitialized-read"),
    (f"{PARTLY} Reduce(s, r, all); put(s);", "uninitialized-read"),
    (f"{PARTLY} Move(r, a, n); put(r);", "uninitialized-read"),
    (
        f"{PARTLY} UnalignReg u; StoreUnAlign(y, r, u, 9); StoreUnAlignPost(y, u, 0);",
        "uninitialized-read",
    ),
    ("Interleave(r, s, a, r); put(s);", "uninitialized-read"),
    ("StoreAlign<T, StoreDist::DIST_PACK_B32>(y, r, all);", "uninitialized-read"),
    (f"{NUMBERED} Interleave(s, r, s, s); Scatter(y, a, s, all);", "uninitialized-read"),
    ("StoreAlign(y + 504, a, all);", "out-of-bounds"),
    ("LoadAlign<T, kBlocks>(r, y, 10, all);", "out-of-bounds"),
    (f"{NUMBERED} Gather(r, y + 504, s, all);", "out-of-bounds"),
    (f"{STORED} LoadAlign(r, y);", "pipe-hazard"),
    (f"{STORED} LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>(); Load(r, y);", "pipe-hazard"),
)
def test_finding(case):
    with pytest.raises(pg.CheckError) as caught, pg.check():
        cases.run(case)
    assert {finding.rule for finding in caught.value.findings} == {case.expected}


REFUSALS = {
    "RegTensor<float, RegTraitNumTwo> t;": "RegTraitNumTwo is for 64-bit types",
    "LoadAlign(f, (half*)p);": "must be the RegTensor's element type",
    "LoadAlign<float, LoadDist::DIST_DINTLV_B32>(f, p);": "this LoadDist for one RegTensor",
    "LoadAlign<long, LoadDist::DIST_BRC_B32>(w, (long*)p);": "DIST_UNPACK_B32 for 64-bit types",
    "LoadAlign<float, PostLiteral::POST_MODE_NORMAL>(f, p, 8);": "no POST_MODE_NORMAL",
    "Two<long> t; Load(t, (long*)p);": "Load does not take RegTraitNumTwo",
    "Gather(f, p, f, m);": "Gather takes uint16_t indices",
    "Move<float, MaskMergeMode::ZEROING>(f, f, m);": "Move has only MaskMergeMode::MERGING",
    "Interleave(w, w, w, w);": "64-bit types only with RegTraitNumTwo",
    "RegTensor<short> t; Reduce(t, t, m);": "a sum of 16-bit integers has 32 bits",
    "RegTensor<bfloat16_t> t; Reduce(t, t, m);": "Reduce does not take this element type",
    "LocalMemBar<MemType::VEC_LOAD, MemType::VEC_LOAD>();": "no barrier between these",
    "MaskGenWithRegTensor<float, 32>(m, f);": "0 to 31",
    "vector_float t; asc_loadalign_upsample(t, p);": "asc_loadalign_upsample does not take",
}


def test_refusals_name_the_rule():
    body = "".join(f"{{ {lines} }}\n" for lines in REFUSALS)
    text = compile_errors(
        f"{HEAD} void f(float* p, RegTensor<float> f, RegTensor<long> w, MaskReg m) {{ {body} }}"
    )
    assert [message for message in REFUSALS.values() if message not in text] == []


def test_every_way_to_call_a_vector_function():
    kernel = pg.compile_source("""
        #include "kernel_operator.h"
        using namespace AscendC;
        struct Row { __ubuf__ int* start; int first; };
        __aicore__ inline void fill(const Row& row) {
          MicroAPI::RegTensor<int> r;
          MicroAPI::Arange(r, row.first);
          MicroAPI::Store(row.start + row.first, r);
        }
        __simd_vf__ inline void function(Row row) { fill(row); }
        __global__ __vector__ void kernel(__gm__ int* y) {
          __ubuf__ int ub[256];
          asc_vf_call<function>(Row{ub, 0});
          function({ub, 64});
          VF_CALL<fill>(Row{ub, 128});
          __VEC_SCOPE__ { fill({ub, 192}); }
          PipeBarrier<PIPE_ALL>();
          for (int i = 0; i < 256; ++i) y[i] = ub[i];
        }
    """).kernel("kernel")
    kernel(y := pg.zeros(256, "i4"), blocks=1)
    assert y.numpy().tolist() == list(range(256))


def test_a_missing_barrier_is_found_in_a_function_that_is_called_directly():
    kernel = pg.compile_source("""
        #include "kernel_operator.h"
        using namespace AscendC::Reg;
        __simd_vf__ void relay(__ubuf__ float* row, bool waits) {
          RegTensor<float> stored, loaded;
          MaskReg all = CreateMask<float>();
          Duplicate(stored, 1.0f);
          StoreAlign(row, stored, all);
          if (waits) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
          LoadAlign(loaded, row);
        }
        __global__ __vector__ void call(bool waits) {
          __ubuf__ float row[64];
          relay(row, waits);
        }
    """).kernel("call")
    with pg.check():
        kernel(True, blocks=1)
    with pytest.raises(pg.CheckError, match="pipe-hazard"), pg.check():
        kernel(False, blocks=1)
