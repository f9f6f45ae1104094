#include "memory/addresses.h"

#include <cstring>

namespace pg {
namespace {

// Needs state_mutex().
Block* exposed_at(uintptr_t address) {
  const Extent* extent = Extent::at(address);
  if (!extent) return nullptr;
  Block* found = nullptr;
  for (Block* block : extent->exposed) {
    const Region range = block->range();
    if (address < range.begin || address > range.end) continue;
    if (!found || range.end > found->range().end) found = block;
  }
  return found;
}

bool can_hold_addresses(const Block& block) {
  const int item_size = block.item_size;
  return item_size <= 1 || item_size >= int{sizeof(uintptr_t)};
}

Access implied_use_of(std::shared_ptr<Block> block, const char* kernel) {
  const size_t bytes = block->bytes();
  Access access = Access::of(std::move(block), bytes, Mode::kUnknown);
  access.region.item_size = std::max(access.block->item_size.load(), 1);
  access.is_opaque = access.is_implied = true;
  access.kernel = kernel;
  return access;
}

void note_table(Block& block) {
  if (!block.holds_addresses.exchange(true)) ++tables_made;
}

bool has_table(const std::vector<Access>& accesses) {
  return std::any_of(accesses.begin(), accesses.end(), [](const Access& access) {
    return access.may_read() && access.block->holds_addresses;
  });
}

}  // namespace

std::shared_ptr<Block> block_at(const void* address) {
  const std::lock_guard lock(state_mutex());
  Block* block = exposed_at(reinterpret_cast<uintptr_t>(address));
  return block ? block->weak_from_this().lock() : nullptr;
}

std::optional<Access> access_at(const void* address, Mode mode) {
  auto block = block_at(address);
  if (!block) return std::nullopt;
  const Region region{reinterpret_cast<uintptr_t>(address),
                      block->range().end,
                      std::max(block->item_size.load(), 1),
                      {}};
  return Access{std::move(block), region, mode};
}

Access foreign_access_at(const ContextGuard&, Context& context, void* address, Mode mode) {
  void* base = address;
  size_t size = 1;
  if (acl.aclrtMemGetAddressRange) succeeded(acl.aclrtMemGetAddressRange(address, &base, &size));
  const auto rest = static_cast<std::byte*>(base) + size - static_cast<std::byte*>(address);
  const size_t bytes = std::max<ptrdiff_t>(rest, 1);
  return Access::of(Block::borrow(context, address, bytes, nullptr), bytes, mode);
}

void note_upload(Block& block, const void* data, size_t bytes) {
  if (!exposed_blocks || block.holds_addresses || !can_hold_addresses(block)) return;
  std::unique_lock lock(state_mutex());
  const uintptr_t lowest = Extent::all().begin()->first;
  const uintptr_t highest = Extent::all().rbegin()->second->range().end;
  lock.unlock();
  // A record may be packed, and have an address at any byte.
  const size_t step = block.item_size > int{sizeof(uintptr_t)} ? 1 : sizeof(uintptr_t);
  for (size_t at = 0; at + sizeof(uintptr_t) <= bytes; at += step) {
    uintptr_t word;
    std::memcpy(&word, static_cast<const std::byte*>(data) + at, sizeof word);
    if (word - lowest > highest - lowest) continue;
    const std::lock_guard again(state_mutex());
    if (exposed_at(word)) return note_table(block);
  }
}

void pass_on_addresses(const std::vector<Access>& accesses) {
  if (!has_table(accesses)) return;
  for (const Access& access : accesses) {
    const bool is_result = access.mode != Mode::kRead && access.mode != Mode::kScratch;
    if (is_result && !access.is_implied && can_hold_addresses(*access.block)) {
      note_table(*access.block);
    }
  }
}

void add_reachable(Context& context, const char* kernel, const std::vector<uintptr_t>& numbers,
                   std::vector<Access>& accesses) {
  std::vector<std::shared_ptr<Block>> reached;
  bool reaches_all = has_table(accesses);
  {
    const auto reach = [&](Block* block) {
      if (block && &block->context() == &context) reached.push_back(block->weak_from_this().lock());
    };
    const std::lock_guard lock(state_mutex());
    for (const uintptr_t number : numbers) reach(exposed_at(number));
    for (const auto& block : reached) reaches_all |= block && block->holds_addresses;
    if (reaches_all) {
      for (const auto& [start, extent] : Extent::all()) {
        for (Block* block : extent->exposed) reach(block);
      }
    }
  }
  for (auto& block : reached) {
    if (block) accesses.push_back(implied_use_of(std::move(block), kernel));
  }
}

}  // namespace pg
