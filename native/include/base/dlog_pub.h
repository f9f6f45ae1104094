// CANN's log, on which projects build macros of their own. The module makes no difference here.
#pragma once

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "base/log_types.h"

#define DLOG_FILE_NAME __FILE__
#define __FILENAME__ DLOG_FILE_NAME

#define Dlog(module, level, ...) PYACL_LOG(((void)(module), level), nullptr, __VA_ARGS__)
#define DlogSub(module, submodule, level, ...) \
  PYACL_LOG(((void)(module), level), submodule, __VA_ARGS__)
#define dlog_debug(module, ...) Dlog(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) Dlog(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) Dlog(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) Dlog(module, DLOG_ERROR, __VA_ARGS__)

inline int32_t dlog_getlevel(int32_t, int32_t* enableEvent) {
  if (enableEvent) *enableEvent = 0;
  int32_t level = DLOG_DEBUG;
  while (!pyacl::op_common::is_logged(level)) ++level;
  return level;
}

inline void DlogVaList(int32_t, int32_t level, const char* format, va_list arguments) {
  pyacl::op_common::log_list(level, nullptr, 0, nullptr, format, arguments);
}

inline void DlogFlush() {}  // Each line is flushed as it is printed.
