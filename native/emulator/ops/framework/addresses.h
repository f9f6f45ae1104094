// The memory of one launch. A bad address is a device fault, so it shows at synchronisation.
#pragma once

#include "device/work.h"

namespace emu {

void require_aligned(const char* what, const void* address);

class Addresses {
 public:
  Addresses(const char* user, int device) : user_(user), device_(device) {
    allocations_.reserve(4);
  }

  // Returns whether the bytes are memory of this device.
  bool add(const char* what, const void* start, size_t bytes);
  void add(std::shared_ptr<Allocation> own) { allocations_.push_back(std::move(own)); }
  void hand_to(Work& work);

 private:
  const char* user_;
  int device_;
  std::vector<std::shared_ptr<Allocation>> allocations_;
  std::string problem_;
};

}  // namespace emu
