// Sets of dtypes as constants, so that a template can choose its loops by them.
#pragma once

#include "ops/framework/rules.h"

namespace emu {

using DtypeSet = uint64_t;

template <class... Each>
constexpr DtypeSet set_of(Each... dtypes) {
  return ((DtypeSet{1} << dtypes) | ...);
}

constexpr DtypeSet kShortFloats = set_of(ACL_FLOAT, ACL_FLOAT16, ACL_BF16);
constexpr DtypeSet kFloats = kShortFloats | set_of(ACL_DOUBLE);
constexpr DtypeSet kComplexes = set_of(ACL_COMPLEX64, ACL_COMPLEX128);
constexpr DtypeSet kBools = set_of(ACL_BOOL);
constexpr DtypeSet kBytes = set_of(ACL_INT8, ACL_UINT8);
constexpr DtypeSet kLongIntegers = set_of(ACL_INT32, ACL_INT64);
// Most operators take these, and lack the next.
constexpr DtypeSet kIntegers = kBytes | set_of(ACL_INT16) | kLongIntegers;
constexpr DtypeSet kWideUnsigned = set_of(ACL_UINT16, ACL_UINT32, ACL_UINT64);
constexpr DtypeSet kReals = kFloats | kIntegers | kBools;

// No chip before A2 takes bfloat16, whatever the set says.
void check_dtype_in(DtypeSet choices, const Chip& chip, const char* name, aclDataType dtype);
inline void check_dtype_in(DtypeSet choices, const Chip& chip, const Argument& tensor) {
  check_dtype_in(choices, chip, tensor.name, tensor.layout().dtype);
}

}  // namespace emu
