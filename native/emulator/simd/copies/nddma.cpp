// The multi-dimensional copy of dav-3510.
#include <algorithm>
#include <cstring>

#include "simd/copies/transfer.h"

namespace pyacl::simd {
namespace {

class DimensionCopy {
 public:
  DimensionCopy(const Copy& copy, const NdDma& shape, bool pads_with_nearest)
      : copy_(copy), shape_(shape), size_(copy.element_bytes), is_nearest_(pads_with_nearest) {}

  void run() const {
    uint64_t elements = 1;
    for (int at = 0; at < kNdDmaDimensions; ++at) {
      require_in_range(copy_.api, "the size of a loop", shape_.sizes[at], 1, (1 << 20) - 1);
      require_in_range(copy_.api, "a source stride", shape_.src_strides[at], 0,
                       (int64_t{1} << 40) - 1);
      require_in_range(copy_.api, "a destination stride", shape_.dst_strides[at], 0, (1 << 20) - 1);
      elements *= padded_size(at);
    }
    if (size_ == 8 && (is_nearest_ || shape_.pad_value != 0)) {
      fault("%s: 64-bit elements can only be padded with the constant 0", copy_.api);
    }
    if (!copy_.dst) fault_on_operand(copy_.dst, copy_.api, "destination");
    require_no_interleaving();
    announce_copy(Op::kCopyDimensions, copy_, elements * size_);
    copy_from(kNdDmaDimensions - 1, static_cast<uint8_t*>(copy_.dst),
              static_cast<const uint8_t*>(copy_.src));
  }

 private:
  int64_t padded_size(int at) const {
    return int64_t{shape_.left[at]} + shape_.sizes[at] + shape_.right[at];
  }

  // The rule is for strides that rise from loop to loop.
  void require_no_interleaving() const {
    uint64_t extent = 1, previous = 0;
    int culprit = -1;
    for (int at = 0; at < kNdDmaDimensions; ++at) {
      if (padded_size(at) == 1) continue;
      const uint64_t stride = shape_.dst_strides[at];
      if (stride < previous) return;
      if (stride < extent && culprit < 0) culprit = at;
      extent += (padded_size(at) - 1) * stride;
      previous = stride;
    }
    if (culprit < 0) return;
    fault(
        "%s: with a destination stride of %lu, the turns of loop %d overlap or interleave. Make "
        "it cover the inner loops, padding included",
        copy_.api, shape_.dst_strides[culprit], culprit);
  }

  // A null source stands for the constant.
  void copy_from(int at, uint8_t* dst, const uint8_t* src) const {
    const int64_t size = shape_.sizes[at], left = shape_.left[at], turns = padded_size(at);
    const uint64_t src_step = shape_.src_strides[at] * size_;
    const uint64_t dst_step = shape_.dst_strides[at] * size_;
    const bool is_dense = src_step == size_ && dst_step == size_;
    for (int64_t turn = 0; turn < turns;) {
      const int64_t index = std::clamp<int64_t>(turn - left, 0, size - 1);
      const bool is_data = index == turn - left;
      const uint8_t* from = src && (is_data || is_nearest_) ? src + index * src_step : nullptr;
      const int64_t count = at == 0 && is_data && is_dense ? size : 1;
      if (at > 0) {
        copy_from(at - 1, dst + turn * dst_step, from);
      } else {
        write(dst + turn * dst_step, from, count * size_);
      }
      turn += count;
    }
  }

  void write(uint8_t* dst, const uint8_t* src, size_t bytes) const {
    announce_pieces(copy_, dst, bytes, src, src ? bytes : 0);
    if (src) {
      std::memcpy(dst, src, bytes);
      notify(&Observer::on_copied, dst, src, bytes);
    } else {
      repeat_element(dst, bytes, shape_.pad_value, size_);
      notify(&Observer::on_filled, dst, bytes, true);
    }
  }

  const Copy& copy_;
  const NdDma& shape_;
  const size_t size_;
  const bool is_nearest_;
};

}  // namespace

NdDma& nd_dma_registers() { return per_block<NdDma>(); }

void set_nd_dma_paddings(uint64_t counts) {
  NdDma& shape = nd_dma_registers();
  for (int at = 1; at < kNdDmaDimensions; ++at, counts >>= 16) {
    shape.left[at] = counts;
    shape.right[at] = counts >> 8;
  }
}

void copy_dimensions(const Copy& copy, const NdDma& shape, bool pads_with_nearest) {
  if (!copy.src) access(Space::kGm, Access::kRead, Pipe::kMte2, copy.src, 1, copy.api);
  DimensionCopy(copy, shape, pads_with_nearest).run();
}

void copy_dimensions(const Copy& copy, const NdDmaArrays& arrays, const void* pad_value) {
  NdDma shape{};
  std::fill_n(shape.sizes, kNdDmaDimensions, 1);
  for (int at = 0; at < arrays.dimensions; ++at) {
    shape.src_strides[at] = arrays.src_strides[at];
    shape.dst_strides[at] = arrays.dst_strides[at];
    shape.sizes[at] = arrays.sizes[at];
    shape.left[at] = arrays.common_left > UINT8_MAX ? arrays.left[at] : arrays.common_left;
    shape.right[at] = arrays.common_right > UINT8_MAX ? arrays.right[at] : arrays.common_right;
  }
  // Kernels that do not pad leave the value unset.
  const auto has_some = [](const uint8_t* counts) {
    return std::any_of(counts, counts + kNdDmaDimensions, [](uint8_t count) { return count > 0; });
  };
  if (pad_value && (has_some(shape.left) || has_some(shape.right))) {
    std::memcpy(&shape.pad_value, pad_value, copy.element_bytes);
  }
  copy_dimensions(copy, shape, !pad_value);
}

}  // namespace pyacl::simd
