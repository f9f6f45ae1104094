// From an Op to its element function, and arithmetic on plain memory.
#pragma once

#include "pyacl/simd/instructions.h"
#include "simd/elements.h"
#include "simd/elementwise/element_functions.h"

namespace pyacl::simd {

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
    if constexpr ((kRow.types() & type_of<T>()) != 0) {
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
  switch (op) {
    PYACL_ELEMENTWISE(PYACL_ROW)
    default:
      break;
  }
#undef PYACL_ROW
  fault("the instruction %d is not element-wise", static_cast<int>(op));
}

// Does the arithmetic alone: no checks, and no announcements.
void apply(const Operation& operation, size_t count);

}  // namespace pyacl::simd
