// Why a launch may touch memory that it does not have. Faults and the checker quote it.
#pragma once

#include <string>
#include <vector>

#include "pyacl/kernel_runtime.h"

namespace emu {

struct AddressHint {
  pyacl::Range range;
  const char* what;  // "its workspace"
  std::string cause;
};

inline const AddressHint* hint_for(const std::vector<AddressHint>& hints, const void* address) {
  for (const AddressHint& hint : hints) {
    if (hint.range.holds(address, 1)) return &hint;
  }
  return nullptr;
}

}  // namespace emu
