// Finds the file of a host or kernel library, and refuses one that would crash the loader.
#pragma once

#include <string>

#include "pyacl/op/executor.h"

namespace emu::project {

// Where a row of a package's table can be loaded from. Throws if it is missing or of another size.
std::string package_file(const pyacl::op::Operator& op, const pyacl::op::Library& row);

// Throws unless the file is a whole library with no code of another ABI.
void require_loadable(const std::string& path);

// Throws unless `stamp` is that of this emulator. `what` names the library.
void require_stamp(const char* stamp, const std::string& what);

}  // namespace emu::project
