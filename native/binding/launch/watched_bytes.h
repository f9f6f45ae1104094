// A copy of some bytes that tells whether it was written, even with the values that it held.
#pragma once

#include <cstddef>

namespace pg {

class WatchedBytes {
 public:
  WatchedBytes(const std::byte* original, size_t size);
  ~WatchedBytes();
  WatchedBytes(const WatchedBytes&) = delete;
  WatchedBytes& operator=(const WatchedBytes&) = delete;

  std::byte* data() const { return data_; }
  bool was_written();

 private:
  const size_t size_;
  const int file_;
  std::byte* data_ = nullptr;
};

}  // namespace pg
