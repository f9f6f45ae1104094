// Moving data between UB and vector registers.
#include "pyacl/simd/runtime/registers.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "aicore/core.h"
#include "simd/elements.h"
#include "simd/registers/lanes.h"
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

MaskBits make_mask(uint32_t lane_bytes, uint32_t lanes) {
  const uint32_t bits = lanes * lane_bytes;
  MaskBits mask;
  for (uint32_t k = 0; k < 4; ++k) {
    const uint32_t some = std::min(bits - std::min(bits, 64 * k), 64u);
    mask.words[k] = some ? lowest_bits(lane_bytes) & ~0ull >> (64 - some) : 0;
  }
  return mask;
}

MaskBits pattern_mask(uint32_t lane_bytes, MaskPattern pattern) {
  const uint32_t all = kVectorBytes / lane_bytes, number = uint32_t(pattern) % 16;
  const uint32_t lanes[16] = {all, 1, 2, 3, 4, 8, 16, 32, 64, 128, 0, 0, all / 2, all / 4};
  constexpr uint32_t kM3 = 10, kM4 = 11;
  MaskBits mask = make_mask(lane_bytes, lanes[number]);
  if (number == kM3 || number == kM4) {
    const uint32_t step = lane_bytes * (number == kM3 ? 3 : 4);
    for (uint32_t bit = 0; bit < kVectorBytes; bit += step) set_bit(mask, bit);
  }
  return mask;
}

void load_register(const char* api, RegisterOperand dst, const void* src) {
  require_aligned(src, api, "source");
  const size_t bytes = std::min<size_t>(dst.bytes(), emu::this_core().ub().room_at(src));
  notify(&Observer::on_unmasked_load);
  access(Space::kUb, Access::kRead, Pipe::kVector, src, bytes ? bytes : 1, api);
  RegisterResult result;
  const uint32_t piece = dst.registers == 1 ? kVectorBytes : dst.lane_bytes();
  for (uint32_t at = 0; at < dst.bytes(); at += piece) {
    const uint32_t to =
        dst.registers == 1 ? 0 : at / piece % 2 * kVectorBytes + at / piece / 2 * piece;
    const uint32_t some = std::min<size_t>(piece, bytes - std::min<size_t>(bytes, at));
    result.load(to, src, at, some);
    result.poison(to + some, piece - some);
  }
  result.write(dst);
}

void store_register(const char* api, void* dst, RegisterOperand src, const MaskBits& mask) {
  require_aligned(dst, api, "destination");
  const uint32_t lane = src.lane_bytes();
  for (uint32_t at = 0; at < kVectorBytes; at += lane) {
    if (!mask[at]) continue;
    for (uint32_t k = 0; k < src.registers; ++k) {
      uint8_t* to = static_cast<uint8_t*>(dst) + at * src.registers + k * lane;
      access(Space::kUb, Access::kWrite, Pipe::kVector, to, lane, api);
      std::memcpy(to, register_of(src, k) + at, lane);
      notify(&Observer::on_register_stored, to, register_of(src, k), at, lane);
    }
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
