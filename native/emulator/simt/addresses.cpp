// Which space a pointer of SIMT code leads into.
#include "aicore/core.h"
#include "pyacl/simt/runtime.h"

namespace pyacl::simt {
namespace {

// No memory lies this low, on a device either.
constexpr uintptr_t kLowestGm = 1 << 16;

emu::Core& core_of_thread() {
  if (!running_block) fault("the functions on address spaces work inside a kernel only");
  return emu::this_core();
}

}  // namespace

AddressSpace space_of(const volatile void* address) {
  emu::Core& core = core_of_thread();
  if (core.ub().is_near(address)) return AddressSpace::kUb;
  if (core.simt().stack().holds(address, 1)) return AddressSpace::kStack;
  return reinterpret_cast<uintptr_t>(address) < kLowestGm ? AddressSpace::kNone : AddressSpace::kGm;
}

uintptr_t origin_of(AddressSpace space) {
  emu::Core& core = core_of_thread();
  if (space == AddressSpace::kUb) return reinterpret_cast<uintptr_t>(this_block().ub);
  return space == AddressSpace::kStack ? reinterpret_cast<uintptr_t>(core.simt().stack().start) : 0;
}

void require_gm(const volatile void* address, const char* api) {
  const AddressSpace space = space_of(address);
  if (space != AddressSpace::kUb && space != AddressSpace::kStack) return;
  fault("%s needs an address in GM, but %p is %s. Access it without a cache hint", api,
        const_cast<const void*>(address), space == AddressSpace::kUb ? "in UB" : "on the stack");
}

}  // namespace pyacl::simt
