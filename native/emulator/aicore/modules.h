// The program and the shared libraries that are loaded.
#pragma once

#include <link.h>

#include "pyacl/kernel_runtime.h"

namespace emu {

// As a range, it is its segments.
struct Module {
  using Segment = ElfW(Phdr);

  const Segment* begin() const { return segments; }
  const Segment* end() const { return segments + count; }
  // Empty if none has the address. This thread's copy of its thread-local variables is one.
  pyacl::Range segment_around(const void* address) const;
  bool holds(const void* address) const { return segment_around(address).bytes; }
  // Whether one of its variables has a value in that range.
  bool has_pointer_into(uintptr_t first, uintptr_t last) const;

  uintptr_t base = 0;
  const char* path = "";  // Empty for the program.
  const Segment* segments = nullptr;
  size_t count = 0;
  const void* thread_locals = nullptr;
};

// It has no segments if the address lies in no module.
Module module_at(const void* address);

}  // namespace emu
