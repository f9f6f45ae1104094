#include "check/clock.h"

#include <algorithm>

namespace emu::check {
namespace {

bool by_line(const Moment& a, const Moment& b) { return a.line < b.line; }

}  // namespace

SharedClock::SharedClock(Moment moment)
    : moments_(std::make_shared<std::vector<Moment>>(1, moment)) {}

bool SharedClock::covers(Moment moment) const {
  if (!moments_) return false;
  const auto known = std::lower_bound(moments_->begin(), moments_->end(), moment, by_line);
  return known != moments_->end() && known->line == moment.line && known->number >= moment.number;
}

bool SharedClock::covers(const SharedClock& other) const {
  if (!other.moments_ || other.moments_ == moments_) return true;
  if (!moments_) return false;
  auto known = moments_->begin();
  return std::all_of(other.moments_->begin(), other.moments_->end(), [&](Moment moment) {
    while (known != moments_->end() && known->line < moment.line) ++known;
    return known != moments_->end() && known->line == moment.line && known->number >= moment.number;
  });
}

void SharedClock::join(const SharedClock& other) {
  if (covers(other)) return;
  if (other.covers(*this)) {
    moments_ = other.moments_;
    return;
  }
  std::vector<Moment> all;
  const auto latest_first = [](const Moment& a, const Moment& b) {
    return a.line != b.line ? a.line < b.line : a.number > b.number;
  };
  std::merge(moments_->begin(), moments_->end(), other.moments_->begin(), other.moments_->end(),
             std::back_inserter(all), latest_first);
  const auto same_line = [](const Moment& a, const Moment& b) { return a.line == b.line; };
  all.erase(std::unique(all.begin(), all.end(), same_line), all.end());
  moments_ = std::make_shared<std::vector<Moment>>(std::move(all));
}

}  // namespace emu::check
