// The temporary buffers of the element-wise functions, for kernels and for the host.
#pragma once

#include "pyacl/simd/advanced/math_configs.h"
#include "simd/advanced/tmp_buffer.h"

namespace pyacl::simd {

// `size` is that of an element.
TmpSize math_tmp_size(Op op, int arch, uint32_t count, uint32_t size, bool reuses_source);
TmpSize power_tmp_size(int arch, uint32_t count, uint32_t size, bool is_integer, bool has_scalar);
TmpSize radian_reduction_tmp_size(uint32_t count);

// Whether isReuseSource lets the function overwrite a source of floats.
bool can_reuse_source(Op op);

}  // namespace pyacl::simd
