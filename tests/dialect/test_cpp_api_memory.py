"""Copies, queues, flags and printing of kernel_operator.h, and the rules that they keep."""

import functools
import re

import numpy as np
import pytest
import simd_support
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from simd_support import A2, both_chips, compile_errors, numbers, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
launch = functools.partial(simd_support.launch, "cpp_api_memory.asc")

WINDOW, BLOCK, GARBAGE, PAD = 512, 16, -1, 77  # In int16 elements, and as int16 values.
SOURCE = np.arange(1000, 2000, dtype="i2")
small = st.integers(0, 3)


def copy_in(form, count, length, gaps=(0, 0), padding=(False, 0, 0)):
    """UB after a copy from SOURCE[1:], which is not aligned to 32 bytes."""
    window = np.zeros(WINDOW, "i2")
    return launch("copy_in", window, SOURCE, form, count, length, *gaps, *padding)[0]


def copy_out(form, count, length, gaps=(0, 0)):
    before = np.full(WINDOW + 1, GARBAGE, "i2")
    after = launch("copy_out", before, SOURCE, form, count, length, *gaps)[0]
    assert after[0] == GARBAGE
    return after[1:]


def bursts(source, count, length, source_step, target_step):
    target = np.full(WINDOW, GARBAGE, "i2")
    for i in range(count):
        target[i * target_step :][:length] = source[i * source_step :][:length]
    return target


