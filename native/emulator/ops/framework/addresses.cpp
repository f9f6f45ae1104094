#include "ops/framework/addresses.h"

#include "aclnn/acl_meta.h"

namespace emu {

void require_aligned(const char* what, const void* address) {
  if (reinterpret_cast<uintptr_t>(address) % 32 == 0) return;
  fail(ACLNN_ERR_PARAM_INVALID, "the address of ", what, " (", address,
       ") is not aligned to 32 bytes. Express a slice through the offset, not the pointer");
}

bool Addresses::add(const char* what, const void* start, size_t bytes) {
  if (check::is_on()) check::expect(user_, what, start, bytes);
  try {
    auto allocation = memory().find(start, bytes, what);
    if (!allocation || allocation->place == Place::kPinned) {
      fail(0, what, " (", start, ") is not device memory");
    }
    if (allocation->place == Place::kDevice && allocation->device != device_) {
      fail(0, what, " is on device ", allocation->device, ", but the stream on device ", device_);
    }
    allocations_.push_back(std::move(allocation));
    return true;
  } catch (const Error& error) {
    if (problem_.empty()) problem_ = error.text;
    return false;
  }
}

void Addresses::hand_to(Work& work) {
  work.uses(std::move(allocations_));
  if (!problem_.empty()) work.doom(problem_);
}

}  // namespace emu
