// Aligned loads from UB to registers.
#include <algorithm>

#include "aicore/core.h"
#include "simd/registers/transfers.h"

namespace pyacl::simd {
namespace {

constexpr uint32_t kBlocksPerRegister = kVectorBytes / kBlockBytes;

// Where the latest load from each of a few buffers began and ended.
class LatestLoads {
 public:
  bool starts_run(const void* start, size_t bytes) {
    for (Range& load : loads_) {
      if (start == load.start || !Range{load.start, load.bytes + 1}.holds(start, 1)) continue;
      load = {start, bytes};
      return false;
    }
    loads_[next_++ % std::size(loads_)] = {start, bytes};
    return true;
  }

 private:
  Range loads_[4] = {};
  uint32_t next_ = 0;
};

uint32_t bytes_loaded(const Transfer& how, RegisterOperand dst) {
  switch (how.op) {
    case Op::kLoadBroadcast:
    case Op::kLoadBroadcastBlock:
      return how.unit;
    case Op::kLoadToBlocks:
      return how.unit * kBlocksPerRegister;
    case Op::kLoadUpsample:
    case Op::kLoadUnpack:
      return kVectorBytes / 2;
    case Op::kLoadUnpack4:
      return kVectorBytes / 4;
    case Op::kLoadDownsample:
    case Op::kLoadDeinterleave:
      return 2 * kVectorBytes;
    default:
      return dst.bytes();
  }
}

void deinterleave_row(RegisterResult& result, const uint8_t* row, uint32_t unit) {
  result.copy_pieces({0, unit}, row, {0, 2 * unit}, unit, kVectorBytes / unit);
  result.copy_pieces({kVectorBytes, unit}, row, {unit, 2 * unit}, unit, kVectorBytes / unit);
}

void distribute(RegisterResult& result, Op op, const uint8_t* row, uint32_t unit) {
  const uint32_t lanes = kVectorBytes / unit;
  switch (op) {
    case Op::kLoadToBlocks:
      for (uint32_t k = 0; k < kBlocksPerRegister; ++k) {
        result.copy_pieces({k * kBlockBytes, unit}, row, {k * unit, 0}, unit, kBlockBytes / unit);
      }
      return;
    case Op::kLoadUpsample:
      result.copy_pieces({unit, 2 * unit}, row, {0, unit}, unit, lanes / 2);
      [[fallthrough]];
    case Op::kLoadUnpack:
      return result.copy_pieces({0, 2 * unit}, row, {0, unit}, unit, lanes / 2);
    case Op::kLoadUnpack4:
      return result.copy_pieces({0, 4}, row, {0, 1}, 1, lanes / 4);
    case Op::kLoadDownsample:
      return result.copy_pieces({0, unit}, row, {0, 2 * unit}, unit, lanes);
    case Op::kLoadDeinterleave:
      return deinterleave_row(result, row, unit);
    default:
      return result.copy_pieces({0, unit}, row, {0, 0}, unit, lanes);
  }
}

}  // namespace

void fault_on_alignment(const void* address, uint32_t alignment, const char* api,
                        const char* role) {
  if (!address || alignment == kBlockBytes) fault_on_operand(address, api, role);
  fault("%s: the %s starts at UB offset %td, but must be aligned to %u bytes in this form", api,
        role, ub_offset(address), alignment);
}

const uint8_t* fetch(const char* api, const void* dst, const void* src, uint32_t bytes,
                     Staging& staging) {
  // The rest may lie in another buffer, and so may all of a load for a tail that is empty.
  const bool is_first = per_block<LatestLoads>().starts_run(src, bytes);
  if (is_first) require_flags<Pipe::kVector>(Access::kRead, src, 1, api);
  // The range is empty while an observer watches.
  if (running_block && running_block->plain_ub_reads.holds(src, bytes)) {
    return static_cast<const uint8_t*>(src);
  }
  // A device has more UB behind the part that kernels get.
  const size_t room = running_block ? emu::this_core().ub().room_at(src) : 0;
  const uint32_t inside = room ? std::min<size_t>(room, bytes) : bytes;
  note_load_into(dst);
  notify(&Observer::on_unmasked_load, is_first);
  announce_access(Space::kUb, Access::kRead, Pipe::kVector, src, inside, api);
  RegisterResult result;
  for (uint32_t at = 0; at < inside; at += kVectorBytes) {
    result.load(at, src, at, std::min(inside - at, kVectorBytes));
  }
  result.poison(inside, bytes - inside);
  result.write(staging.operand());
  return staging.bytes;
}

void set_register(RegisterOperand dst, const uint8_t* elements) {
  if (dst.registers == 1) {
    notify(&Observer::on_result_copied, 0, elements, 0, kVectorBytes);
    notify(&Observer::on_result_written, 0, emu::RegisterWrite{dst.lanes, elements});
    return void(std::memcpy(dst.lanes, elements, kVectorBytes));
  }
  RegisterResult result;
  deinterleave_row(result, elements, dst.lane_bytes());
  result.write(dst);
}

void load_register(const Transfer& how, RegisterOperand dst, const void* src, void* second) {
  const uint32_t bytes = bytes_loaded(how, dst);
  require_multiple(src, std::min(bytes, kBlockBytes), how.api, "source");
  announce(how.op, dst);
  Staging staging;
  const uint8_t* row = fetch(how.api, dst.lanes, src, bytes, staging);
  if (how.op == Op::kLoadRegister) return set_register(dst, row);
  RegisterResult result;
  distribute(result, how.op, row, how.unit);
  result.write(dst.lanes);
  if (second) result.write(second, kVectorBytes);
}

ptrdiff_t bytes_of_blocks(const char* api, const char* name, uint32_t stride) {
  if (stride > UINT16_MAX) fault("%s: the %s is %u, but must be 0 to 65535", api, name, stride);
  return stride * kBlockBytes;
}

void load_blocks(const char* api, RegisterOperand dst, const void* src, uint32_t block_stride,
                 const MaskBits& mask) {
  require_aligned(src, api, "source");
  const size_t step = bytes_of_blocks(api, "block stride", block_stride);
  announce(Op::kLoadBlocks, dst, mask);
  note_load_into(dst.lanes);
  RegisterResult result;
  for (uint32_t k = 0; k < kBlocksPerRegister; ++k) {
    if (!uint32_t((mask.words[k / 2] & lowest_bits(dst.size)) >> k % 2 * kBlockBytes)) continue;
    const void* block = static_cast<const uint8_t*>(src) + k * step;
    access(Space::kUb, Access::kRead, Pipe::kVector, block, kBlockBytes, api);
    notify(&Observer::on_operand_piece, Access::kRead, api, src, block, kBlockBytes);
    result.load(k * kBlockBytes, block, 0, kBlockBytes);
  }
  result.write(dst);
}

}  // namespace pyacl::simd
