"""Masks, and instructions between registers, against NumPy."""

import numpy as np
import pytest
from register_support import M_BITS, N_BITS, Cases, halves, padded, woven, zeroed
from simd_support import A5

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.parametrize("soc", [A5])]
cases = Cases()
add = cases.add


def both(dtypes, reg, c, expected, data=None):
    add(dtypes, reg, expected, data)
    add(dtypes.split()[0], c, expected, data)


# Masks


def mask_of(lanes):
    width = 256 // len(lanes)
    return lanes.repeat(width) & (np.arange(256) % width == 0)


def patterns(count):
    i = np.arange(count)
    lanes = (i >= 0, i < 3, i < 64, i % 3 == 0, i % 4 == 0, i < count // 2, i < count // 4, i < 0)
    return tuple(map(mask_of, lanes))


def each_pattern(call):
    names = ("ALL", "VL3", "VL64", "M3", "M4", "H", "Q", "ALLF")
    return f"put({', '.join(call.format(name) for name in names)});"


both(
    "f2 u1 f4 i8",
    each_pattern("CreateMask<T, MaskPattern::{}>()"),
    each_pattern("asc_create_mask_b16(PAT_{})"),
    lambda x, m: patterns(len(m)),
)
add(
    "i8",
    each_pattern("CreateMask<T, MaskPattern::{}, RegTraitNumTwo>()"),
    lambda x, m: patterns(64),
)
add(
    "u1 f4 i8",
    "uint32_t count = 256 / sizeof(T) + 17; for (int i = 0; i < 3; ++i) put(UpdateMask<T>(count));",
    lambda x, m: tuple(mask_of(np.arange(len(m)) < count) for count in (256, 17, 0)),
)
both(
    "f2 u1 f4",
    "Interleave<T>(m, n, m, n); put(m, n); MaskDeInterleave<T>(m, n, m, n); put(m, n);",
    "asc_intlv_b16(m, n, m, n); put(m, n); asc_deintlv_b16(m, n, m, n); put(m, n);",
    lambda x, m: (
        np.hstack([M_BITS.reshape(len(m), -1), N_BITS.reshape(len(m), -1)]).ravel(),
        M_BITS,
        N_BITS,
    ),
)
both(
    "u1",
    "Pack(m, m); MaskPack<HighLowPart::HIGHEST>(n, n); put(m, n);",
    "asc_pack_to_low(m, m); asc_pack_to_high(n, n); put(m, n);",
    lambda x, m: (padded(M_BITS[::2], 384), N_BITS[::2]),
)
both(
    "u1",
    "MaskUnPack(m, m); UnPack<HighLowPart::HIGHEST>(n, n); put(m, n);",
    "asc_unpack_lower(m, m); asc_unpack_upper(n, n); put(m, n);",
    lambda x, m: woven(np.r_[M_BITS[:128], N_BITS[128:]], np.zeros(256, bool)),
)
both(
    "u1",
    "Select(all, n, all, m); Move(n, n, m); MaskMov(m, n); put(all, m);",
    "asc_select(all, n, all, m); asc_copy(n, n, m); asc_copy(m, n); put(all, m);",
    lambda x, m: (N_BITS | ~M_BITS, N_BITS & M_BITS),
)
add(
    "u1",
    "MaskReg t; MaskXor(t, m, n, all); MaskNot(m, m, all); MaskAnd(m, m, n, all); put(t, m);",
    lambda x, m: (M_BITS ^ N_BITS, ~M_BITS & N_BITS),
)
both(
    "u2 u4",
    "MaskGenWithRegTensor<T, 5>(m, a); put(m);",
    "asc_copy(m, a, 5); put(m);",
    lambda x, m: (
        np.unpackbits(x[0].view("u1"), bitorder="little").reshape(-1, len(m))[5].repeat(x.itemsize)
        > 0
    ),
)
add(
    "f2 f4",
    "SetVectorMask<half>(1, 6); put(MoveMask<T>());",
    lambda x, m: np.isin(np.arange(len(m)), [1, 2, 64]).repeat(x.itemsize),
)

# Moving lanes

both(
    "f2 u1 i8",
    "Move(a, b, m); put(a);",
    "asc_copy(a, b, m); put(a);",
    lambda x, m: np.where(m, x[1], x[0]),
)
add(
    "i8",
    "Two<T> t, u, v; LoadAlign(t, x); LoadAlign(u, x + 64); Copy(t, u, m); Move(v, t); put(v);",
    lambda x, m: halves(np.where(M_BITS[::4], x[2:4].ravel(), x[:2].ravel())),
)
both(
    "u2 u1 u4",
    "Gather(a, a, b); put(a);",
    "asc_gather(a, a, b); put(a);",
    lambda x, m: x[0, x[1].astype(int) % len(m)],
)
both(
    "f2 u1 f4",
    "Interleave(r, s, a, b); DeInterleave(a, b, a, b); put(r, s, a, b);",
    "asc_intlv(r, s, a, b); asc_deintlv(a, b, a, b); put(r, s, a, b);",
    lambda x, m: (woven(x[0], x[1]), x[:2, ::2], x[:2, 1::2]),
)
add(
    "i8",
    "Two<T> t, u; LoadAlign(t, x); LoadAlign(u, x + 64); Interleave(t, u, t, u); put(t, u);",
    lambda x, m: tuple(map(halves, np.split(woven(x[:2].ravel(), x[2:4].ravel()), 2))),
)
for dtype, narrow in (("u2", "uint8"), ("i4", "uint16"), ("i8", "uint32")):
    add(
        dtype,
        f"""RegTensor<{narrow}_t> t, u; Pack(t, a);
            Pack<{narrow}_t, T, HighLowPart::HIGHEST>(u, b); put(t, u);""",
        lambda x, m, to=narrow: (padded(x[0].astype(to), 3 * len(m)), x[1].astype(to)),
    )
for dtype, wide in (("i1", "int16"), ("u2", "uint32"), ("i4", "int64")):
    add(
        dtype,
        f"""RegTensor<{wide}_t> t, u; UnPack(t, a);
            UnPack<{wide}_t, T, HighLowPart::HIGHEST>(u, a); put(t, u);""",
        lambda x, m, to=wide: x[0].astype(to),
    )
add(
    "i2",
    "vector_s32 t; vector_u16 u; asc_unpack_upper(t, a); asc_pack_to_high(u, t); put(t, u);",
    lambda x, m: (x[0, 64:].astype("i4"), np.zeros(64, "i2"), x[0, 64:]),
)
add(
    "i4",
    "Two<int64_t> t; RegTensor<uint32_t> u; UnPack(t, a); Pack(u, t); put(t, u);",
    lambda x, m: (halves(x[0].astype("i8")), x[0]),
)
both(
    "f2 u1 f4",
    "GatherMask(a, a, m); put(a);",
    "asc_squeeze(a, a, m); put(a);",
    lambda x, m: padded(x[0, m], len(m)),
)
both(
    "i4 u1 i2",
    "Unsqueeze(r, m); put(r);",
    "asc_unsqueeze(r, m); put(r);",
    lambda x, m: (m.cumsum() - m).astype(x.dtype),
)
both(
    "f2 i1 i2 i4 f4 i8",
    "Arange(r, -7); Arange<T, IndexOrder::DECREASE_ORDER>(s, 100); put(r, s);",
    "asc_arange(r, -7); asc_arange_descend(s, 100); put(r, s);",
    lambda x, m: np.r_[np.arange(len(m)) - 7, 100 + np.arange(len(m))[::-1]].astype(x.dtype),
)

# Reductions


def tree_sums(values, enabled, group):
    sums = zeroed(values, enabled)
    if sums.dtype in ("i2", "u2"):
        sums = sums.astype(f"{sums.dtype.kind}4")
    for _ in range(group.bit_length() - 1):
        sums = sums[::2] + sums[1::2]
    return padded(sums, values.nbytes // sums.itemsize)


def extreme(values, enabled, find):
    index = np.flatnonzero(enabled)[find(values[enabled])]
    bits = values.view(f"u{values.itemsize}")
    return padded(np.array([bits[index], index], bits.dtype), len(values))


def sums(x, m):
    return tree_sums(x[0], m, len(m)), tree_sums(x[0], m, len(m) // 8)


both(
    "f2 f4 i4",
    "Reduce(r, a, m); ReduceDataBlock(a, a, m); put(r, a);",
    "asc_reduce_sum(r, a, m); asc_reduce_sum_datablock(a, a, m); put(r, a);",
    sums,
)
add("i2", "RegTensor<int> t, u; ReduceSum(t, a, m); ReduceDataBlock(u, a, m); put(t, u);", sums)
add(
    "u2",
    "vector_u32 t, u; asc_reduce_sum(t, a, m); asc_reduce_sum_datablock(u, a, m); put(t, u);",
    sums,
)
add("i8", "Reduce(r, a, m); put(r);", lambda x, m: tree_sums(x[0], m, 32))
add(
    "i8",
    "Two<T> t, u; LoadAlign(t, x); Reduce(u, t, m); Reduce<ReduceType::MAX>(t, t, m); put(u, t);",
    lambda x, m: (
        halves(tree_sums(x[:2].ravel(), M_BITS[::4], 64)),
        halves(extreme(x[:2].ravel(), M_BITS[::4], np.argmax)),
    ),
)
both(
    "f2 f4",
    "PairReduceElem(r, a, m); put(r);",
    "asc_pair_reduce_sum(r, a, m); put(r);",
    lambda x, m: tree_sums(x[0], m, 2),
)
both(
    "f2 f4 i2 u2 i4 u8",
    "Reduce<ReduceType::MAX>(r, a, m); ReduceMin(s, a, m); put(r, s);",
    "asc_reduce_max(r, a, m); asc_reduce_min(s, a, m); put(r, s);",
    lambda x, m: (extreme(x[0], m, np.argmax), extreme(x[0], m, np.argmin)),
)
both(
    "f2 f4",
    "ReduceDataBlock<ReduceType::MAX, T>(r, a, m); ReduceMinWithDataBlock(s, a, m); put(r, s);",
    "asc_reduce_max_datablock(r, a, m); asc_reduce_min_datablock(s, a, m); put(r, s);",
    lambda x, m: (
        padded(x[0].reshape(8, -1).max(1, where=m.reshape(8, -1), initial=-np.inf), len(m)),
        padded(x[0].reshape(8, -1).min(1, where=m.reshape(8, -1), initial=np.inf), len(m)),
    ),
)
for data, highest, lowest in [
    ([-0.0, 0.0, 0.0, -0.0], 1, 0),
    ([0.0, 0.0, -0.0, -0.0], 0, 2),
    ([1, np.nan, np.inf, np.nan], 1, 1),
]:
    add(
        "f4",
        "m = CreateMask<T, MaskPattern::VL4>(); ReduceMax(r, a, m); ReduceMin(s, a, m); put(r, s);",
        lambda x, m, at=(highest, lowest): tuple(
            extreme(x[0], np.arange(64) == i, np.argmax) for i in at
        ),
        data,
    )
add(
    "i4",
    "ReduceMax(r, a, m = {{}}); put(r);",
    lambda x, m: padded(np.array([-(2**31)], "i4"), 64),
)
for kind, name, total in (
    ("FREQUENCY", "frequency", np.asarray),
    ("ACCUMULATE", "cumulative", np.cumsum),
):
    histogram = f"Histograms<uint8_t, T, HistogramsBinType::BIN{{}}, HistogramsType::{kind}>"
    both(
        "u2",
        f"""RegTensor<uint8_t> t; LoadAlign(t, (uint8_t*)x + 512);
            {histogram.format(0)}(a, t, m); {histogram.format(1)}(b, t, m); put(a, b);""",
        f"""vector_uint8_t t; asc_loadalign(t, (uint8_t*)x + 512);
            asc_{name}_histogram_bin0(a, t, m); asc_{name}_histogram_bin1(b, t, m); put(a, b);""",
        lambda x, m, total=total: (
            x[:2].ravel() + total(np.bincount(x[2].view("u1")[M_BITS], minlength=256)).astype("u2")
        ),
    )


@pytest.mark.parametrize("case", cases.all, ids=str)
def test_instruction(case):
    cases.verify(case)


@pytest.mark.emulator
def test_instructions_are_clean_under_the_checker():
    with pg.check():
        for case in cases.all:
            cases.verify(case)
