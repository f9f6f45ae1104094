#include "profile/vector_cost.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simd/elements.h"

namespace emu::profile {
namespace {

using namespace pyacl::simd;

// The vendor gives no figure for a high-level function, which is a chain of basic instructions.
constexpr double kHighLevelCycles = 12;

}  // namespace

void BankUse::add(const void* address, size_t bytes, bool writes) {
  file_access();
  const auto begin = reinterpret_cast<uintptr_t>(address);
  blocks_[writes] += (begin + bytes - 1) / kBlockBytes - begin / kBlockBytes + 1;
  access_ = {operand_ = address, bytes};
  writes_ = writes;
}

void BankUse::file_access() {
  const size_t bytes = std::exchange(access_.bytes, 0);
  if (!bytes) return;
  Operand* const end = operands_ + operand_count_;
  Operand* const operand = std::find_if(operands_, end, [&](const Operand& known) {
    return known.start == operand_ && known.writes == writes_;
  });
  if (operand == operands_ + kMostOperands) return;
  if (operand == end) operands_[operand_count_++] = {operand_, writes_, 0, {}};
  const auto begin = reinterpret_cast<uintptr_t>(access_.start);
  const uintptr_t first = begin / kBlockBytes,
                  count = (begin + bytes - 1) / kBlockBytes - first + 1;
  for (uint64_t i = 0; i < count && operand->count + i < kBlocksInRepeat; ++i) {
    operand->blocks[operand->count + i] = first + i;
  }
  operand->count += count;
}

uint32_t BankUse::turns(int arch, uint64_t repeats) {
  file_access();
  uint32_t most = 1;
  for (const bool writes : {false, true}) {
    uintptr_t blocks[kMostOperands * kBlocksInRepeat], *end = blocks;
    for (const Operand* operand = operands_; operand != operands_ + operand_count_; ++operand) {
      const uint64_t count = (operand->count - 1) / std::max<uint64_t>(repeats, 1) + 1;
      if (operand->writes != writes) continue;
      end = std::copy_n(operand->blocks, std::min<uint64_t>(count, kBlocksInRepeat), end);
    }
    // dav-2201 has 16 groups. dav-3510 has 8, of two banks that can both be read at once.
    const uint32_t groups = arch == 3510 && writes ? 8 : 16;
    uint32_t uses[16] = {};
    for (const uintptr_t* block = blocks; block != end; ++block) {
      const bool is_new = std::find<const uintptr_t*>(blocks, block, *block) == block;
      most = std::max(most, uses[*block % groups] += is_new);
    }
  }
  return most;
}

double cycles_per_repeat(Op op, Type type) {
  const Instruction& row = instruction(op);
  if (std::strncmp(row.name, "Adv", 3) == 0) return kHighLevelCycles;
  const size_t size = std::max<size_t>(size_of(type), 1);
  const double per_cycle = size == 2   ? row.throughput.of_16_bits
                           : size == 4 ? row.throughput.of_32_bits
                                       : 0;
  return per_cycle ? kVectorBytes / size / per_cycle : 1;
}

void add_division(Time& time, const Costs& costs, Op op, Type type, double repeats) {
  if ((op != Op::kDiv && op != Op::kDivs) || !(type & kIntegers)) return;
  // Long division takes the square of the width.
  time.add(costs, Cost::integer_division, repeats * size_of(type) * size_of(type) / 16.0);
}

}  // namespace emu::profile
