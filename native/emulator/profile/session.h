// The profiles that are open, and the launches that they have seen.
#pragma once

#include "aicore/observer.h"
#include "profile/launch.h"

namespace emu::profile {

const Plugin& plugin();

// Profiles nest, and each gets all that completes while it is open.
uint64_t begin_profile();
// One line of JSON for each launch.
std::string end_profile(uint64_t name);
// From now on each line is also appended to this file.
void profile_into(const char* path);
// For fitting: costs in place of the chip table's, or none.
void use_costs(const double* costs, size_t count);

// For a kernel that the plugin watches.
std::shared_ptr<Launch> launch_of(const Kernel& kernel);

}  // namespace emu::profile
