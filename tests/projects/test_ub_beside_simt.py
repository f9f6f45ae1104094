"""The UB that an operator's kernel may use beside the cache of SIMT."""

import numpy as np
import pytest
from kernel_support import write_project
from numpy.testing import assert_array_equal

import pyacl_gather as pg

pytestmark = [pytest.mark.emulator, pytest.mark.parametrize("soc", ["Ascend950PR_9579"])]

HOST = """
    #include "register/op_def_registry.h"
    static ge::graphStatus Tile(gert::TilingContext* context) {
      *context->GetTilingData<int64_t>() = *context->GetAttrs()->GetInt(0);
      context->SetLocalMemorySize(*context->GetAttrs()->GetInt(1));
      context->GetWorkspaceSizes(1)[0] = 0;
      return context->SetBlockDim(1);
    }
    struct Twice : ops::OpDef {
      explicit Twice(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT});
        Output("y").DataType({ge::DT_FLOAT});
        Attr("offset").Int();
        Attr("size").Int();
        AICore().SetTiling(Tile).AddConfig("ascend950");
      }
    };
    namespace ops { OP_ADD(Twice); }
"""
KERNEL = """
    #include "kernel_operator.h"
    using namespace AscendC;
    struct Data { int64_t offset; };
    __simt_vf__ __aicore__ inline void Flip(__gm__ float* x, __gm__ float* y, __ubuf__ float* ub) {
      const uint32_t i = Simt::GetThreadIdx();
      ub[i] = 2 * x[i];
      Simt::ThreadBarrier();
      y[i] = ub[7 - i];
    }
    __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
      REGISTER_TILING_DEFAULT(Data);
      GET_TILING_DATA(data, tiling);
      TPipe pipe;
      TBuf<TPosition::VECCALC> buffer;
      pipe.InitBuffer(buffer, 200 * 1024);
      auto* ub = (__ubuf__ float*)buffer.Get<uint8_t>()[data.offset].GetPhyAddr();
      Simt::VF_CALL<Flip>(Simt::Dim3(8), (__gm__ float*)x, (__gm__ float*)y, ub);
    }
"""
KIB = 1024


def test_without_a_size_only_the_part_before_the_cache_may_be_written(runtime, tmp_path):
    write_project(tmp_path, {"op_host/twice.cpp": HOST, "op_kernel/twice.cpp": KERNEL})
    op, x = pg.compile_operator(tmp_path), np.arange(1, 9, dtype=np.float32)

    def run(offset, size):
        return op(x, offset=offset, size=size, out=pg.empty(8, np.float32)).numpy()

    assert_array_equal(run(120 * KIB - 32, 0), 2 * x[::-1])
    assert_array_equal(run(120 * KIB, 200 * KIB), 2 * x[::-1])
    with pytest.raises(pg.DeviceFault, match=r"first 122880 bytes of UB.*SetLocalMemorySize"):
        run(120 * KIB, 0)
    with pytest.raises(pg.DeviceFault, match="must ask for the 204800 bytes"):
        run(0, 100 * KIB)
