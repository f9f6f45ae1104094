// Findings, and how repeats are folded.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "check/code.h"

namespace emu::check {

enum class Rule : uint8_t {
  kStreamRace,
  kOutOfBounds,
  kUseAfterFree,
  kUninitializedRead,
  kPipeHazard,
  kTruncatedCopy,
  kBarrierDivergence,
  kBlockRace,
  kLeak,
  kUncheckedKernel,
  kMisalignedAccess,
  kThreadRace,
  kCacheHazard,
  kStackOverflow,
  kWrappedParameter,
  kMissingStoreBarrier,
};
constexpr int kRules = static_cast<int>(Rule::kMissingStoreBarrier) + 1;

const char* name_of(Rule rule);

constexpr int kNobody = -1;

struct Finding {
  std::string message() const;

  Rule rule = Rule::kLeak;
  std::string summary;
  std::vector<std::string> parties;
  std::string remedy;

  // The party that is to blame.
  std::string kernel;
  const Line* line = nullptr;
  int block = kNobody;
  int thread = kNobody;
  uint64_t serial = 0;
  int rank = 0;  // Among the repeats of one submission.

  uint64_t count = 1;
  // For unwritten bytes: the regions that they came from, and where they were read.
  std::vector<uint64_t> sources;
  uintptr_t address = 0;
  bool was_printed = false;
};

// Of equal keys the earliest submission's lowest block is kept, so that runs agree.
class Findings {
 public:
  // `describe` is called only if its finding is to be kept.
  template <class Describe>
  void add(const std::string& key, uint64_t serial, int rank, uint64_t count, Describe describe) {
    const auto [entry, is_new] = folded_.try_emplace(key);
    Finding& kept = entry->second;
    count += is_new ? 0 : kept.count;
    if (is_new ||
        (!kept.was_printed && std::tie(serial, rank) < std::tie(kept.serial, kept.rank))) {
      kept = describe();
      kept.serial = serial;
      kept.rank = rank;
    }
    kept.count = count;
  }

  // In the order of submission.
  std::vector<Finding*> sorted();

 private:
  std::map<std::string, Finding> folded_;
};

// "bytes [8, 16)"
std::string byte_range(int64_t begin, int64_t end);
// "1 byte", "2 bytes"
std::string counted(uint64_t count, const std::string& noun);

}  // namespace emu::check
