// The memory of an array or a buffer: a piece of the pool, or another library's.
#pragma once

#include <atomic>
#include <functional>

#include "memory/extent.h"
#include "memory/outline.h"

namespace pg {

class Context;
class Pool;
struct KnownIndex;

struct Memory {
  Region range() const { return Region::of(address, capacity); }

  std::byte* address;
  size_t capacity;
  std::shared_ptr<Extent> extent;
  size_t untouched =
      0;  // So many bytes at its start are as the allocation or a poisoning left them.
};

class Block final : public Object, public std::enable_shared_from_this<Block> {
 public:
  // Another library's memory. `give_back`, if any, is called once queued work is done with it.
  static std::shared_ptr<Block> borrow(Context& context, void* address, size_t bytes,
                                       std::function<void()> give_back);
  Block(Pool& pool, Memory memory, size_t bytes);
  ~Block() override;

  // NumPy arrays point into pinned blocks, and cannot be closed.
  bool is_owned_by_host() const override { return is_pinned(); }
  bool is_pinned() const;
  bool is_borrowed() const { return is_borrowed_; }
  Context& context() const;
  std::byte* address() const { return memory_.address; }
  size_t bytes() const { return bytes_; }
  Region range() const { return Region::of(address(), bytes_); }

  // On the emulator, wipes what the memory held for its last owner. It must be at rest.
  void poison();
  // Other code knows the address from now on, and may use the memory unseen.
  void expose();
  bool is_exposed() const { return is_exposed_; }

  // That of its views. Zero until one of them has been used.
  std::atomic<int> item_size{0};
  // Whether addresses of exposed blocks have been put into it.
  std::atomic<bool> holds_addresses{false};

  // If it is that of a tensor which a call has been given: the storage, as Python's object.
  void* torch_storage = nullptr;

  // The rest needs state_mutex().
  Extent& extent() const { return memory_.extent->current(); }
  // The streams to wait for before the host may read the region, or also write it.
  std::vector<std::shared_ptr<Stream>> obstacles(const Region& region, bool to_writing) const;
  void note_host_write(const Region& region);

  uint64_t version = 0;     // Grows with everything that may write it.
  bool has_result = false;  // Work has written it, and not only been free to.
  std::vector<std::shared_ptr<KnownIndex>> known_indices;
  // The lender's stream, while that is behind all our work on it. Then it can go back at once.
  const Stream* awaited_on = nullptr;
  // The stream on which its owner's graph has last captured a write to it.
  std::weak_ptr<Stream> captured_on;

 private:
  Pool& pool_;
  Memory memory_;
  size_t bytes_;
  bool is_borrowed_ = false;
  bool is_blank_ = false;
  std::atomic<bool> is_exposed_{false};
  std::function<void()> give_back_;
};

inline std::atomic<size_t> exposed_blocks{0};

struct Access {
  static Access of(std::shared_ptr<Block> block, const pg_view& view, Mode mode) {
    block->item_size.store(view.item_size, std::memory_order_relaxed);
    const std::byte* base = block->address();
    return {std::move(block), Region::of(base, view), mode, false, false, Outline::of(view)};
  }
  static Access of(const pg_view& view, Mode mode) {
    return of(find<Block>(view.block), view, mode);
  }
  // The first bytes of a block.
  static Access of(std::shared_ptr<Block> block, size_t bytes, Mode mode) {
    Region region = Region::of(block->address(), bytes);
    return {std::move(block), std::move(region), mode};
  }

  std::byte* address() const { return reinterpret_cast<std::byte*>(region.begin); }
  size_t bytes() const { return region.end - region.begin; }
  // Whether the work's results may depend on what the memory held before.
  bool may_read() const { return mode == Mode::kWrite ? is_opaque : mode != Mode::kScratch; }
  bool may_write() const { return mode == Mode::kRead ? is_opaque : mode != Mode::kScratch; }
  // These need state_mutex().
  void note(Stream& stream, uint64_t number) const;
  // Throws if the work would read what a fault has marked.
  void require_unspoiled(const std::vector<Region>& overwritten_first = {}) const;

  std::shared_ptr<Block> block;
  Region region;
  Mode mode;
  // A user's kernel may read what it is said to write, and cast a const away.
  bool is_opaque = false;
  // It is no argument of the work, so traces and the checker are not told of it.
  bool is_implied = false;
  Outline outline = {};
  const char* kernel = nullptr;    // The name of that kernel, interned.
  bool is_likely_written = false;  // Though its mode is unknown, as for an operator in place.
};

// Before the host reads or writes the memory. Throws PG_PENDING if that takes a while.
void wait_for_users(const Access& access);

}  // namespace pg
