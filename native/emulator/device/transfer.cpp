#include "device/transfer.h"

#include <algorithm>
#include <cstring>

#include "check/footprint.h"
#include "device/capture.h"
#include "device/runtime.h"
#include "device/settings.h"

namespace emu {
namespace {

constexpr size_t kChunkBytes = size_t{512} << 10;
constexpr size_t kSmallBytes = size_t{32} << 10;

size_t span(const Transfer& transfer, size_t pitch) {
  size_t bytes;
  const bool overflows = __builtin_mul_overflow(transfer.height - 1, pitch, &bytes) ||
                         __builtin_add_overflow(bytes, transfer.width, &bytes);
  return overflows ? SIZE_MAX : bytes;
}

bool on_device(const std::shared_ptr<Allocation>& allocation) {
  return allocation && allocation->place == Place::kDevice;
}

bool is_aligned(const void* address) { return reinterpret_cast<uintptr_t>(address) % 64 == 0; }

// The direction follows from the addresses, whatever kind the caller named.
class TransferWork final : public Work {
 public:
  TransferWork(const char* name, const Transfer& transfer)
      : Work(name, ACL_ERROR_RT_SYS_DMA), transfer_(transfer) {
    const size_t dst_span = span(transfer, transfer.dst_pitch);
    const size_t src_span = span(transfer, transfer.src_pitch);
    if (check::is_on()) {
      check::expect(name, "dst", transfer.dst, dst_span);
      if (transfer.src) check::expect(name, "src", transfer.src, src_span);
    }
    const auto dst = memory().find(transfer.dst, dst_span, "dst");
    const auto src = transfer.src ? memory().find(transfer.src, src_span, "src") : nullptr;
    if (!transfer.src && !dst) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "dst (", transfer.dst,
           ") must come from aclrtMalloc or aclrtMallocHost");
    }
    const auto from = reinterpret_cast<uintptr_t>(transfer.src);
    const auto to = reinterpret_cast<uintptr_t>(transfer.dst);
    if (from && !transfer.is_2d() && from != to &&
        std::max(from, to) - std::min(from, to) < transfer.width) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "src and dst overlap, which leaves the result unspecified");
    }
    device_sides = on_device(dst) + on_device(src);
    is_pageable = !dst || (transfer.src && !src);
    uses({dst, src});
    const size_t bytes = from == to ? 0 : transfer.width * transfer.height;
    divide(round_up(bytes, kChunkBytes) / kChunkBytes, bytes <= kSmallBytes);
  }

  void run_all() {
    while (run_next_chunk()) continue;
    if (check::is_on()) check::ran_on_host(*this);
  }

  void trace(check::Footprint& footprint) const override {
    const Transfer& t = transfer_;
    if (t.dst == t.src) return;
    for (size_t row = 0; row < t.height; ++row) {
      const void* dst = static_cast<std::byte*>(t.dst) + row * t.dst_pitch;
      if (t.src) {
        footprint.copy(dst, static_cast<const std::byte*>(t.src) + row * t.src_pitch, t.width);
      } else {
        footprint.write(dst, t.width);
      }
    }
    const bool is_download = !on_device(held_memory()[0]) && on_device(held_memory()[1]);
    if (is_download) footprint.download(t.src, t.width, t.height, t.src_pitch);
  }

  const check::HostRows* upload() const override {
    return held_memory()[1] && !on_device(held_memory()[1]) ? &source_ : nullptr;
  }

  int device_sides;
  bool is_pageable;

 private:
  void run(size_t chunk) noexcept override {
    const Transfer& t = transfer_;
    const size_t start = chunk * kChunkBytes;
    size_t left = std::min(kChunkBytes, t.width * t.height - start);
    for (size_t row = start / t.width, column = start % t.width; left > 0; ++row, column = 0) {
      const size_t bytes = std::min(left, t.width - column);
      void* dst = static_cast<std::byte*>(t.dst) + row * t.dst_pitch + column;
      if (t.src) {
        std::memmove(dst, static_cast<const std::byte*>(t.src) + row * t.src_pitch + column, bytes);
      } else {
        std::memset(dst, t.value, bytes);
      }
      left -= bytes;
    }
  }

  Transfer transfer_;
  const check::HostRows source_{transfer_.src, transfer_.width, transfer_.height,
                                transfer_.src_pitch};
};

}  // namespace

void transfer_now(const Transfer& transfer) {
  {
    const Lock lock = scheduler().lock();
    runtime().current();
    require_synchronous_copy_allowed();
  }
  TransferWork work("a copy", transfer);
  if (transfer.is_2d() && work.device_sides == 2) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a 2D copy within the device must be asynchronous");
  }
  work.run_all();
}

void transfer_on(aclrtStream handle, const char* name, const Transfer& transfer) {
  Lock lock = scheduler().lock();
  const auto stream = runtime().own_stream(handle);
  auto work = std::make_unique<TransferWork>(name, transfer);
  if (transfer.src && work->device_sides == 0) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a copy from host to host cannot be asynchronous");
  }
  if (transfer.is_2d() && work->device_sides == 2 && !chip().is_a2_or_later()) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, chip().name, " has no 2D copy within the device");
  }
  if (work->is_pageable) require_pageable_copy_allowed(*stream);
  if (settings().release_8_1) {
    if (work->is_pageable) {
      work->doom("on CANN 8.1 the host side of an asynchronous copy must be pinned, not pageable");
    } else if (transfer.src && !(is_aligned(transfer.dst) && is_aligned(transfer.src))) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "on CANN 8.1 dst (", transfer.dst, ") and src (",
           transfer.src, ") of an asynchronous copy must be aligned to 64 bytes");
    }
  } else if (work->is_pageable) {
    synchronize(lock, {stream});
    lock.unlock();
    return work->run_all();
  }
  scheduler().submit(lock, stream, std::move(work));
}

}  // namespace emu
