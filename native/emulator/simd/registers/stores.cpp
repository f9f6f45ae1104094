// Aligned stores from registers to UB.
#include <algorithm>

#include "simd/registers/transfers.h"

namespace pyacl::simd {
namespace {

// Calls `function` with the first byte and the end of each run of enabled lanes.
template <class Function>
void for_each_run(const MaskBits& mask, uint32_t lane_bytes, Function function) {
  if (enables_all(mask, lane_bytes)) return function(0, kVectorBytes);
  uint64_t before = 0;
  uint32_t start = 0;
  for (uint32_t word = 0; word < 4; ++word) {
    const uint64_t bytes = (mask.words[word] & lowest_bits(lane_bytes)) * ((1u << lane_bytes) - 1);
    for (uint64_t edges = bytes ^ (bytes << 1 | before); edges; edges &= edges - 1) {
      const uint32_t bit = __builtin_ctzll(edges);
      if (bytes >> bit & 1) {
        start = 64 * word + bit;
      } else {
        function(start, 64 * word + bit);
      }
    }
    before = bytes >> 63;
  }
  if (before) function(start, kVectorBytes);
}

const uint8_t* interleave_into(Staging& staging, const void* even, const void* odd, uint32_t unit) {
  RegisterResult result;
  result.copy_pieces({0, 2 * unit}, even, {0, unit}, unit, kVectorBytes / unit);
  result.copy_pieces({unit, 2 * unit}, odd, {0, unit}, unit, kVectorBytes / unit);
  result.write(staging.operand());
  return staging.bytes;
}

// The lowest `kept` bytes of each lane.
const uint8_t* pack_into(Staging& staging, const void* lanes, uint32_t lane_bytes, uint32_t kept) {
  RegisterResult result;
  result.copy_pieces({0, kept}, lanes, {0, lane_bytes}, kept, kVectorBytes / lane_bytes);
  result.write(staging.bytes);
  return staging.bytes;
}

}  // namespace

const uint8_t* in_a_row(RegisterOperand src, Staging& staging) {
  if (src.registers == 1) return register_of(src, 0);
  return interleave_into(staging, src.lanes, register_of(src, 1), src.lane_bytes());
}

void store_bytes(const char* api, void* dst, const void* lanes, uint32_t offset, uint32_t bytes) {
  const auto* row = static_cast<const uint8_t*>(lanes);
  access(Space::kUb, Access::kWrite, Pipe::kVector, dst, bytes, api);
  std::memcpy(dst, row + offset, bytes);
  for (uint32_t done = 0; is_observed() && done < bytes;) {
    const uint32_t at = offset + done, within = at % kVectorBytes;
    const uint32_t some = std::min(bytes - done, kVectorBytes - within);
    notify(&Observer::on_register_stored, static_cast<uint8_t*>(dst) + done, row + at - within,
           within, some);
    done += some;
  }
}

void store_register(const Transfer& how, void* dst, RegisterOperand src, const MaskBits& mask,
                    const void* second) {
  const bool is_first = how.op == Op::kStoreFirst;
  require_multiple(dst, is_first ? how.unit : kBlockBytes, how.api, "destination");
  announce(how.op, src, is_first || second ? kAllLanes : mask);  // These two ignore it.
  note_store_from(src.lanes);
  if (is_first) return store_bytes(how.api, dst, src.lanes, 0, how.unit);
  Staging staging;
  if (second) {
    note_store_from(second);
    const uint8_t* row = interleave_into(staging, src.lanes, second, how.unit);
    return store_bytes(how.api, dst, row, 0, 2 * kVectorBytes);
  }
  // A lane of `unit` bytes in the mask stands for unit * registers >> shift bytes in UB.
  const uint32_t shift = how.op == Op::kStorePack ? 1 : how.op == Op::kStorePack4 ? 2 : 0;
  const uint8_t* row =
      shift ? pack_into(staging, src.lanes, how.unit, how.unit >> shift) : in_a_row(src, staging);
  for_each_run(mask, how.unit, [&](uint32_t start, uint32_t end) {
    const uint32_t at = start * src.registers >> shift,
                   bytes = (end - start) * src.registers >> shift;
    uint8_t* piece = static_cast<uint8_t*>(dst) + at;
    store_bytes(how.api, piece, row, at, bytes);
    notify(&Observer::on_operand_piece, Access::kWrite, how.api, dst, piece, bytes);
  });
}

void store_blocks(const char* api, void* dst, RegisterOperand src, uint32_t block_stride,
                  const MaskBits& mask) {
  require_aligned(dst, api, "destination");
  const size_t step = bytes_of_blocks(api, "block stride", block_stride);
  announce(Op::kStoreBlocks, src, mask);
  note_store_from(src.lanes);
  for_each_run(mask, src.size, [&](uint32_t at, uint32_t end) {
    while (at < end) {
      const uint32_t bytes = std::min(end - at, kBlockBytes - at % kBlockBytes);
      uint8_t* piece = static_cast<uint8_t*>(dst) + at / kBlockBytes * step + at % kBlockBytes;
      store_bytes(api, piece, src.lanes, at, bytes);
      notify(&Observer::on_operand_piece, Access::kWrite, api, dst, piece, bytes);
      at += bytes;
    }
  });
}

}  // namespace pyacl::simd
