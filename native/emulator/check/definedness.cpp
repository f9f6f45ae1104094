// The part of Footprint that follows which bytes have been written.
#include <algorithm>
#include <cstring>

#include "check/footprint.h"
#include "check/session.h"

namespace emu::check {
namespace {

constexpr size_t kMostPadding = 7;

bool has_unwritten(MarkedBytes some) {
  return some.marks && std::memchr(some.marks, kUnwritten, some.bytes);
}

// Counts the items that a copy to the host takes and that nothing wrote.
class Tally {
 public:
  Tally(size_t item_size, size_t most_padding) : item_size_(item_size), padding_(most_padding) {}

  void add_row(MarkedBytes row, size_t offset) {
    size_t next_item = 0;
    for (size_t at = 0; row.marks && at < row.bytes;) {
      const void* found = std::memchr(row.marks + at, kUnwritten, row.bytes - at);
      if (!found) break;
      const size_t start = static_cast<const uint8_t*>(found) - row.marks;
      at = std::find(row.marks + start, row.marks + row.bytes, kWritten) - row.marks;
      if (start > 0 && at - start <= padding_) continue;
      const size_t from = std::max(next_item, start / item_size_);
      next_item = (at + item_size_ - 1) / item_size_;
      if (!count) first = offset / item_size_ + from;
      count += next_item - from;
    }
  }

  size_t count = 0;
  size_t first = 0;

