// The two functions of CANN's log that every family of log macros ends in.
#pragma once

#include <stdarg.h>
#include <stdint.h>

#ifndef DLOG_DEBUG
#define DLOG_DEBUG 0x0
#define DLOG_INFO 0x1
#define DLOG_WARN 0x2
#define DLOG_ERROR 0x3
#endif

namespace pyacl::op_common {

// Warnings and errors always are.
bool is_logged(int32_t level) noexcept;

// `subject` and `file` may be null. An error goes into the message of the call that fails.
void log_list(int32_t level, const char* file, int line, const char* subject, const char* format,
              va_list arguments) noexcept;
void log(int32_t level, const char* file, int line, const char* subject, const char* format,
         ...) noexcept;

}  // namespace pyacl::op_common

// The arguments are evaluated only if the line is logged.
#define PYACL_LOG(level, subject, format, ...)                                               \
  do {                                                                                       \
    if (::pyacl::op_common::is_logged(level)) {                                              \
      ::pyacl::op_common::log(level, __FILE__, __LINE__, subject, "" format, ##__VA_ARGS__); \
    }                                                                                        \
  } while (0)

// Projects declare these two for themselves, so they keep their linkage.
extern "C" {

__attribute__((weak)) int32_t CheckLogLevel(int32_t, int32_t level) {
  return pyacl::op_common::is_logged(level);
}

__attribute__((weak)) void DlogRecord(int32_t, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  pyacl::op_common::log_list(level, nullptr, 0, nullptr, format, arguments);
  va_end(arguments);
}
}
