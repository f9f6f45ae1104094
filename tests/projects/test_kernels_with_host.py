"""Host code and a kernel agree on template keys and on generated tiling structs."""

import numpy as np
import pytest
from kernel_support import SOC, write_project

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

KEYS = """
    #include "ascendc/host_api/tiling/template_argument.h"
    ASCENDC_TPL_ARGS_DECL(Exp,
        ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32, ASCENDC_TPL_INPUT(0)),
        ASCENDC_TPL_UINT_DECL(N, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 2, 1, 2, 5, 6, 40),
        ASCENDC_TPL_BOOL_DECL(IS_ODD, 0, 1));
    ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(
        ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_INT32),
        ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 5, 40), ASCENDC_TPL_BOOL_SEL(IS_ODD, 0, 1)));
"""
HOST = """
    #include "register/op_def_registry.h"
    #include "tiling/tiling_api.h"
    #include "../op_kernel/keys.h"
    namespace optiling {
    BEGIN_TILING_DATA_DEF(Inner)
      TILING_DATA_FIELD_DEF(int8_t, small);
      TILING_DATA_FIELD_DEF_ARR(uint16_t, 2, pair);
    END_TILING_DATA_DEF;
    REGISTER_TILING_DATA_CLASS(InnerOp, Inner)
    BEGIN_TILING_DATA_DEF(ExpTiling)
      TILING_DATA_FIELD_DEF(uint8_t, first);
      TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
      TILING_DATA_FIELD_DEF_STRUCT(PadTiling, pad);
      TILING_DATA_FIELD_DEF(float, last);
    END_TILING_DATA_DEF;
    REGISTER_TILING_DATA_CLASS(Exp, ExpTiling)

    static ge::graphStatus Tile(gert::TilingContext* context) {
      const int64_t n = *context->GetAttrs()->GetInt(0);
      ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), n, n % 2 == 1);
      ExpTiling tiling;
      uint16_t pair[] = {300, 400};
      tiling.set_first(7), tiling.inner.set_small(-2), tiling.inner.set_pair(pair);
      tiling.pad.set_srcWidth(9), tiling.set_last(1.5f);
      gert::TilingData* raw = context->GetRawTilingData();
      tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
      raw->SetDataSize(tiling.GetDataSize());
      context->SetBlockDim(1);
      context->GetWorkspaceSizes(1)[0] = 0;
      return ge::GRAPH_SUCCESS;
    }
    }
    namespace ops {
    struct Exp : OpDef {
      explicit Exp(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        Output("y").Follow("x");
        Attr("n").Int();
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
      }
    };
    OP_ADD(Exp);
    }
"""
KERNEL = """
    #include <cmath>
    #include "kernel_operator.h"
    #include "keys.h"
    template <class T, int n, bool is_odd>
    __global__ __aicore__ void exp(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
      if (workspace == nullptr || AscendC::GetUserWorkspace(workspace) != workspace) return;
      GET_TILING_DATA(data, tiling);
      const T seen[] = {n, is_odd, T(data.first), T(data.inner.small), T(data.inner.pair[1]),
                        T(data.pad.srcWidth), T(2 * data.last)};
      for (int i = 0; i < 7; ++i) ((__gm__ T*)y)[i] = ((__gm__ T*)x)[i] + seen[i];
    }
"""
X = np.arange(10, 17, dtype="i4")


@pytest.fixture(scope="module")
def exp(tmp_path_factory):
    root = tmp_path_factory.mktemp("exp")
    files = {"op_host/exp.cpp": HOST, "op_kernel/exp.cpp": KERNEL, "op_kernel/keys.h": KEYS}
    write_project(root, files)
    with pg.init(soc=SOC):
        yield pg.compile_operator(root)


def test_template_kernel_gets_the_hosts_arguments_and_its_generated_struct(exp):
    assert (exp(pg.asarray(X), n=5).numpy() - X).tolist() == [5, 1, 7, -2, 400, 9, 3]


@pytest.mark.parametrize(("n", "place"), [(1, 0), (2, 1), (5, 2), (6, 3), (40, 4)])
def test_key_holds_the_dtype_and_a_uints_place_among_its_values(exp, n, place):
    assert exp.tiling(X, n=n).key == 3 | place << 8 | n % 2 << 12


def test_combination_that_is_not_selected_is_refused(exp):
    with pytest.raises(pg.AclError, match=r"T=int32_t, N=6, IS_ODD=0\. Add that combination"):
        exp(pg.asarray(X), n=6)


def test_value_that_is_not_declared_is_refused(exp):
    with pytest.raises(pg.AclError, match="INVALID_TILING_KEY"):
        exp(pg.asarray(X), n=3)


def test_fields_of_a_class_are_nested_and_without_padding(exp):
    fields = exp.tiling(X, n=5).fields
    assert fields.pop("pad")["srcWidth"] == 9
    assert fields == {"first": 7, "inner": {"small": -2, "pair": [300, 400]}, "last": 1.5}
