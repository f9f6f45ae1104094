// The figures that CANN reports for a chip.
#pragma once

#include <string>

#include "device/chip.h"
#include "pyacl/op/platform.h"

namespace emu::project {

// It lasts for ever.
const pyacl::op::Platform& platform_for(const Chip& chip);

// The name that AddConfig gives the chip, such as "ascend910b".
std::string config_name(const pyacl::op::Platform& platform);

}  // namespace emu::project
