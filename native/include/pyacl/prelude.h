// What the device compiler knows without any #include. Every .asc and .aicpu file starts with this.
// PYACL_PURE_SIMT is defined under --enable-simt, and PYACL_AICPU in an .aicpu file.
#pragma once

// These reach the rewriter, which acts on them and then removes them.
#define __global__ __global__
#define __aicpu__ __aicpu__
#define __simt_vf__ __simt_vf__
#define __simd_vf__ __simd_vf__
#define __ubuf__ __ubuf__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)
#define __maxnreg__(...) __maxnreg__(__VA_ARGS__)
#define __cube__ __cube__
#define __mix__(...) __mix__(__VA_ARGS__)
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)

// The host has one address space and one kind of core.
#define __aicore__
#define __vector__
#define __host__
#define __host_aicore__
#define __callee__
#define __simt_callee__
#define __simd_callee__
#define __gm__
#define __local_mem__ __ubuf__
#define __schedmode__(mode)  // A launch always has the cores that it needs.
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

#define GM_ADDR __gm__ uint8_t*

#include "pyacl/abi_stamp.h"
#include "pyacl/annotations.h"
#include "pyacl/builtins.h"
#include "pyacl/half.h"
#include "pyacl/kernel_runtime.h"
#include "pyacl/launch.h"
#include "pyacl/ub_arrays.h"

#ifndef PYACL_AICPU
#include "pyacl/simt/poll.h"
using pyacl::builtins::block_idx;
using pyacl::builtins::block_num;
#endif

#if __NPU_ARCH__ == 3510 && !defined(PYACL_AICPU)
#include "pyacl/simt/in_step.h"
#include "pyacl/simt/vf_call.h"
using pyacl::builtins::blockDim;
using pyacl::builtins::blockIdx;
using pyacl::builtins::gridDim;
using pyacl::builtins::threadIdx;
using pyacl::builtins::warpSize;
#endif

namespace pyacl {

// The compile step reads this from the preprocessed text.
constexpr int kGccVersion = __GNUC__;

// Gives the object one ELF note with the stamp, and has it checked before other constructors run.
[[gnu::constructor(101)]] static void announce_abi() {
  if constexpr (!kIsInstrumented) {
    asm(".pushsection .note.pyacl,\"a\",@note\n"
        ".balign 4\n"
        ".long 8, 16, 1\n"
        ".string \"pyacl.a\"\n"
        ".ascii \"" PYACL_ABI_STAMP
        "\"\n"
        ".popsection");
  }
  require_abi();
}

#ifndef PYACL_AICPU
[[gnu::constructor]] static void announce_architecture() { prefer_architecture(__NPU_ARCH__); }
#endif

// The rewriter sends every assert here. In host code it prints and aborts, as usual.
[[noreturn]] void assert_failed(const char* condition, const char* file, unsigned line,
                                const char* function);

// Returns in host code.
void divided_by_zero(const char* file, unsigned line);

}  // namespace pyacl

// Not every CPU traps on division by zero, so sources are built with that one sanitizer check.
extern "C" [[gnu::used]] inline void __ubsan_handle_divrem_overflow(void* site, void*,
                                                                    void* divisor) {
  struct Site {
    const char* file;
    unsigned line;
  };
  const Site* place = static_cast<const Site*>(site);
  if (!divisor) pyacl::divided_by_zero(place->file, place->line);
}
