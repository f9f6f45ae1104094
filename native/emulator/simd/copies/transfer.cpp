#include "simd/copies/transfer.h"

#include <cstring>

#include "aicore/core.h"

namespace pyacl::simd {
namespace {

// A block that copies more than a flag for each core does not wait for others.
constexpr size_t kMostPolledBytes = 4096;

// Calls `move(dst, src)` for each turn of the block's loops.
template <class Move>
void in_loops(const Copy& copy, const CopyModes& modes, int64_t dst_offset, int64_t src_offset,
              Move move) {
  auto* const dst = static_cast<uint8_t*>(copy.dst) + dst_offset;
  auto* const src = static_cast<const uint8_t*>(copy.src) + src_offset;
  if (copy.route == Route::kUbToUb) return move(dst, src);
  const auto& [inner, outer] = modes.loops[static_cast<int>(copy.route)];
  for (uint64_t j = 0; j < outer.size; ++j) {
    for (uint64_t i = 0; i < inner.size; ++i) {
      move(dst + j * outer.dst_stride + i * inner.dst_stride,
           src + j * outer.src_stride + i * inner.src_stride);
    }
  }
}

void note_traffic(const Copy& copy, const Rows& rows) {
  emu::Polls& polls = emu::this_core().polls();
  if (copy.route == Route::kUbToGm) polls.note_progress();
  if (copy.route == Route::kGmToUb && size_t{rows.count} * rows.bytes <= kMostPolledBytes) {
    polls.note_read(copy.src);
  }
}

void move_row(const Copy& copy, const CopyModes& modes, uint8_t* dst, const uint8_t* src,
              size_t bytes) {
  if (copy.route == Route::kUbToGm && modes.atomic_type != kOther) {
    announce_pieces(copy, dst, bytes, src, bytes, Access::kAtomic);
    return update_elements(copy, modes, dst, src, bytes);
  }
  announce_pieces(copy, dst, bytes, src, bytes);
  // A copy runs upwards, so it can shift data down. The vendor's own operators rely on that.
  if (copy.route == Route::kUbToUb && dst > src) {
    require_same_or_disjoint(dst, bytes, src, bytes, copy.api);
  }
  std::memmove(dst, src, bytes);
  notify(&Observer::on_copied, dst, src, bytes);
}

void pad(const Copy& copy, const Filler& filler, uint8_t* start, size_t bytes, const void* first) {
  if (bytes == 0) return;
  const size_t size = copy.element_bytes;
  uint64_t element = filler.kind == Filler::kValue ? filler.value : ~uint64_t{0} / 0xff * kUbPoison;
  if (filler.kind == Filler::kFirstElement) {
    std::memcpy(&element, first, size);
    notify(&Observer::on_derived, Range{start, bytes}, Range{first, size}, Range{});
  } else {
    notify(&Observer::on_filled, start, bytes, filler.kind == Filler::kValue);
  }
  repeat_element(start, bytes, element, size);
}

// Writes `filled` bytes in all.
void move_padded_row(const Copy& copy, const Filler& filler, uint8_t* dst, size_t filled,
                     const uint8_t* src, size_t bytes) {
  announce_pieces(copy, dst, filled, src, bytes);
  uint8_t* const data = dst + filler.left;
  std::memcpy(data, src, bytes);
  notify(&Observer::on_copied, data, src, bytes);
  pad(copy, filler, dst, filler.left, data);
  pad(copy, filler, data + bytes, filled - filler.left - bytes, data);
}

void require_loop_size(const char* api, const char* name, uint64_t size) {
  require_in_range(api, name, size, 0, (1 << 21) - 1);
}

}  // namespace

void require_aligned_ends(const Copy& copy) {
  if (copy.route != Route::kUbToGm) require_aligned(copy.dst, copy.api, "destination");
  if (copy.route != Route::kGmToUb) require_aligned(copy.src, copy.api, "source");
}

void announce_copy(Op op, const Copy& copy, uint64_t bytes) {
  if (!is_observed()) return;
  const CopyModes& modes = per_block<CopyModes>();
  if (copy.route != Route::kUbToUb && op != Op::kCopyDimensions) {
    for (const CopyLoop& loop : modes.loops[static_cast<int>(copy.route)]) bytes *= loop.size;
  }
  if (copy.route == Route::kUbToGm && modes.atomic_type != kOther) op = modes.atomic_op;
  const bool is_typed = copy.type != kOther;
  notify(&Observer::on_instruction, op, is_typed ? copy.type : kUint8,
         is_typed ? bytes / copy.element_bytes : bytes);
}

void announce_pieces(const Copy& copy, const void* dst, size_t written, const void* src,
                     size_t read, Access write) {
  const bool in = copy.route == Route::kGmToUb, out = copy.route == Route::kUbToGm;
  const Pipe pipe = in ? Pipe::kMte2 : out ? Pipe::kMte3 : Pipe::kVector;
  if (read) access(in ? Space::kGm : Space::kUb, Access::kRead, pipe, src, read, copy.api);
  access(out ? Space::kGm : Space::kUb, write, pipe, dst, written, copy.api);
  if (is_observed()) {
    if (read) notify(&Observer::on_operand_piece, Access::kRead, copy.api, copy.src, src, read);
    notify(&Observer::on_operand_piece, write, copy.api, copy.dst, dst, written);
  }
}

void repeat_element(uint8_t* start, size_t bytes, uint64_t element, size_t size) {
  for (size_t i = 0; i < bytes; ++i) start[i] = element >> (i & (size - 1)) * 8;
}

// Work between two short copies keeps their cache misses from overlapping.
[[gnu::flatten]] void transfer(const Copy& copy, const Rows& rows, const Filler* filler,
                               int64_t dst_offset, int64_t src_offset) {
  const CopyModes& modes = per_block<CopyModes>();
  note_traffic(copy, rows);
  const size_t filled = filler ? round_up_to_block(filler->left + rows.bytes + filler->right) : 0;
  in_loops(copy, modes, dst_offset, src_offset, [&](uint8_t* dst, const uint8_t* src) {
    for (uint32_t i = 0; i < rows.count; ++i, dst += rows.dst_step, src += rows.src_step) {
      if (filled > rows.bytes) {
        move_padded_row(copy, *filler, dst, filled, src, rows.bytes);
      } else {
        move_row(copy, modes, dst, src, rows.bytes);
      }
    }
  });
}

bool fetch_plainly(const Copy& copy, uint32_t bytes) {
  const Block* const block = running_block;
  if (!block || !block->plain_gm.holds(copy.src, bytes)) return false;
  if (!block->plain_ub_writes.holds(copy.dst, bytes)) return false;
  if ((reinterpret_cast<uintptr_t>(copy.dst) | bytes) % kBlockBytes) return false;
  const auto& [inner, outer] = per_block<CopyModes>().loops[static_cast<int>(Route::kGmToUb)];
  if (inner.size != 1 || outer.size != 1) return false;
  note_traffic(copy, {1, bytes, 0, 0});
  require_flags<Pipe::kMte2>(Access::kWrite, copy.dst, bytes, copy.api);
  std::memcpy(copy.dst, copy.src, bytes);
  return true;
}

void transfer_compactly(const Copy& copy, const Rows& rows, const Filler& filler) {
  const CopyModes& modes = per_block<CopyModes>();
  note_traffic(copy, rows);
  const size_t before_last = size_t{rows.count - 1} * rows.bytes;
  const size_t filled = round_up_to_block(before_last + rows.bytes) - before_last;
  in_loops(copy, modes, 0, 0, [&](uint8_t* dst, const uint8_t* src) {
    for (uint32_t i = 1; i < rows.count; ++i, dst += rows.bytes, src += rows.src_step) {
      move_row(copy, modes, dst, src, rows.bytes);
    }
    move_padded_row(copy, filler, dst, filled, src, rows.bytes);
  });
}

void reset_copy_modes() {
  CopyModes& modes = per_block<CopyModes>();
  modes = {{}, modes.has_pad_value, modes.pad_value};
}

void set_pad_value(const void* value, size_t bytes) {
  CopyModes& modes = per_block<CopyModes>();
  modes.has_pad_value = true;
  modes.pad_value = 0;
  std::memcpy(&modes.pad_value, value, bytes);
}

void set_loop_sizes(Route route, uint64_t inner, uint64_t outer, const char* api) {
  require_loop_size(api, "the size of loop 1", inner);
  require_loop_size(api, "the size of loop 2", outer);
  CopyLoop* const loops = per_block<CopyModes>().loops[static_cast<int>(route)];
  loops[0].size = inner;
  loops[1].size = outer;
}

void set_loop_strides(Route route, int loop, uint64_t src, uint64_t dst, const char* api) {
  const bool in = route == Route::kGmToUb;
  const uint64_t in_ub = in ? dst : src;
  require_in_range(api, "a loop's stride in GM", in ? src : dst, 0, (int64_t{1} << 40) - 1);
  require_loop_size(api, "a loop's stride in UB", in_ub);
  if (in_ub % kBlockBytes) {
    fault("%s: the stride of loop %d in UB is %lu bytes, but must be a multiple of 32", api, loop,
          in_ub);
  }
  CopyLoop& strides = per_block<CopyModes>().loops[static_cast<int>(route)][loop - 1];
  strides.src_stride = src;
  strides.dst_stride = dst;
}

}  // namespace pyacl::simd
