// What a kernel library of an operator project exports. _opproject/kernel_unit.py writes that part.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pyacl::op {

struct KernelArguments {
  uint32_t blocks;
  size_t dynamic_ub_bytes;
  void* stream;
  // The definition's inputs, its outputs, and the tensor of shapes if an output's shape depends on
  // the computation. Null for one that is absent, and a ListTensorDesc's data for a dynamic one.
  void* const* tensors;
  // Where the system's 16 MiB start. Kernels test it, so it is not null even if there is none.
  void* workspace;
  void* tiling;  // In device memory.
  size_t tiling_bytes;
};

struct KernelEntry {
  uint64_t key;
  // Queues the kernel as <<<>>> would, and returns the status. Call it without a lock.
  uint32_t (*launch)(uint64_t key, const KernelArguments& arguments);
};

struct KernelLibrary {
  const char* abi;  // First in every version.
  size_t tensor_count;
  size_t entry_count;
  const KernelEntry* entries;
};

// The name of the library's one symbol, a `const KernelLibrary`.
constexpr char kKernelLibrarySymbol[] = "pyacl_kernel_library";

}  // namespace pyacl::op
