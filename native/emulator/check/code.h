// From addresses of machine code to lines of source.
#pragma once

#include <array>
#include <string>

#include "pyacl/builtins.h"

namespace emu::check {

// These are never freed, and equal ones are one object.
struct Line {
  std::string file;
  int number;
};

const Line* line_at(const std::string& file, int number);
// "name.asc:12"
std::string to_text(const Line& line);

// The instrumented build of a kernel's entry, or null if it has none.
pyacl::Entry twin_of(pyacl::Entry entry);
// The user's line to which a call in a twin returns, or null.
const Line* line_of_call(const void* return_address);
// That of the last call before an instruction of a twin.
const Line* line_before(const void* instruction);

// Whether a variable of the entry's module holds an address in that range.
bool module_holds_value(pyacl::Entry entry, uintptr_t first, uintptr_t last);

// The innermost return addresses outside the emulator.
using HostFrames = std::array<const void*, 4>;
HostFrames host_frames();
bool in_same_module(const void* a, const void* b);
bool is_in_libffi(const void* address);
// Asks addr2line, and passes over `skip` of the user's lines. Null without debug information.
const Line* line_of_frames(const HostFrames& frames, int skip);

}  // namespace emu::check
