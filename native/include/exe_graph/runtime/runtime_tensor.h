// A tensor, as host functions see it.
#pragma once

#include "exe_graph/runtime/storage_format.h"

namespace gert {

using TensorAddress = void*;
using ConstTensorAddress = void* const;

enum TensorPlacement : int32_t {
  kOnDeviceHbm,
  kOnHost,
  kFollowing,
  kOnDeviceP2p,
  kTensorPlacementEnd
};

struct TensorPlacementUtils {
  static bool IsOnDeviceHbm(TensorPlacement place) { return place == kOnDeviceHbm; }
  static bool IsOnDeviceP2p(TensorPlacement place) { return place == kOnDeviceP2p; }
  static bool IsOnDevice(TensorPlacement place) {
    return IsOnDeviceHbm(place) || IsOnDeviceP2p(place);
  }
  static bool IsOnHostFollowing(TensorPlacement place) { return place == kFollowing; }
  static bool IsOnHostNotFollowing(TensorPlacement place) { return place == kOnHost; }
  static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
};

// It never owns its memory here, so a manager can only be null.
class TensorData {
 public:
  explicit TensorData(TensorAddress address = nullptr, std::nullptr_t = nullptr, size_t size = 0,
                      TensorPlacement placement = kTensorPlacementEnd)
      : address_(address), size_(size), placement_(placement) {}

  TensorAddress GetAddr() const { return address_; }
  size_t GetSize() const { return size_; }
  TensorPlacement GetPlacement() const { return placement_; }
  void SetSize(size_t size) { size_ = size; }
  void SetPlacement(TensorPlacement placement) { placement_ = placement; }
  ge::graphStatus SetAddr(const void* address, std::nullptr_t) {
    address_ = const_cast<void*>(address);
    return ge::GRAPH_SUCCESS;
  }

 private:
  TensorAddress address_;
  size_t size_;
  TensorPlacement placement_;
};

class Tensor : public pyacl::op::TypeAndFormat {
 public:
  Tensor() {}
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
      : shape_(shape) {
    type_ = type;
    format_ = format;
  }
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
         ge::DataType type, TensorAddress address, std::nullptr_t = nullptr)
      : Tensor(shape, format, type) {
    const auto size = static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), type));
    data_ = TensorData(address, nullptr, size, placement);
  }

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  StorageFormat& MutableFormat() { return format_; }

  // Only a value-dependent input has an address that the host can read.
  const void* GetAddr() const { return data_.GetAddr(); }
  void* GetAddr() { return data_.GetAddr(); }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <class T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }

  size_t GetSize() const { return data_.GetSize(); }
  TensorPlacement GetPlacement() const { return data_.GetPlacement(); }
  const TensorData& GetTensorData() const { return data_; }
  TensorData& MutableTensorData() { return data_; }
  void SetSize(size_t size) { data_.SetSize(size); }
  void SetPlacement(TensorPlacement placement) { data_.SetPlacement(placement); }
  void SetData(TensorData&& data) { data_ = data; }

 private:
  StorageShape shape_;
  TensorData data_;
};

}  // namespace gert
