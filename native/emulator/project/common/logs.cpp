// Brings the lines of CANN's families of log macros to the log of the running host function.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "base/err_msg.h"
#include "pyacl/op/log.h"
#include "pyacl/op/reports.h"

namespace pyacl::op_common {

namespace {

// CANN cuts a line at the same length.
struct Line {
  char text[error_message::LIMIT_PER_MSG] = "";

  void append(const char* more, size_t most = SIZE_MAX) {
    std::strncat(text, more, std::min(most, sizeof text - 1 - std::strlen(text)));
  }
};

op::LogLevel level_of(int32_t level) {
  return level < DLOG_DEBUG || level > DLOG_ERROR ? op::LogLevel::kInfo : op::LogLevel(level);
}

void write_line(int32_t level, const char* file, int line, const char* subject, const Line& said) {
  op::log(level_of(level), file, line, "%s%s%s", subject ? subject : "", subject ? ": " : "",
          said.text);
}

}  // namespace

bool is_logged(int32_t level) noexcept { return op::is_logged(level_of(level)); }

void log_list(int32_t level, const char* file, int line, const char* subject, const char* format,
              va_list arguments) noexcept {
  if (!format || !is_logged(level)) return;
  Line said;
  std::vsnprintf(said.text, sizeof said.text, format, arguments);
  write_line(level, file, line, subject, said);
}

void log(int32_t level, const char* file, int line, const char* subject, const char* format,
         ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  log_list(level, file, line, subject, format, arguments);
  va_end(arguments);
}

void report_at(const char* file, int line, Text subject, const char* sentence,
               std::initializer_list<Text> texts) noexcept {
  Line said;
  for (const Text& text : texts) {
    const char* gap = std::strchr(sentence, '%');
    said.append(sentence, gap - sentence);
    said.append(text.characters);
    sentence = gap + 1;
  }
  said.append(sentence);
  write_line(DLOG_ERROR, file, line, subject.characters, said);
}

int32_t report(const char* code, const std::vector<const char*>& keys,
               const std::vector<const char*>& values) noexcept {
  Line said;
  said.append(Text(code).characters);
  for (size_t i = 0; i < keys.size() && i < values.size(); ++i) {
    for (const Text part : {i ? ", " : ": ", keys[i], " = ", values[i]})
      said.append(part.characters);
  }
  write_line(DLOG_ERROR, nullptr, 0, nullptr, said);
  return keys.size() == values.size() ? 0 : -1;
}

}  // namespace pyacl::op_common
