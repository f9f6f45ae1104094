// Tiling keys that stand for a kernel's template arguments. Host and kernel include one
// declaration.
#pragma once

#include <cstddef>
#include <cstdint>

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_MAX 12

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_DTYPE 0
#define ASCENDC_TPL_FORMAT 1
#define ASCENDC_TPL_UINT 2
#define ASCENDC_TPL_BOOL 3

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// Among the values of a dtype or a format, these tie it to a parameter of the definition.
#define ASCENDC_TPL_INPUT_BIAS 100000000
#define ASCENDC_TPL_OUTPUT_BIAS 900000000
#define ASCENDC_TPL_INPUT(index) (ASCENDC_TPL_INPUT_BIAS + (index))
#define ASCENDC_TPL_OUTPUT(index) (ASCENDC_TPL_OUTPUT_BIAS + (index))

constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

#if defined(ASCENDC_TPL_PRE)

// The compile step reads these from the preprocessed text. A name may be a macro's too.
#define ASCENDC_TPL_DTYPE_DECL(name, ...) pyacl_DTYPE(#name, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) pyacl_DATATYPE(#name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) pyacl_FORMAT(#name, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, ...) pyacl_UINT(#name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) pyacl_BOOL(#name, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) pyacl_SHARED_KERNEL_TYPE(#name, __VA_ARGS__)
#define ASCENDC_TPL_ARGS_DECL(op, ...) ASCENDC_TPL_ARGS_DECL(__VA_ARGS__)

#define ASCENDC_TPL_DTYPE_SEL(name, ...) pyacl_DTYPE(#name, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) pyacl_DATATYPE(#name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) pyacl_FORMAT(#name, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, ...) pyacl_UINT(#name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) pyacl_BOOL(#name, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) pyacl_SHARED_KERNEL_TYPE(#name, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) pyacl_KERNEL_TYPE(__VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) pyacl_DETERMINISTIC(__VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) pyacl_TILING_STRUCT(__VA_ARGS__)
#define ASCENDC_TPL_ARGS_SEL(...) pyacl_ARGS() __VA_ARGS__
#define ASCENDC_TPL_SEL(...) ASCENDC_TPL_SEL(__VA_ARGS__)

#elif defined(ASCENDC_TPL_KERNEL)

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include <algorithm>
#include <array>
#include <cstring>
#include <iostream>
#include <vector>

#include "pyacl/op/template_keys.h"

// Headers that the tiling shares with the kernel say `using namespace AscendC`.
namespace AscendC {}

#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
  ::pyacl::op::KeyField {                 \
    #name, false, 8, { __VA_ARGS__ }      \
  }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) \
  ::pyacl::op::KeyField {                    \
    #name, false, 8, { __VA_ARGS__ }         \
  }
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
  ::pyacl::op::KeyField {                  \
    #name, false, 8, { __VA_ARGS__ }       \
  }
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
  ::pyacl::op::KeyField {                       \
    #name, false, 8, { __VA_ARGS__ }            \
  }
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
  ::pyacl::op::KeyField {                \
    #name, false, 1, { __VA_ARGS__ }     \
  }
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
  ::pyacl::op::KeyField {                      \
    #name, true, bits, { __VA_ARGS__ }         \
  }
#define ASCENDC_TPL_ARGS_DECL(op_type, ...)                                                \
  [[maybe_unused]] static const std::vector<::pyacl::op::KeyField> g_tilingDeclareParams { \
    __VA_ARGS__                                                                            \
  }
// As on CANN, a combination that it lacks is noticed when the kernel is looked up.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::pyacl::op::encode_key(g_tilingDeclareParams, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...)                   \
  do {                                                        \
    (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__)); \
  } while (0)

#endif
