// The formats of a tensor.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace gert {

// Where dimensions of 1 go, to bring a shape to the rank of its format.
class ExpandDimsType {
 public:
  using AxisIndex = uint64_t;
  static constexpr size_t kMaxExpandSize = 56;

  ExpandDimsType() {}
  // As in "1001", where each 1 is a new dimension.
  explicit ExpandDimsType(const char* digits) {
    if (!digits || std::strlen(digits) > kMaxExpandSize) return;
    for (; digits[rank_]; ++rank_) {
      if (digits[rank_] == '1') SetExpandIndex(rank_);
    }
  }
  // The highest byte is the rank, and the lowest has a bit for each new dimension.
  explicit ExpandDimsType(int64_t packed) : rank_(static_cast<uint64_t>(packed) >> kMaxExpandSize) {
    if (rank_ <= kMaxExpandSize) added_ = static_cast<uint8_t>(packed);
  }

  AxisIndex GetFullSize() const { return rank_; }
  void SetExpandIndex(AxisIndex axis) { added_ |= uint64_t{1} << axis; }
  bool IsExpandIndex(AxisIndex axis) const { return added_ >> axis & 1; }
  bool operator==(const ExpandDimsType& other) const {
    return rank_ == other.rank_ && added_ == other.added_;
  }

  ge::graphStatus Expand(const Shape& shape, Shape& expanded) const {
    Shape result;
    size_t taken = 0;
    for (size_t axis = 0; axis < rank_ && shape.GetDimNum() != rank_; ++axis) {
      if (!IsExpandIndex(axis) && taken == shape.GetDimNum()) return ge::GRAPH_FAILED;
      result.AppendDim(IsExpandIndex(axis) ? 1 : shape[taken++]);
    }
    while (taken < shape.GetDimNum()) result.AppendDim(shape[taken++]);
    expanded = result;
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus Expand(Shape& shape) const { return Expand(shape, shape); }

 private:
  uint64_t rank_ = 0;
  uint64_t added_ = 0;
};

struct StorageFormat {
  StorageFormat() {}
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& expansion)
      : origin_(origin), storage_(storage), expansion_(expansion) {}

  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }
  ExpandDimsType GetExpandDimsType() const { return expansion_; }
  ExpandDimsType& MutableExpandDimsType() { return expansion_; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }
  void SetExpandDimsType(const ExpandDimsType& expansion) { expansion_ = expansion; }

  bool operator==(const StorageFormat& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_ && expansion_ == other.expansion_;
  }
  bool operator!=(const StorageFormat& other) const { return !(*this == other); }

 private:
  ge::Format origin_ = ge::FORMAT_ND;
  ge::Format storage_ = ge::FORMAT_ND;
  ExpandDimsType expansion_;
};

}  // namespace gert

namespace pyacl::op {

// What a tensor and its description share.
class TypeAndFormat {
 public:
  ge::DataType GetDataType() const { return type_; }
  const gert::StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  gert::ExpandDimsType GetExpandDimsType() const { return format_.GetExpandDimsType(); }

  void SetDataType(ge::DataType type) { type_ = type; }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
  void SetExpandDimsType(const gert::ExpandDimsType& type) { format_.SetExpandDimsType(type); }

 protected:
  ge::DataType type_ = ge::DT_UNDEFINED;
  gert::StorageFormat format_;
};

}  // namespace pyacl::op
