// Which cores a kernel takes. The rewriter finds the type in the kernel's body, and tells the
// launch.
#pragma once

#include "pyacl/simd/runtime/sync.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace pyacl::simd {

template <KernelMetaType type>
void declare_kernel_type() {
  static_assert(type != KERNEL_TYPE_AIC_ONLY && type != KERNEL_TYPE_MIX_AIC_1_0,
                "this kernel type is part of Ascend C, but the emulator has no Cube unit");
  static_assert(type < KERNEL_TYPE_AICORE, "this kernel type is not for dav-2201 or dav-3510");
  require_kernel_type(type >= KERNEL_TYPE_MIX_AIC_1_1, type == KERNEL_TYPE_MIX_AIC_1_2 ? 2 : 1);
}

}  // namespace pyacl::simd

#ifndef PYACL_OPERATOR_KERNEL  // Its build reads the types itself.
// CANN's expand to nothing, so kernels may leave out the semicolon.
#define KERNEL_TASK_TYPE_DEFAULT(type) pyacl::simd::declare_kernel_type<type>();
// The type for one tiling key. All of a kernel's types must take the same cores.
#define KERNEL_TASK_TYPE(key, type) KERNEL_TASK_TYPE_DEFAULT(type)
#endif
