"""c_api/asc_simd.h: copies, arithmetic on UB and on registers, masks and gathers."""

import functools

import numpy as np
import pytest
import simd_support
from numpy.testing import assert_array_equal
from simd_support import A2, A5, TYPES, both_chips, compile_errors, numbers, only_2201
from support import assert_same_bits, random_bits

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
launch = functools.partial(simd_support.launch, "c_api.asc")

#: In the order of the kernel's `op`. The last two are for half and float.
OPERATIONS = [
    np.add,
    np.subtract,
    np.multiply,
    np.maximum,
    np.minimum,
    lambda a, b: a + b[0],
    lambda a, b: a * b[0],
    lambda a, b: np.full_like(a, b[0]),
    lambda a, b: np.abs(a),
    np.divide,
]
TABLE = random_bits(2048, "u1")


@both_chips
@pytest.mark.parametrize("align", [False, True])
def test_only_the_plain_copies_of_2201_round_down(soc, align):
    x = np.arange(100, 164, dtype="i2")
    y, seen, _ = launch("copy", np.zeros_like(x), np.zeros_like(x), x, align, 42)
    copied = 16 if soc == A2 and not align else 21
    assert_array_equal(y, np.where(np.arange(64) < copied, x, 0))
    assert_array_equal(seen[:copied], x[:copied])
    assert set(seen[32:]) == {-1}


def test_block_index_and_count():
    assert launch("position", np.zeros(3, "i8"), blocks=3)[0].tolist() == [300, 301, 302]


MISTAKES = [
    "asc_sync_wait waits for flag V_MTE3 with id 3, which is never set",
    "there is no flag from PIPE_ALL to PIPE_V",
    "asc_sync_pipe: PIPE_S is invalid",
    "asc_copy_gm2ub: the destination .* aligned to 32 bytes",
    "asc_copy_gm2ub needs an address in GM",
]


@pytest.mark.emulator
@pytest.mark.parametrize("which", range(len(MISTAKES)), ids=MISTAKES)
def test_a_broken_rule_is_a_fault_that_names_it(which):
    with pytest.raises(pg.DeviceFault, match=MISTAKES[which]):
        launch("mistake", np.ones(64, "f4"), which)


@pytest.mark.parametrize(
    ("soc", "dtype"), [(A2, dtype) for dtype in TYPES[:4]] + [(A5, dtype) for dtype in TYPES[:9]]
)
def test_arithmetic_keeps_the_rest_of_ub_but_zeroes_disabled_lanes(soc, dtype):
    rows = numbers((3, 256 // dtype.itemsize), dtype)
    for op, function in enumerate(OPERATIONS[: 10 if dtype in TYPES[:2] else 8]):
        if op in (2, 6) and (dtype.itemsize == 1 or dtype == TYPES[4]):
            continue  # The kernel multiplies none of these.
        expected = rows.copy()
        expected[0, :37] = function(rows[1], rows[2])[:37]
        if soc == A5:
            expected[0, 37:] = 0
        assert_same_bits(launch("arithmetic", rows, dtype, op, 37)[0], expected)


@pytest.mark.parametrize("count", [0, 1, 64, 130, 256])
@pytest.mark.dav_3510
def test_update_mask_counts_down_and_stores_write_enabled_lanes(count):
    x = numbers(256, "f4")
    assert_array_equal(launch("negate", x, count)[0], np.where(np.arange(256) < count, -x, x))


@pytest.mark.dav_3510
def test_mask_patterns_and_a_mask_of_another_width():
    lane = np.arange(128)
    expected = [lane < n for n in (128, 0, 3, 64, 64, 32)] + [lane % n == 0 for n in (3, 4, 2)]
    assert_array_equal(launch("patterns", np.zeros((9, 128), "i2"))[0] == 1, expected)


@pytest.mark.dav_3510
def test_a_load_may_reach_past_a_short_array():
    x = numbers(8, "f4")
    assert_array_equal(launch("short_array", x)[0], -x)


def gather(form, index, count=256):
    return launch("gather", np.zeros_like(index), TABLE, index, form, count)[0]


@pytest.mark.parametrize(
    ("form", "element", "lane"),
    [(0, "u2", "u2"), (1, "u4", "u4"), (2, "u1", "u2"), (3, "u1", "u2"), (4, "u2", "u4")],
)
@pytest.mark.dav_3510
def test_gather_extends_with_zeros_and_ignores_disabled_lanes(form, element, lane):
    table = TABLE.view(element)
    index = random_bits(256, "u1", seed=1).view(lane).copy()
    index[:50] %= table.size
    expected = np.zeros_like(index)
    expected[:50] = table[index[:50]]
    assert_array_equal(gather(form, index, 50), expected)


@pytest.mark.dav_3510
def test_gather_from_a_register_wraps_its_indices():
    index = random_bits(64, "u4", seed=1)
    assert_array_equal(gather(5, index), TABLE.view("u4")[index % 64])


@pytest.mark.dav_3510
def test_block_gather_takes_the_first_eight_byte_offsets():
    offsets = np.full(64, 0xFFFFFFF, "u4")
    offsets[:8] = np.array([63, 0, 5, 5, 17, 1, 40, 2]) * 32
    expected = TABLE.view("u4").reshape(-1, 8)[offsets[:8] // 32]
    assert_array_equal(gather(6, offsets), expected.ravel())
    offsets[3:], expected[3:] = 0xFFFFFFF, 0
    assert_array_equal(gather(7, offsets, 3), expected.ravel())


@pytest.mark.emulator
@pytest.mark.parametrize(
    ("form", "value", "message"),
    [
        (1, 100_000, "asc_gather: lane 0 has the index 100000, but UB ends"),
        (6, 1 << 20, "asc_gather_datablock.* UB"),
        (6, 48, "offset 0 is 48, but offsets count bytes and must be aligned to 32"),
        (8, 0, "asc_loadalign: the source .* aligned to 32 bytes"),
    ],
)
@pytest.mark.dav_3510
def test_a_stray_or_misaligned_register_access_faults(form, value, message):
    with pytest.raises(pg.DeviceFault, match=message):
        gather(form, np.full(64, value, "u4"))


@only_2201
def test_2201_has_no_registers():
    text = compile_errors("""
        #include "c_api/asc_simd.h"
        __simd_vf__ inline void function() { vector_half value; }
        __global__ __vector__ void kernel() { asc_vf_call<function>(); }
    """)
    assert "dav-2201 has no vector registers" in text
    assert "dav-2201 has no vector functions" in text


@pytest.mark.dav_3510
def test_what_3510_lacks_fails_to_compile_by_name():
    text = compile_errors("""
        #include "c_api/asc_simd.h"
        struct Pair { int a, b; };
        __simd_vf__ inline void function(__ubuf__ int64_t* wide, __ubuf__ float* table, Pair&) {
          vector_int64_t a; vector_float b; vector_uint16_t index; vector_bool mask;
          asc_gather(a, wide, index, mask);
          asc_gather(b, table, index, mask);
        }
        __global__ __vector__ void kernel() {
          __ubuf__ float ub[64];
          asc_add(ub, ub, ub, 64);
          asc_vf_call<function>(nullptr, ub, Pair{});
        }
    """)
    assert "asc_gather takes no 64-bit data" in text
    assert "uint32_t indices for 16- and 32-bit data" in text
    assert "asc_add on UB pointers exists only on dav-2201" in text
    assert "not references or functions" in text
