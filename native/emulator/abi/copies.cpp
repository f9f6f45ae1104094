// Copies and fills.
#include "abi/guard.h"
#include "device/settings.h"
#include "device/transfer.h"

using namespace emu;
using abi::non_null;

namespace {

constexpr size_t kMaxWidth = 5000000;
constexpr size_t kMaxHeight = 5242880;

bool has_nothing_to_do(size_t count) {
  if (count == 0 && settings().release_8_1) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "count is 0, which CANN 8.1 may refuse; skip the call");
  }
  return count == 0;
}

void check_kind(int kind) {
  if (kind >= ACL_MEMCPY_HOST_TO_HOST && kind <= ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) return;
  fail(ACL_ERROR_INVALID_PARAM, "kind is ", kind, "; it must lie in [0, 5]");
}

void check_fits(size_t count, size_t room) {
  if (count <= room) return;
  fail(ACL_ERROR_RT_PARAM_INVALID, "count is ", count, ", but the destination holds ", room);
}

Transfer copy(void* dst, size_t room, const void* src, size_t count, int kind) {
  const Transfer transfer{non_null(dst, "dst"), non_null(src, "src"), count};
  check_kind(kind);
  check_fits(count, room);
  return transfer;
}

Transfer copy_2d(void* dst, size_t dst_pitch, const void* src, size_t src_pitch, size_t width,
                 size_t height, int kind) {
  const Transfer transfer{
      non_null(dst, "dst"), non_null(src, "src"), width, height, dst_pitch, src_pitch};
  check_kind(kind);
  if (kind == ACL_MEMCPY_HOST_TO_HOST) {
    fail(ACL_ERROR_INVALID_PARAM, "a 2D copy cannot go from host to host");
  }
  if (width > dst_pitch || width > src_pitch) {
    fail(ACL_ERROR_INVALID_PARAM, "width is ", width, ", but the pitches are ", dst_pitch, " and ",
         src_pitch);
  }
  if (width > kMaxWidth || height > kMaxHeight) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "width and height are ", width, " and ", height,
         ", but the most is ", kMaxWidth, " and ", kMaxHeight);
  }
  return transfer;
}

Transfer fill(void* dst, size_t room, int32_t value, size_t count) {
  Transfer transfer{non_null(dst, "dst"), nullptr, count};
  check_fits(count, room);
  transfer.value = value;
  return transfer;
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind kind) {
  return abi::guarded(__func__, [&] {
    if (!has_nothing_to_do(count)) transfer_now(copy(dst, room, src, count, abi::as_int(kind)));
  });
}

aclError aclrtMemcpyAsync(void* dst, size_t room, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return abi::guarded(__func__, [&] {
    if (has_nothing_to_do(count)) return;
    transfer_on(stream, "aclrtMemcpyAsync", copy(dst, room, src, count, abi::as_int(kind)));
  });
}

aclError aclrtMemcpy2d(void* dst, size_t dst_pitch, const void* src, size_t src_pitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  return abi::guarded(__func__, [&] {
    if (has_nothing_to_do(std::min(width, height))) return;
    transfer_now(copy_2d(dst, dst_pitch, src, src_pitch, width, height, abi::as_int(kind)));
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
                            size_t width, size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return abi::guarded(__func__, [&] {
    if (has_nothing_to_do(std::min(width, height))) return;
    transfer_on(stream, "aclrtMemcpy2dAsync",
                copy_2d(dst, dst_pitch, src, src_pitch, width, height, abi::as_int(kind)));
  });
}

aclError aclrtMemset(void* dst, size_t room, int32_t value, size_t count) {
  return abi::guarded(__func__, [&] {
    if (!has_nothing_to_do(count)) transfer_now(fill(dst, room, value, count));
  });
}

aclError aclrtMemsetAsync(void* dst, size_t room, int32_t value, size_t count, aclrtStream stream) {
  return abi::guarded(__func__, [&] {
    if (has_nothing_to_do(count)) return;
    transfer_on(stream, "aclrtMemsetAsync", fill(dst, room, value, count));
  });
}
