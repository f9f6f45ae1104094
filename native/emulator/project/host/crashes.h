// Catches the signals of a user's host code.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

namespace emu::project {

struct Crash {
  int signal = 0;
  // The memory that it could not use, if that was the cause and the processor says which.
  std::optional<const void*> address;
  bool overflowed_stack = false;
  // As return addresses, the innermost first.
  std::array<const void*, 32> frames{};

  // "it divided an integer by zero"
  std::string cause() const;
  // " at tiling.cpp:12", in the library with this handle, or nothing if the line is not known.
  std::string place_in(void* library) const;
};

// If it is not `recoverable`, or the crash has left the heap locked, this prints what `name` did
// and lets the signal end the process. It also says so if the code calls exit.
std::optional<Crash> catch_crash(const std::string& name, bool recoverable,
                                 const std::function<void()>& code) noexcept;

}  // namespace emu::project
