#include "ops/framework/dtype_sets.h"

namespace emu {

void check_dtype_in(DtypeSet choices, const Chip& chip, const char* name, aclDataType dtype) {
  if (!chip.is_a2_or_later()) choices &= ~set_of(ACL_BF16);
  const auto is_supported = [&](aclDataType each) {
    return item_size(each) > 0 && (choices & set_of(each));
  };
  check_dtype_by(is_supported, chip, name, dtype);
}

}  // namespace emu
