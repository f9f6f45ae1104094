"""Host code for Matmul compiles beside other operators, and fails with the reason when it runs."""

import pytest

import pyacl_gather as pg

HOST = """
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"
using namespace matmul_tiling;
namespace optiling {
BEGIN_TILING_DATA_DEF(ProductTiling)
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Product, ProductTiling)
ge::graphStatus Tile(gert::TilingContext* context) {
  MultiCoreMatmulTiling matmul(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()));
  matmul.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  ProductTiling tiling;
  return matmul.GetTiling(tiling.cube) == -1 ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}
}
struct Product : ops::OpDef {
  explicit Product(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").Follow("x");
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Product);
"""


@pytest.mark.emulator
@pytest.mark.parametrize("soc", ["Ascend910B1"])
def test_a_tiling_for_matmul_fails_with_the_reason(runtime, tmp_path):
    for name, text in ("op_host", HOST), ("op_kernel", ""):
        (tmp_path / name).mkdir()
        (tmp_path / name / "product.cpp").write_text(text)
    product = pg.compile_operator(tmp_path)
    with pytest.raises(pg.AclError, match=r"matmul_tiling is part of .* has no Cube unit"):
        product(pg.asarray([1.0, 2.0], "float32"))
