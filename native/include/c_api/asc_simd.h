// The Ascend C C API for vector cores. docs/reference/dialect.md lists what is here.
#pragma once

#ifdef PYACL_PURE_SIMT
#error \
    "c_api/asc_simd.h cannot be used with --enable-simt: include simt_api/asc_simt.h, or drop the option"
#elif !defined(__NPU_ARCH__)
#error "c_api/asc_simd.h is for .asc files: build this one with pyacl-gather cc or pg.compile"
#else

#include "pyacl/simd/c/atomic.h"
#include "pyacl/simd/c/cast.h"
#include "pyacl/simd/c/compare.h"
#include "pyacl/simd/c/copy.h"
#include "pyacl/simd/c/elementwise.h"
#include "pyacl/simd/c/register_cast.h"
#include "pyacl/simd/c/register_compare.h"
#include "pyacl/simd/c/register_elementwise.h"
#include "pyacl/simd/c/register_load.h"
#include "pyacl/simd/c/register_rearrange.h"
#include "pyacl/simd/c/register_store.h"
#include "pyacl/simd/c/registers.h"
#include "pyacl/simd/c/reorder.h"
#include "pyacl/simd/c/sync.h"
#include "pyacl/simd/c/system.h"
#include "pyacl/simd/vf_call.h"

#endif
