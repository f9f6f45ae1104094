// Allocation.
#include "abi/guard.h"
#include "device/runtime.h"
#include "device/settings.h"

using namespace emu;
using abi::non_null;

namespace {

int current_device() {
  const Lock lock = scheduler().lock();
  return runtime().current()->device;
}

void require_size(size_t size) {
  if (size == 0) fail(ACL_ERROR_INVALID_PARAM, "size is 0; it must be positive");
}

aclError allocate(const char* function, void** pointer, size_t size, int policy, bool pads) {
  return abi::guarded(function, [&] {
    non_null(pointer, "devPtr");
    require_size(size);
    const bool gigabyte_pages =
        policy == ACL_MEM_MALLOC_HUGE1G_ONLY || policy == ACL_MEM_MALLOC_HUGE1G_ONLY_P2P;
    const size_t padding = pads && !gigabyte_pages && chip().traits().pads_allocations ? 32 : 0;
    *pointer = memory().allocate_device(current_device(), size, padding);
  });
}

aclError release_after_waiting(const char* function, Place place, void* pointer) {
  return abi::locked(function, [&](Lock& lock) {
    abi::require_release_9();
    non_null(pointer, "the pointer");
    synchronize(lock, runtime().current()->streams);
    memory().release(place, pointer);
  });
}

void register_host(void* pointer, uint64_t size) {
  non_null(pointer, "hostPtr");
  require_size(size);
  current_device();
  memory().register_host(pointer, size);
}

}  // namespace

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return allocate(__func__, pointer, size, abi::as_int(policy), true);
}

aclError aclrtMallocCached(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return allocate(__func__, pointer, size, abi::as_int(policy), true);
}

aclError aclrtMallocAlign32(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return allocate(__func__, pointer, size, abi::as_int(policy), false);
}

aclError aclrtFree(void* pointer) {
  return abi::guarded(__func__,
                      [&] { memory().release(Place::kDevice, non_null(pointer, "devPtr")); });
}

aclError aclrtFreeWithDevSync(void* pointer) {
  return release_after_waiting(__func__, Place::kDevice, pointer);
}

aclError aclrtMallocHost(void** pointer, size_t size) {
  return abi::guarded(__func__, [&] {
    non_null(pointer, "hostPtr");
    require_size(size);
    current_device();
    *pointer = memory().allocate_pinned(size);
  });
}

aclError aclrtFreeHost(void* pointer) {
  return abi::guarded(__func__,
                      [&] { memory().release(Place::kPinned, non_null(pointer, "hostPtr")); });
}

aclError aclrtFreeHostWithDevSync(void* pointer) {
  return release_after_waiting(__func__, Place::kPinned, pointer);
}

aclError aclrtHostRegister(void* pointer, uint64_t size, aclrtHostRegisterType, void** mapped) {
  return abi::guarded(__func__, [&] {
    non_null(mapped, "devPtr");
    register_host(pointer, size);
    *mapped = pointer;
  });
}

aclError aclrtHostRegisterV2(void* pointer, uint64_t size, uint32_t) {
  return abi::guarded(__func__, [&] {
    abi::require_release_9();
    register_host(pointer, size);
  });
}

aclError aclrtHostUnregister(void* pointer) {
  return abi::guarded(__func__,
                      [&] { memory().release(Place::kRegistered, non_null(pointer, "hostPtr")); });
}

aclError aclrtGetMemInfo(aclrtMemAttr kind, size_t* free_bytes, size_t* total_bytes) {
  return abi::guarded(__func__, [&] {
    non_null(free_bytes, "freeBytes");
    non_null(total_bytes, "totalBytes");
    const int device = current_device();
    const int number = abi::as_int(kind);
    const bool is_ddr =
        number == ACL_DDR_MEM || number == ACL_DDR_MEM_HUGE || number == ACL_DDR_MEM_NORMAL;
    const bool is_hbm = number == ACL_HBM_MEM || number == ACL_HBM_MEM_HUGE ||
                        number == ACL_HBM_MEM_NORMAL || number == ACL_MEM_NORMAL ||
                        number == ACL_MEM_HUGE;
    const bool has_ddr = chip().traits().has_ddr;
    const bool exists = is_hbm || (is_ddr && has_ddr);
    *free_bytes = exists ? memory().free_bytes(device) : 0;
    *total_bytes = exists ? settings().device_bytes : 0;
  });
}

aclError aclrtPointerGetAttributes(const void* pointer, aclrtPtrAttributes* attributes) {
  return abi::guarded(__func__, [&] {
    non_null(attributes, "attributes");
    const auto allocation = memory().find(non_null(pointer, "ptr"), 1, "ptr");
    if (!allocation && settings().release_8_1) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "ptr (", pointer, ") is not memory from ACL");
    }
    *attributes = {{0, ACL_MEM_LOCATION_TYPE_UNREGISTERED}, 0, {}};
    if (!allocation) return;
    attributes->pageSize = 4096;
    attributes->location.id = allocation->device;
    attributes->location.type = allocation->place == Place::kDevice ? ACL_MEM_LOCATION_TYPE_DEVICE
                                                                    : ACL_MEM_LOCATION_TYPE_HOST;
  });
}

aclError aclrtMemGetAddressRange(void* pointer, void** base, size_t* size) {
  return abi::guarded(__func__, [&] {
    abi::require_release_9();
    const auto allocation = memory().holder(non_null(pointer, "ptr"));
    if (!allocation || allocation->place == Place::kRegistered) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "ptr (", pointer, ") is not memory from ACL");
    }
    if (!base && !size) fail(ACL_ERROR_RT_PARAM_INVALID, "base and size are both NULL");
    if (base) *base = allocation->start;
    if (size) *size = allocation->requested;
  });
}
