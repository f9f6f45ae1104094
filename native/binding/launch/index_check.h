// Checking a device index without a wait. Operators find its extremes, and a later wait reads them.
#pragma once

#include "stream/stream.h"

namespace pg {

struct IndexExecutors;

// What is asked of one index. The answer lies in a slot of device memory.
struct IndexTest {
  static constexpr size_t kSlotBytes = 4 * PG_MOST_COORDINATES * sizeof(int64_t);

  pg_index_rule rule;
  std::vector<int64_t> shape;  // Without repeats, and without the axis of the coordinates.
  bool is_int32;               // Whether the extremes are.
  bool has_int32_positions;
  const char* label;  // The gather's.
};

using IndexTests = std::vector<IndexTest>;

// Queued tests, with a slot for each. Guarded by state_mutex().
struct IndexCheck {
  enum State { kPending, kGood, kBad };

  std::shared_ptr<const IndexTests> tests;
  std::shared_ptr<Block> slots;  // Until they have been read.
  const Stream* stream;
  uint64_t number;
  Occurrence call;  // The gather's, or the graph's launch.
  State state = kPending;
};

// A check of one view of a block, which holds until the block is written.
struct KnownIndex {
  bool is_for(const Access& index, const pg_view& view, const pg_index_rule& rule) const;

  uint64_t version;
  Region region;
  int64_t coordinate_stride;
  pg_index_rule rule;
  std::shared_ptr<IndexCheck> check;
};

// Lasts for a gather's call. It queues the check that the index needs, if any.
class CheckedIndex {
 public:
  // The index is one of `accesses`, to which this may add. A call that is often
  // repeated brings `executors` along.
  CheckedIndex(const ContextGuard& guard, Stream& stream, const pg_index_rule* rule,
               const pg_view* const* views, std::vector<Access>& accesses, const char* label,
               IndexExecutors* executors = nullptr) {
    if (rule) check(guard, stream, *rule, *views[rule->place], accesses, label, executors);
  }
  CheckedIndex(const CheckedIndex&) = delete;
  // If the gather has been refused, its index is of no interest.
  ~CheckedIndex() {
    if (!is_kept_) undo();
  }
  void keep() { is_kept_ = true; }

 private:
  void check(const ContextGuard& guard, Stream& stream, const pg_index_rule& rule,
             const pg_view& view, std::vector<Access>& accesses, const char* label,
             IndexExecutors* executors);
  void check_in_graph(const ContextGuard& guard, Stream& stream, const pg_index_rule& rule,
                      const pg_view& view, const Access& index, const char* label);
  void undo();

  bool is_kept_ = false;
  Stream* stream_ = nullptr;
  std::shared_ptr<IndexCheck> queued_;
  std::function<void()> undo_in_graph_;
};

// The tests that a graph repeats at each launch.
class GraphIndexTests {
 public:
  // Room for the results of one launch. It is empty if those of an earlier launch still hold.
  using Checks = std::vector<std::shared_ptr<IndexCheck>>;

  // Call these in this order for each launch, the second in the stream's turn and the last two
  // behind the graph.
  Checks prepare(Stream& stream) const;
  void require_prepared(const Checks& checks, const Stream& stream) const;
  void copy_results(const Checks& checks, const Stream& stream) const;
  // Whether the launch relies on an earlier one's check, which is pending. Needs state_mutex().
  bool has_shared_check(const Checks& checks) const {
    return checks.empty() && !latest_.empty() && latest_[0]->state != IndexCheck::kGood;
  }
  void note_launch(const Checks& checks, Stream& stream,
                   const char* label);  // Needs state_mutex().

 private:
  friend class CheckedIndex;

  struct Page {
    std::shared_ptr<IndexTests> tests;
    std::shared_ptr<Block> slots;
  };
  struct Watched {
    std::shared_ptr<Block> block;
    KnownIndex known;
  };

  bool is_known(const Stream& stream) const;

  std::mutex adding_;
  std::vector<Page> pages_;
  std::vector<Watched> watched_;
  Checks latest_;
};

// Turns what the stream's checks up to `number` have found into faults. They must have completed.
// Needs the context's `judging`.
void read_index_checks(const ContextGuard& guard, Stream& stream, uint64_t number);
// For a stream that is gone.
void drop_index_checks(Stream& stream);

}  // namespace pg
