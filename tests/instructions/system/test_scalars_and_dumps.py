"""Scalar functions, system variables, Std and dumps."""

import re
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from simd_support import BF16, launch, numbers

import pyacl_gather as pg

pytestmark = [pytest.mark.dav_3510, pytest.mark.usefixtures("runtime")]

KERNELS = Path(__file__).with_name("scalars.asc")


def test_functions_of_bits_agree_with_their_digits():
    values = np.append(numbers(8, "u8") >> np.arange(0, 64, 8, "u8"), np.uint64(0))
    values = np.append(values, ~values)
    out, _ = launch(KERNELS, "bits", np.zeros((len(values), 14), "i8"), values, len(values))

    for value, row in zip(values.tolist(), out, strict=True):
        digits = f"{value:064b}"
        rest = digits.lstrip(digits[0])
        counts = [digits.count("1"), digits.count("0"), 64 - value.bit_length()]
        places = [digits[::-1].find("1"), digits[::-1].find("0"), 63 - len(rest) if rest else -1]
        assert row[:12].tolist() == 2 * (counts + places)
        assert row[12:].view("u8").tolist() == [value | 1 << 63, value & ~4]


def test_numeric_limits_are_numpys():
    expected = []
    for info in map(ml_dtypes.finfo, (np.float16, BF16, np.float32)):
        expected += [info.max, info.min, info.smallest_normal, np.inf, -np.inf, np.nan, np.nan]
        expected += [info.smallest_subnormal]
    for info in map(np.iinfo, ("i1", "u2", "i4")):
        expected += [info.max, info.min, info.min]
    expected += [np.finfo("f4").min]

    (out,) = launch(KERNELS, "limits", np.zeros(len(expected), "f4"))
    assert_array_equal(out, np.array([float(each) for each in expected], "f4"))


def test_system_variables_and_workspaces():
    out, workspace = launch(KERNELS, "variables", np.zeros(11, "i8"), np.ones(128, "u1"))
    assert out[:5].tolist() == [1, 248 << 10, 1, 16 << 20, (16 << 20) + 64]
    assert out[5:].tolist() == [3037000498, 5, 2000000011 // 7, 12, 9, 10]
    assert workspace.view("i4")[0] == 9  # InitSocState has ended the atomic addition.


@pytest.mark.emulator
def test_dumps_show_shapes_offsets_and_registers_and_need_no_flag(capsys):
    with pg.check():
        launch(KERNELS, "dumps", np.arange(128, dtype="i2"))

    *lines, stamp = re.sub(r"addr=\w{5,}", "addr=?", capsys.readouterr().out).splitlines()
    assert lines == [
        "DumpTensor: desc=1, addr=20, data_type=int16, position=UB, dump_size=4",
        "[[0,1],",
        "[2,3]]",
        "DumpTensor: desc=2, addr=20, data_type=int16, position=UB, dump_size=3",
        "shape is [2, 2], dumpSize is 3, data is not enough.",
        "[[0,1],",
        "[2,-]]",
        "DumpTensor: desc=3, addr=40, data_type=int16, position=UB, dump_size=2",
        "[16, 17]",
        "DumpTensor: desc=4, addr=90, data_type=fp8_e4m3fn, position=UB, dump_size=1",
        "[1.000000]",
        "DumpTensor: desc=5, addr=?, data_type=int16, position=GM, dump_size=1",
        "[1]",
        "DumpTensor: desc=6, addr=0, data_type=int16, position=REG, dump_size=2",
        "[0, 1]",
        "DumpTensor: desc=7, addr=20, data_type=int16, position=UB, dump_size=1",
        "[0]",
    ]
    assert re.fullmatch(r"descId is 70000, rsv is 0, timeStamp is \d+, .*", stamp)
