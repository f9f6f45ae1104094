// Values as bytes, for _opproject/host_calls.py and for the key of the tiling cache.
//
// A number takes 8 bytes. A string or a list starts with its length, and an optional value with
// whether it is there.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "project/host/host.h"

namespace emu::project {

struct Writer {
  template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
  void operator()(T value) {
    const auto wide = static_cast<int64_t>(value);
    bytes.append(reinterpret_cast<const char*>(&wide), sizeof wide);
  }
  void operator()(std::string_view text) {
    (*this)(text.size());
    bytes += text;
  }
  template <class T>
  void operator()(const std::vector<T>& values) {
    (*this)(values.size());
    for (const T& value : values) (*this)(value);
  }
  template <class T>
  void operator()(const std::optional<T>& value) {
    (*this)(value.has_value());
    if (value) (*this)(*value);
  }

  std::string bytes;
};

struct Reader {
  int64_t number();
  std::string text();
  // `read` returns one element.
  template <class Read>
  auto list(Read read) {
    std::vector<decltype(read())> values;
    for (int64_t count = number(); count > 0; --count) values.push_back(read());
    return values;
  }

  std::string_view rest;
};

void write_call(Writer& write, const Call& call);
Call read_call(Reader& read);

}  // namespace emu::project
