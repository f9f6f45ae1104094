// Keeps a crash in a user's host code from ending the process.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace pg {

// Returns what the code did, as a clause, if it crashed. Its destructors are not run then.
std::optional<std::string> catch_crash(const std::function<void()>& code);

}  // namespace pg
