// Memory that a kernel reaches by an address which is no array argument.
#pragma once

#include <optional>

#include "stream/context.h"

namespace pg {

// The exposed block that holds an address, or else one that ends there.
std::shared_ptr<Block> block_at(const void* address);
// From a bare address to the end of its block. Empty if no block has it.
std::optional<Access> access_at(const void* address, Mode mode);
// The same for another library's memory, as far as ACL says that the allocation goes.
Access foreign_access_at(const ContextGuard& guard, Context& context, void* address, Mode mode);

// Looks for addresses of exposed blocks in host data that is on its way into a block.
void note_upload(Block& block, const void* data, size_t bytes);
// What work computes from a table of addresses may be such a table too.
void pass_on_addresses(const std::vector<Access>& accesses);
// For a user's kernel. A number among its arguments may be an address, and a table that it is
// given may lead to any exposed block.
void add_reachable(Context& context, const char* kernel, const std::vector<uintptr_t>& numbers,
                   std::vector<Access>& accesses);

// Grows whenever a block comes to hold addresses.
inline std::atomic<uint64_t> tables_made{0};

}  // namespace pg
