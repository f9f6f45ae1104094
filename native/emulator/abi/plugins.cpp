// The plugins that can watch kernels.
#include "check/plugin.h"
#include "profile/session.h"

const std::vector<const emu::Plugin*>& emu::plugins() {
  // Never destroyed, since cores outlive static objects.
  static const auto* const all = new std::vector<const Plugin*>{
      &profile::plugin(),  // It may pause a thread, so it hears of an access first.
      &check::plugin(),
  };
  return *all;
}
