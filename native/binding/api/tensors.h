// The memory of torch's tensors, for as long as a call uses it.
#pragma once

#include <vector>

#include "core.h"

namespace pg {

struct Storage {
  void* start;
  size_t bytes;
  void* object;
  void (*release)(void* object);
};

// A part of the storage, which is released once the block is gone and torch may reuse the memory.
// After a failure it is not.
pg_status borrow_tensor(int device, void* base, size_t bytes, const Storage& storage,
                        pg_handle& block) noexcept;

// Call these around the work of a call, with torch's current stream. Work on any other stream then
// comes after what that one holds, and before what it gets later.
pg_status begin_tensor_use(pg_handle stream, const std::vector<const pg_view*>& views) noexcept;
pg_status end_tensor_use(pg_handle stream, const std::vector<const pg_view*>& views) noexcept;

// Whether no other stream has used them since, so that the end needs no call.
bool is_awaited_by_torch(const std::vector<const pg_view*>& views) noexcept;

// Whether an operator or a copy has written its block. A user's kernel does not say.
bool has_result(const pg_view& view) noexcept;

// Calls torch_npu's get_npu_format on the tensor with this TensorImpl. Undefined if that throws.
int npu_format(void* function, void* tensor) noexcept;

}  // namespace pg
