// Moving lanes within and between registers, and numbering them.
#include "pyacl/simd/instructions.h"
#include "simd/elements.h"
#include "simd/registers/lanes.h"

namespace pyacl::simd {

void note_new_register(const void* lanes) { notify(&Observer::on_register_made, lanes); }

void note_register_copy(const void* dst, const void* src) {
  notify(&Observer::on_register_copied, dst, src);
}

void move_lanes(RegisterOperand dst, RegisterOperand src, const MaskBits& mask) {
  announce(Op::kMoveLanes, dst, mask);
  if (dst.lanes != src.lanes) write_lanes(dst, Elements(src).data(), mask, true, {src});
}

void interleave_lanes(const char* api, Op op, RegisterOperand dst0, RegisterOperand dst1,
                      RegisterOperand src0, RegisterOperand src1) {
  if (dst0.lanes == dst1.lanes) fault("%s: the two destinations must be different registers", api);
  announce(op, dst0);
  const uint32_t lane = dst0.lane_bytes(), lanes = dst0.count();
  for (uint32_t k = 0; k < dst0.registers; ++k) {
    RegisterResult result;
    for (const uint32_t which : {0, 1}) {
      const void* source = register_of(which ? src1 : src0, k);
      if (op == Op::kInterleaveLanes) {
        result.copy_pieces({which * lane, 2 * lane}, source, {0, lane}, lane, lanes);
        continue;
      }
      const uint32_t at = which * kVectorBytes / 2;
      result.copy_pieces({at, lane}, source, {0, 2 * lane}, lane, lanes / 2);
      result.copy_pieces({kVectorBytes + at, lane}, source, {lane, 2 * lane}, lane, lanes / 2);
    }
    result.write(register_of(dst0, k));
    result.write(register_of(dst1, k), kVectorBytes);
  }
}

void pack_lanes(RegisterOperand dst, RegisterOperand src, bool upper) {
  announce(Op::kPackLanes, src);
  RegisterResult result;
  result.copy_pieces({upper * kVectorBytes / 2, dst.size}, src.lanes, {0, src.lane_bytes()},
                     dst.size, src.count());
  result.write(dst);
}

void unpack_lanes(RegisterOperand dst, RegisterOperand src, bool upper) {
  announce(Op::kUnpackLanes, src);
  const uint32_t first = upper * kVectorBytes / 2, lane = dst.lane_bytes();
  const uint32_t high_half = dst.registers == 2 ? kVectorBytes : src.size;
  RegisterResult result;
  result.copy_pieces({0, lane}, src.lanes, {first, src.size}, src.size, dst.count());
  for (uint32_t i = 0; (src.type & kSigned) && i < dst.count(); ++i) {
    const uint32_t sign = first + (i + 1) * src.size - 1, at = i * lane + high_half;
    if (register_of(src, 0)[sign] & 0x80) std::memset(result.bytes + at, 0xff, src.size);
    result.depends(at, src.size, src.lanes, sign, 1);
  }
  result.write(dst);
}

void squeeze_lanes(const char* api, RegisterOperand dst, RegisterOperand src, const MaskBits& mask,
                   bool counts) {
  announce(Op::kSqueezeLanes, dst, mask);
  if (counts) count_squeezed(api, enabled_lanes(mask, src.size) * src.size);
  RegisterResult result;
  for (uint32_t from = 0, to = 0; from < kVectorBytes; from += src.size) {
    if (!mask[from]) continue;
    result.copy(to, src.lanes, from, src.size);
    to += src.size;
  }
  result.write(dst);
}

void count_enabled_before(RegisterOperand dst, const MaskBits& mask) {
  announce(Op::kUnsqueezeLanes, dst);
  RegisterResult result;
  // No count exceeds 255, so it is the lowest byte of its lane.
  for (uint32_t at = 0, count = 0; at < kVectorBytes; at += dst.size) {
    result.bytes[at] = count;
    count += mask[at];
  }
  result.write(dst);
}

void number_lanes(RegisterOperand dst, const void* lowest, bool descends) {
  announce(Op::kNumberLanes, dst);
  with_type<instruction(Op::kNumberLanes).types()>(dst.type, [&](auto first) {
    using T = decltype(first);
    // Integers wrap, and a half is rounded once.
    using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, float>;
    std::memcpy(static_cast<void*>(&first), lowest, sizeof first);
    T values[kMostRegisterBytes / sizeof(T)];
    for (int i = 0, count = dst.count(); i < count; ++i) {
      values[i] = T(Wide(first) + Wide(descends ? count - 1 - i : i));
    }
    write_lanes(dst, values, kAllLanes, false, {});
  });
}

}  // namespace pyacl::simd
