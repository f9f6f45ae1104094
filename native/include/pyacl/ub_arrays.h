// Where __ubuf__ arrays live. The rewriter turns each into a reference that is bound here.
#pragma once

#include "pyacl/kernel_runtime.h"

namespace pyacl {

// The same `site` gives the same memory throughout a block.
void* static_ub(const void* site, size_t bytes, size_t alignment, const char* name);
void* dynamic_ub();
// Both stay the same for an emulator thread, and are null on any other.
uint8_t* ub_start();
uint8_t* ub_end();

constexpr size_t ub_size(size_t bytes, size_t alignment = kUbAlignment) {
  const size_t step = alignment > kUbAlignment ? alignment : kUbAlignment;
  return (bytes + step - 1) / step * step;
}

// A kernel's own arrays are added up when the program loads, so that a launch can be refused.
template <class Kernel>
[[gnu::visibility("hidden")]] inline size_t kernel_ub_bytes = 0;

template <class Kernel, class Site>
[[gnu::visibility("hidden")]] inline size_t ub_site = kernel_ub_bytes<Kernel> +=
    ub_size(sizeof(Site));

// `Site` is a struct whose one member, `object`, is declared as the array was.
template <class Kernel, class Site>
auto& ub_array(const char* name) {
  void* memory = static_ub(&ub_site<Kernel, Site>, sizeof(Site), alignof(Site), name);
  return *static_cast<decltype(Site::object)*>(memory);
}

// Arrays outside any function lie at the very end of UB, for all kernels of their file.
[[maybe_unused]] static size_t file_ub_bytes = 0;

template <class Site>
size_t reserve_file_ub(size_t& total) {
  return total = ub_size(total + sizeof(Site), alignof(Site));
}

template <class Site>
auto& file_ub_array(size_t from_end) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(ub_end()) - from_end;
  return *reinterpret_cast<decltype(Site::object)*>(address);
}

}  // namespace pyacl
