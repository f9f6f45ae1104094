#include "ops/sorting/sorting_work.h"

#include "device/handles.h"
#include "ops/framework/tasks.h"
#include "ops/sorting/sort_keys.h"

namespace emu {
namespace {

// A lane up to this length is one thread's. A longer one is cut into parts.
constexpr int64_t kLongLane = 1 << 16;

struct SortCut {
  explicit SortCut(const SortProblem& problem)
      : lanes(problem.lanes.size()), length(problem.axis.size) {
    selects = problem.count * 16 <= length && problem.count <= kLongLane;
    const bool are_enough = selects && lanes >= 16;
    parts = length <= kLongLane || are_enough ? 1 : std::clamp<int64_t>(length / kLongLane, 2, 16);
    kept = selects ? parts * problem.count : length;
  }

  int64_t start_of(int64_t part) const { return length * part / parts; }

  int64_t lanes, length;
  bool selects;  // Whether few results are wanted, so that a heap finds them faster than a sort.
  int64_t parts;
  int64_t kept;  // The items that a lane has in the scratch memory, if it has parts.
};

template <class Key>
class Sorter {
  using Item = Keyed<Key>;

 public:
  Sorter(const SortProblem& problem, SortTensors tensors)
      : problem_(problem),
        cut_(problem),
        tensors_(tensors),
        item_size_(item_size(problem.dtype)),
        load_(key_loader<Key>(problem.dtype)) {}

  static std::unique_ptr<Work> work(const char* name, const std::shared_ptr<const Sorter>& sorter) {
    const SortCut& cut = sorter->cut_;
    const int64_t elements = saturating_multiply(cut.lanes, cut.length);
    const auto trace = [sorter](check::Footprint& footprint) { sorter->trace(footprint); };
    if (cut.parts == 1) {
      const int64_t each = std::max<int64_t>(kMostChunkElements / cut.length, 1);
      const auto run = [=](int64_t task) {
        sorter->sort_whole(task * each, std::min(task * each + each, cut.lanes));
      };
      return new_tasks(name, divide_up(cut.lanes, each), elements, run, trace);
    }
    Works steps;
    const auto add = [&](void (Sorter::*step)(int64_t, int64_t, int) const, int digit,
                         Trace its_trace) {
      const auto run = [=](int64_t task) {
        (*sorter.*step)(task / cut.parts, task % cut.parts, digit);
      };
      steps.push_back(new_tasks(name, cut.lanes * cut.parts, elements, run, std::move(its_trace)));
    };
    add(&Sorter::load_part, 0, trace);
    const int digits = cut.selects ? 0 : sorter->item_size_;
    for (int digit = 0; digit < digits; ++digit) {
      add(&Sorter::count_part, digit, nullptr);
      add(&Sorter::distribute_part, digit, nullptr);
    }
    add(&Sorter::store_part, digits, nullptr);
    return one_after_another(name, std::move(steps));
  }

 private:
  struct Buffer : std::vector<Item> {};

  // Calls `take` with batches of keys, and the position of the first.
  template <class Take>
  void for_keys(const Tile& lane, int64_t first, int64_t end, Take take) const {
    alignas(64) Key keys[kKeyBatch];
    for (; first < end; first += kKeyBatch) {
      const int64_t count = std::min(kKeyBatch, end - first);
      load_(element(lane, first), problem_.axis.self, count, problem_.descending, keys);
      take(keys, count, uint32_t(first));
    }
  }

  void load(const Tile& lane, int64_t first, int64_t end, Item* items) const {
    for_keys(lane, first, end, [&](const Key* keys, int64_t count, uint32_t position) {
      for (int64_t i = 0; i < count; ++i) *items++ = {uint32_t(position + i), keys[i]};
    });
  }

  // Leaves the best items of a range as a heap.
  void select(const Tile& lane, int64_t first, int64_t end, Item* heap) const {
    const int64_t size = problem_.count;
    load(lane, first, first + size, heap);
    std::make_heap(heap, heap + size);
    for_keys(lane, first + size, end, [&](const Key* keys, int64_t count, uint32_t position) {
      constexpr int64_t kGroup = 32;
      for (int64_t start = 0; start < count; start += kGroup) {
        const int64_t stop = std::min(start + kGroup, count);
        const Key worst = heap->key;
        Key better = 0;
        for (int64_t i = start; i < stop; ++i) better += keys[i] < worst;
        for (int64_t i = start; better && i < stop; ++i) {
          if (keys[i] < heap->key) replace_largest(heap, size, {uint32_t(position + i), keys[i]});
        }
      }
    });
  }

  void store(const Tile& lane, const Item* items, int64_t first, int64_t end) const {
    const Loop& axis = problem_.axis;
    auto* positions = reinterpret_cast<int64_t*>(tensors_.positions) + lane.out;
    for (int64_t i = first; i < end; ++i) positions[i * axis.out] = items[i].position;
    if (!tensors_.values) return;
    with_word(item_size_, [&](auto word) {
      auto* values = reinterpret_cast<decltype(word)*>(tensors_.values) + lane.index;
      const auto* elements = reinterpret_cast<const decltype(word)*>(element(lane, 0));
      for (int64_t i = first; i < end; ++i)
        values[i * axis.index] = elements[items[i].position * axis.self];
    });
  }

