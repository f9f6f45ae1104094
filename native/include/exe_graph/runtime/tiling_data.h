// The bytes that a tiling function hands to its kernel.
#pragma once

#include <cstring>
#include <type_traits>

#include "exe_graph/runtime/runtime_attrs.h"
#include "pyacl/op/log.h"

namespace gert {

class TilingData {
 public:
  TilingData(size_t capacity, void* data) { Init(capacity, data); }
  TilingData(const TilingData&) = delete;
  TilingData& operator=(const TilingData&) = delete;

  static ge::graphStatus CalcTotalSize(size_t capacity, size_t& bytes) {
    const bool overflows = ge::AddOverflow(capacity, sizeof(TilingData), bytes);
    return overflows ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
  }
  // The object, followed by its bytes.
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity) {
    size_t bytes;
    if (CalcTotalSize(capacity, bytes) != ge::GRAPH_SUCCESS) return nullptr;
    std::unique_ptr<uint8_t[]> memory(new (std::nothrow) uint8_t[bytes]());
    if (memory) new (memory.get()) TilingData(capacity, memory.get() + sizeof(TilingData));
    return memory;
  }
  void Init(size_t capacity, void* data) {
    capacity_ = capacity;
    size_ = 0;
    data_ = data;
  }

  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) {
    size_ = size;
    if (size > largest_size_) largest_size_ = size;
  }
  void* GetData() { return data_; }
  const void* GetData() const { return data_; }

  // Adds bytes at the end and returns their address, or null if they do not fit.
  void* Expand(size_t bytes) {
    if (size_ > capacity_ || bytes > capacity_ - size_) {
      pyacl::op::refuse("it added %zu bytes to %zu of tiling data, whose capacity is %zu", bytes,
                        size_, capacity_);
      return nullptr;
    }
    SetDataSize(size_ + bytes);
    return static_cast<char*>(data_) + size_ - bytes;
  }

  template <class T, std::enable_if_t<std::is_standard_layout<T>::value, int> = 0>
  ge::graphStatus Append(const T* values, size_t count) {
    size_t bytes;
    if (ge::MulOverflow(count, sizeof(T), bytes)) return ge::GRAPH_MUL_OVERFLOW;
    void* const end = Expand(bytes);
    if (end && bytes) std::memcpy(end, values, bytes);
    return end ? ge::GRAPH_SUCCESS : ge::GRAPH_ADD_OVERFLOW;
  }
  template <class T, std::enable_if_t<std::is_standard_layout<T>::value, int> = 0>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1) == ge::GRAPH_SUCCESS ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }

 private:
  friend size_t largest_size_of(const TilingData& data) { return data.largest_size_; }

  size_t capacity_;
  size_t size_;
  size_t largest_size_ = 0;
  void* data_;
};

template <class T>
TilingData& operator<<(TilingData& data, const T& value) {
  data.Append(value);
  return data;
}

}  // namespace gert
