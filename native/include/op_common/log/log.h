// The log and check macros of an operator's host code.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cinttypes>
#include <sstream>
#include <string>
#include <vector>

#include "base/err_msg.h"
#include "exe_graph/runtime/shape.h"
#include "graph/error_codes.h"
#include "graph/types.h"
#include "op_common/op_host/util/opbase_export.h"
#include "pyacl/op/dlog.h"
#include "pyacl/op/reports.h"

#ifndef OP_SUBMOD_NAME
#define OP_SUBMOD_NAME "OPS_BASE"
#endif

constexpr int32_t OP_MODULE_ID = 63;

namespace pyacl::op_common {
std::string describe(ge::DataType dtype);
std::string describe(ge::Format format);
std::string describe(const gert::Shape& shape);
std::string describe(const std::vector<const gert::Shape*>& shapes);
}  // namespace pyacl::op_common

namespace Ops::Base {

inline uint64_t GetTid() { return uint64_t(syscall(SYS_gettid)); }

inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

// What a log line is about: a name, or the type and name of a context's node.
inline const char* GetOpInfo(const char* name) { return name ? name : "nil"; }
inline const std::string& GetOpInfo(const std::string& name) { return name; }
template <class Pointer>
auto GetOpInfo(const Pointer& context) -> decltype(context->GetNodeType(), std::string()) {
  if (context == nullptr) return "nil:nil";
  return std::string(GetOpInfo(context->GetNodeType())) + ":" + GetOpInfo(context->GetNodeName());
}

}  // namespace Ops::Base

#define PYACL_OP_LOG(level, subject, ...) \
  PYACL_LOG(level, ::Ops::Base::GetSafeStr(::Ops::Base::GetOpInfo(subject)), __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(subject, ...) PYACL_OP_LOG(DLOG_ERROR, subject, __VA_ARGS__)

// A source that takes OP_LOGE from opdev/op_log.h defines this, and gets the reports alone.
#ifndef OP_LOG_LIBOPAPI_ONLY

#ifndef likely
#define likely(x) __builtin_expect(!!(x), 1)
#endif
#ifndef unlikely
#define unlikely(x) __builtin_expect(!!(x), 0)
#endif

#define OP_LOGD(subject, ...) PYACL_OP_LOG(DLOG_DEBUG, subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) PYACL_OP_LOG(DLOG_INFO, subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) PYACL_OP_LOG(DLOG_WARN, subject, __VA_ARGS__)
#define OP_LOGE(subject, ...) PYACL_OP_LOG(DLOG_ERROR, subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(subject, ...) PYACL_OP_LOG(DLOG_ERROR, subject, __VA_ARGS__)

// Projects redefine the macros above in terms of these.
#define D_OP_LOGD(subject, ...) PYACL_OP_LOG(DLOG_DEBUG, subject, __VA_ARGS__)
#define D_OP_LOGI(subject, ...) PYACL_OP_LOG(DLOG_INFO, subject, __VA_ARGS__)
#define D_OP_LOGW(subject, ...) PYACL_OP_LOG(DLOG_WARN, subject, __VA_ARGS__)
#define D_OP_LOGE(subject, ...) PYACL_OP_LOG(DLOG_ERROR, subject, __VA_ARGS__)
#define OpLogSub(module, level, subject, ...) PYACL_OP_LOG(level, subject, __VA_ARGS__)
#define OpLogErrSub(module, level, subject, ...) PYACL_OP_LOG(level, subject, __VA_ARGS__)

// The condition is that of the failure.
#define OP_CHECK_IF(failed, log, leave) \
  do {                                  \
    if (failed) {                       \
      log;                              \
      leave;                            \
    }                                   \
  } while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                                               \
  OP_CHECK_IF(                                                                                     \
      (pointer) == nullptr,                                                                        \
      PYACL_OP_LOG(DLOG_ERROR, ::pyacl::op_common::node_name(context), "%s is nullptr", #pointer), \
      return ge::GRAPH_FAILED)

namespace pyacl::op_common {
template <class Pointer>
const char* node_name(const Pointer& context) {
  return context == nullptr ? nullptr : context->GetNodeName();
}
}  // namespace pyacl::op_common

namespace Ops::Base {

inline std::string ToString(ge::DataType type) { return pyacl::op_common::describe(type); }
inline std::string ToString(ge::Format format) { return pyacl::op_common::describe(format); }
inline std::string ToString(const gert::Shape& shape) { return pyacl::op_common::describe(shape); }
inline std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  return pyacl::op_common::describe(shapes);
}

}  // namespace Ops::Base

#endif
