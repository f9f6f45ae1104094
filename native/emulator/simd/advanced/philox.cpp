// Philox 4x32, the counter-based generator of Salmon and others.
#include <array>
#include <cstring>

#include "pyacl/simd/runtime/advanced_math.h"
#include "simd/advanced/arguments.h"

namespace pyacl::simd {
namespace {

std::array<uint32_t, 4> philox_block(unsigned __int128 counter, const uint32_t* key, int rounds) {
  std::array<uint32_t, 4> x;
  std::memcpy(x.data(), &counter, sizeof x);
  uint32_t key0 = key[0], key1 = key[1];
  for (; rounds > 0; --rounds, key0 += 0x9E3779B9, key1 += 0xBB67AE85) {
    const uint64_t first = uint64_t{0xD2511F53} * x[0], second = uint64_t{0xCD9E8D57} * x[2];
    x = {uint32_t(second >> 32) ^ x[1] ^ key0, uint32_t(second),
         uint32_t(first >> 32) ^ x[3] ^ key1, uint32_t(first)};
  }
  return x;
}

}  // namespace

void philox(const Argument& dst, int rounds, const uint32_t* key, const uint32_t* counter,
            uint32_t rows, uint32_t columns, uint32_t stride, bool is_strided) {
  const char* api = "PhiloxRandom";
  if (is_strided && (!rows || !columns || columns % 4 || stride % 4 || stride < columns)) {
    fault(
        "%s: row is %u, column %u and stride %u. None may be 0, the last two must be multiples "
        "of 4, and stride must be at least column",
        api, rows, columns, stride);
  }
  const size_t count = size_t{rows} * columns;
  notify(&Observer::on_instruction, Op::kAdvPhiloxRandom, dst.type, count);
  derive(use_tensor(Access::kWrite, api, dst, count, "destination"), {});
  unsigned __int128 start;
  std::memcpy(&start, counter, sizeof start);
  std::array<uint32_t, 4> block{};
  for (size_t i = 0; i < count; ++i) {
    if (i % 4 == 0) {
      block = philox_block(start + (i / columns * stride + i % columns) / 4, key, rounds);
    }
    if (dst.type == kFloat) {
      set_float(dst, i, float(block[i % 4] & 0x7fffff) * 0x1p-23f);
    } else {
      static_cast<uint32_t*>(dst.start)[i] = block[i % 4];
    }
  }
}

}  // namespace pyacl::simd