 private:
  size_t item_size_;
  size_t padding_;
};

}  // namespace

std::optional<size_t> Padding::first_unwritten(const uint8_t* marks, size_t bytes) const {
  if (!marks || !bytes || is_bit_field) return std::nullopt;
  const uint8_t* const end = marks + bytes;
  const uint8_t* first = std::find(marks, end, kUnwritten);
  if (first == end) return std::nullopt;
  if (first == marks) return 0;
  if (is_long) return std::nullopt;
  // Padding is shorter than the struct's widest member, which is among the written runs.
  size_t widest = 0;
  for (const uint8_t* run = marks; run != end;) {
    const uint8_t* gap = std::find(run, end, kUnwritten);
    widest = std::max<size_t>(widest, gap - run);
    run = std::find(gap, end, kWritten);
  }
  const uint8_t* gap = std::search_n(first, end, std::min(widest, kMostPadding + 1), kUnwritten);
  return gap == end ? std::nullopt : std::optional<size_t>(gap - marks);
}

std::string blame_for(const Line* short_write) {
  return "they were left unwritten in UB at " + to_text(*short_write);
}

MarkedBytes Footprint::marks_of(const void* pointer, size_t bytes) {
  const uintptr_t address = number_of(pointer);
  Area* area = area_at(address);
  if (!area) return {};
  const MarkedBytes some{area->region->marks.at(address - area->region->begin),
                         std::min(bytes, area->end - address)};
  if (!has_unwritten(some)) return {};
  area->gave_unwritten = true;
  short_write = nullptr;
  return some;
}

bool Footprint::is_written(const void* address, size_t bytes) {
  return !marks_of(address, bytes).marks;
}

void Footprint::set_marks(const void* pointer, const uint8_t* marks, size_t bytes) {
  const uintptr_t address = number_of(pointer);
  Area* area = area_at(address);
  if (!area || !area->region->is_on_device) return;
  bytes = std::min(bytes, area->end - address);
  area->region->marks.assign(address - area->region->begin, marks, bytes);
  if (const void* first = marks ? std::memchr(marks, kUnwritten, bytes) : nullptr) {
    area->hole = std::min(area->hole, {address + number_of(first) - number_of(marks), short_write});
  }
}

void Footprint::store(const volatile void* pointer, size_t bytes, const Actor& actor) {
  Area* area = access(Access::kWrite, pointer, bytes, actor);
  if (!area) return;
  const uintptr_t address = number_of(pointer);
  area->region->marks.set_written(address - area->region->begin,
                                  std::min(bytes, area->end - address));
  area->narrowest_store = std::min(area->narrowest_store, bytes);
  area->widest_store = std::max(area->widest_store, bytes);
}

bool Footprint::load(const void* address, size_t bytes, const Actor& actor) {
  Area* area = access(Access::kRead, address, bytes, actor);
  return !area || require_written(*area, number_of(address), bytes, actor);
}

bool Footprint::require_written(Area& area, uintptr_t address, size_t bytes, const Actor& actor) {
  Region& region = *area.region;
  if (!region.marks.at(0)) return true;
  const auto at = padding.first_unwritten(region.marks.at(address - region.begin),
                                          std::min(bytes, area.end - address));
  if (!at) return true;
  report(Rule::kUninitializedRead, actor, nullptr, [&](Finding& finding) {
    const size_t offset = address - area.begin;
    finding.summary = concat(run_->name, " loads ", byte_range(offset + *at, offset + bytes),
                             " of ", area.describe(), ", which were never written");
    finding.remedy = "write the memory first; a new array or allocation holds leftovers";
    finding.sources = {region.born};
    finding.address = address + *at;
  });
  return false;
}

void Footprint::write(const void* address, size_t bytes, bool written) {
  access(Access::kWrite, address, bytes, {});
  if (written) return set_marks(address, nullptr, bytes);
  set_marks(address, std::vector<uint8_t>(bytes, kUnwritten).data(), bytes);
}

void Footprint::copy(const void* dst, const void* src, size_t bytes) {
  read(src, bytes);
  access(Access::kWrite, dst, bytes, {});
  const MarkedBytes some = marks_of(src, bytes);
  if (some.bytes < bytes)
    set_marks(static_cast<const char*>(dst) + some.bytes, nullptr, bytes - some.bytes);
  if (some.marks) set_marks(dst, some.marks, some.bytes);
}

void Footprint::download(const void* src, size_t width, size_t height, size_t pitch) {
  const Area* area = area_at(number_of(src));
  if (!area || run_->origin->passes_through_host) return;
  const LockedSession state;
  const Region& region = *area->region;
  const size_t offset = number_of(src) - region.begin;
  const bool has_structs = region.narrowest_store < region.widest_store;
  size_t item_size = run_->origin->item_size;
  if (!item_size && !has_structs && region.widest_store <= 8) item_size = region.widest_store;
  if (!item_size || width % item_size || offset % item_size) item_size = 1;

  // Stores of several widths may also be a loop and its tail, so a whole number is never padding.
  const size_t unit_size = item_size > 1 ? item_size : region.widest_store;
  Tally tally(item_size, has_structs ? std::min(unit_size - 1, kMostPadding) : 0);
  for (size_t row = 0; row < height; ++row) {
    tally.add_row(marks_of(static_cast<const char*>(src) + row * pitch, width),
                  offset + row * pitch);
  }
  if (!tally.count) return;
  report(Rule::kUninitializedRead, {}, nullptr, [&](Finding& finding) {
    const std::string unit = item_size == 1 ? "bytes" : concat("elements of ", item_size, " bytes");
    finding.summary = concat(tally.count, " of ", width * height / item_size,
                             " never written, first at ", tally.first, ", in the ", unit,
                             " that are copied to the host from ", region.describe());
    finding.parties = {"read: " + run_->describe()};
    finding.remedy =
        "write every element first: look for a missing launch, a grid that is too small, or a "
        "dropped tail";
    finding.sources = {region.born};
    if (!region.last_writer) return;
    finding.parties.push_back("last writer: " +
                              region.last_writer->describe({region.last_write.line}));
    const bool is_hole = (region.hole.address - region.begin) / item_size == tally.first;
    if (is_hole && region.hole.short_write)
      finding.parties.push_back(blame_for(region.hole.short_write));
    const Finding writer = region.last_writer->blame(finding.rule);
    finding.kernel = writer.kernel;
  });
}

std::vector<uint64_t> Footprint::sources() const {
  std::vector<uint64_t> regions;
  for (const Area& area : areas_) {
    if (area.gave_unwritten) regions.push_back(area.region->born);
  }
  return regions;
}

}  // namespace emu::check
