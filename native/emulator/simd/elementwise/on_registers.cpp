// Element-wise instructions on registers.
#include "simd/elementwise/apply.h"
#include "simd/registers/lanes.h"

namespace pyacl::simd {
namespace {

constexpr uint32_t kWordLanes = kVectorBytes / sizeof(uint32_t);

// One of the operation's sources, or a destination like them. `lanes` may be null.
RegisterOperand register_operand(const Operation& operation, const void* lanes) {
  const bool has_two = lanes && operation.options & kTwoRegisters;
  return {const_cast<void*>(lanes), operation.type, uint8_t(size_of(operation.type)),
          uint8_t(has_two ? 2 : 1)};
}

void apply_to(Operation operation, void* dst, const void* a, const void* b, size_t count) {
  operation.dst = dst;
  operation.a = a;
  operation.b = b;
  apply(operation, count);
}

// Calls `function` with the number of each lane that the mask enables.
template <class Function>
void for_each_enabled(const MaskBits& mask, uint32_t lane_bytes, Function function) {
  for (uint32_t at = 0; at < kVectorBytes; at += lane_bytes) {
    if (mask[at]) function(at / lane_bytes);
  }
}

void compute_same_types(const Operation& operation, const MaskBits& mask) {
  const RegisterOperand dst = register_operand(operation, operation.dst),
                        a = register_operand(operation, operation.a),
                        b = register_operand(operation, operation.b);
  alignas(kBlockBytes) uint8_t result[kMostRegisterBytes];
  RegisterOperand before{};
  if (accumulates(operation.op)) {
    before = dst;
    std::memcpy(result, Elements(dst).data(), dst.bytes());
  }
  apply_to(operation, result, Elements(a).data(), Elements(b).data(), dst.count());
  write_lanes(dst, result, mask, operation.options & kMerges, {a, b, before});
}

void duplicate_first_lane(const Operation& operation, const MaskBits& mask) {
  const RegisterOperand dst = register_operand(operation, operation.dst),
                        src = register_operand(operation, operation.a);
  const uint32_t lane = dst.lane_bytes();
  RegisterResult result;
  for (uint32_t k = 0; k < dst.registers; ++k) {
    for (uint32_t at = 0; at < kVectorBytes; at += lane) {
      if (mask[at]) {
        result.copy(k * kVectorBytes + at, register_of(src, k), 0, lane);
      } else if (operation.options & kMerges) {
        result.copy(k * kVectorBytes + at, register_of(dst, k), at, lane);
      }
    }
  }
  result.write(dst);
}

// The results lie side by side, so those of one register fill only half of the destination.
void compute_lengths(const Operation& operation, const MaskBits& mask) {
  const RegisterOperand src = register_operand(operation, operation.a);
  const uint32_t lane = src.lane_bytes(), size = src.size / 2;
  alignas(kBlockBytes) uint8_t lengths[kVectorBytes];
  apply_to(operation, lengths, Elements(src).data(), nullptr, src.count());
  RegisterResult result;
  for_each_enabled(mask, lane, [&](uint32_t i) {
    std::memcpy(result.bytes + i * size, lengths + i * size, size);
    for (uint32_t k = 0; k < src.registers; ++k) {
      result.depends(i * size, size, register_of(src, k), i * lane, lane);
    }
  });
  result.write(operation.dst);
}

// From every other half to floats. The mask is that of the halves.
void compute_from_halves(const Operation& operation, const MaskBits& mask) {
  const uint32_t odd = operation.options & kOddLanes ? 1 : 0;
  half a[kWordLanes], b[kWordLanes];
  for (uint32_t i = 0; i < kWordLanes; ++i) {
    a[i] = static_cast<const half*>(operation.a)[2 * i + odd];
    b[i] = static_cast<const half*>(operation.b)[2 * i + odd];
  }
  float values[kWordLanes];
  apply_to(operation, values, a, b, kWordLanes);
  RegisterResult result;
  for (uint32_t at = 0; at < kVectorBytes; at += sizeof(float)) {
    const uint32_t from = at + odd * sizeof(half);
    if (!mask[from]) continue;
    std::memcpy(result.bytes + at, &values[at / sizeof(float)], sizeof(float));
    result.depends(at, sizeof(float), operation.a, from, sizeof(half));
    result.depends(at, sizeof(float), operation.b, from, sizeof(half));
  }
  result.write(operation.dst);
}

// From floats to every other half. The mask is that of the floats.
void compute_to_halves(const Operation& operation, const MaskBits& mask) {
  const uint32_t odd = operation.options & kOddLanes ? 1 : 0;
  half values[kWordLanes];
  apply_to(operation, values, operation.a, nullptr, kWordLanes);
  RegisterResult result;
  for_each_enabled(mask, sizeof(float), [&](uint32_t i) {
    const uint32_t at = (2 * i + odd) * sizeof(half);
    std::memcpy(result.bytes + at, &values[i], sizeof(half));
    result.depends(at, sizeof(half), operation.a, i * sizeof(float), sizeof(float));
  });
  result.write(operation.dst);
}

// Apart, so that the common case needs no large frame.
[[gnu::noinline]] void compute_lanes(const Operation& operation, const MaskBits& mask) {
  announce(operation.op, register_operand(operation, operation.dst), mask);
  if (operation.op == Op::kDuplicateFirst) return duplicate_first_lane(operation, mask);
  if (operation.type == operation.result) return compute_same_types(operation, mask);
  if (operation.type & kComplex) return compute_lengths(operation, mask);
  if (operation.dst == operation.a || operation.dst == operation.b) {
    fault("%s: the destination must be another register than the sources", operation.api);
  }
  operation.type == kHalf ? compute_from_halves(operation, mask)
                          : compute_to_halves(operation, mask);
}

}  // namespace

void compute(const Operation& operation, const MaskBits& mask) {
  const uint32_t size = size_of(operation.type);
  if (is_observed() || operation.options & kTwoRegisters || operation.type != operation.result ||
      operation.op == Op::kDuplicateFirst || !enables_all(mask, size)) {
    return compute_lanes(operation, mask);
  }
  apply(operation, kVectorBytes >> __builtin_ctz(size));
}

void multiply_wide(const Operation& operation, void* high, const MaskBits& mask) {
  const RegisterOperand low = register_operand(operation, operation.dst),
                        a = register_operand(operation, operation.a),
                        b = register_operand(operation, operation.b);
  announce(operation.op, low, mask);
  uint32_t lows[kWordLanes], highs[kWordLanes];
  const Elements x(a), y(b);
  for (uint32_t i = 0; i < kWordLanes; ++i) lows[i] = x.at<uint32_t>(i) * y.at<uint32_t>(i);
  apply_to(operation, highs, a.lanes, b.lanes, kWordLanes);
  write_lanes(low, lows, mask, false, {a, b});
  write_lanes(register_operand(operation, high), highs, mask, false, {a, b});
}

MaskBits add_with_carry(const Operation& operation, const MaskBits* carry_in,
                        const MaskBits& mask) {
  const RegisterOperand dst = register_operand(operation, operation.dst),
                        a = register_operand(operation, operation.a),
                        b = register_operand(operation, operation.b);
  announce(operation.op, dst, mask);
  // A difference is the sum with the complement, and a carry of 1 says that nothing is borrowed.
  const bool subtracts = operation.op == Op::kSubC;
  const Elements x(a), y(b);
  uint32_t sums[kWordLanes] = {};
  MaskBits carry{};
  for_each_enabled(mask, sizeof(uint32_t), [&](uint32_t i) {
    const uint32_t bit = i * sizeof(uint32_t), addend = y.at<uint32_t>(i);
    const uint64_t sum = uint64_t{x.at<uint32_t>(i)} + (subtracts ? ~addend : addend) +
                         (carry_in ? (*carry_in)[bit] : subtracts);
    sums[i] = uint32_t(sum);
    if (sum >> 32) set_bit(carry, bit);
  });
  write_lanes(dst, sums, mask, false, {a, b});
  return carry;
}

MaskBits combine_masks(Op op, const MaskBits& a, const MaskBits& b, const MaskBits& mask) {
  announce(op, {nullptr, kBool, 1, 1}, mask);
  MaskBits result;
  apply({instruction(op).name, op, kUint64, result.words, a.words, b.words, nullptr}, 4);
  for (size_t word = 0; word < 4; ++word) result.words[word] &= mask.words[word];
  return result;
}

}  // namespace pyacl::simd