  void sort_whole(int64_t first, int64_t end) const {
    const int64_t size = cut_.kept;
    auto& buffer = per_thread<Buffer>();
    if (buffer.size() < size_t(2 * size)) buffer.resize(2 * size);
    Item* const items = buffer.data();
    const bool searches =
        cut_.length <= kKeyBatch && problem_.count <= std::min<int64_t>(cut_.length / 2, 32);
    const auto search = vectorised<take_smallest<Key>>();
    problem_.lanes.for_each(first, end, [&](const Tile& lane) {
      if (searches) {
        for_keys(lane, 0, cut_.length, [&](Key* keys, int64_t count, uint32_t) {
          search(keys, count, problem_.count, items);
        });
        return store(lane, items, 0, problem_.count);
      }
      cut_.selects ? select(lane, 0, cut_.length, items) : load(lane, 0, size, items);
      if (cut_.selects) std::sort_heap(items, items + size);
      store(lane, cut_.selects ? items : sort_keyed(items, items + size, size, item_size_), 0,
            problem_.count);
    });
  }

  // The steps for a lane in parts. Its items go back and forth between two buffers.

  Item* items_of(int64_t lane, int digit) const {
    return reinterpret_cast<Item*>(tensors_.scratch) + (2 * lane + digit % 2) * cut_.kept;
  }

  DigitCounts* counts_of(int64_t lane) const {
    return reinterpret_cast<DigitCounts*>(items_of(cut_.lanes, 0)) + lane * cut_.parts;
  }

  Tile place_of(int64_t lane) const {
    Tile place;
    problem_.lanes.for_each(lane, lane + 1, [&](const Tile& at) { place = at; });
    return place;
  }

  void load_part(int64_t lane, int64_t part, int) const {
    const int64_t first = cut_.start_of(part), end = cut_.start_of(part + 1);
    if (!cut_.selects) return load(place_of(lane), first, end, items_of(lane, 0) + first);
    select(place_of(lane), first, end, items_of(lane, 0) + part * problem_.count);
  }

  void count_part(int64_t lane, int64_t part, int digit) const {
    const int64_t first = cut_.start_of(part), end = cut_.start_of(part + 1);
    counts_of(lane)[part] = count_digits(items_of(lane, digit) + first, end - first, digit);
  }

  void distribute_part(int64_t lane, int64_t part, int digit) const {
    DigitCounts places;
    uint32_t total = 0;
    for (size_t value = 0; value < places.size(); ++value) {
      for (int64_t each = 0; each < cut_.parts; total += counts_of(lane)[each++][value]) {
        if (each == part) places[value] = total;
      }
    }
    const int64_t first = cut_.start_of(part), end = cut_.start_of(part + 1);
    distribute(items_of(lane, digit) + first, end - first, digit, places,
               items_of(lane, digit + 1));
  }

  void store_part(int64_t lane, int64_t part, int digits) const {
    Item* const items = items_of(lane, digits);
    const int64_t count = problem_.count;
    if (!cut_.selects) {
      store(place_of(lane), items, count * part / cut_.parts, count * (part + 1) / cut_.parts);
    } else if (part == 0) {
      std::partial_sort(items, items + count, items + cut_.kept);
      store(place_of(lane), items, 0, count);
    }
  }

  // A lane's results are defined if all its elements are.
  void trace(check::Footprint& footprint) const {
    const Loop& axis = problem_.axis;
    problem_.lanes.for_each(0, cut_.lanes, [&](const Tile& lane) {
      const bool is_defined =
          read_run(footprint, element(lane, 0), item_size_, axis.size, axis.self);
      write_run(footprint, tensors_.positions + lane.out * sizeof(int64_t), sizeof(int64_t),
                problem_.count, axis.out, is_defined);
      if (!tensors_.values) return;
      write_run(footprint, tensors_.values + lane.index * item_size_, item_size_, problem_.count,
                axis.index, is_defined);
    });
  }

  const std::byte* element(const Tile& lane, int64_t position) const {
    return tensors_.self + (lane.self + position * problem_.axis.self) * item_size_;
  }

  const SortProblem problem_;
  const SortCut cut_;
  const SortTensors tensors_;
  const int64_t item_size_;
  const LoadKeys<Key> load_;
};

}  // namespace

uint64_t scratch_bytes(const SortProblem& problem) {
  const SortCut cut(problem);
  if (cut.parts == 1) return 0;
  const int64_t item =
      item_size(problem.dtype) == 8 ? sizeof(Keyed<uint64_t>) : sizeof(Keyed<uint32_t>);
  const int64_t bytes =
      saturating_multiply(cut.lanes, 2 * cut.kept * item + cut.parts * sizeof(DigitCounts));
  return std::min(bytes, int64_t{1} << 56);
}

std::unique_ptr<Work> new_sort_work(const char* name, const SortProblem& problem,
                                    SortTensors tensors) {
  const auto work = [&](auto key) {
    using Chosen = Sorter<decltype(key)>;
    return Chosen::work(name, std::make_shared<Chosen>(problem, tensors));
  };
  return item_size(problem.dtype) == 8 ? work(uint64_t{}) : work(uint32_t{});
}

}  // namespace emu
