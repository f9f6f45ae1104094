// The part of BlockCheck that looks after UB, and passes definedness on.
#include <cstring>
#include <utility>

#include "check/block/block.h"
#include "pyacl/simd/instructions.h"

namespace emu::check {
namespace {

std::string deed(const UbAccess& access) {
  const char* means = access.api ? access.api : "a raw pointer";
  return concat(name_of(access.pipe), " ", noun_of(access.kind), " by ", means);
}

std::string remedy_between(const UbAccess& earlier, const UbAccess& later) {
  const char *from = name_of(earlier.pipe), *to = name_of(later.pipe);
  const bool is_cpp = earlier.is_tensor_api() || later.is_tensor_api();
  if (earlier.pipe != later.pipe) {
    return is_cpp ? concat("put SetFlag and WaitFlag of HardEvent::", from, "_", to,
                           " between them, or pass the tensor through a queue between these pipes")
                  : concat("put asc_sync_notify and asc_sync_wait from PIPE_", from, " to PIPE_",
                           to, " between them");
  }
  if (later.pipe == Pipe::kVector && pyacl::this_block().arch == 3510) {
    return is_cpp ? "put LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>() between them"
                  : "put asc_mem_bar(VST_VLD) between them";
  }
  return concat("put ", is_cpp ? "PipeBarrier<" : "asc_sync_pipe(", "PIPE_", to,
                is_cpp ? ">()" : ")", " between them");
}

}  // namespace

void explain_hazard(Finding& finding, const Run& run, const UbAccess& earlier,
                    const UbAccess& later, const std::string& bytes) {
  finding.summary = concat("no flag, queue or barrier orders ", name_of(earlier.pipe), " and ",
                           name_of(later.pipe), " on ", bytes);
  finding.parties = {concat(deed(earlier), ": ", run.describe(earlier.actor)),
                     concat(deed(later), ": ", run.describe(later.actor))};
  finding.remedy = remedy_between(earlier, later);
}

void BlockCheck::add_buffer(const void* start, size_t bytes, const char* noun, const char* name) {
  const Shield shield;
  map_.add({ub_offset(start), ub_offset(start) + bytes, noun, name});
}

void BlockCheck::on_ub_array(const void* start, size_t bytes, const char* name) {
  add_buffer(start, bytes, "a __ubuf__ array", name);
  latest_line_ = nullptr;  // No write is to blame for a new array.
}

void BlockCheck::on_tensor_buffer(const void* start, size_t bytes, const char* noun) {
  const Shield shield;
  map_.add({ub_offset(start), ub_offset(start) + bytes, noun, nullptr, false});
}

void BlockCheck::on_dynamic_ub() {
  // A launch without SIMT need not ask for it.
  const bool is_open_ended = !block_->dynamic_ub_bytes && !pyacl::simt_threads.count;
  const size_t rest = ub_capacity(block_->arch, false) - block_->static_ub_bytes;
  add_buffer(block_->ub, is_open_ended ? rest : block_->dynamic_ub_bytes, "the dynamic UB");
}

// A later piece of an operand may lie wholly in another buffer.
void BlockCheck::on_operand_piece(Access kind, const char* api, const void* start,
                                  const void* piece, size_t bytes) {
  if (piece <= start || !ub_.is_near(start)) return;
  const size_t first = ub_offset(start), offset = ub_offset(piece);
  // A piece that is in no buffer has been reported already.
  if (map_.holder(first, offset + bytes - first, true) || !map_.holder(offset, bytes, true)) return;
  report_ub_bounds({Pipe::kVector, kind, api, actor(__builtin_frame_address(0))}, offset, bytes,
                   map_.nearest(first));
}

size_t BlockCheck::in_ub(const void* address, size_t bytes) const {
  return std::min(bytes, ub_.room_at(address));
}

std::string BlockCheck::ub_bytes(size_t begin, size_t end, const UbBuffer* buffer) const {
  const bool is_evident = buffer || map_.has_evident_origin(begin);
  if (!buffer) buffer = map_.nearest(begin);
  if (!buffer) return byte_range(begin, end) + " of UB, which has no buffer";
  const std::string range = byte_range(begin - buffer->begin, end - buffer->begin);
  return is_evident ? concat(range, " of ", buffer->describe())
                    : range + " from the nearest buffer, far outside UB";
}

[[gnu::noinline]] void BlockCheck::ub_access(const UbAccess& access, const void* address,
                                             size_t bytes) {
  const size_t offset = ub_offset(address);
  // An extern array outside any function is bound once for each core, not for each block.
  const bool may_be_extern = block_->dynamic_ub_bytes || !block_->static_ub_bytes;
  if (may_be_extern && !ub_.has_claims() && !map_.holder(offset, 1, true)) on_dynamic_ub();
  // This load has no mask. What it takes from beyond the buffer counts as unwritten.
  const bool is_unmasked = std::exchange(unmasked_load_, false);
  if (is_unmasked && !map_.holder(offset, bytes, true)) {
    const UbBuffer* buffer = map_.holder(offset, 1, false);
    if (buffer) bytes = std::min(bytes, buffer->padded_end() - offset);
  }
  const bool is_past_tensor = address == empty_tensor_ && access.actor.line == empty_tensor_line_;
  if (is_past_tensor) {
    empty_tensor_ = nullptr;
    return report_ub_bounds(access, offset, bytes, map_.nearest(offset - 1));
  }
  const bool is_padded =
      access.api && access.pipe != Pipe::kScalar && access.kind != Access::kAtomic;
  if (!map_.holder(offset, bytes, is_padded)) {
    report_ub_bounds(access, offset, bytes, nullptr);
    const UbBuffer* buffer = map_.holder(offset, 1, false);
    bytes = buffer ? buffer->end - offset : 0;
  }
  bytes = in_ub(address, bytes);
  if (access.kind == Access::kAtomic) peeks_.on_atomic(address, access.actor);
  if (access.kind == Access::kRead && access.actor.thread != kNobody) {
    peeks_.on_load(address, access.actor);
  }
  if (bytes) thread_access(access.kind, address, bytes, access.actor);
  if (!bytes || style_ == pyacl::Style::kSimt) return;
  // An unaligned load serves pieces that lie packed, so most of it is often the next piece's.
  const bool is_piece = is_unmasked && op_ == Op::kLoadUnaligned;
  if (is_piece && !is_first_load_) return;
  if (is_piece) bytes = 1;
  if (const auto hazard = pipes_.access(access, offset, bytes)) report_hazard(access, *hazard);
}

[[gnu::noinline]] void BlockCheck::report_ub_bounds(const UbAccess& access, size_t offset,
                                                    size_t bytes, const UbBuffer* tensor) {
  footprint_.report(Rule::kOutOfBounds, access.actor, "UB", [&](Finding& finding) {
    finding.summary = concat(access.api ? access.api : footprint_.run().name, " ",
                             verb_of(access.kind), " ", ub_bytes(offset, offset + bytes, tensor));
    if (tensor && offset >= tensor->begin) finding.summary += ", beyond the end of its tensor";
    finding.remedy = "keep the access within the buffer, or make the buffer larger";
  });
}

void BlockCheck::report_hazard(const UbAccess& access, const Hazard& hazard) {
  const UbAccess& earlier = hazard.earlier;
  footprint_.report(Rule::kPipeHazard, access.actor, earlier.actor.line, [&](Finding& finding) {
    explain_hazard(finding, footprint_.run(), earlier, access, ub_bytes(hazard.begin, hazard.end));
  });
}

[[gnu::noinline]] void BlockCheck::ub_load(const Actor& who, const void* address, size_t bytes) {
  const size_t offset = ub_offset(address);
  order_.load_from_ub(address);
  if (!map_.holder(offset, bytes, false)) return;
  const auto at = footprint_.padding.first_unwritten(map_.marks(offset), in_ub(address, bytes));
  if (!at) return;
  footprint_.report(Rule::kUninitializedRead, who, "UB", [&](Finding& finding) {
    finding.summary = concat(footprint_.run().name, " loads ",
                             ub_bytes(offset + *at, offset + bytes), ", which were never written");
    finding.remedy =
        "write the bytes first, or those that they were copied from. If another "
        "thread writes them, put asc_syncthreads() in between";
    finding.sources = footprint_.sources();
    if (const Line* line = short_write(offset + *at)) finding.parties.push_back(blame_for(line));
  });
}

void BlockCheck::on_bad_gather_index(const char* api, size_t lane, uint32_t index) {
  footprint_.report(
      Rule::kOutOfBounds, actor(__builtin_frame_address(0)), "UB", [&](Finding& finding) {
        finding.summary =
            concat("lane ", lane, " of ", api, " has the index ", index, ", which lies beyond UB");
        finding.remedy = "correct the index, or disable its lane";
      });
}

// Bytes out of bounds have been reported already, so they count as written.
void BlockCheck::get_marks(uint8_t* marks, const void* address, size_t bytes) {
  const size_t inside = in_ub(address, bytes);
  const MarkedBytes some = inside ? MarkedBytes{map_.marks(ub_offset(address)), inside}
                                  : footprint_.marks_of(address, bytes);
  if (inside) is_written(address, inside);  // For the blame.
  if (some.marks) std::memmove(marks, some.marks, some.bytes);
  std::memset(marks + some.bytes, kWritten, bytes - some.bytes);
}

void BlockCheck::set_marks(const void* address, const uint8_t* marks, size_t bytes) {
  const size_t inside = in_ub(address, bytes);
  if (!inside) return footprint_.set_marks(address, marks, bytes);
  std::memmove(map_.marks_to_change(ub_offset(address), inside), marks, inside);
  pass_blame_on(ub_offset(address), inside);
}

const Line* BlockCheck::short_write(size_t offset) const {
  const Line* line = map_.short_write(offset);
  return line ? line : empty_line_;
}

// After a write, which may have brought unwritten bytes, or may have stopped short of some.
void BlockCheck::pass_blame_on(size_t offset, size_t bytes) {
  const uint8_t* marks = map_.marks(offset);
  if (const void* first = std::memchr(marks, kUnwritten, bytes)) {
    map_.blame(offset + number_of(first) - number_of(marks), footprint_.short_write);
  } else {
    map_.note_end_of_write(offset + bytes, latest_line_);
  }
}

bool BlockCheck::is_written(const void* address, size_t bytes) {
  const size_t inside = in_ub(address, bytes);
  if (!inside) return footprint_.is_written(address, bytes);
  const uint8_t* marks = map_.marks(ub_offset(address));
  const void* first = std::memchr(marks, kUnwritten, inside);
  if (!first) return true;
  footprint_.short_write = short_write(ub_offset(address) + number_of(first) - number_of(marks));
  return false;
}

[[gnu::noinline]] void BlockCheck::on_filled(const void* dst, size_t bytes, bool written) {
  if (!written) footprint_.short_write = latest_line_;
  mark(dst, bytes, written);
}

void BlockCheck::mark(const void* dst, size_t bytes, bool written) {
  const size_t inside = in_ub(dst, bytes), offset = ub_offset(dst);
  if (!inside) return written ? footprint_.set_marks(dst, nullptr, bytes) : void();
  std::memset(map_.marks_to_change(offset, inside), written, inside);
  if (!written) return map_.blame(offset, footprint_.short_write);
  map_.note_end_of_write(offset + inside, latest_line_);
}

// Only unwritten bytes spread, so the order of the blocks does not matter.
void BlockCheck::on_combined(const void* dst, const void* src, size_t bytes) {
  if (is_written(src, bytes)) return;
  const uint8_t mark = kUnwritten;
  for (size_t at = 0; at < bytes; ++at) {
    if (is_written(static_cast<const char*>(src) + at, 1)) continue;
    set_marks(static_cast<const char*>(dst) + at, &mark, 1);
  }
}

void BlockCheck::on_copied(const void* dst, const void* src, size_t bytes) {
  if (gm_.holds(src, bytes) && ub_.is_near(dst)) order_.fetch(dst, src, bytes);
  if (is_written(src, bytes)) return on_filled(dst, bytes, true);
  const Shield shield;
  std::vector<uint8_t> marks(bytes);
  get_marks(marks.data(), src, bytes);
  set_marks(dst, marks.data(), bytes);
}

// Each element is written if those of its sources are.
void BlockCheck::on_computed(const void* dst, size_t dst_size, const void* a, const void* b,
                             size_t src_size, size_t count) {
  const auto has_sources = [&](size_t first, size_t elements) {
    const auto is_there = [&](const void* source) {
      return !source ||
             is_written(static_cast<const char*>(source) + first * src_size, elements * src_size);
    };
    return is_there(a) && is_there(b);
  };
  if (has_sources(0, count)) return on_filled(dst, count * dst_size, true);
  // And with 0 is a way to get rid of garbage.
  const auto is_zero = [&](const void* source, size_t i) {
    const char* element = static_cast<const char*>(source) + i * src_size;
    return source && is_written(element, src_size) &&
           std::all_of(element, element + src_size, [](char byte) { return byte == 0; });
  };
  const size_t offset = ub_offset(dst), bytes = in_ub(dst, count * dst_size);
  if (!bytes) return;
  const Line* const origin = footprint_.short_write;
  uint8_t* const marks = map_.marks_to_change(offset, bytes);
  for (size_t i = 0; i < bytes / dst_size; ++i) {
    const bool is_known =
        has_sources(i, 1) || (op_ == Op::kAnd && (is_zero(a, i) || is_zero(b, i)));
    std::memset(marks + i * dst_size, is_known, dst_size);
  }
  footprint_.short_write = origin;
  pass_blame_on(offset, bytes);
}

void BlockCheck::on_derived(Range dst, Range src, Range scratch) {
  const bool has_source = is_written(src.start, src.bytes);
  if (scratch.bytes) mark(scratch.start, scratch.bytes, false);
  mark(dst.start, dst.bytes, has_source);
}

void BlockCheck::on_also_derived(Range dst, Range src) {
  if (!is_written(src.start, src.bytes)) mark(dst.start, dst.bytes, false);
}

}  // namespace emu::check
