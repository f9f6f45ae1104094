// The functions that device code calls, as include/pyacl declares them.
#include <dlfcn.h>

#include <cstdarg>
#include <cstdlib>
#include <utility>

#include "aicore/core.h"
#include "pyacl/ub_arrays.h"

namespace pyacl {
namespace {

using emu::Core;
using emu::this_core;

Core& running_core(const char* function) {
  if (!running_block) fault("%s was used in host code; it works inside a kernel only", function);
  return this_core();
}

// Besides device memory, that is mapped host memory and a module's __gm__ variables.
bool is_gm(const void* address) {
  if (emu::memory().is_reserved(address)) return true;
  const Core::Uninterrupted guard(this_core());
  Dl_info module;
  return emu::memory().holder(address) || dladdr(address, &module);
}

}  // namespace

void fault(const char* format, ...) {
  char reason[1024];
  va_list values;
  va_start(values, format);
  std::vsnprintf(reason, sizeof reason, format, values);
  va_end(values);
  emu::notify(&emu::Observer::on_fault);
  if (running_block) this_core().abandon_block(reason);
  std::fprintf(stderr, "%s\n", reason);
  std::abort();
}

void assert_failed(const char* condition, const char* file, unsigned line, const char*) {
  char reason[1024];
  std::snprintf(reason, sizeof reason, "assertion `%s` failed at %s:%u", condition, file, line);
  if (simt_threads.count) this_core().simt().fail(reason);
  fault("%s", reason);
}

void divided_by_zero(const char* file, unsigned line) {
  if (running_block) fault("integer division by zero at %s:%u", file, line);
}

void check_aicpu_status(int64_t status) {
  if (status == 0) return;
  fault("it returned %lld. Return 0, and put results in device memory", (long long)status);
}

void check_access(Space space, Access kind, Pipe pipe, const volatile void* address, size_t bytes,
                  const char* api) {
  if (bytes == 0) return;
  Core& core = running_core(api);
  // Pipe V works in order, and the compiler puts a tensor's scalar accesses behind it.
  const bool follows_pipe_v = pipe == Pipe::kVector || pipe == Pipe::kScalar;
  if (core.simt().runs_beside() && space == Space::kUb && follows_pipe_v) core.simt().join();
  emu::notify(&emu::Observer::on_access, space, kind, pipe, address, bytes, api);
  const Block& block = this_block();
  const void* const start = const_cast<const void*>(address);
  const size_t offset = reinterpret_cast<uintptr_t>(start) - reinterpret_cast<uintptr_t>(block.ub);
  if (space == Space::kGm) {
    if (is_gm(start)) return;
    fault("%s needs an address in GM, but %p is %s", api, start,
          core.ub().is_near(start) ? "in UB" : "not device memory");
  }
  if (!core.ub().is_near(start)) fault("%s needs an address in UB, but got %p", api, start);
  if (bytes > core.ub().room_at(start)) {
    fault("%s: %zu bytes at offset %td leave UB, which has %zu bytes", api, bytes,
          static_cast<ptrdiff_t>(offset), block.ub_bytes);
  }
  if (kind != Access::kRead) core.ub().note_write(start, bytes);
}

// Pipes run in program order here, but for a SIMT vector function that polls.
void pipe_event(PipeEvent event, Pipe from, Pipe to, int id) {
  if (void* flags = running_block ? running_block->flags : nullptr) {
    static_cast<emu::MissingFlags*>(flags)->on_event(event, from, to, id);
  }
  // The range is empty while one does.
  if (running_block && !running_block->plain_ub_reads.bytes && this_core().simt().runs_beside()) {
    if (this_core().simt().holds_back(event, from, to, id)) return;
  }
  emu::notify(&emu::Observer::on_pipe_event, event, from, to, id);
}

void claim_ub(size_t bytes, const char* who) { running_core(who).ub().claim(bytes, who); }

void* static_ub(const void* site, size_t bytes, size_t alignment, const char* name) {
  return running_core(name).ub().static_array(site, bytes, alignment, name);
}

void* dynamic_ub() { return running_core("an extern __ubuf__ array").ub().dynamic_array(); }

uint8_t* ub_start() { return running_block ? running_block->ub : nullptr; }

uint8_t* ub_end() { return running_block ? this_core().ub().end() : nullptr; }

void run_vector_function(dim3 threads, Entry entry, const void* closure) {
  Core& core = running_core("asc_vf_call");
  if (simt_threads.count) fault("asc_vf_call cannot start threads from SIMT code");
  const double count = 1.0 * threads.x * threads.y * threads.z;
  if (count < 1 || count > kMostThreads) {
    fault("asc_vf_call asks for (%u, %u, %u) threads; their product must be 1 to %u", threads.x,
          threads.y, threads.z, kMostThreads);
  }
  core.simt().call(threads, entry, closure);
  core.missing_flags().after_threads();
}

bool start_next_warp() { return this_core().simt().start_next_warp(); }

void refuse_vector_function(const char* name, uint32_t bound) {
  if (!simt_threads.count) fault("%s is a __simt_vf__ function; call it with asc_vf_call", name);
  fault("asc_vf_call gives %s %u threads, but it allows %u. Declare it with __launch_bounds__(%u)",
        name, simt_threads.count, bound, simt_threads.count);
}

void thread_barrier(const char* file, int line) {
  running_core("a thread barrier").simt().wait_at_barrier(file, line);
}

void wait_for(Wait wait) {
  Core& core = running_core("wait_for");
  if (wait.is_over()) return;
  if (simt_threads.count) return core.simt().wait_for(wait);
  core.simt().run_until(wait);
  if (!wait.is_over()) core.suspend_block(&wait, 1);
}

void give_way(Poll poll) {
  if (simt_threads.count) return this_core().simt().give_way(poll);
  if (running_block) this_core().simt().give_way_to_threads(poll);
}

void keep_step(uint32_t place) {
  if (!simt_threads.count) return;
  // A warp function may be under way, with this as a part of an argument.
  const uint32_t before = std::exchange(innermost_warp_scope->place, place);
  fence_warp();
  reach(before);
}

void fence_warp() {
  if (simt_threads.count) this_core().simt().exchange(0);
}

const uint64_t* tile_exchange(uint32_t threads, uint64_t value, const char* file, int line) {
  return running_core("a thread_block_tile").simt().exchange_in_tile(threads, value, file, line);
}

const Warp& warp_exchange(uint64_t value) {
  return running_core("a warp function").simt().exchange(value);
}

bool check_atomic(const volatile void* address, size_t bytes, const char* api) {
  const bool in_ub = running_core(api).ub().is_near(address);
  if (in_ub && bytes == 8) fault("%s takes 64-bit integers in GM only, not in UB", api);
  if (reinterpret_cast<uintptr_t>(address) % bytes != 0) {
    fault("%s: %p is not aligned to %zu bytes", api, const_cast<const void*>(address), bytes);
  }
  const Pipe pipe = in_ub || simt_threads.count ? Pipe::kVector : Pipe::kScalar;
  announce_access(in_ub ? Space::kUb : Space::kGm, Access::kAtomic, pipe, address, bytes, api);
  if (pipe == Pipe::kScalar) this_core().polls().note_read(const_cast<const void*>(address));
  return !in_ub;
}

}  // namespace pyacl
