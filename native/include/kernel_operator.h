// The Ascend C C++ API for vector cores. docs/reference/dialect.md lists what is here.
#pragma once

#ifdef PYACL_PURE_SIMT
#error \
    "kernel_operator.h cannot be used with --enable-simt: include simt_api/asc_simt.h, or drop the option"
#elif !defined(__NPU_ARCH__)
#error "kernel_operator.h is for .asc files: build this one with pyacl-gather cc or pg.compile"
#else

#include "pyacl/simd/advanced/math.h"
#include "pyacl/simd/advanced/normalization.h"
#include "pyacl/simd/advanced/quantization.h"
#include "pyacl/simd/advanced/reduce.h"
#include "pyacl/simd/advanced/reshape.h"
#include "pyacl/simd/advanced/softmax.h"
#include "pyacl/simd/advanced/sort.h"
#include "pyacl/simd/basic/atomic.h"
#include "pyacl/simd/basic/block_sync.h"
#include "pyacl/simd/basic/cast.h"
#include "pyacl/simd/basic/compare.h"
#include "pyacl/simd/basic/control.h"
#include "pyacl/simd/basic/copy.h"
#include "pyacl/simd/basic/elementwise.h"
#include "pyacl/simd/basic/gather_mask.h"
#include "pyacl/simd/basic/kernel_type.h"
#include "pyacl/simd/basic/pipe.h"
#include "pyacl/simd/basic/reduce.h"
#include "pyacl/simd/basic/scalar_cast.h"
#include "pyacl/simd/basic/sort.h"
#include "pyacl/simd/basic/system.h"
#include "pyacl/simd/reg/tensor.h"
#include "pyacl/simd/vf_call.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_printf.h"

#if __NPU_ARCH__ == 3510
#include "pyacl/simd/advanced/math_3510.h"
#include "pyacl/simd/advanced/quantization_3510.h"
#include "pyacl/simd/reg/cast.h"
#include "pyacl/simd/reg/compare.h"
#include "pyacl/simd/reg/elementwise.h"
#include "pyacl/simd/reg/load.h"
#include "pyacl/simd/reg/masks.h"
#include "pyacl/simd/reg/older_names.h"
#include "pyacl/simd/reg/rearrange.h"
#include "pyacl/simd/reg/reduce.h"
#include "pyacl/simd/reg/store.h"
#include "pyacl/simt/cpp_api.h"
#endif

#endif
