"""What kernels in the field rely on, beyond the reference."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from simd_support import A2, A5, BF16, both_chips, compile_errors, launch, numbers

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

FILE = Path(__file__).with_name("idioms.asc")


@both_chips
def test_select_takes_int8_bits_and_the_built_ins_set_the_mask(soc):
    x, y = numbers(64, "f4"), numbers(64, "f4", seed=1)
    expected = np.maximum(x, y)
    expected[:3] *= -1
    assert_array_equal(launch(FILE, "greater", x, y, np.zeros_like(x))[2], expected)


@both_chips
def test_bits_of_scalars_and_dim3_of_wide_integers(soc):
    [out] = launch(FILE, "scalars", np.zeros(3, "u8"), 8)
    assert out.tolist() == [0xC000, 0x3FC00000, 841]


@both_chips
def test_gm_is_filled_with_bfloat16(soc):
    [out] = launch(FILE, "fill", np.zeros(32, BF16), 2.5)
    assert out.tolist() == [2.5] * 20 + [0] * 12


@both_chips
def test_the_built_ins_change_the_control_register(soc):
    assert launch(FILE, "control", np.full(2, 7, "i8"))[0].tolist() == [0, 1]


@both_chips
def test_a_member_may_be_assigned_the_kernels_pipe(soc):
    with pg.check():
        [out] = launch(FILE, "copied_pipe", np.zeros(16, "f4"), False)
    assert out.tolist() == [3] * 8 + [4] * 8
    with pytest.raises(pg.DeviceFault, match="a second TPipe"):
        launch(FILE, "copied_pipe", np.zeros(16, "f4"), True)


@both_chips
def test_only_one_of_two_pipes_may_have_buffers(soc):
    assert launch(FILE, "two_pipes", np.zeros(1, "f4"), False)[0] == 5
    with pytest.raises(pg.DeviceFault, match="a second TPipe is used while the first has buffers"):
        launch(FILE, "two_pipes", np.zeros(1, "f4"), True)


@pytest.mark.parametrize("soc", [A5])
def test_a_template_may_define_its_own_cast_traits(soc):
    x = numbers(64, "f4")
    _, out = launch(FILE, "floor_and_ceil", x, np.zeros((2, 64), "i4"))
    assert_array_equal(out, [np.floor(x), np.ceil(x)])


@pytest.mark.parametrize("soc", [A5])
def test_a_load_widens_32_bits_into_a_register_of_64(soc):
    x = numbers(32, "u4")
    assert_array_equal(launch(FILE, "widen", x, np.zeros(32, "i8"))[1], x)


@pytest.mark.parametrize("soc", [A5])
def test_a_table_of_registers_may_start_at_any_element(soc):
    x = numbers(32, "u4")
    expected = x.copy()
    expected[17:25] = [7, 7, *x[5:11]]
    assert_array_equal(launch(FILE, "shift", x, 12, 17)[0], expected)
    with pytest.raises(pg.DeviceFault, match=r"Gather: the table .* aligned to 4 bytes"):
        launch(FILE, "shift", x, 13, 17)


@pytest.mark.parametrize("soc", [A5])
def test_a_negative_nan_sorts_last_and_extract_takes_many_repeats(soc):
    x = numbers(300 * 32, "f4").reshape(300, 32)
    x[:, 3], x[:, 9] = -np.inf, np.inf
    expected = np.argsort(-x, kind="stable") + 32 * np.arange(300)[:, None]
    x[:, 3], x[:, 9] = np.copysign(np.nan, -1), np.copysign(np.nan, 1)
    assert_array_equal(launch(FILE, "sort_groups", x, np.zeros(x.shape, "u4"), 300)[1], expected)


@pytest.mark.parametrize("soc", [A2])
@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
def test_errors_that_are_not_the_users_say_so(soc, monkeypatch):
    monkeypatch.setenv("CXX", "g++")
    errors = compile_errors(
        "struct A { template <class T> void f(T) {} template <> void f(int) {} };\n"
        "void g() { vadd(); }"
    )
    assert "GCC, is the cause of `explicit specialization" in errors
    assert "CXX=clang++" in errors
    assert "`vadd` is part of Ascend C, but the emulator lacks the compiler's" in errors
