// The objects behind aclTensor and its relatives, and the table that tells live ones from stale.
#pragma once

#include <mutex>

#include "aclnn/acl_meta.h"
#include "check/hooks.h"
#include "device/error.h"
#include "device/handles.h"
#include "ops/framework/layout.h"

namespace emu {

// `Handle` is the opaque C type, which keeps the kinds apart.
template <class Handle>
struct Descriptor;

template <>
struct Descriptor<aclTensor> {
  static constexpr const char* kName = "aclTensor";
  Layout layout;
  void* data = nullptr;
};

template <>
struct Descriptor<aclScalar> {
  static constexpr const char* kName = "aclScalar";
  aclDataType dtype;
  std::byte value[16];
};

template <>
struct Descriptor<aclIntArray> {
  static constexpr const char* kName = "aclIntArray";
  std::vector<int64_t> items;
};

template <>
struct Descriptor<aclFloatArray> {
  static constexpr const char* kName = "aclFloatArray";
  std::vector<float> items;
};

template <>
struct Descriptor<aclBoolArray> {
  static constexpr const char* kName = "aclBoolArray";
  std::vector<bool> items;
};

template <>
struct Descriptor<aclTensorList> {
  static constexpr const char* kName = "aclTensorList";
  std::vector<const aclTensor*> items;
};

template <>
struct Descriptor<aclScalarList> {
  static constexpr const char* kName = "aclScalarList";
  std::vector<const aclScalar*> items;
};

using Tensor = Descriptor<aclTensor>;

template <class Handle>
class Registry {
 public:
  using Object = Descriptor<Handle>;

  Handle* add(Object object) {
    auto shared = std::make_shared<Object>(std::move(object));
    const std::lock_guard lock(mutex_);
    void* handle = table_.add(std::move(shared));
    if (check::is_on()) check::created(handle, Object::kName);
    return static_cast<Handle*>(handle);
  }

  std::shared_ptr<Object> find(const Handle* handle) {
    const std::lock_guard lock(mutex_);
    return table_.find(handle);
  }

  // `what` names the argument in the error for a null or stale handle.
  std::shared_ptr<Object> get(const Handle* handle, const char* what) {
    if (!handle) fail(ACLNN_ERR_PARAM_NULLPTR, what, " is NULL; it must be an ", Object::kName);
    if (auto object = find(handle)) return object;
    fail_stale(what);
  }

  void remove(const Handle* handle, const char* what) {
    const std::lock_guard lock(mutex_);
    if (handle && !table_.erase(handle)) fail_stale(what);
    if (check::is_on()) check::destroyed(handle);
  }

  size_t size() {
    const std::lock_guard lock(mutex_);
    return table_.size();
  }

 private:
  [[noreturn]] static void fail_stale(const char* what) {
    fail(ACLNN_ERR_PARAM_INVALID, what, " is not a live ", Object::kName,
         ": it was freed already, or never was one. Stage two frees a one-shot executor, and "
         "destroying a list destroys its members");
  }

  std::mutex mutex_;
  HandleTable<Object> table_;
};

template <class Handle>
Registry<Handle>& registry() {
  return immortal<Registry<Handle>>();
}

}  // namespace emu
