// An operator's attributes, in the order of its definition.
#pragma once

#include "exe_graph/runtime/continuous_vector.h"
#include "exe_graph/runtime/runtime_tensor.h"

namespace pyacl::op {

// An array of the emulator's, which gives null for an index past its end.
template <class T>
struct Items {
  T* first = nullptr;
  size_t count = 0;

  T* at(size_t index) const { return index < count ? first + index : nullptr; }
};

}  // namespace pyacl::op

namespace gert {

class RuntimeAttrs {
 public:
  explicit RuntimeAttrs(pyacl::op::Items<const void*> values) : values_(values) {}
  RuntimeAttrs(const RuntimeAttrs&) = delete;
  RuntimeAttrs& operator=(const RuntimeAttrs&) = delete;

  size_t GetAttrNum() const { return values_.count; }

  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < values_.count ? static_cast<const T*>(values_.first[index]) : nullptr;
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const Tensor* GetTensor(size_t index) const { return GetAttrPointer<Tensor>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }
  const ContinuousVectorVector* GetListListFloat(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

 private:
  pyacl::op::Items<const void*> values_;
};

}  // namespace gert
