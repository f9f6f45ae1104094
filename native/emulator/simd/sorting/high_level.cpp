// Sort, Extract and TopK.
#include "simd/sorting/keys.h"
#include "simd/sorting/sorting_sizes.h"

namespace pyacl::simd {
namespace {

// Writes the values and the indices of the first `count` entries. `indices.dst` may be null, and
// without `indices.src` an index is the position.
void write_sorted(const SortEntry* entries, size_t count, void* dst, const void* src, size_t size,
                  SortIndices indices) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t position = entries[i].position;
    copy_element(byte_at(dst, i * size), byte_at(src, position * size), size);
    if (!indices.dst) continue;
    uint8_t* index = byte_at(indices.dst, i * indices.size);
    if (indices.src) {
      copy_element(index, byte_at(indices.src, position * indices.size), indices.size);
    } else {
      std::memcpy(index, &position, sizeof position);
      notify(&Observer::on_computed, index, sizeof position, byte_at(dst, i * size), nullptr, size,
             1);
    }
  }
}

Range use_indices(Access kind, const char* api, bool is_there, const void* start, size_t bytes) {
  if (!is_there) return {};
  use_operand(kind, Pipe::kVector, start, bytes, api, "tensor of indices");
  return {start, bytes};
}

void require_separate(const char* api, Range dst, Range dst_index, Range src, Range src_index) {
  require_disjoint(api, dst, "the destination", src_index, "the source's indices");
  for (const Range& other : {dst, src, src_index}) {
    require_disjoint(api, dst_index, "the destination's indices", other, "another operand");
  }
}

void require_top_k_shape(const char* api, const TopKOptions& options,
                         const AscendC::tiling::TopkTiling& tiling) {
  const bool is_small = options.mode == AscendC::TopKMode::TOPK_NSMALL;
  const bool is_radix = options.config.algo == AscendC::TopKAlgo::RADIX_SELECT;
  if (options.has_finished && (is_small || is_radix)) {
    fault("%s: isHasfinish needs TOPK_NORMAL and MERGE_SORT", api);
  }
  require_in_range(api, "outter", options.rows, 1, this_block().ub_bytes);
  require_in_range(api, "inner", options.pitch, 32, is_small ? 32 : is_radix ? kMostSorted : 4096);
  if (options.pitch % 32)
    fault("%s: inner is %d, but must be a multiple of 32", api, options.pitch);
  require_in_range(api, "n", options.length, 1, options.pitch);
  require_in_range(api, "k", options.k, 1, options.length);
  // The device takes k and the length of a row from the tiling.
  const bool fits = is_small ? tiling.allDataSize && int64_t{tiling.maskOffset} * options.pitch ==
                                                         int64_t{tiling.allDataSize} * options.k
                             : tiling.sortRepeat == options.pitch / kSortedPerRepeat &&
                                   tiling.maskVreducev2FourBytes == 2 * options.k;
  if (fits || is_radix) return;
  fault(
      "%s: the tiling is not for this mode with inner = %d and k = %d. Take it from TopKTilingFunc",
      api, options.pitch, options.k);
}

}  // namespace

void require_repeats(const char* api, int64_t repeats, int64_t least) {
  require_in_range(api, "repeatTime", repeats, least, UINT8_MAX);
}

void sort_all_records(const UbCall& call, const uint32_t* indices, TmpBuffer tmp, int64_t repeats) {
  sort_records(call, indices, repeats, true);
  // The sources have been read by now, so the buffer may hold them.
  const uint32_t bytes = repeats * kSortedPerRepeat * kRecordBytes;
  use_tmp(call.api, tmp, {repeats > 1 ? bytes : 0, bytes}, {{call.dst, bytes}});
}

void extract_records(const UbCall& call, uint32_t* indices, int64_t repeats) {
  // The reference has one limit for both chips, but on dav-3510 this is a loop over registers.
  require_in_range(call.api, "repeatTime", repeats, 0,
                   this_block().arch == 3510 ? UINT16_MAX : UINT8_MAX);
  if (!repeats) return;
  const size_t size = size_of(call.type), count = repeats * kSortedPerRepeat;
  const Range index = use_indices(Access::kWrite, call.api, true, indices, count * sizeof *indices);
  begin_call(call, count, count * kRecordBytes / size);
  require_disjoint(call.api, index, "dstIndex", {call.dst, count * size}, "dstValue");
  // The indices are taken last, so they may replace the records.
  require_same_or_disjoint(indices, index.bytes, call.src, count * kRecordBytes, call.api);
  rearrange(call.dst, call.src, size, {{count, 1, kRecordBytes / size}});
  rearrange(indices, byte_at(call.src, sizeof *indices), sizeof *indices, {{count, 1, 2}});
}

