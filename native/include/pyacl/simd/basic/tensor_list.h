// ListTensorDesc: several tensors and their shapes behind one pointer.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/system.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shapePtr) { shape_ = shapePtr; }
  uint64_t GetDim() const { return dims_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t offset) const {
    if (offset >= dims_) {
      pyacl::fault("GetShape: the offset is %u, but the tensor has %u dimensions", offset, dims_);
    }
    return shape_[offset];
  }
  T* GetDataPtr() const { return data_; }
  // As on a device, its GetSize() counts bytes.
  GlobalTensor<T> GetDataObj() const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, elements_ * sizeof(T));
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  T* data_ = nullptr;
  uint64_t* shape_ = nullptr;
  uint64_t elements_ = 0;
  uint32_t dims_ = 0;
  uint32_t index_ = 0;
};

class ListTensorDesc {
 public:
  ListTensorDesc() {}
  ListTensorDesc(void* data, uint32_t length = ~0u, uint32_t shapeSize = ~0u) {
    Init(data, length, shapeSize);
  }
  void Init(void* data, uint32_t length = ~0u, uint32_t shapeSize = ~0u) {
    list_ = pyacl::simd::read_tensor_list(data, length, shapeSize);
  }

  uint32_t GetSize() const { return pyacl::simd::listed_count(list_); }
  template <class T>
  T* GetDataPtr(uint32_t index) const {
    return static_cast<T*>(pyacl::simd::listed_data(list_, index));
  }
  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    desc.data_ = GetDataPtr<T>(index);
    desc.elements_ = pyacl::simd::read_listed_shape(list_, index, desc.shape_);
    desc.dims_ = list_.dims;
    desc.index_ = index;
  }

 private:
  pyacl::simd::TensorList list_{};
};

}  // namespace AscendC
