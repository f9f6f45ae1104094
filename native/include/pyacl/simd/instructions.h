// The table of vector instructions. The C++, C and register APIs take their element types from it,
// and the library, its observers and the docs read it. The rows are in table/.
//
// A row has the instruction's name, its Operands, a column for each Api, and then the remaining
// members of Instruction. A column is `none`, or `as(function, types on dav-2201, on dav-3510)`.
#pragma once

#include "pyacl/simd/operands.h"
#include "pyacl/simd/table/advanced.h"
#include "pyacl/simd/table/conversion.h"
#include "pyacl/simd/table/copies.h"
#include "pyacl/simd/table/elementwise.h"
#include "pyacl/simd/table/reduction.h"
#include "pyacl/simd/table/registers.h"

#define PYACL_INSTRUCTIONS(ROW) \
  PYACL_ELEMENTWISE(ROW)        \
  PYACL_CONVERSIONS(ROW)        \
  PYACL_REDUCTIONS(ROW)         \
  PYACL_REGISTER_MOVES(ROW)     \
  PYACL_COPIES(ROW)             \
  PYACL_ADVANCED(ROW)

// For a column: gives DECLARE(function, op) for `as(function, ...)`, and nothing for `none`.
#define PYACL_IF_NAMED(column, DECLARE, op) PYACL_CHOOSE(column, DECLARE, op)
#define PYACL_CHOOSE(IF, name, DECLARE, op) IF(DECLARE, name, op)
#define PYACL_NAME_as(name, ...) PYACL_DECLARE, name
#define PYACL_NAME_none PYACL_LEAVE_OUT, none
#define PYACL_DECLARE(DECLARE, name, op) DECLARE(name, op)
#define PYACL_LEAVE_OUT(DECLARE, name, op)

namespace pyacl::simd {

// The C++ API on tensors, the C API on pointers to UB, and both on registers.
enum class Api : uint8_t { kTensor, kPointer, kReg, kCReg };

// What an instruction takes besides its destination. The element-wise kinds have their functions
// declared from the row.
enum class Operands : uint8_t {
  kUnary,       // One source.
  kBinary,      // Two sources.
  kWithScalar,  // A source and a scalar.
  kFill,        // A scalar.
  kOther,       // Its functions are written out.
};

// Elements per cycle on dav-2201, from the appendix on the theoretical performance of vector
// instructions in the Ascend C API reference. 0 where that has no one figure.
struct Throughput {
  uint16_t of_16_bits;
  uint16_t of_32_bits;
};

struct ApiFunction {
  const char* name;  // Null if that API lacks the instruction.
  int types_on_2201;
  int types_on_3510;
};

struct Instruction {
  constexpr bool takes(Api api, int arch, Type type) const {
    const ApiFunction& function = functions[static_cast<int>(api)];
    return type & (arch == 3510 ? function.types_on_3510 : function.types_on_2201);
  }
  // In any API, on any chip.
  constexpr int types() const {
    int all = 0;
    for (const ApiFunction& each : functions) all |= each.types_on_2201 | each.types_on_3510;
    return all;
  }

  const char* name;
  Operands operands;
  ApiFunction functions[4];
  int count_only_types;  // These have no form with a mask and repeats.
  Pipe pipe;
  Throughput throughput;
};

#define PYACL_ROW(name, ...) k##name,
enum class Op : uint16_t { PYACL_INSTRUCTIONS(PYACL_ROW) };
#undef PYACL_ROW

#define PYACL_FUNCTION_as(name, on_2201, on_3510) {#name, on_2201, on_3510}
#define PYACL_FUNCTION_none \
  {                         \
  }
#define PYACL_ROW(name, operands, tensor, pointer, reg, c_reg, ...)          \
  {#name,                                                                    \
   Operands::k##operands,                                                    \
   {PYACL_FUNCTION_##tensor, PYACL_FUNCTION_##pointer, PYACL_FUNCTION_##reg, \
    PYACL_FUNCTION_##c_reg},                                                 \
   __VA_ARGS__},
inline constexpr Instruction kInstructions[] = {PYACL_INSTRUCTIONS(PYACL_ROW)};
#undef PYACL_ROW
#undef PYACL_FUNCTION_none
#undef PYACL_FUNCTION_as

constexpr const Instruction& instruction(Op op) { return kInstructions[static_cast<int>(op)]; }

}  // namespace pyacl::simd

// In a template of an API. `api` is kTensor, kPointer, kReg or kCReg.
#define PYACL_REQUIRE_TYPE(function, api, op, T)                                  \
  static_assert(                                                                  \
      pyacl::simd::instruction(pyacl::simd::Op::op)                               \
          .takes(pyacl::simd::Api::api, __NPU_ARCH__, pyacl::simd::type_of<T>()), \
      #function                                                                   \
      " does not take this element type on this architecture: Cast to one that it takes")
