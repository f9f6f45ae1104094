// The tiling data and the workspace, as the blocks of an operator's kernel see them.
#include "pyacl/op/kernel_state.h"

#include <algorithm>
#include <cstring>

#include "pyacl/simd/runtime/system.h"
#include "simd/state.h"

namespace pyacl::op {
namespace {

constexpr uintptr_t kSystemWorkspaceBytes = 16 << 20;

struct RunningCall {
  KernelCall call;
  const uint8_t* tiling;
};

RunningCall& running_call() { return simd::per_block<RunningCall>(); }

// Returns how many of the bytes the host gave. For other memory, access() is the judge.
size_t given_bytes(const void* source, size_t bytes) {
  const RunningCall& running = running_call();
  const size_t size = running.call.tiling_bytes;
  const size_t offset = uintptr_t(source) - uintptr_t(running.tiling);
  return offset <= size ? std::min(bytes, size - offset) : bytes;
}

}  // namespace

uint8_t* start_block(const KernelCall& call, uint8_t* workspace, const uint8_t* tiling) {
  simd::system_workspace() = workspace;
  running_call() = {call, tiling};
  return workspace + kSystemWorkspaceBytes;
}

uint64_t tiling_key() { return running_call().call.key; }

void require_tiling(const void* source, size_t bytes, const char* what) {
  if (given_bytes(source, bytes) == bytes) return;
  const RunningCall& running = running_call();
  const size_t size = running.call.tiling_bytes;
  fault(
      "%s reads %zu bytes of tiling data, but the tiling function gave %zu for tiling key %lu. %s",
      what, uintptr_t(source) - uintptr_t(running.tiling) + bytes, size, running.call.key,
      size ? "Use the same struct on both sides"
           : "Call GetRawTilingData()->SetDataSize(), or fill GetTilingData<T>()");
}

void read_tiling(void* copy, const void* source, size_t bytes, const char* what, bool is_default) {
  // Kernels often read the default struct first, also for a key that has a shorter one.
  if (!is_default || !running_call().call.has_own_struct || !running_call().call.tiling_bytes) {
    require_tiling(source, bytes, what);
  }
  const size_t given = given_bytes(source, bytes);
  access(Space::kGm, Access::kRead, Pipe::kScalar, source, given, what);
  std::memcpy(copy, source, given);
  std::memset(static_cast<uint8_t*>(copy) + given, kUbPoison, bytes - given);
}

void read_member(void* copy, const void* tiling, const void* member, size_t bytes,
                 const char* what) {
  require_tiling(tiling, uintptr_t(member) - uintptr_t(tiling) + bytes, what);
  read_tiling(copy, member, bytes, what, false);
}

}  // namespace pyacl::op
