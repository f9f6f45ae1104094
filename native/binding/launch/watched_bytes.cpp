// The copy is a private mapping of a file, whose pages follow the file until they are written.
#include "launch/watched_bytes.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace pg {

WatchedBytes::WatchedBytes(const std::byte* original, size_t size)
    : size_(size), file_(memfd_create("pyacl_gather", MFD_CLOEXEC)) {
  const bool is_filled = write(file_, original, size) == static_cast<ssize_t>(size);
  void* const mapping =
      is_filled ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file_, 0) : MAP_FAILED;
  if (mapping == MAP_FAILED) {
    close(file_);
    throw std::bad_alloc();
  }
  data_ = static_cast<std::byte*>(mapping);
}

WatchedBytes::~WatchedBytes() {
  munmap(data_, size_);
  close(file_);
}

bool WatchedBytes::was_written() {
  const volatile std::byte* const seen = data_;
  for (size_t at = 0; at < size_; at += getpagesize()) {
    const std::byte held = seen[at], other = ~held;
    const bool follows = pwrite(file_, &other, 1, at) == 1 && seen[at] == other;
    if (pwrite(file_, &held, 1, at) != 1 || !follows) return true;
  }
  return false;
}

}  // namespace pg
