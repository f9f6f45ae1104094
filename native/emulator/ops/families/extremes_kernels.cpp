#include "ops/families/extremes_kernels.h"

#include <algorithm>

#include "ops/framework/element_types.h"
#include "ops/framework/vectors.h"

namespace emu {
namespace {

// Each of these gives an element an integer key, so that one loop serves all. `flip` is 0 for the
// maximum, and all ones for the minimum.

template <class T>
struct IntegerOrder {
  using Element = T;
  using Key = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;
  static Key key(T value, Key flip) { return value ^ flip; }
  static T result(T value) { return value; }
};

struct BoolOrder {
  using Element = uint8_t;
  using Key = int32_t;
  static Key key(uint8_t value, Key flip) { return Key{value != 0} ^ flip; }
  static uint8_t result(uint8_t value) { return value != 0; }
};

// On the bits of a float. The two zeros are equal, and NaN beats every number.
template <class Bits, int64_t kInfinity>
struct FloatOrder {
  using Element = Bits;
  using Key = typename IntegerOrder<Bits>::Key;
  static Key key(Bits bits, Key flip) {
    const Key magnitude = bits & std::numeric_limits<Bits>::max();
    return magnitude > Key{kInfinity} ? std::numeric_limits<Key>::max()
                                      : (bits < 0 ? -magnitude : magnitude) ^ flip;
  }
  static Bits result(Bits bits) { return bits; }
};

using Float32Order = FloatOrder<int32_t, 0x7f800000>;

struct RoundedOrder {
  using Element = int64_t;
  using Key = int32_t;
  static Key key(int64_t value, Key flip) {
    return Float32Order::key(pyacl::narrow::bit_cast<int32_t>(float(value)), flip);
  }
  static int64_t result(int64_t value) { return cast<int64_t>(float(value)); }
};

// Each lane keeps its best key and the round that gave it, without a branch. A narrow strip fills
// the lanes with several rows in each round.
template <class Order>
void search_strip(const Strip& strip, Extreme which, Winners& winners) {
  using Key = typename Order::Key;
  const Key flip = which == Extreme::kMax ? 0 : -1;
  const int64_t columns = strip.columns, step = strip.column_stride;
  // A power of two, since whole vectors are fastest. Few rows are not worth merging many lanes.
  int64_t rows_per_round = 1;
  while (strip.is_one_run() && 2 * rows_per_round * columns <= kMostStripColumns &&
         8 * rows_per_round <= strip.rows) {
    rows_per_round *= 2;
  }
  const int64_t lanes = rows_per_round * columns;

  alignas(64) Key best[kMostStripColumns], rounds[kMostStripColumns];
  std::fill_n(best, lanes, std::numeric_limits<Key>::min());
  std::fill_n(rounds, lanes, 0);
  Key round = 0;
  for (int64_t row = 0; row < strip.rows; row += rows_per_round, ++round) {
    const auto* values =
        reinterpret_cast<const typename Order::Element*>(strip.first) + row * strip.row_stride;
    const int64_t count = std::min(rows_per_round, strip.rows - row) * columns;
    const auto compare = [&](int64_t stride) {
      for (int64_t lane = 0; lane < count; ++lane) {
        const Key key = Order::key(values[lane * stride], flip);
        const Key wins = -Key{key > best[lane]};
        rounds[lane] ^= (rounds[lane] ^ round) & wins;
        best[lane] ^= (best[lane] ^ key) & wins;
      }
    };
    step == 1 ? compare(1) : compare(step);
  }

  for (int64_t column = 0; column < columns; ++column) {
    winners.keys[column] = best[column];
    winners.rows[column] = rounds[column] * rows_per_round;
    for (int64_t row = 1, lane = column + columns; row < rows_per_round; ++row, lane += columns) {
      winners.offer(column, best[lane], rounds[lane] * rows_per_round + row);
    }
  }
}

template <class Order>
void store_winners(const Strip& strip, const int64_t* rows, void* out, int64_t out_step) {
  using Element = typename Order::Element;
  const auto* values = reinterpret_cast<const Element*>(strip.first);
  for (int64_t column = 0; column < strip.columns; ++column) {
    static_cast<Element*>(out)[column * out_step] =
        Order::result(values[rows[column] * strip.row_stride + column * strip.column_stride]);
  }
}

template <class Order>
ExtremesKernels kernels_for() {
  return {vectorised<search_strip<Order>>(), store_winners<Order>};
}

}  // namespace

ExtremesKernels extremes_kernels(aclDataType dtype, bool rounds_int64) {
  if (dtype == ACL_BOOL) return kernels_for<BoolOrder>();
  if (dtype == ACL_INT8) return kernels_for<IntegerOrder<int8_t>>();
  if (dtype == ACL_UINT8) return kernels_for<IntegerOrder<uint8_t>>();
  if (dtype == ACL_INT16) return kernels_for<IntegerOrder<int16_t>>();
  if (dtype == ACL_UINT16) return kernels_for<IntegerOrder<uint16_t>>();
  if (dtype == ACL_INT32) return kernels_for<IntegerOrder<int32_t>>();
  if (dtype == ACL_INT64 && rounds_int64) return kernels_for<RoundedOrder>();
  if (dtype == ACL_INT64) return kernels_for<IntegerOrder<int64_t>>();
  if (dtype == ACL_FLOAT16) return kernels_for<FloatOrder<int16_t, 0x7c00>>();
  if (dtype == ACL_BF16) return kernels_for<FloatOrder<int16_t, 0x7f80>>();
  if (dtype == ACL_FLOAT) return kernels_for<Float32Order>();
  if (dtype == ACL_DOUBLE) return kernels_for<FloatOrder<int64_t, 0x7ff0000000000000>>();
  refuse("there is no comparison of ", dtype_name(dtype));
}

}  // namespace emu
