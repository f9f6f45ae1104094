#include "simd/advanced/host.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "abi/guard.h"
#include "device/settings.h"

namespace pyacl::host {

int arch() {
  int found = 0;
  emu::abi::guarded("a tiling function", [&] { found = static_cast<int>(emu::chip().arch); });
  return found;
}

bool expect(bool condition, const char* api, const char* format, ...) {
  if (condition) return true;
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  std::fprintf(stderr, "%s: %s\n", api, text);
  return false;
}

void save_tiling(void* buffer, size_t capacity, const void* data, size_t bytes) {
  if (expect(buffer && capacity >= bytes, "SaveToBuffer",
             "the buffer has %zu bytes, but the tiling data has %zu", buffer ? capacity : 0,
             bytes)) {
    std::memcpy(buffer, data, bytes);
  }
}

}  // namespace pyacl::host
