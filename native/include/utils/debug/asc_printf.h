// printf in device code. The rewriter sends calls of the plain name to pyacl::printf.
#pragma once

#include <stdio.h>

#include "pyacl/kernel_runtime.h"

namespace AscendC {
using pyacl::printf;

template <class... Values>
int PRINTF(const char* format, Values... values) {
  return pyacl::printf(format, values...);
}
}  // namespace AscendC
