// Gathering from UB into a register, and scattering back.
#include <algorithm>

#include "aicore/core.h"
#include "simd/registers/transfers.h"
#include "simd/reorder/common.h"

namespace pyacl::simd {
namespace {

// The enabled lanes of a gather or scatter, and their elements in the table.
class IndexedLanes {
 public:
  IndexedLanes(const char* api, Access kind, RegisterOperand data, const void* table, uint32_t size,
               RegisterOperand index, const MaskBits& mask)
      : width(size == 8 ? data.lane_bytes() : index.size) {
    // The reference asks for 32 bytes, but CANN's own library passes any element's address.
    require_aligned_to(size, table, api, "table");
    const size_t room = emu::this_core().ub().room_at(table) / size;
    for (uint32_t i = 0; i < kVectorBytes / width; ++i) {
      if (!mask[i * width]) continue;
      // Only the low half of a 64-bit index counts.
      const uint8_t* place = register_of(index, 0) + i * index.lane_bytes();
      uint32_t position = 0;
      index.size == 2 ? std::memcpy(&position, place, 2) : std::memcpy(&position, place, 4);
      if (room && position >= room) {
        notify(&Observer::on_bad_gather_index, api, i, position);
        fault("%s: lane %u has the index %u, but UB ends %zu elements after the table's start", api,
              i, position, room);
      }
      uint8_t* element = static_cast<uint8_t*>(const_cast<void*>(table)) + size_t{position} * size;
      announce_access(Space::kUb, kind, Pipe::kVector, element, size, api);
      if (count_ == 0) require_flags<Pipe::kVector>(kind, element, size, api);  // For all lanes.
      notify(&Observer::on_operand_piece, kind, api, table, element, size);
      lanes_[count_++] = {i, element};
    }
  }

  struct Lane {
    uint32_t number;
    uint8_t* element;
  };
  const Lane* begin() const { return lanes_; }
  const Lane* end() const { return lanes_ + count_; }

  const uint32_t width;  // In each register. Elements narrower than their index fill its start.

 private:
  Lane lanes_[kVectorBytes / 2];
  uint32_t count_ = 0;
};

// With a constant size, the copy of an element is no call.
template <class Function>
void with_constant(uint32_t bytes, Function function) {
  if (bytes == 1) return function(std::integral_constant<uint32_t, 1>{});
  if (bytes == 2) return function(std::integral_constant<uint32_t, 2>{});
  if (bytes == 4) return function(std::integral_constant<uint32_t, 4>{});
  function(std::integral_constant<uint32_t, 8>{});
}

}  // namespace

void gather_lanes(const char* api, RegisterOperand dst, const void* table, uint32_t element_bytes,
                  RegisterOperand index, const MaskBits& mask) {
  announce(Op::kGatherLanes, dst, mask);
  note_load_into(dst.lanes);
  const IndexedLanes lanes(api, Access::kRead, dst, table, element_bytes, index, mask);
  RegisterResult result;
  with_constant(element_bytes / dst.registers, [&](auto bytes) {
    for (uint32_t k = 0; k < dst.registers; ++k) {
      for (const auto& [i, element] : lanes) {
        const uint32_t at = k * kVectorBytes + i * lanes.width;
        result.load(at, element, k * bytes, bytes);
        result.depends(at, lanes.width, index.lanes, i * index.lane_bytes(), index.lane_bytes());
      }
    }
  });
  result.write(dst);
}

void scatter_lanes(const char* api, void* table, RegisterOperand src, RegisterOperand index,
                   const MaskBits& mask) {
  announce(Op::kScatterLanes, src, mask);
  note_store_from(src.lanes);
  const IndexedLanes lanes(api, Access::kWrite, src, table, src.size, index, mask);
  with_constant(src.lane_bytes(), [&](auto bytes) {
    for (uint32_t k = 0; k < src.registers; ++k) {
      const uint8_t* from = register_of(src, k);
      for (const auto& [i, element] : lanes) {
        std::memcpy(element + k * bytes, from + i * lanes.width, bytes);
        notify(&Observer::on_register_stored, element + k * bytes, from, i * lanes.width, bytes);
      }
      // Where lanes have one index and different values, a device keeps any of them.
      for (const auto& [i, element] : lanes) {
        if (std::memcmp(element + k * bytes, from + i * lanes.width, bytes) == 0) continue;
        std::memset(element + k * bytes, kUbPoison, bytes);
        notify(&Observer::on_filled, element + k * bytes, bytes, false);
      }
    }
  });
}

void gather_blocks(const char* api, RegisterOperand dst, const void* table, RegisterOperand offsets,
                   const MaskBits& mask) {
  require_aligned(table, api, "table");
  announce(Op::kGatherRegisterBlocks, dst);
  note_load_into(dst.lanes);
  const Elements all(offsets);
  RegisterResult result;
  for (uint32_t k = 0; k < kVectorBytes / kBlockBytes; ++k) {
    const auto offset = all.at<uint32_t>(k);
    if (!mask[k * sizeof offset]) continue;
    if (offset % kBlockBytes) {
      fault("%s: offset %u is %u, but offsets count bytes and must be aligned to 32", api, k,
            offset);
    }
    const void* block = static_cast<const uint8_t*>(table) + offset;
    access(Space::kUb, Access::kRead, Pipe::kVector, block, kBlockBytes, api);
    notify(&Observer::on_operand_piece, Access::kRead, api, table, block, kBlockBytes);
    result.load(k * kBlockBytes, block, 0, kBlockBytes);
    result.depends(k * kBlockBytes, kBlockBytes, offsets.lanes, k * sizeof offset, sizeof offset);
  }
  result.write(dst);
}

void permute_lanes(RegisterOperand dst, RegisterOperand src, RegisterOperand index) {
  announce(Op::kPermuteLanes, dst);
  RegisterResult result;
  with_constant(dst.size, [&](auto bytes) {
    for (uint32_t at = 0; at < kVectorBytes; at += bytes) {
      // Lanes divide 256, so the lowest byte of an index decides.
      result.copy(at, src.lanes, register_of(index, 0)[at] * bytes % kVectorBytes, bytes);
    }
  });
  result.depends_by_lane(dst, index, kAllLanes);
  result.write(dst);
}

}  // namespace pyacl::simd
