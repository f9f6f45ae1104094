// The macros with which host code defines the tiling data that it hands to a kernel.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Programs count on getting these from here, as they do with CANN.
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "securec.h"

namespace pyacl::host {

// Prints why, and copies nothing, if the data does not fit.
void save_tiling(void* buffer, size_t capacity, const void* data, size_t bytes);

}  // namespace pyacl::host

// The object has the layout that the kernel sees, so it is saved as it is.
#define BEGIN_TILING_DATA_DEF(Name)                                     \
  struct Name {                                                         \
    size_t GetDataSize() const { return sizeof(Name); }                 \
    void SaveToBuffer(void* buffer, size_t capacity) const {            \
      ::pyacl::host::save_tiling(buffer, capacity, this, sizeof(Name)); \
    }

#define TILING_DATA_FIELD_DEF(T, name)          \
  void set_##name(T value) { name##_ = value; } \
  T get_##name() const { return name##_; }      \
  T name##_{};

#define TILING_DATA_FIELD_DEF_ARR(T, count, name)                                          \
  void set_##name(const T* values) { __builtin_memmove(name##_, values, sizeof name##_); } \
  T* get_##name() { return name##_; }                                                      \
  T name##_[count]{};

#define TILING_DATA_FIELD_DEF_STRUCT(Struct, name) alignas(8) Struct name;

#define END_TILING_DATA_DEF \
  }                         \
  ;

// Only an operator project looks a class up by its operator's name.
#define REGISTER_TILING_DATA_CLASS(op, Name) static_assert(sizeof(Name) > 0);
