#include "simd/advanced/host.h"

#include <cstdarg>
#include <cstdio>

#include "abi/guard.h"
#include "project/host/running.h"
#include "pyacl/op/log.h"

namespace pyacl::host {

int arch() {
  int found = 0;
  emu::abi::guarded("a tiling function",
                    [&] { found = static_cast<int>(emu::project::tiled_chip().arch); });
  return found;
}

bool expect(bool condition, const char* api, const char* format, ...) {
  if (condition) return true;
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  op::log(op::LogLevel::kError, nullptr, 0, "%s: %s", api, text);
  return false;
}

}  // namespace pyacl::host
