// How many cycles an instruction of pipe V takes, from its row of the table and its use of UB.
#pragma once

#include "profile/modelled_time.h"
#include "pyacl/simd/instructions.h"

namespace emu::profile {

// UB is interleaved in blocks of 32 bytes. Those in one bank group take turns.
class BankUse {
 public:
  void add(const void* address, size_t bytes, bool writes);
  // The access just added is a piece of this operand.
  void name_operand(const void* start) { operand_ = start; }
  // How often the first repeat has to go to its busiest bank group. Later ones do the same.
  uint32_t turns(int arch, uint64_t repeats);
  // A cycle reads two sources of 8 blocks, and writes 8.
  uint64_t least_cycles() const { return std::max((blocks_[0] + 15) / 16, (blocks_[1] + 7) / 8); }

 private:
  static constexpr uint32_t kMostOperands = 4, kBlocksInRepeat = 8;

  struct Operand {
    const void* start;
    bool writes;
    uint64_t count;  // Of all repeats.
    uintptr_t blocks[kBlocksInRepeat];
  };

  void file_access();

  uint64_t blocks_[2] = {};
  pyacl::Range access_{};
  bool writes_ = false;
  const void* operand_ = nullptr;
  Operand operands_[kMostOperands];
  uint32_t operand_count_ = 0;
};

// For one repeat, or one register.
double cycles_per_repeat(pyacl::simd::Op op, pyacl::simd::Type type);
// What an integer division takes beside that, since it is done in software.
void add_division(Time& time, const Costs& costs, pyacl::simd::Op op, pyacl::simd::Type type,
                  double repeats);

}  // namespace emu::profile
