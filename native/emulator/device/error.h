// A status code with the text that explains it, thrown up to the ABI boundary.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "acl/acl_base.h"

namespace emu {

struct Error {
  aclError code;
  std::string text;
};

template <class T>
void append(std::string& text, const T& part) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    text += part;
  } else if constexpr (std::is_pointer_v<T>) {
    char digits[24];
    std::snprintf(digits, sizeof digits, "0x%zx", reinterpret_cast<size_t>(part));
    text += digits;
  } else if constexpr (std::is_same_v<T, std::vector<int64_t>>) {
    text += "[";
    for (size_t i = 0; i < part.size(); ++i) text += (i ? ", " : "") + std::to_string(part[i]);
    text += "]";
  } else {
    text += std::to_string(part);
  }
}

// Joins strings, numbers, addresses and shapes.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(aclError code, const Parts&... parts) {
  throw Error{code, concat(parts...)};
}

// For what a device does and the emulator does not. After 207000, torch_npu would go on.
template <class... Parts>
[[noreturn]] void refuse_as_gap(const Parts&... parts) {
  fail(ACL_ERROR_API_NOT_SUPPORT, "the emulator lacks ", parts...,
       ". This is a gap of pyacl_gather's emulator, and no mistake in the program");
}

}  // namespace emu
