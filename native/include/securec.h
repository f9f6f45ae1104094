/* Huawei's bounds-checked string functions. A code that ends in AND_RESET has cleared `dest`.
   They are inline, so that the checker sees what they touch in an AI CPU kernel. */
#ifndef PYACL_SECUREC_H
#define PYACL_SECUREC_H

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int errno_t;

#ifndef EOK
#define EOK 0
#endif
#define EINVAL_AND_RESET 150
#define ERANGE_AND_RESET 162
#define EOVERLAP_AND_RESET 182
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL
#define SECUREC_STRING_MAX_LEN 0x7fffffffUL

static inline errno_t pyacl_check_dest(const void* dest, size_t destMax) {
  if (destMax == 0 || destMax > SECUREC_MEM_MAX_LEN) return ERANGE;
  return dest ? EOK : EINVAL;
}

static inline int pyacl_overlap(const void* a, size_t a_bytes, const void* b, size_t b_bytes) {
  return a != b && (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

static inline size_t pyacl_length(const char* text, size_t most) {
  const char* end = (const char*)memchr(text, 0, most);
  return end ? (size_t)(end - text) : most;
}

static inline errno_t memset_s(void* dest, size_t destMax, int c, size_t count) {
  const errno_t status = pyacl_check_dest(dest, destMax);
  if (status != EOK) return status;
  memset(dest, c, count > destMax ? destMax : count);
  return count > destMax ? ERANGE_AND_RESET : EOK;
}

static inline errno_t memmove_s(void* dest, size_t destMax, const void* src, size_t count) {
  const errno_t status = pyacl_check_dest(dest, destMax);
  if (status != EOK) return status;
  if (!src || count > destMax) {
    memset(dest, 0, destMax);
    return src ? ERANGE_AND_RESET : EINVAL_AND_RESET;
  }
  memmove(dest, src, count);
  return EOK;
}

static inline errno_t memcpy_s(void* dest, size_t destMax, const void* src, size_t count) {
  const errno_t status = memmove_s(dest, destMax, src, count);
  if (status != EOK || !pyacl_overlap(dest, count, src, count)) return status;
  memset(dest, 0, destMax);
  return EOVERLAP_AND_RESET;
}

/* Puts at most `count` characters of `src` at the start of `dest`, or else at its end. */
static inline errno_t pyacl_put(char* dest, size_t destMax, const char* src, size_t count,
                                int appends) {
  errno_t status = pyacl_check_dest(dest, destMax);
  size_t start, length;
  if (status != EOK) return status;
  start = appends ? pyacl_length(dest, destMax) : 0;
  length = src ? pyacl_length(src, count < destMax ? count : destMax) : 0;
  if (!src || start == destMax) {
    status = EINVAL_AND_RESET;
  } else if (count > SECUREC_STRING_MAX_LEN || start + length >= destMax) {
    status = ERANGE_AND_RESET;
  } else if (length && ((appends && dest == src) ||
                        pyacl_overlap(dest, start + length + 1, src, length + 1))) {
    status = EOVERLAP_AND_RESET;
  } else {
    memmove(dest + start, src, length);
  }
  dest[status == EOK ? start + length : 0] = 0;
  return status;
}

static inline errno_t strncpy_s(char* dest, size_t destMax, const char* src, size_t count) {
  return pyacl_put(dest, destMax, src, count, 0);
}

static inline errno_t strcpy_s(char* dest, size_t destMax, const char* src) {
  return pyacl_put(dest, destMax, src, SECUREC_STRING_MAX_LEN, 0);
}

static inline errno_t strncat_s(char* dest, size_t destMax, const char* src, size_t count) {
  return pyacl_put(dest, destMax, src, count, 1);
}

static inline errno_t strcat_s(char* dest, size_t destMax, const char* src) {
  return pyacl_put(dest, destMax, src, SECUREC_STRING_MAX_LEN, 1);
}

/* Text that `count` cuts short stays; text that `destMax` would is dropped. Both give -1. */
static inline int vsnprintf_s(char* dest, size_t destMax, size_t count, const char* format,
                              va_list arguments) {
  const size_t room = count < destMax ? count + 1 : destMax;
  int length = -1;
  if (pyacl_check_dest(dest, destMax) != EOK) return -1;
  if (format && count < SECUREC_STRING_MAX_LEN) length = vsnprintf(dest, room, format, arguments);
  if (length >= 0 && (size_t)length < room) return length;
  if (length < 0 || count >= destMax) dest[0] = 0;
  return -1;
}

static inline int vsprintf_s(char* dest, size_t destMax, const char* format, va_list arguments) {
  return vsnprintf_s(dest, destMax, SECUREC_STRING_MAX_LEN - 1, format, arguments);
}

static inline int vsnprintf_truncated_s(char* dest, size_t destMax, const char* format,
                                        va_list arguments) {
  const int length = vsnprintf_s(dest, destMax, destMax - 1, format, arguments);
  if (length >= 0 || !format || pyacl_check_dest(dest, destMax) != EOK) return length;
  return (int)pyacl_length(dest, destMax);
}

static inline int snprintf_s(char* dest, size_t destMax, size_t count, const char* format, ...) {
  va_list arguments;
  int length;
  va_start(arguments, format);
  length = vsnprintf_s(dest, destMax, count, format, arguments);
  va_end(arguments);
  return length;
}

static inline int sprintf_s(char* dest, size_t destMax, const char* format, ...) {
  va_list arguments;
  int length;
  va_start(arguments, format);
  length = vsprintf_s(dest, destMax, format, arguments);
  va_end(arguments);
  return length;
}

static inline int snprintf_truncated_s(char* dest, size_t destMax, const char* format, ...) {
  va_list arguments;
  int length;
  va_start(arguments, format);
  length = vsnprintf_truncated_s(dest, destMax, format, arguments);
  va_end(arguments);
  return length;
}

#endif
