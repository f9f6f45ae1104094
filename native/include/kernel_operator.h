// The Ascend C C++ API for vector cores. docs/dialect.md lists what is here.
#pragma once

#ifdef PYACL_PURE_SIMT
#error \
    "kernel_operator.h cannot be used with --enable-simt: include simt_api/asc_simt.h, or drop the option"
#elif !defined(__NPU_ARCH__)
#error "kernel_operator.h is for .asc files: build this one with pyacl-gather cc or pg.compile"
#else

#include "pyacl/simd/copy.h"
#include "pyacl/simd/queue.h"
#include "pyacl/simd/system.h"
#include "pyacl/simd/vector.h"
#include "pyacl/simd/vf_call.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_printf.h"

#if __NPU_ARCH__ == 3510
#include "pyacl/simt/cpp_api.h"
#endif

#endif
