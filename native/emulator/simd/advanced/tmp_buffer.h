// The temporary buffers of the high-level API.
#pragma once

#include <initializer_list>

#include "pyacl/simd/runtime/advanced.h"

namespace pyacl::simd {

// In bytes, as the host's Get...MaxMinTmpSize gives them.
struct TmpSize {
  uint32_t min;
  uint32_t max;
};

// Faults if the buffer is below the minimum or overlaps an operand. Then leaves garbage in as much
// of it as the device may use. A maximum of 0 needs no buffer.
// Every high-level function calls this, so it also resets the mask as they do.
void use_tmp(const char* api, TmpBuffer tmp, TmpSize size, std::initializer_list<Range> operands);

// Leaves garbage in UB that the device may overwrite, such as a source under isReuseSource.
void spoil(const char* api, const void* start, size_t bytes);

// Faults if two operands share a byte. The roles are the parameters' names.
void require_disjoint(const char* api, Range a, const char* a_role, Range b, const char* b_role);

}  // namespace pyacl::simd
