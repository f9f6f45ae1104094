// Error reports. Each becomes a line in the message of the call that fails.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "pyacl/op/dlog.h"

namespace pyacl::op_common {
// The emulator has no table of CANN's texts, so it logs the code with each key and its value.
int32_t report(const char* code, const std::vector<const char*>& keys,
               const std::vector<const char*>& values) noexcept;
}  // namespace pyacl::op_common

namespace error_message {

using char_t = char;
constexpr size_t LIMIT_PER_MSG = 1024;

template <class... Arguments>
int32_t ReportInnerErrMsg(const char* file, const char*, uint32_t line, const char*,
                          const char* format, Arguments... arguments) {
  pyacl::op_common::log(DLOG_ERROR, file, int(line), nullptr, format, arguments...);
  return 0;
}

template <class... Arguments>
int32_t ReportUserDefinedErrMsg(const char* code, const char* format, Arguments... arguments) {
  pyacl::op_common::log(DLOG_ERROR, nullptr, 0, code, format, arguments...);
  return 0;
}

inline int32_t ReportPredefinedErrMsg(const char* code, const std::vector<const char*>& keys = {},
                                      const std::vector<const char*>& values = {}) {
  return pyacl::op_common::report(code, keys, values);
}

}  // namespace error_message

namespace ge {
using error_message::ReportInnerErrMsg;
using error_message::ReportPredefinedErrMsg;
using error_message::ReportUserDefinedErrMsg;
}  // namespace ge

#define REPORT_INNER_ERR_MSG(code, ...) \
  (void)::error_message::ReportInnerErrMsg(__FILE__, __FUNCTION__, __LINE__, (code), __VA_ARGS__)
#define REPORT_USER_DEFINED_ERR_MSG(...) (void)::error_message::ReportUserDefinedErrMsg(__VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) ::error_message::ReportPredefinedErrMsg(__VA_ARGS__)
