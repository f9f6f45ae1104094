// Moving data between UB and vector registers.
#include "pyacl/simd/runtime/registers.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "aicore/core.h"
#include "simd/elements.h"
#include "simd/registers/permute.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

using emu::RegisterWrite;

void read(void* dst, const void* src, size_t bytes, const char* api) {
  access(Space::kUb, Access::kRead, Pipe::kVector, src, bytes, api);
  std::memcpy(dst, src, bytes);
}

// Each lane is as wide as its index, so narrower elements are extended with zeros.
template <class Element, class Index>
void gather_as(void* dst, const void* table, const void* indices, const MaskBits& mask) {
  Index lanes[kVectorBytes / sizeof(Index)];
  std::memcpy(lanes, indices, kVectorBytes);
  const size_t room = emu::this_core().ub().room_at(table) / sizeof(Element);
  for (size_t i = 0; i < std::size(lanes); ++i) {
    Element element = 0;
    if (mask[i * sizeof(Index)]) {
      if (room && lanes[i] >= room) {
        notify(&Observer::on_bad_gather_index, i, lanes[i]);
        fault(
            "asc_gather: lane %zu has the index %u, but UB ends %zu elements after the table's "
            "start",
            i, unsigned{lanes[i]}, room);
      }
      read(&element, static_cast<const Element*>(table) + lanes[i], sizeof element, "asc_gather");
    }
    lanes[i] = element;
  }
  notify(&Observer::on_lanes_gathered, RegisterWrite{dst, lanes}, table, indices, sizeof(Index),
         sizeof(Element), mask);
  std::memcpy(dst, lanes, kVectorBytes);
}

}  // namespace

MaskBits make_mask(uint32_t lane_bytes, uint32_t lanes, uint32_t step) {
  MaskBits mask{};
  for (uint32_t byte = 0; byte < lanes * lane_bytes; byte += lane_bytes * step) {
    mask.words[byte / 64] |= uint64_t{1} << byte % 64;
  }
  return mask;
}

void load_register(void* dst, const void* src) {
  require_aligned(src, "asc_loadalign", "source");
  // A device has more UB behind a short __ubuf__ array. Here the arrays lie at the very end.
  const Block& block = this_block();
  const size_t room = emu::this_core().ub().room_at(src);
  const bool in_array = room > 0 && room <= block.static_ub_bytes;
  const size_t bytes = in_array ? std::min<size_t>(room, kVectorBytes) : kVectorBytes;
  read(dst, src, bytes, "asc_loadalign");
  std::memset(static_cast<uint8_t*>(dst) + bytes, kUbPoison, kVectorBytes - bytes);
  notify(&Observer::on_register_loaded, dst, src);
}

void store_register(void* dst, const void* src, uint32_t lane_bytes, const MaskBits& mask) {
  require_aligned(dst, "asc_storealign", "destination");
  for (uint32_t end = 0; end < kVectorBytes; end += lane_bytes) {
    const uint32_t start = end;
    while (end < kVectorBytes && mask[end]) end += lane_bytes;
    if (end == start) continue;
    uint8_t* to = static_cast<uint8_t*>(dst) + start;
    access(Space::kUb, Access::kWrite, Pipe::kVector, to, end - start, "asc_storealign");
    std::memcpy(to, static_cast<const uint8_t*>(src) + start, end - start);
    notify(&Observer::on_register_stored, to, src, start, end - start);
  }
}

void gather_lanes(void* dst, const void* table, uint32_t element_bytes, const void* index,
                  uint32_t index_bytes, const MaskBits& mask) {
  require_aligned(table, "asc_gather", "table");
  if (element_bytes == 1) return gather_as<uint8_t, uint16_t>(dst, table, index, mask);
  if (element_bytes == 4) return gather_as<uint32_t, uint32_t>(dst, table, index, mask);
  if (index_bytes == 2) return gather_as<uint16_t, uint16_t>(dst, table, index, mask);
  gather_as<uint16_t, uint32_t>(dst, table, index, mask);
}

void gather_blocks(void* dst, const void* table, const uint32_t* offsets, const MaskBits& mask) {
  const char* api = "asc_gather_datablock";
  require_aligned(table, api, "table");
  uint8_t blocks[kVectorBytes / kBlockBytes][kBlockBytes] = {};
  for (uint32_t k = 0; k < std::size(blocks); ++k) {
    if (!mask[k * sizeof *offsets]) continue;
    if (offsets[k] % kBlockBytes) {
      fault("%s: offset %u is %u, but offsets count bytes and must be aligned to 32", api, k,
            offsets[k]);
    }
    read(blocks[k], static_cast<const uint8_t*>(table) + offsets[k], kBlockBytes, api);
  }
  notify(&Observer::on_blocks_gathered, RegisterWrite{dst, blocks}, table, offsets, mask);
  std::memcpy(dst, blocks, kVectorBytes);
}

void permute_lanes(void* dst, const void* src, const void* index, uint32_t lane_bytes) {
  uint8_t result[kVectorBytes];
  permute(result, src, index, lane_bytes);
  notify(&Observer::on_lanes_permuted, RegisterWrite{dst, result}, src, index, lane_bytes);
  std::memcpy(dst, result, kVectorBytes);
}

void note_new_register(const void* lanes) { notify(&Observer::on_register_made, lanes); }

void note_register_copy(const void* dst, const void* src) {
  notify(&Observer::on_register_copied, dst, src);
}

}  // namespace pyacl::simd
