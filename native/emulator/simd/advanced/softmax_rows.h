// The rows of a matrix that the SoftMax family works on, in the ND or the NZ format.
#pragma once

#include <algorithm>

#include "pyacl/simd/runtime/softmax.h"
#include "simd/advanced/arguments.h"

namespace pyacl::simd {

class SoftmaxRows {
 public:
  // Faults on a shape that the function does not take, and announces the instruction.
  explicit SoftmaxRows(const SoftmaxMatrix& matrix);

  size_t index(size_t row, size_t column) const {
    return is_nz_ ? (column / kFractal * m + row) * kFractal + column % kFractal : row * k + column;
  }

  // A statistic has a block for each row, or one element if it is packed.
  size_t width_of(const Argument& statistic) const {
    return is_packed || !statistic.type ? 1 : kBlockBytes / size_of(statistic.type);
  }
  Range statistic_range(const Argument& statistic, size_t row) const {
    return range_of(statistic, row * width_of(statistic), width_of(statistic));
  }
  float get(const Argument& statistic, size_t row) const {
    return get_float(statistic, row * width_of(statistic));
  }
  void set(const Argument& statistic, size_t row, float value) const;

  Range use_matrix(Access kind, const Argument& x, const char* role) const {
    return use_tensor(kind, api, x, size_t{m} * k, role);
  }
  Range use_statistic(Access kind, const Argument& x, const char* role) const {
    return use_tensor(kind, api, x, rows * width_of(x), role);
  }

  // Calls visit(range) for each contiguous piece of the columns from `first` to `end`.
  template <class Visit>
  void for_each_piece(const Argument& x, size_t row, size_t first, size_t end, Visit visit) const {
    while (first < end) {
      const size_t stop = is_nz_ ? std::min<size_t>(end, (first / kFractal + 1) * kFractal) : end;
      visit(range_of(x, index(row, first), stop - first));
      first = stop;
    }
  }

  // Tells the observers that a row of `dst` comes from that row of the matrices, and from the
  // statistics. Returns a piece of it, from which the row's other results can be derived.
  Range derive_row(const Argument& dst, size_t row, const Argument& a, const Argument& b,
                   std::initializer_list<Range> statistics) const;

  void spoil_padding(const Argument& dst) const;

  const char* api;
  uint32_t m, k;           // With padding,
  uint32_t rows, columns;  // and without.
  bool is_packed;

 private:
  static constexpr size_t kFractal = 16;

  bool is_nz_;
};

}  // namespace pyacl::simd
