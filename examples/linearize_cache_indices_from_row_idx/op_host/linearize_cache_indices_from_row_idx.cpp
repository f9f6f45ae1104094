// The definition, the inference and the tiling of out = cumsum[tables] + rows.
#include <algorithm>

#include "linearize_cache_indices_from_row_idx_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

constexpr size_t kCumsum = 0, kTables = 1, kRows = 2;
constexpr uint64_t kBuffers = 3;     // In UB: tables, rows and results.
constexpr uint64_t kAlignment = 64;  // In elements, so that blocks share no cache line.

uint64_t Length(const gert::TilingContext* context, size_t input) {
  return context->GetInputShape(input)->GetStorageShape().GetShapeSize();
}

uint64_t CeilDiv(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

ge::graphStatus Tiling(gert::TilingContext* context) {
  const uint64_t length = Length(context, kRows);
  if (Length(context, kCumsum) == 0) {
    OP_LOGE(context, "cumsum is empty, but must end with the sentinel");
    return ge::GRAPH_FAILED;
  }
  if (Length(context, kTables) != Length(context, kRows)) {
    OP_LOGE(context, "tables has %lu elements, but rows has %lu", Length(context, kTables),
            Length(context, kRows));
    return ge::GRAPH_FAILED;
  }

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const uint64_t item_bytes = ge::GetSizeByDataType(context->GetInputDesc(kRows)->GetDataType());
  const uint64_t units = std::max<uint64_t>(CeilDiv(length, kAlignment), 1);
  const uint64_t block_length = CeilDiv(units, platform.GetCoreNumAiv()) * kAlignment;
  const uint64_t most = ub_bytes / kBuffers / item_bytes / kAlignment * kAlignment;

  optiling::LinearizeTilingData tiling;
  tiling.set_tableCount(Length(context, kCumsum) - 1);
  tiling.set_totalLength(length);
  tiling.set_blockLength(block_length);
  tiling.set_tileLength(std::min(block_length, most));
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(CeilDiv(units * kAlignment, block_length));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(kRows);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class LinearizeCacheIndicesFromRowIdx : public OpDef {
 public:
  explicit LinearizeCacheIndicesFromRowIdx(const char* name) : OpDef(name) {
    // The lists have one column for each combination of dtypes.
    const std::vector<ge::DataType> index = {ge::DT_INT32, ge::DT_INT64};
    const std::vector<ge::Format> nd = {ge::FORMAT_ND, ge::FORMAT_ND};
    Input("cumsum").ParamType(REQUIRED).DataType({ge::DT_INT64, ge::DT_INT64}).Format(nd);
    Input("tables").ParamType(REQUIRED).DataType(index).Format(nd);
    Input("rows").ParamType(REQUIRED).DataType(index).Format(nd);
    Output("indices").ParamType(REQUIRED).DataType(index).Format(nd);
    SetInferShape(InferShape);
    AICore().SetTiling(Tiling);
    for (const char* chip : {"ascend910b", "ascend910_93", "ascend950"}) AICore().AddConfig(chip);
  }
};

OP_ADD(LinearizeCacheIndicesFromRowIdx);

}  // namespace ops
