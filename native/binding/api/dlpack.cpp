// Lending blocks to other libraries, and borrowing their memory.
#include "dlpack.h"

#include <Python.h>

#include "memory/addresses.h"
#include "memory/loans.h"
#include "stream/stream.h"

using namespace pg;

namespace {

// A consumer may call the deleter on any thread, and after Python has gone.
template <class Managed>
struct Export {
  static Managed* of(const pg_view& view) {
    auto* made = new Export{find<Block>(view.block), {view.dims, view.dims + 2 * view.rank}, {}};
    made->block->expose();
    made->managed.manager = made;
    made->managed.deleter = destroy;
    pg_dl_tensor& tensor = made->managed.tensor;
    tensor.data = made->block->address() + view.offset * view.item_size;
    tensor.device_id = made->block->context().device();
    tensor.ndim = static_cast<int32_t>(view.rank);
    tensor.shape = made->dims.data();
    tensor.strides = made->dims.data() + view.rank;
    return &made->managed;
  }

  static void destroy(Managed* managed) {
    if (!pg_is_forked()) delete static_cast<Export*>(managed->manager);
  }

  static std::shared_ptr<Block> own_block(void* tensor) {
    const auto* managed = static_cast<Managed*>(tensor);
    return managed->deleter == destroy ? static_cast<Export*>(managed->manager)->block : nullptr;
  }

  std::shared_ptr<Block> block;
  std::vector<int64_t> dims;
  Managed managed;
};

using Legacy = Export<pg_dl_legacy>;
using Versioned = Export<pg_dl_versioned>;

template <class Managed>
void call_deleter(void* tensor) {
  auto* managed = static_cast<Managed*>(tensor);
  if (managed->deleter) managed->deleter(managed);
}

void hold_up(aclrtStream consumer, Stream& producer) {
  const ContextGuard guard(producer.context());
  if (const auto event = producer.fence_behind(guard, UINT64_MAX).event) {
    const InContext at_home(find_context_of(guard, producer.context(), consumer));
    PG_CHECK(aclrtStreamWaitEvent, consumer, event.get());
  }
}

// The array or buffer of the pool that holds an address which other code has been given.
std::shared_ptr<Block> pooled_block_at(const void* address) {
  auto block = block_at(address);
  const bool holds_it = block && reinterpret_cast<uintptr_t>(address) < block->range().end;
  return holds_it && !block->is_borrowed() ? block : nullptr;
}

// Virtual memory may consist of several mappings in a row.
size_t allocated_bytes(const ContextGuard&, std::byte* address, size_t wanted) {
  if (!acl.aclrtMemGetAddressRange) return wanted;
  size_t found = 0;
  while (found < wanted) {
    void* base;
    size_t size;
    if (!succeeded(acl.aclrtMemGetAddressRange(address + found, &base, &size))) break;
    const ptrdiff_t rest = static_cast<std::byte*>(base) + size - (address + found);
    if (rest <= 0) return std::max<size_t>(found, 1);
    found += rest;
  }
  return found;
}

}  // namespace

pg_status pg_dlpack_lend(const pg_view* view, bool versioned, void** managed) {
  return guarded(
      [&] { *managed = versioned ? static_cast<void*>(Versioned::of(*view)) : Legacy::of(*view); });
}

void pg_dlpack_destroy_capsule(void* object) {
  auto* capsule = static_cast<PyObject*>(object);
  for (const bool versioned : {false, true}) {
    const char* name = versioned ? "dltensor_versioned" : "dltensor";
    if (PyCapsule_IsValid(capsule, name))
      pg_dlpack_delete(PyCapsule_GetPointer(capsule, name), versioned);
  }
}

pg_status pg_dlpack_order(const pg_view* view, void* consumer) {
  return guarded([&] {
    const Access access = Access::of(*view, Mode::kRead);
    access.block->context().require_alive();
    std::unique_lock lock(state_mutex());
    access.require_unspoiled();
    const auto producers = access.block->obstacles(access.region, true);
    lock.unlock();
    for (const auto& producer : producers) {
      if (producer->handle() != consumer) hold_up(consumer, *producer);
    }
  });
}

void* pg_dlpack_own_base(void* managed, bool versioned) {
  const auto block = versioned ? Versioned::own_block(managed) : Legacy::own_block(managed);
  return block ? block->address() : nullptr;
}

pg_status pg_dlpack_own_block(void* managed, bool versioned, pg_handle* block) {
  return guarded([&] {
    *block = publish(versioned ? Versioned::own_block(managed) : Legacy::own_block(managed));
  });
}

void pg_dlpack_delete(void* managed, bool versioned) {
  versioned ? call_deleter<pg_dl_versioned>(managed) : call_deleter<pg_dl_legacy>(managed);
}

pg_status pg_dlpack_borrow(int device, void* base, size_t bytes, void* managed, bool versioned,
                           pg_handle* block) {
  return guarded([&] {
    // The pool must not hand out memory that has come back to us by its address.
    const auto pooled = pooled_block_at(base);
    const auto give_back = [managed, versioned, pooled] { pg_dlpack_delete(managed, versioned); };
    const auto borrowed = Block::borrow(Context::of(device), base, bytes, give_back);
    borrowed->holds_addresses = pooled && pooled->holds_addresses;
    *block = publish(borrowed);
  });
}

pg_status pg_pointer_extent(int device, void* address, size_t bytes, size_t* valid_bytes,
                            bool* is_pooled) {
  return guarded([&] {
    const auto pooled = pooled_block_at(address);
    *is_pooled = pooled != nullptr;
    *valid_bytes = pooled ? pooled->range().end - reinterpret_cast<uintptr_t>(address)
                          : allocated_bytes(ContextGuard(Context::of(device)),
                                            static_cast<std::byte*>(address), bytes);
  });
}

pg_status pg_note_address_table(pg_handle block) {
  return guarded([&] { find<Block>(block)->holds_addresses = true; });
}
