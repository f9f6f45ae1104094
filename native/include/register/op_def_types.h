// The enums and the scalar that an operator's definition is written with.
#pragma once

#include <stdint.h>

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class DependScope : uint32_t { ALL, TILING, INVALID_SCOPE };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE, INVALID_TYPE };
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };
enum class InitValueType : uint32_t { INIT_VALUE_UINT64_T, INIT_VALUE_DEFAULT = UINT32_MAX };

// clang-format off
enum class AttrDataType {
  ATTR_DT_BOOL, ATTR_DT_FLOAT, ATTR_DT_INT, ATTR_DT_STR, ATTR_DT_LIST_BOOL, ATTR_DT_LIST_FLOAT,
  ATTR_DT_LIST_INT, ATTR_DT_LIST_LIST_INT, ATTR_DT_MAX
};
enum class CommentSection : uint32_t {
  CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT, SECTION_MAX
};
enum class ScalarType : uint32_t {
  UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16,
  INVALID_DTYPE = UINT32_MAX
};
// clang-format on

union ScalarNum {
  uint64_t value_u64 = 0;
  int64_t value_i64;
  float value_f32;

  ScalarNum() {}
  explicit ScalarNum(uint64_t value) { value_u64 = value; }
  explicit ScalarNum(int64_t value) { value_i64 = value; }
  explicit ScalarNum(float value) { value_f32 = value; }
};
using InitValueNum = ScalarNum;

// Holds value_f32 for the two float types, and else all 64 bits of an integer.
struct ScalarVar {
  ScalarType scalar_type = ScalarType::INVALID_DTYPE;
  ScalarNum scalar_num;

  ScalarVar() {}
  ScalarVar(ScalarType type, uint64_t value) { set(type, value); }
  ScalarVar(ScalarType type, int64_t value) { set(type, value); }
  ScalarVar(ScalarType type, unsigned value) { set(type, value); }
  ScalarVar(ScalarType type, int value) { set(type, value); }
  ScalarVar(ScalarType type, float value) { set(type, value); }
  ScalarVar(ScalarType type, double value) { set(type, value); }

  bool operator==(const ScalarVar& other) const {
    return scalar_type == other.scalar_type && scalar_num.value_u64 == other.scalar_num.value_u64;
  }

 private:
  template <class T>
  void set(ScalarType type, T value) {
    scalar_type = type;
    if (type == ScalarType::FLOAT32 || type == ScalarType::FLOAT16) {
      scalar_num.value_f32 = static_cast<float>(value);
    } else {
      scalar_num.value_i64 = static_cast<int64_t>(value);
    }
  }
};

}  // namespace ops