def whole_blocks(elements):
    return -(-elements // BLOCK) * BLOCK


@pytest.mark.parametrize(("count", "copied"), [(0, 0), (15, 0), (16, 16), (47, 32), (512, 512)])
def test_data_copy_rounds_down_to_32_bytes(count, copied):
    assert_array_equal(copy_in(0, 1, count), bursts(SOURCE[1:], 1, copied, 0, 0))
    assert_array_equal(copy_out(0, 1, count), bursts(SOURCE, 1, copied, 0, 0))


@settings(max_examples=30)
@given(count=small, length=small, gaps=st.tuples(small, small))
def test_data_copy_params_count_32_byte_blocks(count, length, gaps):
    shape = count, length * BLOCK, (length + gaps[0]) * BLOCK, (length + gaps[1]) * BLOCK
    assert_array_equal(copy_in(1, count, length, gaps), bursts(SOURCE[1:], *shape))
    assert_array_equal(copy_in(4, count, length, gaps), bursts(SOURCE[1:], *shape))
    assert_array_equal(copy_out(1, count, length, gaps), bursts(SOURCE, *shape))


@given(
    form=st.sampled_from([2, 3]),
    count=small,
    length=st.integers(0, 40),
    gm_gap=st.integers(0, 20),
    ub_gap=small,
    padding=st.tuples(st.booleans(), st.sampled_from([0, 3, 16]), st.sampled_from([0, 1, 16])),
)
def test_data_copy_pad_fills_whole_blocks(form, count, length, gm_gap, ub_gap, padding):
    is_pad, left, right = padding
    filled = whole_blocks(left + length + right)
    expected = np.full(WINDOW, GARBAGE, "i2")
    for i in range(count if length else 0):
        data = SOURCE[1 + i * (length + gm_gap) :][:length]
        block = expected[i * (filled + ub_gap * BLOCK) :][:filled]
        repeats_first = left == right == 0 and not (is_pad and pg.backend().arch == "dav-3510")
        block[:] = data[0] if repeats_first else PAD if is_pad else GARBAGE
        block[left:][:length] = data
    assert_array_equal(copy_in(form, count, 2 * length, (2 * gm_gap, ub_gap), padding), expected)


@settings(max_examples=30)
@given(count=small, length=st.integers(0, 40), ub_gap=small, gm_gap=st.integers(0, 20))
def test_data_copy_pad_writes_exactly_its_bytes(count, length, ub_gap, gm_gap):
    expected = bursts(SOURCE, count, length, whole_blocks(length) + ub_gap * BLOCK, length + gm_gap)
    assert_array_equal(copy_out(2, count, 2 * length, (ub_gap, 2 * gm_gap)), expected)


@both_chips
def test_double_buffered_add():
    x, y = numbers((2, 8 * 5 * 128), "f2")
    assert_array_equal(launch("add", np.zeros_like(x), x, y, 5, blocks=8)[0], x + y)


@both_chips
def test_row_gather_through_a_bound_queue():
    x = numbers((50, 13), "f4")
    index = np.random.default_rng(0).integers(50, size=99, dtype="i4")
    out = launch("gather_rows", np.zeros((99, 13), "f4"), x, index, 99, 13, blocks=4)[0]
    assert_array_equal(out, x[index])


def test_queues_round_buffers_up_and_keep_order_and_depth():
    facts = launch("queue_facts", np.zeros(11, "i8"))[0].tolist()
    assert facts[:4] == [16, 160, 192, False]
    assert facts[4:7] == [True, True, False]  # The third EnQue exceeds the depth.
    assert facts[7:] == [128, 0, 64, 0]


def test_fetching_an_event_id_reserves_nothing():
    assert launch("event_ids", np.full(7, -1, "i4"))[0].tolist() == [0, 0, 0, 1, 2, 0, 0]


@pytest.mark.emulator
@both_chips
def test_all_of_ub_can_be_had_and_is_poisoned_for_every_block(soc):
    capacity = 1024 * (192 if soc == A2 else 248)
    assert set(launch("last_word", np.zeros(20, "u4"), capacity, blocks=20)[0]) == {0xFFFFFFFF}
    for size in (capacity + 1, 2**32 - 1):
        with pytest.raises(pg.DeviceFault, match=f"InitBuffer: UB overflows.* {capacity}"):
            launch("last_word", np.zeros(1, "u4"), size)


@pytest.mark.dav_3510
def test_one_kernel_mixes_simt_registers_and_tensors():
    [y] = launch("hybrid", np.zeros(64, "f4"), dynamic_ub=256)
    assert_array_equal(y, np.arange(64) ** 2 + 0.5)


@pytest.mark.emulator
def test_printf_and_dump_tensor(capsys):
    launch("print", np.array([4, -5, 6, 7], "i4"))
    assert re.sub("addr=[0-9a-f]{6,}", "addr=?", capsys.readouterr().out).splitlines() == [
        "0 of 1: 1.500000",
        "DumpTensor: desc=7, addr=20, data_type=float16, position=UB, dump_size=2",
        "[1.500000, 1.500000]",
        "DumpTensor: desc=8, addr=?, data_type=int32, position=GM, dump_size=3",
        "[4, -5, 6]",
    ]


def test_ascendc_dump_0_silences_kernels(capsys):
    source = """
        #include "kernel_operator.h"
        __global__ __vector__ void kernel(__gm__ int32_t* ran) {
          AscendC::printf("hello");
          AscendC::DumpTensor(AscendC::LocalTensor<float>(AscendC::TPosition::VECIN, 0, 8), 0, 8);
          *ran = 1;
        }
    """
    ran = pg.zeros(1, "i4")
    pg.compile_source(source, defines={"ASCENDC_DUMP": 0}).kernel("kernel")(ran, blocks=1)
    assert (ran.numpy()[0], capsys.readouterr().out) == (1, "")


MISTAKES = [
    "WaitFlag waits for flag MTE2_V with id 1, which is never set",
    "WaitFlag waits for flag MTE2_V with id 1",
    "wait_flag waits for flag V_S with id 2.*two sets in a row count as one",
    "SetFlag: the event id is 8",
    "all 8 event ids of V_S are in use",
    "AllocTensor: none of the queue's 1 buffers is free",
    "AllocTensor: the queue has no buffers",
    "DeQue: the queue is empty",
    "EnQue: the tensor does not come from this queue",
    "FreeTensor: the tensor has been freed already",
    "a second TPipe",
    "a position has at most 8",
    "65 buffers, but a kernel may have at most 64",
    "DataCopy: the destination starts at UB offset 4, .* aligned to 32 bytes",
    "DataCopyPad: the source starts at UB offset 8",
    "Abs: the source starts at UB offset 132",
    "Add: the second source has no memory",
    "Abs: the destination .* partly overlaps",
    "Abs: the count is -1",
    "Abs: 4194304 bytes at offset 0 leave UB",
    "SetValue.* UB",
    "cannot widen float16 to float32 in place",
    "float32 to int32 does not take CAST_NONE",
    "not aligned to its 4-byte elements",
    "DataCopy needs an address in GM",
    "blockCount is 4096",
    "the length is 6 bytes, but must be whole 4-byte elements",
    "the paddings are 36 and 0 bytes",
    "64-bit elements can only be padded with 0",
    "unmapped|no allocation",
    "called Trap",
]


@pytest.mark.emulator
@pytest.mark.parametrize("which", range(len(MISTAKES)), ids=MISTAKES)
def test_a_broken_rule_is_a_fault_that_names_it(which):
    with pytest.raises(pg.DeviceFault, match=MISTAKES[which]) as caught:
        launch("mistake", np.ones(64, "f4"), which)
    assert "mistake" in str(caught.value)
    launch("mistake", np.ones(64, "f4"), len(MISTAKES))  # The fault left no state behind.


@pytest.mark.emulator
@both_chips
def test_what_a_device_lets_pass_passes_and_leaves_no_flag_behind():
    x = numbers(10, "f4")
    assert_array_equal(launch("careless", np.zeros(10, "f4"), x, False)[0], [*np.abs(x[:8]), 0, 0])
    with pytest.raises(pg.DeviceFault, match="left set"):
        launch("careless", np.zeros(10, "f4"), x, True)
    with pytest.raises(pg.DeviceFault, match="never set"):
        launch("mistake", x, 0)


@only_2201
def test_what_a_chip_or_the_emulator_lacks_fails_to_compile_by_name():
    text = compile_errors("""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void kernel(uint32_t n) {
          LocalTensor<bfloat16_t> b; LocalTensor<int64_t> l; LocalTensor<int8_t> c;
          LocalTensor<float> f; LocalTensor<int32_t> i;
          Add(b, b, b, 8);
          Muls(l, l, 2, 8);
          Exp(i, i, 8);
          Duplicate(c, 0, 32);
          Cast(c, f, RoundMode::CAST_RINT, 8);
          ReduceMax(i, i, i, 8);
          PipeBarrier<PIPE_S>();
          DataCopyExtParams params{1, n * sizeof(float), 0, 0, 0};
          Mmad();
          TBuf<TPosition::A1> cube;
        }
    """)
    for name in ("Add", "Muls", "Exp", "Duplicate"):
        assert f"{name} does not take this element type" in text
    for words in ("Cast does not convert", "ReduceMax does not take", "<PIPE_S> is invalid"):
        assert words in text
    for word in ("narrow", "Mmad", "no Cube unit"):
        assert re.search(f"error: .*{word}", text)


@pytest.mark.dav_3510
@pytest.mark.parametrize("header", ["kernel_operator.h", "c_api/asc_simd.h"])
def test_simd_headers_refuse_enable_simt(header):
    source = f'#include "{header}"\n__global__ void kernel() {{}}'
    text = compile_errors(source, options=["--enable-simt"])
    assert f"{header} cannot be used with --enable-simt" in text
