// How host code turns template arguments into a tiling key. _ascendc/template_keys.py undoes it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace pyacl::op {

struct KeyValue {
  template <class T>
  constexpr KeyValue(T given) : value(static_cast<uint64_t>(given)) {}

  uint64_t value;
};

// One template parameter. The first takes the key's lowest bits.
struct KeyField {
  const char* name;
  // Then the key holds the argument's place among the values, and not the argument.
  bool is_uint;
  unsigned bits;
  std::vector<KeyValue> declared;  // As written, so those of a UINT start with ASCENDC_TPL_UI_*.
};

// Logs the reason and returns INVALID_TILING_KEY if the arguments do not fit the fields.
uint64_t encode_key(const std::vector<KeyField>& fields, std::initializer_list<KeyValue> arguments);

}  // namespace pyacl::op
