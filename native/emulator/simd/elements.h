// From a Type to its C++ type, from an Op to its element function, and arithmetic on plain memory.
#pragma once

#include "pyacl/simd/runtime.h"
#include "simd/element_functions.h"

namespace pyacl::simd {

// Calls `function` with a value of that type, which the headers have made sure is not kOther.
template <class Function>
auto with_type(Type type, Function function) {
  switch (type) {
    case kInt8:
      return function(int8_t{});
    case kInt16:
      return function(int16_t{});
    case kInt32:
      return function(int32_t{});
    case kInt64:
      return function(int64_t{});
    case kUint8:
      return function(uint8_t{});
    case kUint16:
      return function(uint16_t{});
    case kUint32:
      return function(uint32_t{});
    case kUint64:
      return function(uint64_t{});
    case kHalf:
      return function(half{});
    case kBFloat16:
      return function(bfloat16_t{});
    case kFloat:
      return function(float{});
    case kOther:
      break;
  }
  fault("the element type %d is unknown", int{type});
}

inline size_t size_of(Type type) {
  return with_type(type, [](auto element) { return sizeof element; });
}

const char* name_of(Type type);

// A row of the instruction table and one of its types, as compile-time constants.
template <Op op, class Function, class T>
struct Instance {
  static constexpr Operands kOperands = instruction(op).operands;
  using ElementFunction = Function;
  using Element = T;
};

template <Op op, class Function, class Visit>
void with_instance_of(Type type, Visit visit) {
  with_type(type, [&](auto element) {
    using T = decltype(element);
    constexpr Instruction kRow = instruction(op);
    if constexpr (kRow.takes(2201, type_of<T>()) || kRow.takes(3510, type_of<T>())) {
      visit(Instance<op, Function, T>{});
    } else {
      fault("%s does not take %s", kRow.name, name_of(type));
    }
  });
}

// Calls `visit` with an Instance. A row without an element function fails to compile here.
template <class Visit>
void with_instance(Op op, Type type, Visit visit) {
#define PYACL_ROW(name, ...) \
  case Op::k##name:          \
    return with_instance_of<Op::k##name, element::name>(type, visit);
  switch (op) { PYACL_INSTRUCTIONS(PYACL_ROW) }
#undef PYACL_ROW
  fault("the instruction %d is unknown", static_cast<int>(op));
}

// Does the arithmetic alone: no checks, and no announcements.
void apply(const Operation& operation, size_t count);

}  // namespace pyacl::simd
