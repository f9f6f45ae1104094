#include "launch/index_check.h"

#include "launch/index_operators.h"
#include "stream/capture.h"

namespace pg {
namespace {

constexpr size_t kMostKnownIndices = 8;
constexpr size_t kTestsInPage = 64;

int64_t coordinate_stride_of(const pg_view& view, const pg_index_rule& rule) {
  return rule.count > 1 ? view.dims[2 * view.rank - 1] : 0;
}

// Needs state_mutex().
KnownIndex known_index(const Access& index, const pg_view& view, const pg_index_rule& rule) {
  return {index.block->version, index.region, coordinate_stride_of(view, rule), rule, nullptr};
}

// Needs state_mutex().
bool is_written_elsewhere(const Access& index, const Stream& stream) {
  note_graph_launches();
  const auto& uses = index.block->extent().uses();
  return std::any_of(uses.begin(), uses.end(), [&](const Use& use) {
    return use.stream.get() != &stream && use.may_be_writing() && !use.has_completed();
  });
}

// The gather reads the result, as it were. So it is spoiled if that turns out bad.
Access result_of(std::shared_ptr<Block> slots) {
  Access result = Access::of(std::move(slots), IndexTest::kSlotBytes, Mode::kRead);
  result.is_implied = true;
  return result;
}

// Takes a check off its stream. Returns its slots, which must not go under state_mutex().
std::shared_ptr<Block> conclude(Stream& stream, const std::shared_ptr<IndexCheck>& check,
                                IndexCheck::State state) {
  auto& checks = stream.outcome.index_checks;
  const auto place = std::find(checks.begin(), checks.end(), check);
  if (place != checks.end()) checks.erase(place);
  check->state = state;
  return std::move(check->slots);
}

}  // namespace

bool KnownIndex::is_for(const Access& index, const pg_view& view,
                        const pg_index_rule& other) const {
  return version == index.block->version && region == index.region &&
         coordinate_stride == coordinate_stride_of(view, other) && rule.count == other.count &&
         rule.counts_from_end <= other.counts_from_end &&
         std::equal(rule.sizes, rule.sizes + rule.count, other.sizes) && !index.block->is_exposed();
}

void CheckedIndex::check(const ContextGuard& guard, Stream& stream, const pg_index_rule& rule,
                         const pg_view& view, std::vector<Access>& accesses, const char* label,
                         IndexExecutors* executors) {
  const Access& index = accesses[rule.place];
  if (index.bytes() == 0) return;
  if (stream.is_capturing()) return check_in_graph(guard, stream, rule, view, index, label);
  if (stream.is_in_foreign_capture(guard)) {
    refuse_for_foreign_capture(
        "a bad index in a replay could not be reported. Pass check_indices=False");
  }
  auto& all_known = index.block->known_indices;
  std::unique_lock lock(state_mutex());
  for (const auto& known : all_known) {
    if (!known->is_for(index, view, rule)) continue;
    const IndexCheck& check = *known->check;
    if (check.state == IndexCheck::kGood) return;
    // Waiting for another stream's check would tie two streams that only share an input.
    if (check.state != IndexCheck::kPending || check.stream != &stream) continue;
    if (known->rule.counts_from_end != rule.counts_from_end) continue;
    auto slots = check.slots;
    lock.unlock();
    return accesses.push_back(result_of(std::move(slots)));
  }
  const auto known = std::make_shared<KnownIndex>(known_index(index, view, rule));
  const bool may_overtake = !stream.is_ordered() && is_written_elsewhere(index, stream);
  lock.unlock();

  stream.expect(guard, {}, kSubmissionsInTest + 2);
  const auto slots = stream.context().device_pool.allocate(IndexTest::kSlotBytes, &stream);
  const auto tests = std::make_shared<IndexTests>();
  tests->push_back(queue_index_test(guard, stream, rule, index, view, slots, 0, label, executors));

  // It is entered in the stream's turn, so that no wait can pass between the test and its entry.
  Access tested = result_of(slots);
  tested.mode = Mode::kUnknown;
  stream.submit(guard, {tested}, nullptr, [&] {
    if (stream.is_capturing()) throw PG_PENDING;  // Another thread has begun a capture meanwhile.
    const std::lock_guard entering(state_mutex());
    queued_ = known->check = std::make_shared<IndexCheck>(IndexCheck{
        tests, slots, &stream, stream.next_number(), stream.outcome.history.next(label)});
    stream.outcome.index_checks.push_back(queued_);
    stream_ = &stream;
  });
  lock.lock();
  const auto is_stale = [&](const auto& each) { return each->version != index.block->version; };
  all_known.erase(std::remove_if(all_known.begin(), all_known.end(), is_stale), all_known.end());
  if (all_known.size() == kMostKnownIndices) all_known.erase(all_known.begin());
  if (!may_overtake) all_known.push_back(known);
  lock.unlock();
  accesses.push_back(result_of(slots));
}

void CheckedIndex::check_in_graph(const ContextGuard& guard, Stream& stream,
                                  const pg_index_rule& rule, const pg_view& view,
                                  const Access& index, const char* label) {
  const auto capture = stream.capture();
  const auto graph = capture ? capture->graph() : nullptr;
  if (!graph) throw PG_PENDING;  // The capture has ended meanwhile.
  GraphIndexTests& all = graph->index_tests;
  const std::lock_guard alone(all.adding_);
  std::unique_lock lock(state_mutex());
  for (const auto& [block, known] : all.watched_) {
    if (block == index.block && known.is_for(index, view, rule)) return;
  }
  const KnownIndex known = known_index(index, view, rule);
  lock.unlock();

  GraphIndexTests::Page page = all.pages_.empty() ? GraphIndexTests::Page{} : all.pages_.back();
  const bool is_new = !page.tests || page.tests->size() == kTestsInPage;
  if (is_new) {
    page = {std::make_shared<IndexTests>(),
            stream.context().device_pool.allocate(kTestsInPage * IndexTest::kSlotBytes, nullptr)};
  }
  const size_t offset = page.tests->size() * IndexTest::kSlotBytes;
  page.tests->push_back(
      queue_index_test(guard, stream, rule, index, view, page.slots, offset, label, nullptr));
  if (is_new) all.pages_.push_back(page);
  const size_t watched = all.watched_.size();
  all.watched_.push_back({index.block, known});
  undo_in_graph_ = [graph, tests = page.tests, place = page.tests->size() - 1, watched] {
    const std::lock_guard again(graph->index_tests.adding_);
    (*tests)[place].rule.count = 0;
    graph->index_tests.watched_[watched].known.rule.count = 0;
  };
}

void CheckedIndex::undo() {
  if (undo_in_graph_) undo_in_graph_();
  if (!queued_) return;
  const std::lock_guard alone(stream_->context().judging);
  std::shared_ptr<Block> released_after_unlocking;
  const std::lock_guard lock(state_mutex());
  released_after_unlocking = conclude(*stream_, queued_, IndexCheck::kBad);
}

// Needs state_mutex().
bool GraphIndexTests::is_known(const Stream& stream) const {
  const auto is_unchanged = [](const Watched& each) {
    return each.block->version == each.known.version && !each.block->is_exposed();
  };
  // A pending check serves only if every wait that reaches this launch reaches that one too.
  const auto holds = [&](const auto& check) {
    const bool is_ahead = check->stream == &stream && !stream.has_pending_record();
    return check->state == IndexCheck::kGood || (check->state == IndexCheck::kPending && is_ahead);
  };
  return !latest_.empty() && std::all_of(latest_.begin(), latest_.end(), holds) &&
         std::all_of(watched_.begin(), watched_.end(), is_unchanged);
}

GraphIndexTests::Checks GraphIndexTests::prepare(Stream& stream) const {
  if (pages_.empty()) return {};
  std::unique_lock lock(state_mutex());
  if (is_known(stream)) return {};
  lock.unlock();
  Checks checks;
  for (const auto& [tests, slots] : pages_) {
    auto copy =
        stream.context().device_pool.allocate(tests->size() * IndexTest::kSlotBytes, &stream);
    checks.push_back(std::make_shared<IndexCheck>(IndexCheck{tests, copy, &stream, 0, {}}));
  }
  return checks;
}

void GraphIndexTests::require_prepared(const Checks& checks, const Stream& stream) const {
  if (pages_.empty() || !checks.empty()) return;
  const std::lock_guard lock(state_mutex());
  if (!is_known(stream)) throw PG_PENDING;  // Another thread has come between.
}

// The next launch overwrites the graph's own slots, maybe before anybody has waited.
void GraphIndexTests::copy_results(const Checks& checks, const Stream& stream) const {
  for (size_t i = 0; i < checks.size(); ++i) {
    const Block& copy = *checks[i]->slots;
    PG_CHECK(aclrtMemcpyAsync, copy.address(), copy.bytes(), pages_[i].slots->address(),
             copy.bytes(), ACL_MEMCPY_DEVICE_TO_DEVICE, stream.handle());
  }
}

void GraphIndexTests::note_launch(const Checks& checks, Stream& stream, const char* label) {
  if (checks.empty()) return;
  for (auto& [block, known] : watched_) known.version = block->version;
  for (const auto& check : latest_ = checks) {
    check->number = stream.next_number();
    check->call = stream.outcome.history.next(label);
    stream.outcome.index_checks.push_back(check);
  }
}

void read_index_checks(const ContextGuard&, Stream& stream, uint64_t number) {
  std::vector<std::byte> slots;
  for (;;) {
    std::shared_ptr<Block> released_after_unlocking;
    std::unique_lock lock(state_mutex());
    const auto& checks = stream.outcome.index_checks;
    if (checks.empty() || checks.front()->number > number) return;
    const auto check = checks.front();
    lock.unlock();

    const IndexTests& tests = *check->tests;
    slots.resize(tests.size() * IndexTest::kSlotBytes);
    const CheckerMode peek(PYACL_EMU_PEEK);
    PG_CHECK(aclrtMemcpy, slots.data(), slots.size(), check->slots->address(), slots.size(),
             ACL_MEMCPY_DEVICE_TO_HOST);
    std::string sentence;
    for (size_t i = 0; i < tests.size() && sentence.empty(); ++i) {
      sentence = explain_slot(tests[i], slots.data() + i * IndexTest::kSlotBytes);
    }

    lock.lock();
    const bool is_good = sentence.empty();
    released_after_unlocking =
        conclude(stream, check, is_good ? IndexCheck::kGood : IndexCheck::kBad);
    if (is_good) continue;
    const Failure failure{ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, {}, {}, std::move(sentence)};
    stream.outcome.add({Fault::kIndex, check->number, failure, check->call});
  }
}

void drop_index_checks(Stream& stream) {
  const std::lock_guard alone(stream.context().judging);
  std::vector<std::shared_ptr<Block>> released_after_unlocking;
  const std::lock_guard lock(state_mutex());
  while (!stream.outcome.index_checks.empty()) {
    const auto check = stream.outcome.index_checks.front();
    released_after_unlocking.push_back(conclude(stream, check, IndexCheck::kBad));
  }
}

}  // namespace pg
