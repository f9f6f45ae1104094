"""What an operator's kernel may do, since one source serves all its dtypes."""

import numpy as np
import pytest
from kernel_support import SOC, define, run, write_project

import pyacl_gather as pg
from pyacl_gather._opproject.variants import build_all

pytestmark = pytest.mark.emulator

KERNEL = """
    #include "kernel_operator.h"
    using namespace AscendC;
    static_assert(ASC_DEVKIT_MAJOR == 9);
    struct Data { int32_t casts; };
    __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
      REGISTER_TILING_DEFAULT(Data);
      GET_TILING_DATA(data, tiling);
      LocalTensor<int32_t> a(TPosition::VECCALC, 0, 8), b(TPosition::VECCALC, 32, 8);
      if (data.casts == 1) Cast(a, b, RoundMode::CAST_NONE, 8);
      uint64_t rows[16] = {};
      if (data.casts == 2) TransDataTo5HD<bfloat16_t>(rows, rows, {false, false, 1, 0, 0});
      *(__gm__ float*)y = 2 * *(__gm__ float*)x;
    }
"""


@pytest.mark.parametrize("soc", [SOC])
def test_a_type_that_an_instruction_lacks_fails_only_if_it_runs(runtime, tmp_path):
    project = write_project(tmp_path, {"op_kernel/probe.cpp": KERNEL})
    ((path, _),) = build_all(project, define(), {})
    x, y = np.float32([3]), np.float32([0])
    assert run(path, 0, x, y, np.int32([0])) == 6
    with pytest.raises(pg.DeviceFault, match="Cast does not convert int32 to int32 on dav-2201"):
        run(path, 0, x, y, np.int32([1]))
    with pytest.raises(pg.DeviceFault, match="TransDataTo5HD does not take bfloat16"):
        run(path, 0, x, y, np.int32([2]))
