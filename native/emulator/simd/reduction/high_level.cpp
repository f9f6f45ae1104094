// The reductions of the high-level API, and CumSum.
#include "pyacl/simd/runtime/advanced_reorder.h"
#include "simd/reduction/accumulator.h"
#include "simd/reduction/reduction_sizes.h"

namespace pyacl::simd {
namespace {

constexpr size_t kChunk = 128;

// Announces a reduction of rows to `results` elements. Padding is not read.
void begin_rows(const UbCall& call, TmpBuffer tmp, TmpSize needed, PaddedRows rows,
                size_t results) {
  const size_t size = size_of(call.type), total = (rows.count - 1ul) * rows.pitch + rows.length;
  begin_call(call, results, total);
  use_tmp(call.api, tmp, needed, {{call.dst, results * size}, {call.src, total * size}});
  end_count_form();
}

// Each result is multiplied by `scale`, unless that is 1.
template <class W>
void reduce_along_rows(const UbCall& call, PaddedRows rows, Accumulator<W> total, W scale) {
  const size_t size = size_of(call.type);
  for (size_t row = 0; row < rows.count; ++row) {
    const uint8_t* src = byte_at(call.src, row * rows.pitch * size);
    total.clear();
    for (size_t first = 0; first < rows.length; first += kChunk) {
      W values[kChunk];
      const size_t count = std::min(kChunk, rows.length - first);
      load_wide(call.type, src + first * size, count, values);
      total.add(values, count);
    }
    uint8_t* dst = byte_at(call.dst, row * size);
    store_wide(call.type, W(total.value() * scale), dst);
    notify(&Observer::on_derived, Range{dst, size}, Range{src, rows.length * size}, Range{});
  }
}

template <class W>
void reduce_across_rows(const UbCall& call, PaddedRows rows, const Accumulator<W>& rule, W scale) {
  const size_t size = size_of(call.type);
  for (size_t first = 0; first < rows.length; first += kChunk) {
    const size_t count = std::min(kChunk, rows.length - first);
    uint8_t* dst = byte_at(call.dst, first * size);
    W totals[kChunk], values[kChunk];
    for (size_t row = 0; row < rows.count; ++row) {
      const uint8_t* src = byte_at(call.src, (row * rows.pitch + first) * size);
      load_wide(call.type, src, count, row ? values : totals);
      for (size_t i = 0; row && i < count; ++i) totals[i] = rule.combine(totals[i], values[i]);
      notify(&Observer::on_computed, dst, size, src, row ? dst : nullptr, size, count);
    }
    for (size_t i = 0; i < count; ++i) store_wide(call.type, W(totals[i] * scale), dst + i * size);
  }
}

// The inputs of ReduceAny and ReduceAll are 0 or 1.
Fold fold_of_axis(Op op) {
  if (op == Op::kAdvReduceMax || op == Op::kAdvReduceAny) return Fold::kMax;
  if (op == Op::kAdvReduceMin || op == Op::kAdvReduceAll) return Fold::kMin;
  return op == Op::kAdvReduceProd ? Fold::kProduct : Fold::kSum;
}

}  // namespace

void sum_rows(const UbCall& call, TmpBuffer tmp, PaddedRows rows, Type accumulator) {
  const uint32_t size = size_of(call.type);
  require_in_range(call.api, "outter", rows.count, 1, INT32_MAX);
  require_in_range(call.api, "n", rows.length, 1, rows.pitch);
  require_whole_blocks(call.api, "inner", rows.pitch, size);
  const bool is_mean = call.op == Op::kAdvMean;
  const uint32_t bytes = is_mean ? mean_tmp_bytes(rows.length, size, size_of(accumulator))
                                 : sum_tmp_bytes(rows.length, size);
  const bool is_one_repeat = rows.length * size <= kVectorBytes && accumulator == call.type;
  begin_rows(call, tmp, {is_one_repeat ? 0 : bytes, bytes}, rows, rows.count);
  // The device multiplies by a reciprocal of the accumulator's type.
  const float scale = is_mean ? 1.0f / rows.length : 1;
  reduce_along_rows<float>(call, rows, {Fold::kSum, accumulator},
                           accumulator == kHalf ? float(half(scale)) : scale);
}

void reduce_axis(const UbCall& call, TmpBuffer tmp, const uint32_t shape[2], bool is_last_axis,
                 bool is_padded, bool reuses_source) {
  const bool is_3510 = this_block().arch == 3510, is_mean = call.op == Op::kAdvReduceMean;
  if (!is_padded && !(is_3510 && ignores_padding(call.op))) {
    fault("%s: srcInnerPad must be true here. Pad each row to a multiple of 32 bytes", call.api);
  }
  require_in_range(call.api, "srcShape[0]", shape[0], 1, this_block().ub_bytes);
  require_in_range(call.api, "srcShape[1]", shape[1], 1, this_block().ub_bytes);
  const size_t size = size_of(call.type);
  const bool is_packed = is_3510 && (ignores_padding(call.op) || is_mean);
  const PaddedRows rows{shape[0], shape[1],
                        uint32_t(is_packed ? shape[1] : round_up_to_block(shape[1] * size) / size)};
  const uint32_t bytes =
      axis_tmp_bytes(call.op, call.type, rows.count, rows.length, is_last_axis, reuses_source);
  begin_rows(call, tmp, {bytes, bytes}, rows, is_last_axis ? rows.count : rows.length);
  with_wide_type(call.type, [&](auto wide) {
    using W = decltype(wide);
    const Accumulator<W> total(fold_of_axis(call.op), call.type);
    const W scale = is_mean ? W(1) / W(shape[is_last_axis]) : W(1);
    is_last_axis ? reduce_along_rows(call, rows, total, scale)
                 : reduce_across_rows(call, rows, total, scale);
  });
  if (reuses_source)
    spoil(call.api, call.src, ((rows.count - 1ul) * rows.pitch + rows.length) * size);
}

void sum_of_xor(const UbCall& call, const void* src1, TmpBuffer tmp, uint32_t count,
                bool reuses_source) {
  require_in_range(call.api, "calCount", count, 1, INT32_MAX);
  const Range dst{call.dst, sizeof(int16_t)};
  const Range first{call.src, count * sizeof(int16_t)}, second{src1, first.bytes};
  begin_call(call, 1, count);
  use_operand(Access::kRead, Pipe::kVector, src1, second.bytes, call.api, "second source");
  require_disjoint(call.api, dst, "the destination", second, "src1");
  const uint32_t bytes = xor_sum_tmp_bytes(count, reuses_source);
  use_tmp(call.api, tmp, {bytes, bytes}, {dst, first, second});
  int64_t sum = 0;
  for (size_t i = 0; i < count; ++i) {
    sum += static_cast<const int16_t*>(call.src)[i] ^ static_cast<const int16_t*>(src1)[i];
  }
  *static_cast<int16_t*>(call.dst) = std::clamp<int64_t>(sum, INT16_MIN, INT16_MAX);
  notify(&Observer::on_derived, dst, first, Range{});
  notify(&Observer::on_also_derived, dst, second);
  for (const Range& source : {first, second}) {
    if (reuses_source) spoil(call.api, source.start, source.bytes);
  }
  end_count_form();
}

void cumulative_sum(const UbCall& call, void* const* last_row, TmpBuffer tmp, uint32_t rows,
                    uint32_t columns, bool is_last_axis, bool is_sklansky) {
  const char* api = call.api;
  const size_t size = size_of(call.type);
  require_in_range(api, "outter", rows, 1, this_block().ub_bytes);
  require_in_range(api, "inner", columns, 1, this_block().ub_bytes);
  require_whole_blocks(api, "inner", columns, size);
  const size_t row_bytes = columns * size, bytes = rows * row_bytes;
  begin_call_in_place(call, size_t{rows} * columns, size_t{rows} * columns);
  use_tmp(api, tmp, cumulative_sum_tmp_size(rows, columns, size, is_last_axis),
          {{call.dst, bytes}, {call.src, bytes}});

  // Sklansky's prefix sums are the totals of a tree that grows by one element at a time.
  Accumulator<float> total(Fold::kSum, kFloat, !is_sklansky);
  const size_t step = is_last_axis ? size : row_bytes, length = is_last_axis ? columns : rows;
  for (size_t line = 0; line < (is_last_axis ? rows : columns); ++line) {
    total.clear();
    for (size_t i = 0, at = line * (is_last_axis ? row_bytes : size); i < length; ++i, at += step) {
      float value;
      uint8_t* dst = byte_at(call.dst, at);
      load_wide(call.type, byte_at(call.src, at), 1, &value);
      total.add(&value, 1);
      store_wide(call.type, total.value(), dst);
      notify(&Observer::on_computed, dst, size, byte_at(call.src, at), i ? dst - step : nullptr,
             size, 1);
    }
  }
  if (last_row) {
    use_operand(Access::kWrite, Pipe::kVector, *last_row, row_bytes, api, "lastRowTensor");
    copy_element(*last_row, byte_at(call.dst, bytes - row_bytes), row_bytes);
  }
  end_count_form();
}

}  // namespace pyacl::simd
