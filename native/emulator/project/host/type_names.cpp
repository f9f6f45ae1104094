// The names that graph/types.h gives to element types and formats.
#include <iterator>

#include "graph/types.h"

namespace pyacl::op {

const char* data_type_name(int type) noexcept {
  if (type == ge::DT_BF16) return "DT_BFLOAT16";
#define PYACL_ROW(name, value, size) \
  if (type == value) return "DT_" #name;
  PYACL_GE_DATA_TYPES(PYACL_ROW)
#undef PYACL_ROW
  return "UNDEFINED";
}

const char* format_name(int format) noexcept {
#define PYACL_ROW(name) #name,
  static constexpr const char* kNames[] = {PYACL_GE_FORMATS(PYACL_ROW)};
#undef PYACL_ROW
  if (format == ge::FORMAT_RESERVED) return "FORMAT_RESERVED";
  return static_cast<size_t>(format) < std::size(kNames) ? kNames[format] : "RESERVED";
}

}  // namespace pyacl::op
