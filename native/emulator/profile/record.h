// A launch as one line of JSON. docs/design/profiler-design.md has the fields.
#pragma once

#include <string>

#include "profile/launch.h"

namespace emu::profile {

// `launch` is null for work that the model knows nothing about.
std::string record_of(const Stream& stream, const Work& work, const Launch* launch, bool failed);

}  // namespace emu::profile
