// Filling GM, which a device does by copies from the UB that the TPipe has left.
#include <algorithm>
#include <cstring>

#include "simd/advanced/tmp_buffer.h"
#include "simd/copies/transfer.h"
#include "simd/elements.h"

namespace pyacl::simd {

void fill_gm(const char* api, Type type, void* dst, uint64_t count, const void* value) {
  if (count == 0) return;
  constexpr uint32_t kLargestCopy = 255 * kBlockBytes;
  use_tmp(api, {}, {kBlockBytes, kLargestCopy}, {});
  const size_t size = size_of(type), bytes = count * size;
  const Copy copy{api, Route::kUbToGm, dst, nullptr, uint32_t(size), type};
  const CopyModes& modes = per_block<CopyModes>();
  const bool is_atomic = modes.atomic_type != kOther;
  announce_copy(Op::kFillGm, copy, bytes);
  access(Space::kGm, is_atomic ? Access::kAtomic : Access::kWrite, Pipe::kMte3, dst, bytes, api);

  uint8_t pattern[kVectorBytes];
  uint64_t element = 0;
  std::memcpy(&element, value, size);
  repeat_element(pattern, sizeof pattern, element, size);
  for (size_t done = 0; done < bytes; done += sizeof pattern) {
    uint8_t* const piece = static_cast<uint8_t*>(dst) + done;
    const size_t length = std::min(sizeof pattern, bytes - done);
    if (is_atomic) {
      update_elements(copy, modes, piece, pattern, length);
    } else {
      std::memcpy(piece, pattern, length);
    }
  }
  if (!is_atomic) notify(&Observer::on_filled, dst, bytes, true);
}

}  // namespace pyacl::simd
