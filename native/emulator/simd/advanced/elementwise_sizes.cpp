#include <algorithm>

#include "pyacl/tiling/elementwise.h"
#include "simd/advanced/host.h"

namespace pyacl::host {

void GetSigmoidMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool, uint32_t& maxValue,
                             uint32_t& minValue) {
  const int64_t count = srcShape.GetShapeSize();
  if (!expect(count > 0, __func__, "srcShape has %ld elements, but needs at least 1", count))
    return;
  minValue = 256;
  maxValue = std::max<uint32_t>(count * typeSize, minValue);
}

}  // namespace pyacl::host
