// The plugins that can watch kernels.
#include "check/plugin.h"
#include "profile/instruction_count.h"

const std::vector<const emu::Plugin*>& emu::plugins() {
  // Never destroyed, since cores outlive static objects.
  static const auto* const all = new std::vector<const Plugin*>{
      &check::plugin(),
      &profile::instruction_counter(),
  };
  return *all;
}
