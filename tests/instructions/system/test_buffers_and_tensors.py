"""Tensors, queues, pools and lists of tensors."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from simd_support import A2, both_chips, compile_errors, launch, numbers, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")

KERNELS = Path(__file__).with_name("buffers.asc")
FORMS = ["depth 0", "configs", "pools", "own pool", "FreeAllEvent", "TensorTrait", "SPM"]


def twice(form):
    x = numbers(40 * 64, "f4")
    y, *_ = launch(KERNELS, "twice", np.zeros_like(x), x, np.zeros_like(x), FORMS.index(form))
    assert_array_equal(y, 2 * x)


@both_chips
@pytest.mark.parametrize("form", FORMS)
def test_each_way_to_lay_out_ub_carries_the_data(form):
    twice(form)


@only_2201
@pytest.mark.emulator
@pytest.mark.parametrize("form", FORMS)
def test_each_way_to_lay_out_ub_orders_the_pipes(form):
    with pg.check():
        twice(form)


@only_2201
@pytest.mark.emulator
def test_checker_finds_a_missing_deque_in_place():
    with pytest.raises(pg.CheckError, match="pipe-hazard"), pg.check():
        launch(KERNELS, "unordered", np.zeros(64, "f4"), numbers(64, "f4"))


@both_chips
def test_tensors_tell_their_tag_shape_size_and_address(soc):
    out, _ = launch(KERNELS, "tensor_facts", np.zeros(16, "i8"), np.array([0x21, 0xD3], "u1"))
    free = (192 * 1024 - 128 if soc == A2 else 248 * 1024) - 96
    assert out[:5].tolist() == [-7, 1, 96, 48, 32]
    assert out[5:10].tolist() == [192, 32, 0xE5, -2, -3]
    assert out[10:].tolist() == [96, free, 128, 32, 6, 128]


@both_chips
def test_instructions_treat_a_tensor_trait_as_its_element_type():
    empty = np.zeros(64 * 128, "u4")
    plain, traited, _ = launch(
        KERNELS.with_name("traits.asc"),
        "both",
        empty.view("f4"),
        empty.view("f4"),
        numbers(128, "f4"),
    )
    assert plain.any()
    assert_array_equal(traited.view("u4"), plain.view("u4"))


MISTAKES = [
    "InitBuffer: 320 bytes are asked for, but the TBufPool has only 256",
    "buffer number 3 of a TBufPool that has 2",
    "the TBufPool has no memory",
    "len is 288, but the pool that it shares has only 256",
    "num is 0",
    "the address is 8",
    "num is 1 and len is 256, but the queue's TQueConfig has a bufferNumber of 2",
    "DeQue: the tensor has had no EnQue",
    "the emulator has no Cube unit",
    "the offset is 3, but must be even",
    "only a tensor from a TQue or a TBuf has a tag",
    "PopStackBuffer takes temporary space .* none is alive",
    "Call InitSpmBuffer first",
    "9th buffer in use.*FreeAllEvent",
]


@only_2201
@pytest.mark.emulator
@pytest.mark.parametrize("message", MISTAKES)
def test_mistakes_with_buffers_fault(message):
    with pytest.raises(pg.DeviceFault, match=message):
        launch(KERNELS, "mistake", MISTAKES.index(message))


@only_2201
@pytest.mark.emulator
def test_list_of_tensors_gives_each_shape_and_address():
    tensors = [pg.asarray(numbers(shape, "i4")) for shape in ((2, 3), (5, 4))]
    words = np.array([56, 2, 2, 3, 2 | 1 << 32, 5, 4, *(t.ptr for t in tensors)], "u8")
    last = [t.numpy()[-1, -1] for t in tensors]

    out, _ = launch(KERNELS, "listed", np.zeros(7, "i8"), words, 2)
    assert out.tolist() == [2, 3, last[0], 5, 4, last[1], 2]
    with pytest.raises(pg.DeviceFault, match="the index is 2, but the list has 2 tensors"):
        launch(KERNELS, "listed", np.zeros(10, "i8"), words, 3)


@only_2201
def test_wrong_queues_and_cube_positions_fail_to_compile():
    text = compile_errors("""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void kernel() {
          LocalTensor<float> t;
          TQue<TPosition::VECIN, 0>().AllocTensor<float>();
          TQue<TPosition::VECIN, 1>().DeQue(t);
          TQue<TPosition::CO1, 1> queue;
          TBufPool<TPosition::A1, 17> pool;
          NumericLimits<int32_t>::Infinity();
          NumericLimits<bfloat16_t>::Max();
        }
    """)
    for words in (
        "a queue of depth 0 has no AllocTensor<T>()",
        "DeQue(tensor) needs a queue of depth 0",
        "a queue at this position is part of Ascend C, but the emulator has no Cube unit",
        "a TBufPool at this position",
        "at most 16 buffers",
        "an integer has no infinity",
        "NumericLimits does not take this type",
    ):
        assert words in text
