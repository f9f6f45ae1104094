// Lines of source, and the tables that lead to them from the code of an instrumented build.
#pragma once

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
pyacl::Entry instrumented_entry_of(pyacl::Entry entry);
// What the build said if a source of the entry's module got none, or null. Any kernel may call it.
const char* instrumenting_failure(pyacl::Entry entry);
// The user's line to which a call in an instrumented build returns, or null.
const Line* line_of_call(const void* return_address);
// That of the last call before an instruction of an instrumented build.
const Line* line_before(const void* instruction);

}  // namespace emu::check
