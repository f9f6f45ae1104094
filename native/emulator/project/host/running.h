// Runs a user's host code: collects what it logs, and turns each way of failing into an Error.
#pragma once

#include <functional>
#include <string>

#include "acl/acl_base.h"
#include "device/chip.h"

namespace emu::project {

struct HostCode {
  aclError failure;
  // As a sentence's subject: "the tiling function of AddCustom".
  std::string name;
  // dlopen's handle of the library that has the code.
  void* library;
  const Chip* chip = nullptr;
  // Says what the code has done by using a bad address, or nothing.
  std::function<std::string(const void*)> explain = nullptr;
};

// The function fails by a status other than 0, by pyacl::op::refuse, by an exception or by a crash.
// After a crash, the destructors of its locals have not run.
void run_host_code(const HostCode& code, const std::function<uint32_t()>& function);

// For code that runs under a lock of the C library. A crash ends the process, with a message.
void run_unrecoverable(const std::string& name, const std::function<void()>& function) noexcept;

// That of the host function which this thread runs, or else the one that is emulated.
const Chip& tiled_chip();

}  // namespace emu::project
