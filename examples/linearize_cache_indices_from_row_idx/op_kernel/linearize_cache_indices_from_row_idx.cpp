// Each block takes blockLength elements, in tiles. A2's vector unit has no int64, so the scalar
// unit computes.
#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_ROWS;

template <HardEvent kEvent>
__aicore__ inline void Order(TPipe& pipe) {
  const event_t id = static_cast<event_t>(pipe.FetchEventID(kEvent));
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

extern "C" __global__ __aicore__ void linearize_cache_indices_from_row_idx(
    GM_ADDR cumsum, GM_ADDR tables, GM_ADDR rows, GM_ADDR indices, GM_ADDR workspace,
    GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA(data, tiling);
  GlobalTensor<int64_t> bases;
  GlobalTensor<T> all_tables, all_rows, all_results;
  bases.SetGlobalBuffer(reinterpret_cast<__gm__ int64_t*>(cumsum));
  all_tables.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(tables));
  all_rows.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(rows));
  all_results.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(indices));

  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 3 * data.tileLength * sizeof(T));
  const LocalTensor<T> tile_tables = buffer.Get<T>();
  const LocalTensor<T> tile_rows = tile_tables[data.tileLength];
  const LocalTensor<T> tile_results = tile_tables[2 * data.tileLength];

  const T sentinel = static_cast<T>(bases.GetValue(data.tableCount));
  const uint64_t begin = GetBlockIdx() * data.blockLength;
  const uint64_t limit = begin + data.blockLength;
  const uint64_t end = limit < data.totalLength ? limit : data.totalLength;
  for (uint64_t first = begin; first < end; first += data.tileLength) {
    const uint32_t size = end - first < data.tileLength ? end - first : data.tileLength;
    const DataCopyExtParams copy{1, static_cast<uint32_t>(size * sizeof(T)), 0, 0, 0};
    const DataCopyPadExtParams<T> no_padding{false, 0, 0, 0};
    DataCopyPad(tile_tables, all_tables[first], copy, no_padding);
    DataCopyPad(tile_rows, all_rows[first], copy, no_padding);
    Order<HardEvent::MTE2_S>(pipe);
    Order<HardEvent::MTE3_S>(pipe);  // The previous results have left.
    for (uint32_t i = 0; i < size; ++i) {
      const uint64_t table = static_cast<int64_t>(tile_tables.GetValue(i));  // -1 is too large.
      const int64_t base = table < data.tableCount ? bases.GetValue(table) : -1;
      const int64_t row = tile_rows.GetValue(i);
      tile_results.SetValue(i, base >= 0 && row >= 0 ? static_cast<T>(base + row) : sentinel);
    }
    Order<HardEvent::S_MTE2>(pipe);
    Order<HardEvent::S_MTE3>(pipe);
    DataCopyPad(all_results[first], tile_results, copy);
  }
}
