// What the classes of register/tilingdata_base.h share.
#include "pyacl/op/log.h"
#include "register/tilingdata_base.h"

namespace pyacl::op {

void TilingBytes::CheckAlignAndGenPlaceHolder(const char* name, size_t alignment) {
  const size_t gap = alignment ? (alignment - data_size_ % alignment) % alignment : 0;
  if (gap) field_info_.push_back({"uint8_t", name, gap, nullptr, 0, "1", 'P', 1, data_size_, 0});
  data_size_ += gap;
}

size_t TilingBytes::pyacl_add_field(optiling::FieldInfo field, const char* gap) {
  CheckAlignAndGenPlaceHolder(gap, field.kind == 'S' ? 8 : field.element_bytes);
  field.offset = data_size_;
  field_info_.push_back(field);
  data_size_ += field.element_bytes * (*field.classType_ == '1' ? field.arrSize_ : 1);
  return field.offset;
}

size_t TilingBytes::pyacl_add_struct(const char* type, const char* name, const char* gap,
                                     TilingBytes& nested) {
  const size_t bytes = nested.data_size_;
  const ptrdiff_t distance = reinterpret_cast<char*>(&nested) - reinterpret_cast<char*>(this);
  return pyacl_add_field({"struct", name, 0, type, bytes, "2", 'S', bytes, 0, distance}, gap);
}

void TilingBytes::pyacl_finish(const char* name, const char* gap) {
  class_name_ = name;
  CheckAlignAndGenPlaceHolder(gap, 8);
}

void TilingBytes::InitData() {
  const std::shared_ptr<uint8_t[]> bytes(new uint8_t[data_size_]());
  SetDataPtr(bytes.get());
  own_bytes_ = bytes;
}

void TilingBytes::SetDataPtr(void* data) {
  own_bytes_.reset();
  data_ptr_ = static_cast<uint8_t*>(data);
  for (const optiling::FieldInfo& field : field_info_) {
    if (field.kind != 'S') continue;
    auto* const nested =
        reinterpret_cast<TilingBytes*>(reinterpret_cast<char*>(this) + field.distance);
    nested->SetDataPtr(data ? data_ptr_ + field.offset : nullptr);
  }
}

void save_tiling(const TilingBytes& data, void* buffer, size_t capacity) {
  if (!data.own_bytes_) {
    if (buffer == data.data_ptr_) return;
    refuse(
        "SaveToBuffer of %s copies nothing on CANN, since that object is a nested struct or has "
        "had SetDataPtr. Save the outermost object, or give SetDataPtr this buffer",
        data.class_name_);
  } else if (!buffer || capacity < data.data_size_) {
    refuse("SaveToBuffer: the buffer has %zu bytes, but the tiling data has %zu",
           buffer ? capacity : 0, data.data_size_);
  } else {
    std::memmove(buffer, data.data_ptr_, data.data_size_);
  }
}

}  // namespace pyacl::op
