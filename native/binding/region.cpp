#include "region.h"

#include <algorithm>

namespace pg {
namespace {

// Calls visit(word, mask) for all of the region that lies below `words` words.
template <class Visit>
void visit_run(int64_t begin, int64_t end, int64_t words, Visit& visit) {
  for (end = std::min(end, words * 64); begin < end;) {
    const int64_t bits = std::min(end - begin, 64 - begin % 64);
    visit(begin / 64, ~uint64_t{0} >> (64 - bits) << begin % 64);
    begin += bits;
  }
}

template <class Visit>
void visit_axes(const Region& region, size_t axes, int64_t start, int64_t words, Visit& visit) {
  if (axes == 0) return visit_run(start, start + 1, words, visit);
  const auto [stride, size] = region.steps[axes - 1];
  if (axes == 1 && stride == 1) return visit_run(start, start + size, words, visit);
  for (int64_t i = 0; i < size; ++i) visit_axes(region, axes - 1, start + i * stride, words, visit);
}

template <class Visit>
void visit_words(const Region& region, size_t words, Visit visit) {
  if (!region.has_gaps()) return visit_run(region.begin, region.end, words, visit);
  visit_axes(region, region.steps.size(), region.begin, words, visit);
}

}  // namespace

Region Region::of(const pg_view& view) {
  const int64_t *sizes = view.dims, *strides = view.dims + view.rank;
  int64_t elements = 1, span = 1;
  for (int64_t axis = 0; axis < view.rank; ++axis) {
    if (sizes[axis] == 0) return {};
    if (strides[axis] != 0) elements *= sizes[axis];
    span += (sizes[axis] - 1) * strides[axis];
  }
  Region region{view.offset, view.offset + span, {}};
  if (elements == span) return region;
  for (int64_t axis = 0; axis < view.rank; ++axis) {
    if (sizes[axis] > 1 && strides[axis] != 0)
      region.steps.emplace_back(strides[axis], sizes[axis]);
  }
  std::sort(region.steps.begin(), region.steps.end());
  return region;
}

void ElementSet::add(const Region& region) {
  words_.resize(std::max<size_t>(words_.size(), (region.end + 63) / 64));
  visit_words(region, words_.size(), [&](int64_t word, uint64_t mask) {
    count_ += __builtin_popcountll(mask & ~words_[word]);
    words_[word] |= mask;
  });
}

void ElementSet::remove(const Region& region) {
  visit_words(region, words_.size(), [&](int64_t word, uint64_t mask) {
    count_ -= __builtin_popcountll(mask & words_[word]);
    words_[word] &= ~mask;
  });
}

bool ElementSet::intersects(const Region& region) const {
  uint64_t common = 0;
  visit_words(region, words_.size(),
              [&](int64_t word, uint64_t mask) { common |= words_[word] & mask; });
  return common != 0;
}

}  // namespace pg
