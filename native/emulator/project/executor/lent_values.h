// Values of device tensors that Python has copied to the host, so that tiling can read them. This
// stands in for a hand-written API that has them there. Any thread may call these.
#pragma once

#include <optional>
#include <string>

namespace emu::project {

void lend_values(const void* first_element, std::string values);
void take_values_back(const void* first_element, const std::string& values);

std::optional<std::string> lent_values(const void* first_element, size_t bytes);

}  // namespace emu::project
