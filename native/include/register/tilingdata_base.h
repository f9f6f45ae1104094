// The macros with which host code defines the tiling data that it hands to a kernel.
//
// A field is aligned to the size of its type and a nested struct to 8 bytes, and the size of the
// whole is a multiple of 8. Each gap is a field of zero bytes, whose name ends in "PH".
#pragma once

#include <stddef.h>
#include <stdint.h>

// Programs count on getting these from here, as they do with CANN.
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "graph/ascend_string.h"
#include "pyacl/op/host_registry.h"
#include "securec.h"

namespace optiling {

struct FieldInfo {
  // The type as it was written, or "struct".
  const char* dtype_;
  const char* name_;
  size_t arrSize_;
  const char* structType_;
  size_t structSize_;
  // "0" for a scalar, "1" for an array and "2" for a struct.
  const char* classType_;

  // The rest is not in CANN. The kind is NumPy's letter, 'S' for a struct or 'P' for padding.
  char kind;
  size_t element_bytes;
  size_t offset;
  // How far a nested struct's object lies from its parent's.
  ptrdiff_t distance;
};

}  // namespace optiling

namespace pyacl::op {

class TilingBytes;
void save_tiling(const TilingBytes& data, void* buffer, size_t capacity);

// A copy shares the bytes, as on CANN.
class TilingBytes {
 public:
  // Does nothing after SetDataPtr, which has put the bytes in their place already.
  void SaveToBuffer(void* buffer, size_t capacity) const { save_tiling(*this, buffer, capacity); }
  // From now on the setters write there. What they have written so far is lost.
  void SetDataPtr(void* data);
  void CheckAlignAndGenPlaceHolder(const char* name, size_t alignment);

  size_t GetDataSize() const { return data_size_; }
  const char* GetTilingClassName() const { return class_name_; }
  std::vector<optiling::FieldInfo> GetFieldInfo() const { return field_info_; }

 protected:
  template <class T>
  size_t pyacl_add(const char* type, const char* name, const char* gap, size_t count = 0,
                   const char* form = "0") {
    const char kind = std::is_same<T, bool>::value       ? 'b'
                      : std::is_floating_point<T>::value ? 'f'
                      : std::is_unsigned<T>::value       ? 'u'
                      : std::is_class<T>::value          ? 'V'
                                                         : 'i';
    return pyacl_add_field({type, name, count, nullptr, 0, form, kind, sizeof(T), 0, 0}, gap);
  }
  size_t pyacl_add_struct(const char* type, const char* name, const char* gap, TilingBytes& nested);
  // After the last field.
  void pyacl_finish(const char* name, const char* gap);
  void InitData();

  uint8_t* data_ptr_ = nullptr;

 private:
  friend void save_tiling(const TilingBytes& data, void* buffer, size_t capacity);

  size_t pyacl_add_field(optiling::FieldInfo field, const char* gap);

  size_t data_size_ = 0;
  const char* class_name_ = nullptr;
  std::vector<optiling::FieldInfo> field_info_;
  std::shared_ptr<void> own_bytes_;
};

}  // namespace pyacl::op

namespace optiling {

class TilingDef : public pyacl::op::TilingBytes {};

using TilingDataConstructor = std::shared_ptr<TilingDef> (*)();

// Knows the classes of the library that it is compiled into.
struct [[gnu::visibility("hidden")]] CTilingDataClassFactory {
  static CTilingDataClassFactory& GetInstance() {
    static CTilingDataClassFactory factory;
    return factory;
  }
  void RegisterTilingData(const char* name, TilingDataConstructor create) {
    pyacl::op::add_tiling_class(&pyacl::op::this_library, name, create);
  }
  std::shared_ptr<TilingDef> CreateTilingDataInstance(const char* name) {
    const auto create = pyacl::op::find_tiling_class(&pyacl::op::this_library, name);
    return create ? create() : nullptr;
  }
};

}  // namespace optiling

// The initialisers of the members lay the fields out, before a constructor's body runs.
#define BEGIN_TILING_DATA_DEF(Name)           \
  class Name : public ::optiling::TilingDef { \
   public:                                    \
    Name() : Name(nullptr) { InitData(); }    \
    explicit Name(void* data) {               \
      pyacl_finish(#Name, #Name "PH");        \
      if (data) SetDataPtr(data);             \
    }

#define TILING_DATA_FIELD_DEF(T, name)                                 \
 private:                                                              \
  T name##_{};                                                         \
  size_t name##_offset_ = pyacl_add<T>(#T, #name, #name "PH");         \
                                                                       \
 public:                                                               \
  T get_##name() const { return name##_; }                             \
  void set_##name(T pyacl_value) {                                     \
    name##_ = pyacl_value;                                             \
    __builtin_memcpy(data_ptr_ + name##_offset_, &name##_, sizeof(T)); \
  }

#define TILING_DATA_FIELD_DEF_ARR(T, count, name)                                    \
 private:                                                                            \
  size_t name##_offset_ = pyacl_add<T>(#T, #name, #name "PH", count, "1");           \
                                                                                     \
 public:                                                                             \
  T* get_##name() const { return reinterpret_cast<T*>(data_ptr_ + name##_offset_); } \
  void set_##name(const T* pyacl_values) {                                           \
    __builtin_memmove(get_##name(), pyacl_values, sizeof(T) * (count));              \
  }

#define TILING_DATA_FIELD_DEF_STRUCT(Struct, name) \
 public:                                           \
  Struct name{nullptr};                            \
  size_t name##_offset_ = pyacl_add_struct(#Struct, #name, #name "PH", name);

#define END_TILING_DATA_DEF \
  }                         \
  ;

// `op` is an operator's type, that with "_" and a tiling key, or a nested struct's name with "Op".
#define REGISTER_TILING_DATA_CLASS(op, Name)                                                     \
  [[maybe_unused]] static const bool pyacl_tiling_class_##op##Name =                             \
      (::optiling::CTilingDataClassFactory::GetInstance().RegisterTilingData(                    \
           #op,                                                                                  \
           []() -> std::shared_ptr<::optiling::TilingDef> { return std::make_shared<Name>(); }), \
       true);
