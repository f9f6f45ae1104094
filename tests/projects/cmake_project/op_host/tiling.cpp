#include "../op_kernel/shift/shift_tiling.h"
#include "register/op_impl_registry.h"
#include "rows.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t size = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  *context->GetTilingData<ShiftTiling>() = {count_of(size), AMOUNT};
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Shift).Tiling(Tile);
IMPL_OP_OPTILING(Product).Tiling(Tile);
