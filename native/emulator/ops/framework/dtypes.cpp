#include "ops/framework/dtypes.h"

#include "ops/framework/element_types.h"

namespace emu {
namespace {

struct DtypeInfo {
  const char* name;
  size_t size;
};

DtypeInfo info(aclDataType dtype) {
#define NUMBER(dtype, name, Type, kind) \
  case dtype:                           \
    return {name, sizeof(Type)};
#define STORED(dtype, name, bytes) \
  case dtype:                      \
    return {name, bytes};
#define UNSIZED(dtype) \
  case dtype:          \
    break;
  switch (dtype) { EMU_DTYPES(NUMBER, STORED, UNSIZED) }
#undef NUMBER
#undef STORED
#undef UNSIZED
  return {"an unknown or sub-byte type", 0};
}

}  // namespace

size_t item_size(aclDataType dtype) { return info(dtype).size; }

const char* dtype_name(aclDataType dtype) { return info(dtype).name; }

std::vector<aclDataType> known_dtypes() {
#define SIZED(dtype, ...) dtype,
  return {EMU_DTYPES(SIZED, SIZED, EMU_SKIP_DTYPE)};
#undef SIZED
}

}  // namespace emu
