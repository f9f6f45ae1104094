// Printing what a pointer or a register holds.
#pragma once

#include "pyacl/simd/runtime/print.h"

template <class T>
void asc_dump_gm(T* input, uint32_t desc, uint32_t dump_size) {
  pyacl::simd::dump("asc_dump_gm", pyacl::simd::Dumped::kGm, input, desc, dump_size);
}

template <class T>
void asc_dump_ubuf(T* input, uint32_t desc, uint32_t dump_size) {
  pyacl::simd::dump("asc_dump_ubuf", pyacl::simd::Dumped::kUb, input, desc, dump_size);
}

template <class T>
void asc_dump(T* input, uint32_t desc, uint32_t dump_size) {
  pyacl::simd::dump("asc_dump", pyacl::simd::Dumped::kGmOrUb, input, desc, dump_size);
}

#if __NPU_ARCH__ == 3510
template <class T, class U>
void asc_dump_reg(U& input, uint32_t desc, uint32_t dump_size) {
  if (dump_size > sizeof(U) / sizeof(T)) {
    pyacl::fault("asc_dump_reg: dump_size is %u, but the register has %zu elements", dump_size,
                 sizeof(U) / sizeof(T));
  }
  pyacl::simd::dump("asc_dump_reg", pyacl::simd::Dumped::kRegister,
                    reinterpret_cast<const T*>(&input), desc, dump_size);
}

template <class T, class U, class = std::enable_if_t<std::is_class_v<U>>>
void asc_dump(U& input, uint32_t desc, uint32_t dump_size) {
  asc_dump_reg<T>(input, desc, dump_size);
}
#endif
