// The shapes and strides that host functions see.
#pragma once

// Projects count on getting these from here, as they do with CANN.
#include <array>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "utils/extern_math_util.h"

namespace pyacl::op {

// What a shape and its strides share: a number for each dimension.
template <class Derived>
class Dimensions {
 public:
  static constexpr size_t kMaxDimNum = 25;

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  const int64_t& operator[](size_t index) const { return values_[index]; }
  int64_t& operator[](size_t index) { return values_[index]; }

  friend bool operator==(const Derived& left, const Derived& right) {
    return left.rank_ == right.rank_ &&
           std::memcmp(left.values_, right.values_, left.rank_ * sizeof(int64_t)) == 0;
  }
  friend bool operator!=(const Derived& left, const Derived& right) { return !(left == right); }

 protected:
  static constexpr int64_t kInvalid = std::numeric_limits<int64_t>::min();

  void assign(std::initializer_list<int64_t> values) {
    if (values.size() > kMaxDimNum) return;
    for (const int64_t value : values) append(value);
  }
  int64_t get(size_t index) const { return index < kMaxDimNum ? values_[index] : kInvalid; }
  void set(size_t index, int64_t value) {
    if (index >= kMaxDimNum) return;
    values_[index] = value;
    if (rank_ < index) rank_ = index;  // As on CANN, the rank stops short of this dimension.
  }
  Derived& append(int64_t value) {
    if (rank_ < kMaxDimNum) values_[rank_++] = value;
    return static_cast<Derived&>(*this);
  }

 private:
  size_t rank_ = 0;
  int64_t values_[kMaxDimNum] = {};
};

}  // namespace pyacl::op

namespace gert {

struct Shape : pyacl::op::Dimensions<Shape> {
  static constexpr int64_t kInvalidDimValue = kInvalid;

  Shape() {}
  Shape(const std::initializer_list<int64_t>& dims) { assign(dims); }

  int64_t GetDim(size_t index) const { return get(index); }
  void SetDim(size_t index, int64_t dim) { set(index, dim); }
  Shape& AppendDim(int64_t dim) { return append(dim); }
  bool IsScalar() const { return GetDimNum() == 0; }
  void SetScalar() { SetDimNum(0); }

  // The number of elements, which is 1 for a scalar.
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t i = 0; i < GetDimNum(); ++i) {
      if (ge::MulOverflow(size, get(i), size)) return kInvalidDimValue;
    }
    return size;
  }
};

struct Stride : pyacl::op::Dimensions<Stride> {
  static constexpr int64_t kInvalidStrideValue = kInvalid;

  Stride() {}
  Stride(const std::initializer_list<int64_t>& strides) { assign(strides); }

  int64_t GetStride(size_t index) const { return get(index); }
  void SetStride(size_t index, int64_t stride) { set(index, stride); }
  Stride& AppendStride(int64_t stride) { return append(stride); }
};

// The shape that the user means, and the one that the format gives it in memory.
struct StorageShape {
  StorageShape() {}
  StorageShape(const std::initializer_list<int64_t>& origin,
               const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

// The least and the greatest of something. It owns neither.
template <class T>
class Range {
 public:
  Range() = default;
  Range(T* min, T* max) : min_(min), max_(max) {}
  explicit Range(T* both) : Range(both, both) {}

  const T* GetMin() const { return min_; }
  const T* GetMax() const { return max_; }
  T* GetMin() { return min_; }
  T* GetMax() { return max_; }
  void SetMin(T* min) { min_ = min; }
  void SetMax(T* max) { max_ = max; }

  bool operator==(const Range& other) const {
    const auto same = [](const T* a, const T* b) { return a == b || (a && b && *a == *b); };
    return same(min_, other.min_) && same(max_, other.max_);
  }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

}  // namespace gert
