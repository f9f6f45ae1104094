// Lists whose elements follow them in memory: list attributes, and the sizes of workspaces.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "ge_common/api_error_codes.h"
#include "securec.h"
#include "utils/extern_math_util.h"

namespace gert {

class ContinuousVector {
 public:
  template <class T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity, size_t& bytes) {
    if (ge::MulOverflow(capacity, sizeof(T), bytes)) return nullptr;
    if (ge::AddOverflow(bytes, sizeof(ContinuousVector), bytes)) return nullptr;
    std::unique_ptr<uint8_t[]> memory(new (std::nothrow) uint8_t[bytes]());
    if (memory) (new (memory.get()) ContinuousVector)->Init(capacity);
    return memory;
  }
  template <class T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    size_t bytes;
    return Create<T>(capacity, bytes);
  }

  void Init(size_t capacity) {
    capacity_ = capacity;
    size_ = 0;
  }
  size_t GetCapacity() const { return capacity_; }
  size_t GetSize() const { return size_; }
  ge::graphStatus SetSize(size_t size) {
    if (size > capacity_) return ge::GRAPH_PARAM_OUT_OF_RANGE;
    size_ = size;
    return ge::GRAPH_SUCCESS;
  }
  const void* GetData() const { return this + 1; }
  void* MutableData() { return this + 1; }

 private:
  size_t capacity_;
  size_t size_;
};

template <class T>
class TypedContinuousVector : private ContinuousVector {
 public:
  using ContinuousVector::GetCapacity;
  using ContinuousVector::GetSize;
  using ContinuousVector::SetSize;

  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

// A list of the addresses of lists. No generated API can take such an attribute.
class ContinuousVectorVector : private ContinuousVector {
 public:
  using ContinuousVector::GetSize;

  const ContinuousVector* Get(size_t index) const {
    if (index >= GetSize()) return nullptr;
    return static_cast<const ContinuousVector* const*>(GetData())[index];
  }
};

}  // namespace gert