void sort_values(const UbCall& call, SortIndices indices, TmpBuffer tmp, uint32_t count,
                 AscendC::SortConfig config, bool reuses_source) {
  const char* api = call.api;
  if (!count) return;
  const bool is_merge = config.type == AscendC::SortType::MERGE_SORT;
  if (is_merge && count % kSortedPerRepeat) {
    fault("%s: calCount is %u, but MERGE_SORT needs a multiple of 32. Pad the data", api, count);
  }
  // A merge sort builds its records in the destination.
  const size_t size = size_of(call.type), index_bytes = size_t{count} * indices.size;
  const Range src{call.src, count * size}, dst{call.dst, count * (is_merge ? kRecordBytes : size)};
  begin_call(call, dst.bytes / size, count);
  const Range dst_index =
      use_indices(Access::kWrite, api, config.hasDstIndex, indices.dst, index_bytes);
  const Range src_index =
      use_indices(Access::kRead, api, config.hasSrcIndex, indices.src, index_bytes);
  require_separate(api, dst, dst_index, src, src_index);
  const uint32_t bytes = sort_tmp_bytes(count, size, indices.size, config, reuses_source);
  use_tmp(api, tmp, {bytes, bytes}, {dst, dst_index, src, src_index});

  const SortOrder order = config.isDescend ? SortOrder::kDescending : SortOrder::kAscending;
  write_sorted(sort_positions(call.type, call.src, count, count, order), count, call.dst, call.src,
               size, indices);
  spoil(api, byte_at(call.dst, src.bytes), dst.bytes - src.bytes);
  for (const Range& source : {src, src_index}) {
    if (reuses_source) spoil(api, source.start, source.bytes);
  }
}

void top_k(const UbCall& call, SortIndices indices, const bool* finished, TmpBuffer tmp,
           const TopKOptions& options, const AscendC::tiling::TopkTiling& tiling) {
  const char* api = call.api;
  require_top_k_shape(api, options, tiling);
  const int arch = this_block().arch;
  const bool is_small = options.mode == AscendC::TopKMode::TOPK_NSMALL;
  const bool is_radix = options.config.algo == AscendC::TopKAlgo::RADIX_SELECT;
  const size_t size = size_of(call.type), rows = options.rows, k = options.k;
  const auto dst_pitch = [&](size_t each) {
    return is_small ? k * each : round_up_to_block(k * each);
  };
  const size_t src_pitch = options.pitch * size, index_pitch = options.pitch * indices.size;

  const Range dst{call.dst, rows * dst_pitch(size)}, src{call.src, rows * src_pitch};
  begin_call(call, dst.bytes / size, src.bytes / size);
  const Range dst_index = use_indices(Access::kWrite, api, true, indices.dst, rows * dst_pitch(4));
  const Range src_index = use_indices(Access::kRead, api, options.has_indices, indices.src,
                                      (is_small ? rows : 1) * index_pitch);
  if (options.has_finished) {
    if (!finished) fault_on_operand(finished, api, "finishLocal");
    access(Space::kUb, Access::kRead, Pipe::kScalar, finished, rows, api);
  }
  require_separate(api, dst, dst_index, src, src_index);
  const uint32_t bytes = top_k_tmp_bytes(arch, call.type, options);
  use_tmp(api, tmp, {bytes, bytes}, {dst, dst_index, src, src_index});

  const bool is_largest = options.config.order == AscendC::TopKOrder::UNSET
                              ? options.is_largest
                              : options.config.order == AscendC::TopKOrder::LARGEST;
  for (size_t row = 0; row < rows; ++row) {
    const uint8_t* values = byte_at(call.src, row * src_pitch);
    const SortIndices of_row{
        byte_at(indices.dst, row * dst_pitch(4)),
        indices.src ? byte_at(indices.src, is_small * row * index_pitch) : nullptr, indices.size};
    // A merge sort takes in the padding too.
    SortEntry* best =
        sort_positions(call.type, values, is_radix ? options.length : options.pitch, k,
                       is_largest ? SortOrder::kDescending : SortOrder::kAscendingAfterNan);
    // No order is promised, so a program must not find one.
    if (!options.config.sorted) std::rotate(best, best + k / 2, best + k);
    write_sorted(best, k, byte_at(call.dst, row * dst_pitch(size)), values, size, of_row);
    if (options.has_finished && *byte_at(finished, row)) {
      std::fill_n(static_cast<int32_t*>(of_row.dst), k, options.length);
      notify(&Observer::on_derived, Range{of_row.dst, k * 4}, Range{finished + row, 1}, Range{});
    }
  }
  if (options.reuses_source && arch == 3510 && (is_radix || call.type == kFloat)) {
    spoil(api, src.start, src.bytes);
  }
  end_count_form();
}

}  // namespace pyacl::simd
