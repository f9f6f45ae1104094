// Why a launch may touch memory that it does not have. Faults and the checker quote it.
#pragma once

#include <string>
#include <vector>

#include "pyacl/kernel_runtime.h"

namespace emu {

struct AddressHint {
  pyacl::Range range;
  const char* what;  // "its workspace"
  // Worded only when it is needed.
  std::string (*cause)(uint64_t asked);
  uint64_t asked;
};

inline const AddressHint* hint_for(const std::vector<AddressHint>& hints, const void* address) {
  for (const AddressHint& hint : hints) {
    if (hint.range.holds(address, 1)) return &hint;
  }
  return nullptr;
}

}  // namespace emu
