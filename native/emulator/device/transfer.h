// Copies and fills. These take the scheduler's lock themselves.
#pragma once

#include <cstddef>

#include "acl/acl_base.h"

namespace emu {

// `height` rows of `width` bytes. Without a source, the rows are filled with `value`.
struct Transfer {
  void* dst;
  const void* src;
  size_t width;
  size_t height = 1;
  size_t dst_pitch = 0;
  size_t src_pitch = 0;
  int value = 0;

  bool is_2d() const { return dst_pitch != 0; }
};

// Runs at once, in order with no stream.
void transfer_now(const Transfer& transfer);
void transfer_on(aclrtStream stream, const char* name, const Transfer& transfer);

}  // namespace emu
