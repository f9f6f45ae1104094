// What CANN's operator build gives a kernel without any #include. _opproject/kernel_unit.py puts it
// first, after TILING_KEY_VAR and PYACL_TILING_STRUCT.
#pragma once

#include "asc_devkit_version.h"
#include "kernel_tiling/kernel_tiling.h"
#include "pyacl/op/kernel_entry.h"
#include "pyacl/op/kernel_state.h"

// Only bisheng's builds of .asc files have these.
#undef __NPU_DEVICE__
#undef __ASCC_DEVICE__

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#define ENABLE_DETERMINISTIC()  // It only tells CANN's graph engine.
#define __tiling_data_ptr__ __gm__ const

#ifdef ASCENDC_TPL_PRE

// The compile step reads these from the preprocessed text, as CANN's does.
#define KERNEL_TASK_TYPE_DEFAULT(type) KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type) KERNEL_TASK_TYPE(key, type)
#define REGISTER_TILING_DEFAULT(...) REGISTER_TILING_DEFAULT(__VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(...) REGISTER_TILING_FOR_TILINGKEY(__VA_ARGS__)
#define REGISTER_NONE_TILING REGISTER_NONE_TILING
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA(name, tiling)
#define GET_TILING_DATA_WITH_STRUCT(...) GET_TILING_DATA_WITH_STRUCT(__VA_ARGS__)
#define GET_TILING_DATA_MEMBER(...) GET_TILING_DATA_MEMBER(__VA_ARGS__)
#define GET_TILING_DATA_PTR_WITH_STRUCT(...) GET_TILING_DATA_PTR_WITH_STRUCT(__VA_ARGS__)

#else

// The kernel becomes a function that the generated entries call. See rewrite/kernels.py.
#undef __global__
#define __global__ pyacl_called_kernel
#define KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type)

// The build that describes the tiling data has its own.
#ifndef PYACL_NOTE_READ
#define PYACL_NOTE_READ(...)
#define PYACL_NOTE_REGISTERED(...) static_assert(sizeof(__VA_ARGS__) > 0)
#endif
#define REGISTER_TILING_DEFAULT(...) PYACL_NOTE_REGISTERED(__VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) PYACL_NOTE_REGISTERED(__VA_ARGS__)
#define REGISTER_NONE_TILING

// CANN's end in a semicolon too.
#define PYACL_READ_TILING(what, name, source, is_default, ...) \
  [[maybe_unused]] __VA_ARGS__ name;                           \
  ::pyacl::op::read_tiling(&name, source, sizeof name, what, is_default);
#define PYACL_READ_STRUCT(what, name, tiling, is_default, ...) \
  PYACL_NOTE_READ(__VA_ARGS__)                                 \
  PYACL_READ_TILING(what "(" #__VA_ARGS__ ")", name, tiling, is_default, __VA_ARGS__)
#define PYACL_READ_DEFAULT(name, tiling, ...) \
  PYACL_READ_STRUCT("GET_TILING_DATA", name, tiling, true, __VA_ARGS__)

#define GET_TILING_DATA(name, tiling) PYACL_READ_DEFAULT(name, tiling, PYACL_TILING_STRUCT)
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  PYACL_READ_STRUCT("GET_TILING_DATA_WITH_STRUCT", name, tiling, false, Struct)
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling)                              \
  PYACL_NOTE_READ(Struct)                                                                 \
  [[maybe_unused]] decltype(((Struct*)0)->member) name;                                   \
  ::pyacl::op::read_member(&name, tiling,                                                 \
                           &((__gm__ const Struct*)(__gm__ const void*)(tiling))->member, \
                           sizeof name, "GET_TILING_DATA_MEMBER(" #Struct ", " #member ")");
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, tiling) \
  PYACL_NOTE_READ(Struct)                                        \
  [[maybe_unused]] __gm__ const Struct* pointer =                \
      (__gm__ const Struct*)(__gm__ const void*)(tiling);        \
  ::pyacl::op::require_tiling(pointer, sizeof(Struct),           \
                              "GET_TILING_DATA_PTR_WITH_STRUCT(" #Struct ")");
#define COPY_TILING_WITH_STRUCT(Struct, source, pointer)                                         \
  PYACL_READ_TILING("COPY_TILING_WITH_STRUCT(" #Struct ")", pyacl_copy_##pointer, source, false, \
                    Struct)                                                                      \
  const Struct* pointer = &pyacl_copy_##pointer;
#define COPY_TILING_WITH_ARRAY(Element, count, source, pointer)                                  \
  PYACL_READ_TILING("COPY_TILING_WITH_ARRAY(" #Element ")", pyacl_copy_##pointer, source, false, \
                    ::pyacl::op::ArrayOf<Element, (count)>)                                      \
  const Element(*pointer)[count] = &pyacl_copy_##pointer;

namespace pyacl::op {
template <class T, size_t count>
using ArrayOf = T[count];
}

template <class T>
void InitTilingData(const uint8_t* tiling, T* data) {
  pyacl::op::read_tiling(data, tiling, sizeof(T), "InitTilingData", false);
}

#endif
