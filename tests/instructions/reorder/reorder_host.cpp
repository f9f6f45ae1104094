// Gives Python the host functions. Each call fills `out` with a tiling, or with two sizes.
#include "tiling/tiling_api.h"

using namespace AscendC;

template <class Tiling, class Function>
void save(uint32_t* out, Function fill) {
  Tiling tiling;
  fill(tiling);
  tiling.SaveToBuffer(out, 256);
}

extern "C" void host(int which, const int64_t* p, const int64_t* dims, int rank, uint32_t* out) {
  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  const ge::Shape shape(std::vector<int64_t>(dims, dims + rank));
  const auto type = ge::DataType(p[0]);
  const auto pattern = ReducePattern(p[1]);
  uint32_t &max = out[0], &min = out[1];
  if (which == 0) {
    save<optiling::TopkTiling>(out, [&](auto& tiling) {
      TopKTilingFunc(platform, dims[1], dims[0], p[1], p[0], p[2], TopKMode(p[3]), p[4], tiling);
    });
  }
  if (which == 1) {
    save<optiling::ConfusionTransposeTiling>(
        out, [&](auto& tiling) { GetTransposeTilingInfo(shape, 1024, p[0], p[1], tiling); });
  }
  if (which == 2) {
    const ge::Shape valid({dims[0], p[1]});
    save<optiling::PadTiling>(out, [&](auto& t) { PadTilingFunc(shape, valid, 1024, p[0], t); });
  }
  if (which == 3) {
    save<optiling::UnPadTiling>(out, [&](auto& t) { UnPadTilingFunc(shape, 0, p[0], t); });
  }
  if (which == 4) GetSumMaxMinTmpSize(dims[0], p[0], false, max, min);
  if (which == 5) GetReduceMaxMaxMinTmpSize(shape, type, pattern, true, p[2], max, min);
  if (which == 6) GetReduceSumMaxMinTmpSize(shape, type, pattern, true, p[2], max, min);
  if (which == 7) GetReduceProdMaxMinTmpSize(shape, type, pattern, true, p[2], max, min);
  if (which == 8) GetCumSumMaxMinTmpSize(shape, p[0], p[1], false, max, min);
  if (which == 9) {
    GetTopKMaxMinTmpSize(platform, dims[1], dims[0], false, p[2], TopKMode(p[3]), p[4], p[0], max,
                         min);
  }
  if (which == 10) {
    GetBroadCastMaxMinTmpSize(platform, ge::Shape({dims[0], 1}), shape, p[0], false, max, min);
  }
  if (which == 11) GetSelectMaxMinTmpSize(shape, ge::Shape({1}), p[0], shape, 1, true, max, min);
  if (which == 12) GetPadMaxMinTmpSize(shape, p[0], max, min);
}
