#include "simd/sync/signals.h"

#include "aicore/core.h"

namespace pyacl::simd {

SharedCounter::SharedCounter(const void* place, uint32_t number) {
  emu::Core& core = emu::this_core();
  const emu::Core::Uninterrupted guard(core);
  counter_ = &core.kernel().block_scheduler().counter(place, number);
}

void SharedCounter::raise(uint32_t round) const {
  notify(&Observer::on_signal_sent, counter_, round);
  __atomic_fetch_add(counter_, 1, __ATOMIC_ACQ_REL);
}

void SharedCounter::await(uint32_t target, uint32_t round, const char* what) const {
  wait_for({counter_, target, what});
  notify(&Observer::on_signal_received, counter_, round);
}

void require_all_blocks_alive(const char* api) {
  if (!running_block || simt_threads.count) fault("%s is for the scalar code of a kernel", api);
  const Block& block = this_block();
  const uint32_t cores = emu::this_core().kernel().block_scheduler().cores();
  if (block.count <= cores) return;
  fault(
      "%s needs all %u blocks to run at once, but the chip has %u vector cores, so a device would "
      "hang. Launch at most %u blocks",
      api, block.count, cores, cores / block.sub_blocks);
}

void require_kernel_type(int cube_cores, int vector_cores) {
  const Block& block = this_block();
  if (cube_cores == block.has_cube_core && vector_cores == block.sub_blocks) return;
  fault(
      "this kernel type has %d Cube and %d vector cores for each block, but the launch has %d and "
      "%d. The emulator finds a kernel's type only in the body of the kernel itself",
      cube_cores, vector_cores, block.has_cube_core, block.sub_blocks);
}

}  // namespace pyacl::simd
