"""Loads and stores of registers, against NumPy."""

import numpy as np
import pytest
from register_support import M_BITS, Cases, halves, padded, stored, untouched, woven, zeroed
from simd_support import A5

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.parametrize("soc", [A5])]
cases = Cases()
add = cases.add

# Distributions of loads

for dist, name, dtypes, expected in [
    ("BRC_B{}", "brc_elem", "u1 f2 f4", lambda x, m: np.full_like(x[0], x[1, 0])),
    ("BLK", "brc_datablock", "f2", lambda x, m: np.tile(x[1, :16], 8)),
    ("E2B_B{}", "brc_elem2datablock", "f2 i4", lambda x, m: x[1, :8].repeat(len(m) // 8)),
    ("US_B{}", "upsample", "i1 f2", lambda x, m: x[1].repeat(2)[: len(m)]),
    ("DS_B{}", "downsample", "i1 f2", lambda x, m: x[1:3, ::2]),
    ("UNPACK_B{}", "unpack", "i1 i2 i4", lambda x, m: woven(x[1], x[1] * 0)[: len(m)]),
    ("UNPACK4_B8", "unpack4", "u1", lambda x, m: x[1, :64].astype("u4")),
]:
    for dtype in dtypes.split():
        option = f"LoadDist::DIST_{dist.format(8 * int(dtype[1]))}"
        add(dtype, f"LoadAlign<T, {option}>(r, x + 256 / sizeof(T)); put(r);", expected)
    add(dtype, f"asc_loadalign_{name}(r, x, 256 / sizeof(T)); put(r);", expected)
for dtype in ("u1", "f2", "f4"):
    bits = 8 * int(dtype[1])
    add(
        dtype,
        f"LoadAlign<T, LoadDist::DIST_DINTLV_B{bits}>(r, s, x); put(r, s);",
        lambda x, m: (x[:2, ::2], x[:2, 1::2]),
    )
    add(
        dtype,
        f"StoreAlign<T, StoreDist::DIST_INTLV_B{bits}>(y, a, b, m);",
        lambda x, m: woven(x[0], x[1]),
    )
add("i4", "asc_loadalign_deintlv(r, s, x, 0); asc_storealign_intlv(y, r, s);", lambda x, m: x[:2])
add("i8", "Two<T> t; LoadAlign(t, x); put(t);", lambda x, m: halves(x[:2]))
add(
    "i4",
    "Two<complex32> t; LoadAlign(t, (complex32*)x); put(t);",
    lambda x, m: halves(x[:2]),
)

# Distributions of stores

add("u1 f2 f4 i8", "StoreAlign(y, a, m);", lambda x, m: stored(x[0], m))
add(
    "f2",
    "StoreAlign<T, StoreDist::DIST_NORM_B32>(y, a, m);",
    lambda x, m: stored(x[0], m[::2].repeat(2)),
)
add(
    "i8",
    "Two<T> t; LoadAlign(t, x); StoreAlign(y, t, m);",
    lambda x, m: stored(x[:2].ravel(), M_BITS[::4]),
)
for dtype, dist, name, narrow in [
    ("i2", "PACK_B16", "pack", "i1"),
    ("i4", "PACK_B32", "pack", "i2"),
    ("i8", "PACK_B64", "pack", "i4"),
    ("i4", "PACK4_B32", "pack_quarter", "i1"),
]:
    for call in (f"StoreAlign<T, StoreDist::DIST_{dist}>", f"asc_storealign_{name}"):
        add(dtype, f"{call}(y, a, m);", lambda x, m, to=narrow: stored(x[0].astype(to), m))
for lines in (
    "StoreAlign<T, StoreDist::DIST_FIRST_ELEMENT_B16>(y + 3, a, m = {});",
    "asc_storealign_1st(y, a, 3);",
):
    add("f2", lines, lambda x, m: (untouched(3, "f2"), x[0, :1]))

# Addresses

for lines in (
    "LoadAlign<T, kUpdate>(r, x, 128); StoreAlign<T, kUpdate>(y, r, 64, all);",
    "DataCopy<T, kUpdate>(r, x, 128); MicroAPI::DataCopy<T, kUpdate>(y, r, 64, all);",
    "DataCopy(r, x, CreateAddrReg<T>(i, 128)); DataCopy(y, r, CreateAddrReg<T>(i, 64), all);",
    """LoadAlign(r, x, CreateAddrReg<T>(i, 8, i, 16, i, 40, i, 64));
       StoreAlign(y, r, CreateAddrReg<T>(i, 24, i, 40), all);""",
    "asc_loadalign_postupdate(r, x, 128); asc_storealign_postupdate(y, r, 64, all);",
    """addr_reg from = asc_update_addr_reg_b32(128), to = asc_update_addr_reg_b32(64);
       asc_loadalign(r, x, from); asc_storealign(y, r, to, all);""",
):
    add("f4", f"for (uint16_t i = 0; i < 3; ++i) {{ {lines} }}", lambda x, m: x[:6:2])
add(
    "f4",
    """for (uint16_t i = 0; i < 2; i++) for (uint16_t j = 0U; j < 3; j += 1) {
         asc_loadalign(r, x, asc_update_addr_reg_b32(64, 128));
         asc_storealign(y + i * 192, r, asc_create_iter_reg_b8(256), all);
       }""",
    lambda x, m: x[[0, 2, 4, 1, 3, 5]],
)

# Blocks with a stride

for lines in (
    "LoadAlign<T, kBlocks, kUpdate>(r, x, 0, 1, all); LoadAlign<T, kBlocks>(r, x, 3, n);",
    "LoadAlign<T, kBlocks, PostLiteral::POST_MODE_NORMAL>(r, x, 3, 1, n);",
    "asc_loadalign(r, x, 3, 1, n);",
):
    add(
        "f4",
        f"uint32_t count = 17; n = UpdateMask<T>(count); {lines} put(r);",
        lambda x, m: padded(x.reshape(-1, 8)[1:8:3].ravel(), 64),
    )
for lines in (
    "StoreAlign<T, kBlocks, PostLiteral::POST_MODE_NORMAL>(y, a, 2, 1, m);",
    "asc_storealign_postupdate(y, a, 1, 1, n = {{}}); asc_storealign(y, a, 2, 0, m);",
):
    add(
        "f2",
        lines,
        lambda x, m: np.hstack(
            [untouched(128, "f2").reshape(8, 16), stored(x[0], m).reshape(8, 16)]
        ),
    )

# Unaligned

for count in (3, 21):
    for lines in (
        f"""LoadUnAlignPre(u, x);
            for (int i = 0; i < 5; ++i) {{
              LoadUnAlign(r, u, x, {count}); StoreUnAlign(y, r, v, {count});
            }}
            StoreUnAlignPost(y, v, 0);""",
        f"""asc_loadunalign_pre(u, x);
            for (int i = 0; i < 5; ++i) {{
              asc_loadunalign_postupdate(r, u, x, {count});
              asc_storeunalign(y + i * {count}, v, r, {count});
            }}
            asc_storeunalign_post(y, v, 5 * {count});""",
    ):
        add(
            "u1 f4",
            f"UnalignReg u, v; x += 5; y += 1; {lines}",
            lambda x, m, n=count: (untouched(1, x.dtype), x.ravel()[5 : 5 + 5 * n]),
        )
add(
    "f4",
    """UnalignReg u, v; AddrReg at; x += 5; y += 1; DataCopyUnAlignPre(u, x);
       for (uint16_t i = 0; i < 2; ++i) {
         at = CreateAddrReg<T>(i, 64);
         DataCopyUnAlign(r, u, x, at, 0); DataCopyUnAlign(y, r, v, at);
       }
       DataCopyUnAlignPost(y, v, at);""",
    lambda x, m: (untouched(1, "f4"), x.ravel()[5:133]),
)
add(
    "i8",
    """UnalignReg u, v; Two<T> t; LoadUnAlignPre(u, ++x); LoadUnAlign(t, u, x, 64);
       StoreUnAlign(y, t, v, 61); StoreUnAlignPost(y, v, 0);""",
    lambda x, m: x.ravel()[1:62],
)
for lines in ("Load(r, x + 7); Store(y + 1, r, 9);", "asc_load(r, x + 7); asc_store(y + 1, r, 9);"):
    add("f2", lines, lambda x, m: (untouched(1, "f2"), x[0, 7:16]))
# Without StoreUnAlignPost, the last partial block stays in the register.
add("f4", "UnalignReg v; StoreUnAlign(y, a, v, 13);", lambda x, m: x[0, :8])
for lines in (
    """ClearSpr<SpecialPurposeReg::AR>();
       for (auto* each : {&a, &b}) {
         Squeeze<T, Reg::GatherMaskMode::STORE_REG>(r, *each, m); StoreUnAlign(y, r, v);
       }
       StoreUnAlignPost(y, v); *(int64_t*)(out + 1024) = GetSpr<SpecialPurposeReg::AR>();""",
    """asc_clear_ar_spr();
       for (auto* each : {&a, &b}) {
         asc_squeeze_with_status(r, *each, m); asc_storeunalign_postupdate(y, v, r);
       }
       asc_storeunalign_post(y, v); *(int64_t*)(out + 1024) = asc_get_squeeze_status();""",
):
    add(
        "f2",
        f"UnalignReg v; {lines}",
        lambda x, m: (x[:2, m], untouched(512 - 2 * m.sum(), "f2"), np.int64(4 * m.sum())),
    )

# Masks


def bits(x):
    return np.unpackbits(x.ravel().view("u1"), bitorder="little").astype(bool)


for lines in (
    "LoadAlign<T, kUpdate, MaskDist::DIST_US>(m, x, 32); LoadAlign<T, MaskDist::DIST_DS>(n, x);",
    "asc_loadalign_upsample_postupdate(m, x, 32); asc_loadalign_downsample(n, x);",
):
    add("u4", f"{lines} put(m, n);", lambda x, m: (bits(x)[:128].repeat(2), bits(x)[256:768:2]))
for lines in (
    "StoreAlign<T, kUpdate>(y, m, 32); StoreAlign<T, MaskDist::DIST_PACK>(y, m);",
    "asc_storealign(y, m); asc_storealign_pack(y, m, 32);",
):
    add("u4", lines, lambda x, m: (M_BITS, M_BITS[::2]))
add(
    "u2 u4",
    "UnalignReg v; for (int i = 0; i < 5; ++i) StoreUnAlign(y, m, v); StoreUnAlignPost(y, v, 0);",
    lambda x, m: np.tile(m, 5),
)

# By index

INDEX = np.random.default_rng(1).permutation(200)[:128]


def with_index(dtypes, index_type, lines, expected, register="RegTensor"):
    """`k` holds INDEX. It is at the start of `x`, and `table` is the second half."""
    name = f"uint{8 * int(index_type[1])}_t"
    for dtype in dtypes.split():
        add(
            dtype,
            f"{register}<{name}> k; LoadAlign(k, ({name}*)x); {lines}",
            expected,
            INDEX.astype(index_type).view(dtype),
        )


def gathered(x, m):
    return zeroed(x.ravel()[INDEX[: len(m)]], m)


def scattered(values, m):
    result = untouched(200, values.dtype)
    result[INDEX[: len(m)][m]] = values[m]
    return result


with_index("f2", "u2", "Gather(r, x, k, m); put(r);", gathered)
with_index("f4 i8", "u4", "DataCopyGather(r, x, k, m); put(r);", gathered)
with_index("i8", "u8", "Gather(r, x, k, m); put(r);", gathered)
with_index(
    "i8",
    "u8",
    "Two<T> t; Gather(t, x, k, m); put(t);",
    lambda x, m: halves(gathered(x, M_BITS[::4])),
    "Two",
)
with_index(
    "i1",
    "u2",
    "RegTensor<int16_t> t; Gather(t, x, k, m); put(t);",
    lambda x, m: gathered(x.view("u1"), m[::2]).astype("u2"),
)
with_index("f2", "u2", "Scatter(y, b, k, m);", lambda x, m: scattered(x[1], m))
with_index("i1", "u2", "Scatter(y, b, k, m);", lambda x, m: scattered(x[1, ::2], m[::2]))
with_index("f4", "u4", "asc_scatter(y, b, k.reg[0], m);", lambda x, m: scattered(x[1], m))
with_index(
    "i8",
    "u4",
    "Two<T> t; LoadAlign(t, x + 64); DataCopyScatter(y, t, k, m);",
    lambda x, m: scattered(x[2:4].ravel(), M_BITS[::4]),
)
add(
    "u4",
    "GatherB(r, x, a, m); put(r);",
    lambda x, m: zeroed(x.reshape(-1, 8)[x[0, :8] // 32], m[:8, None]),
    [96, 0, 2016, 32, 32, 640, 64, 128],
)


@pytest.mark.parametrize("case", cases.all, ids=str)
def test_transfer(case):
    cases.verify(case)


@pytest.mark.emulator
def test_transfers_are_clean_under_the_checker():
    with pg.check():
        for case in cases.all:
            cases.verify(case)
