// A piece of pooled memory, with the queued work that uses it and the faults that spoiled it.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "objects.h"
#include "outline.h"
#include "region.h"

namespace pg {

class Context;
class Pool;
class Stream;

// What one stream does with a block. The numbers count that stream's submissions.
struct Use {
  std::shared_ptr<Stream> stream;
  uint64_t last = 0;
  uint64_t last_write = 0;
  std::vector<Region> written;  // Since the stream's last synchronisation.
  int open_scopes = 0;          // While there are any, other code may queue a write unseen.

  // Only a synchronisation tells whether a write has succeeded.
  bool may_be_writing() const;
};

struct Memory {
  std::byte* address;
  size_t capacity;
  std::vector<Use> uses;
};

enum class Mode {
  kRead,
  kWrite,
  kUnknown,  // Someone else's launch: it may write, but is not trusted to write all.
  kScratch,
};

class Block final : public Object {
 public:
  // Borrowed memory goes `to_lender` in the end, and all other back to the pool.
  Block(Pool& pool, Memory memory, size_t bytes, std::function<void(Memory)> to_lender = {});
  ~Block() override;

  // NumPy arrays point into pinned blocks, and cannot be closed.
  bool is_owned_by_host() const override { return is_pinned(); }
  bool is_pinned() const;
  bool is_borrowed() const { return to_lender_ != nullptr; }
  Context& context() const;
  std::byte* address() const { return memory_.address; }
  size_t bytes() const { return bytes_; }

  // That of its views, by which regions count. Zero until one of them has been used.
  std::atomic<int> item_size{0};

  // The rest needs books().
  void note_use(const std::shared_ptr<Stream>& stream, uint64_t number, Mode mode,
                const Region& region);
  const std::vector<Use>& uses() const;
  void note_scope(const Stream& stream, bool opens);
  void require_unspoiled(const Region& region,
                         const std::vector<Region>& overwritten_first = {}) const;
  void note_overwritten(const Region& region);
  void spoil(const Stream& stream, const std::shared_ptr<const Failure>& fault);
  // The streams to wait for before the host may read, or also write.
  std::vector<std::shared_ptr<Stream>> obstacles(bool to_writing) const;

 private:
  struct Mark {
    ElementSet elements;
    std::shared_ptr<const Failure> fault;
  };

  Pool& pool_;
  Memory memory_;
  size_t bytes_;
  std::function<void(Memory)> to_lender_;
  std::vector<Mark> marks_;
};

// Before the host reads or writes the block. Throws PG_PENDING if that takes a while.
void wait_for_users(const Block& block, bool to_write);

struct Access {
  static Access of(const pg_view& view, Mode mode) {
    auto block = find<Block>(view.block);
    block->item_size.store(view.item_size, std::memory_order_relaxed);
    return {std::move(block), Region::of(view), view.item_size, mode, Outline::of(view)};
  }

  std::byte* address() const { return block->address() + region.begin * item_size; }
  size_t bytes() const { return (region.end - region.begin) * item_size; }

  std::shared_ptr<Block> block;
  Region region;
  int item_size;
  Mode mode;
  Outline outline = {};
};

}  // namespace pg
