// What a running block of an operator's kernel knows of its call.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pyacl::op {

struct KernelCall {
  uint64_t key;
  size_t tiling_bytes;
  // Whether a struct other than the default is registered for the key.
  bool has_own_struct;
};

// Each block calls it first. Returns the kernel's `workspace` argument.
uint8_t* start_block(const KernelCall& call, uint8_t* workspace, const uint8_t* tiling);

uint64_t tiling_key();

// These fault, naming `what`, if the bytes reach past those that the tiling function gave.
void require_tiling(const void* source, size_t bytes, const char* what);
void read_tiling(void* copy, const void* source, size_t bytes, const char* what, bool is_default);
void read_member(void* copy, const void* tiling, const void* member, size_t bytes,
                 const char* what);

}  // namespace pyacl::op
