// Where the logging macros of an operator's host code write.
#pragma once

namespace pyacl::op {

// The numbers are those of ASCEND_GLOBAL_LOG_LEVEL.
enum class LogLevel { kDebug, kInfo, kWarning, kError };

// Warnings and errors always are. As on CANN, a macro should not evaluate its arguments otherwise.
bool is_logged(LogLevel level) noexcept;

// If the running host function fails, its error quotes the line. Outside one, errors go to stderr.
// The format is not checked, since projects that CANN builds get theirs slightly wrong.
void log(LogLevel level, const char* file, int line, const char* format, ...) noexcept;

// Makes the running host function fail with this message, whatever it returns. It is for what would
// go wrong in silence on CANN. Outside a host function, the message goes to stderr.
[[gnu::format(printf, 1, 2)]] void refuse(const char* format, ...) noexcept;

}  // namespace pyacl::op
