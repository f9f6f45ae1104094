#include "memory/region.h"

#include <numeric>

namespace pg {
namespace {

// The innermost `axes` axes of a region, moved to `begin`.
struct Pattern {
  int64_t end() const {
    int64_t last = begin;
    for (size_t axis = 0; axis < axes; ++axis) {
      last += region->steps[axis].first * (region->steps[axis].second - 1);
    }
    return last + width;
  }
  int64_t outer_stride() const { return axes ? region->steps[axes - 1].first : 0; }
  Pattern within(int64_t period, int64_t start) const {
    Pattern inner{region, axes, width, start};
    while (inner.axes && inner.outer_stride() % period == 0) --inner.axes;
    return inner;
  }

  const Region* region;
  size_t axes;
  int64_t width;
  int64_t begin;
};

Pattern pattern_of(const Region& region, int64_t begin) {
  const int64_t width = region.has_gaps() ? region.item_size : region.end - region.begin;
  return {&region, region.steps.size(), width, begin};
}

// Both repeat with the period of their outer axes, so they are compared within one such period.
bool are_apart(const Pattern& one, const Pattern& other) {
  if (one.end() <= other.begin || other.end() <= one.begin) return true;
  const int64_t period = std::gcd(one.outer_stride(), other.outer_stride());
  if (period == 0) return false;
  const Pattern inner = one.within(period, 0);
  if (inner.end() > period || other.within(period, 0).end() > period) return false;
  const int64_t shift = ((other.begin - one.begin) % period + period) % period;
  return are_apart(inner, other.within(period, shift)) &&
         are_apart(inner, other.within(period, shift - period));
}

// Calls visit(begin, end) for each run of bytes.
template <class Visit>
void visit_runs(const Region& region, size_t axes, uintptr_t start, Visit& visit) {
  if (axes == 0) return visit(start, start + region.item_size);
  const auto [stride, size] = region.steps[axes - 1];
  if (axes == 1 && stride == region.item_size) return visit(start, start + size * stride);
  for (int64_t i = 0; i < size; ++i) visit_runs(region, axes - 1, start + i * stride, visit);
}

}  // namespace

Region Region::of(const void* base, const pg_view& view) {
  const int64_t *sizes = view.dims, *strides = view.dims + view.rank;
  int64_t elements = 1, span = 1;
  for (int64_t axis = 0; axis < view.rank; ++axis) {
    if (sizes[axis] == 0) return of(base, 0);
    if (strides[axis] != 0) elements *= sizes[axis];
    span += (sizes[axis] - 1) * strides[axis];
  }
  const uintptr_t begin = reinterpret_cast<uintptr_t>(base) + view.offset * view.item_size;
  Region region{begin, begin + span * view.item_size, view.item_size, {}};
  if (elements == span) return region;
  for (int64_t axis = 0; axis < view.rank; ++axis) {
    if (sizes[axis] > 1 && strides[axis] != 0)
      region.steps.emplace_back(strides[axis] * view.item_size, sizes[axis]);
  }
  std::sort(region.steps.begin(), region.steps.end());
  return region;
}

bool Region::interleaves(const Region& other) const {
  return are_apart(pattern_of(*this, 0), pattern_of(other, other.begin - begin));
}

// Calls visit(word, mask) for all of the region that lies in the hull.
template <class Visit>
void ElementSet::visit_words(const Region& region, Visit visit) const {
  auto visit_run = [&](uintptr_t from, uintptr_t to) {
    from = std::max(from, hull_.begin), to = std::min(to, hull_.end);
    if (from >= to) return;
    const int64_t end = (to - hull_.begin + hull_.item_size - 1) / hull_.item_size;
    for (int64_t bit = (from - hull_.begin) / hull_.item_size; bit < end;) {
      const int64_t bits = std::min(end - bit, 64 - bit % 64);
      visit(bit / 64, ~uint64_t{0} >> (64 - bits) << bit % 64);
      bit += bits;
    }
  };
  if (!region.may_overlap(hull_)) return;
  if (!region.has_gaps()) return visit_run(region.begin, region.end);
  visit_runs(region, region.steps.size(), region.begin, visit_run);
}

ElementSet::ElementSet(const Region& region)
    : hull_{region.begin, region.end, region.item_size, {}},
      words_((region.end - region.begin) / region.item_size / 64 + 1) {
  visit_words(region, [&](int64_t word, uint64_t mask) {
    count_ += __builtin_popcountll(mask & ~words_[word]);
    words_[word] |= mask;
  });
}

void ElementSet::remove(const Region& region) {
  visit_words(region, [&](int64_t word, uint64_t mask) {
    count_ -= __builtin_popcountll(mask & words_[word]);
    words_[word] &= ~mask;
  });
}

bool ElementSet::intersects(const Region& region) const {
  uint64_t common = 0;
  visit_words(region, [&](int64_t word, uint64_t mask) { common |= words_[word] & mask; });
  return common != 0;
}

}  // namespace pg
