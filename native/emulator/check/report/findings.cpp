#include "check/report/findings.h"

#include <algorithm>

#include "device/error.h"

namespace emu::check {

const char* name_of(Rule rule) {
  static constexpr const char* kNames[kRules] = {
      "stream-race",  "out-of-bounds",    "use-after-free",     "uninitialized-read",
      "pipe-hazard",  "truncated-copy",   "barrier-divergence", "block-race",
      "leak",         "unchecked-kernel", "misaligned-access",  "thread-race",
      "cache-hazard", "stack-overflow",   "wrapped-parameter",  "missing-store-barrier"};
  return kNames[static_cast<int>(rule)];
}

std::string Finding::message() const {
  std::string text = concat(name_of(rule), ": ", summary);
  for (const std::string& party : parties) text += "\n  " + party;
  if (count > 1) text += concat("\n  seen ", count, " times");
  return concat(text, "\n  remedy: ", remedy);
}

std::vector<Finding*> Findings::sorted() {
  std::vector<Finding*> all;
  for (auto& [key, finding] : folded_) all.push_back(&finding);
  const auto rank = [](const Finding* finding) {
    return std::make_tuple(finding->serial, finding->line ? finding->line->number : 0,
                           finding->rule, std::cref(finding->summary), std::cref(finding->parties));
  };
  std::sort(all.begin(), all.end(), [&](auto* a, auto* b) { return rank(a) < rank(b); });
  return all;
}

std::string byte_range(int64_t begin, int64_t end) {
  return concat("bytes [", begin, ", ", end, ")");
}

std::string counted(uint64_t count, const std::string& noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace emu::check
