#include "launch/host_tiling.h"

#include "launch/crashes.h"
#include "launch/watched_bytes.h"

namespace pg {
namespace {

struct Copy {
  const Access& original;
  std::shared_ptr<Block> pinned;
  // Of an array that the tiler may write.
  std::vector<std::byte> before;
  // Stands in for `pinned` under the checker, to which a write matters even if it changes nothing.
  std::unique_ptr<WatchedBytes> watched = nullptr;

  std::byte* address() const { return watched ? watched->data() : pinned->address(); }
};

void copy_now(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind) {
  const CheckerMode relay(PYACL_EMU_RELAY);
  if (bytes) PG_CHECK(aclrtMemcpy, to, bytes, from, bytes, kind);
}

Copy fetch(const Access& access) {
  Copy copy{access, access.block->context().pinned_pool.allocate(access.bytes(), nullptr), {}};
  std::byte* const start = copy.pinned->address();
  const HostSpan seen("a copy to the host", *access.block, access.bytes());
  copy_now(start, access.address(), access.bytes(), ACL_MEMCPY_DEVICE_TO_HOST);
  if (access.mode != Mode::kWrite) return copy;
  copy.before.assign(start, start + access.bytes());
  if (is_checking() && access.bytes()) {
    copy.watched = std::make_unique<WatchedBytes>(start, access.bytes());
  }
  return copy;
}

void write_back(const Copy& copy) {
  const Access& access = copy.original;
  if (access.mode != Mode::kWrite) return;
  if (copy.watched) std::memcpy(copy.pinned->address(), copy.address(), access.bytes());
  const bool is_changed = !std::equal(copy.before.begin(), copy.before.end(), copy.address());
  if (is_changed || (copy.watched && copy.watched->was_written())) {
    copy_now(access.address(), copy.pinned->address(), access.bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
  }
  const std::lock_guard lock(state_mutex());
  access.block->note_host_write(access.region);
}

// A tiler may put its pointers into the tiling, where they must lead to the device's arrays.
void restore_pointers(std::byte* tiling, size_t bytes, const Copy& copy) {
  const auto start = reinterpret_cast<uintptr_t>(copy.address());
  for (size_t at = 0; at + sizeof(uintptr_t) <= bytes; at += sizeof(uintptr_t)) {
    uintptr_t word;
    std::memcpy(&word, tiling + at, sizeof word);
    if (word - start >= std::max<size_t>(copy.original.bytes(), 1)) continue;
    const std::byte* const address = copy.original.address() + (word - start);
    std::memcpy(tiling + at, &address, sizeof address);
  }
}

}  // namespace

HostTiling tile_on_host(const ContextGuard&, LauncherCall& tiler, const Access& slot,
                        size_t bytes) {
  if (tiler.has_foreign_memory()) {
    tiler.refuse("host tiling cannot copy what a bare pointer leads to; pass a DeviceArray");
  }
  const std::vector<Access>& accesses = tiler.accesses();
  for (const Access& access : accesses) {
    if (access.block == slot.block) continue;
    wait_for_users(access);
    if (is_observed()) observe_host_access(access);
    const std::lock_guard lock(state_mutex());
    access.require_unspoiled();
  }

  HostTiling tiling{slot.block->context().pinned_pool.allocate(slot.bytes(), nullptr), {}};
  std::memset(tiling.pinned->address(), 0, slot.bytes());
  std::vector<Copy> copies;
  for (size_t i = 0; i < accesses.size(); ++i) {
    const bool is_slot = accesses[i].block == slot.block;
    if (!is_slot) copies.push_back(fetch(accesses[i]));
    tiler.redirect(i, is_slot ? tiling.pinned->address() : copies.back().address());
  }
  int32_t status = 0;
  auto end = catch_crash([&] { status = static_cast<int32_t>(tiler.call()); });
  if (status) end = "returned " + std::to_string(status) + " instead of 0";
  if (end) {
    const std::string text = "the tiling kernel ran on the host, and " + *end;
    tiling.fault = Failure{ACL_ERROR_RT_AICPU_EXCEPTION, tiler.name(), text, {}};
  }
  for (const Copy& copy : copies) {
    write_back(copy);
    restore_pointers(tiling.pinned->address(), bytes, copy);
  }
  return tiling;
}

}  // namespace pg
