#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(LinearizeTilingData)
TILING_DATA_FIELD_DEF(uint64_t, tableCount);
TILING_DATA_FIELD_DEF(uint64_t, totalLength);
TILING_DATA_FIELD_DEF(uint64_t, blockLength);
TILING_DATA_FIELD_DEF(uint32_t, tileLength);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(LinearizeCacheIndicesFromRowIdx, LinearizeTilingData)

}  // namespace optiling
