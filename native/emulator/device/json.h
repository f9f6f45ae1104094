// Text as a JSON string.
#pragma once

#include <iconv.h>

#include <cstdio>
#include <string>

namespace emu {

// The result is ASCII. A byte that is no UTF-8 becomes a lone surrogate, as in Python's file names.
inline std::string json_string(std::string text) {
  const iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
  std::string json = "\"";
  const auto escape = [&](unsigned unit) {
    char digits[8];
    json.append(digits, std::snprintf(digits, sizeof digits, "\\u%04x", unit & 0xffff));
  };
  char* next = text.data();
  for (size_t left = text.size(); left;) {
    wchar_t letter;
    char* out = reinterpret_cast<char*>(&letter);
    size_t room = sizeof letter;
    iconv(decoder, &next, &left, &out, &room);
    if (room) letter = 0xdc00 | static_cast<unsigned char>(*next++), --left;
    if (letter > 0xffff) {
      escape(0xd7c0 + (letter >> 10));
      escape(0xdc00 | (letter & 0x3ff));
    } else if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
      escape(letter);
    } else {
      json += static_cast<char>(letter);
    }
  }
  iconv_close(decoder);
  return json + '"';
}

}  // namespace emu
