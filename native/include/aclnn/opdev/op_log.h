// The log macros of hand-written aclnn code. They name a status, and no operator: a source
// includes either these or op_common/log/log.h.
#pragma once

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <atomic>
#include <memory>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "aclnn/opdev/op_errno.h"
#include "pyacl/op/dlog.h"

#ifndef likely
#define likely(x) __builtin_expect(!!(x), 1)
#endif
#ifndef unlikely
#define unlikely(x) __builtin_expect(!!(x), 0)
#endif

#define OP_LOGD(...) PYACL_LOG(DLOG_DEBUG, nullptr, __VA_ARGS__)
#define OP_LOGI(...) PYACL_LOG(DLOG_INFO, nullptr, __VA_ARGS__)
#define OP_LOGW(...) PYACL_LOG(DLOG_WARN, nullptr, __VA_ARGS__)
#define OP_EVENT(...) OP_LOGI(__VA_ARGS__)
#define OP_LOGE(status, ...) PYACL_LOG(DLOG_ERROR, std::to_string(status).c_str(), __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(...) OP_LOGE(__VA_ARGS__)

// Unlike OP_CHECK_IF, these take the condition that should hold.
#define OP_CHECK(condition, log, leave) \
  do {                                  \
    if (!(condition)) {                 \
      log;                              \
      leave;                            \
    }                                   \
  } while (0)
#define OP_CHECK_NO_RETURN(condition, log) OP_CHECK(condition, log, (void)0)
#define CHECK_COND(condition, status, ...) \
  OP_CHECK(condition, OP_LOGE(status, __VA_ARGS__), return status)
#define CHECK_RET(condition, result) \
  OP_CHECK(condition, OP_LOGE(ACLNN_ERR_INNER, "%s does not hold", #condition), return result)
#define OP_CHECK_NOTNULL(pointer) \
  CHECK_COND((pointer) != nullptr, ACLNN_ERR_INNER_NULLPTR, "%s is null", #pointer)
#define CHECK_RET_CODE(call, ...)                                         \
  do {                                                                    \
    const int32_t pyacl_status = (call);                                  \
    CHECK_COND(pyacl_status == ACLNN_SUCCESS, pyacl_status, __VA_ARGS__); \
  } while (0)
