#include "ops/composite/routine.h"

#include <numeric>

#include "ops/families/arithmetic_loops.h"
#include "ops/families/copies.h"

namespace emu {
namespace {

// Ends a routine. The reason is empty if the checker has reported it already.
struct Halt {
  std::string reason;
};

class RoutineWork final : public Work {
 public:
  RoutineWork(const char* name, std::shared_ptr<const Routine> routine,
              const std::vector<std::byte*>& first_elements, std::shared_ptr<FoundShapes> shapes,
              bool is_small)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        routine_(std::move(routine)),
        first_elements_(first_elements),
        shapes_(std::move(shapes)) {
    divide(1, is_small);
  }

  void rewind() override {
    Work::rewind();
    problem_.clear();
  }

  void trace(check::Footprint& footprint) const override { attempt(&footprint); }

 private:
  void run(size_t) noexcept override {
    problem_ = attempt(nullptr);
    if (shapes_ && problem_.empty()) shapes_->is_complete = true;
  }

  std::string attempt(check::Footprint* footprint) const {
    try {
      Run run(first_elements_, shapes_.get(), footprint);
      (*routine_)(run);
      return {};
    } catch (const Halt& halt) {
      return halt.reason;
    } catch (const std::exception&) {
      return "the emulator has too little host memory for tensors of this size";
    }
  }

  std::optional<Error> failure() const override {
    if (problem_.empty()) return std::nullopt;
    return fault(problem_);
  }

  const std::shared_ptr<const Routine> routine_;
  const std::vector<std::byte*> first_elements_;
  const std::shared_ptr<FoundShapes> shapes_;
  std::string problem_;
};

Layout dense_like(const Layout& tensor, aclDataType dtype) {
  return {dtype, tensor.format, tensor.shape, dense_strides(tensor.shape), 0, {}};
}

// The pieces of a copy's rows, of at most `most` elements each.
std::vector<Tile> pieces_of(const CopyProblem& problem, int64_t most = INT64_MAX) {
  std::vector<Tile> pieces;
  for (int64_t number = 0, rows = problem.nest.row_count(); number < rows; ++number) {
    Tile piece = problem.nest.row(number);
    for (int64_t left = piece.columns.size; left > 0; left -= piece.columns.size) {
      piece.columns.size = std::min(left, most);
      pieces.push_back(piece);
      piece.advance(piece.columns, piece.columns.size);
    }
  }
  return pieces;
}

}  // namespace

void Run::read(const View& tensor, aclDataType dtype, void* values, bool steers) {
  if (tensor.is_empty()) return;
  const CopyProblem copy(tensor, dense_like(tensor, dtype));
  const std::byte* const first = tensor.address(first_elements_);
  for (const Tile& row : pieces_of(copy)) {
    const std::byte* const from = first + row.self * copy.self_item;
    const int64_t count = row.columns.size, step = row.columns.self;
    copy.convert(from, step, static_cast<std::byte*>(values) + row.out * copy.out_item, 1, count);
    if (!footprint_ || read_run(*footprint_, from, copy.self_item, count, step)) continue;
    is_defined_ = false;
    for (int64_t i = 0; steers && i < count; ++i) {
      if (!footprint_->load(from + i * step * copy.self_item, copy.self_item)) throw Halt{};
    }
  }
}

void Run::write(const View& tensor, aclDataType dtype, const void* values) {
  const bool is_defined = std::exchange(is_defined_, true);
  if (tensor.is_empty()) return;
  const CopyProblem copy(dense_like(tensor, dtype), tensor);
  std::byte* const first = tensor.address(first_elements_);
  for (const Tile& row : pieces_of(copy)) {
    std::byte* const to = first + row.out * copy.out_item;
    const Loop& loop = row.columns;
    if (footprint_) {
      write_run(*footprint_, to, copy.out_item, loop.size, loop.out, is_defined);
    } else {
      copy.convert(static_cast<const std::byte*>(values) + row.self * copy.self_item, loop.self, to,
                   loop.out, loop.size);
    }
  }
}

Dims Run::integers(const View& tensor) {
  Dims values(tensor.elements());
  read(tensor, ACL_INT64, values.data(), true);
  return values;
}

Dims Run::places(const View& index, size_t axis, int64_t size, Negative negative) {
  Dims values = integers(index);
  const int64_t least = negative == Negative::kCountsFromEnd ? -size : 0;
  for (int64_t& value : values) {
    if (value < least || value >= size) bad_index(index, &value - values.data(), value, axis, size);
    if (value < 0) value += size;
  }
  return values;
}

Dims Run::nonzero(const View& tensor) {
  std::vector<uint8_t> flags(tensor.elements());
  read(tensor, ACL_BOOL, flags.data(), true);
  Dims positions;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (flags[i]) positions.push_back(i);
  }
  return positions;
}

Dims Run::keys(const View& tensor) {
  constexpr int64_t kInfinity = 0x7ff0000000000000;
  const bool is_float = kind_of(tensor.dtype) == Kind::kFloat;
  Dims values(tensor.elements());
  read(tensor, is_float ? ACL_DOUBLE : ACL_INT64, values.data(), true);
  for (int64_t& bits : values) {
    const int64_t magnitude = bits & INT64_MAX;
    if (is_float) bits = magnitude > kInfinity ? kNanKey : bits < 0 ? -magnitude : magnitude;
    if (tensor.dtype == ACL_UINT64) bits ^= INT64_MIN;
  }
  return values;
}

std::vector<double> Run::reals(const View& tensor) {
  std::vector<double> values(tensor.elements());
  read(tensor, ACL_DOUBLE, values.data(), false);
  return values;
}

void Run::store(const View& tensor, const std::vector<double>& values) {
  write(tensor, ACL_DOUBLE, values.data());
}

void Run::store(const View& tensor, const Dims& values) { write(tensor, ACL_INT64, values.data()); }

void Run::copy(const View& to, const Dims& to_offsets, const View& from, const Dims& from_offsets) {
  if (to.is_empty()) return;
  const CopyProblem copy(from, to);
  const std::vector<Tile> rows = pieces_of(copy);
  std::byte *const target = to.address(first_elements_), *source = from.address(first_elements_);
  for (size_t i = 0; i < to_offsets.size(); ++i) {
    for (Tile row : rows) {
      row.self += from_offsets[i];
      row.out += to_offsets[i];
      if (footprint_) {
        trace_copy(copy, row, source, target, *footprint_);
      } else {
        copy.convert(source + row.self * copy.self_item, row.columns.self,
                     target + row.out * copy.out_item, row.columns.out, row.columns.size);
      }
    }
  }
}

void Run::add(const View& to, const Dims& to_offsets, const View& from, const Dims& from_offsets,
              bool averages) {
  if (to.is_empty()) return;
  const aclDataType wide = is_one_of(to.dtype, {ACL_FLOAT16, ACL_BF16}) ? ACL_FLOAT : to.dtype;
  const Conversion widen_sum = conversion(to.dtype, wide), narrow = conversion(wide, to.dtype),
                   widen_term = conversion(from.dtype, wide);
  const Arithmetic add_scaled = scaled_sum_loop(wide);
  const std::vector<Tile> pieces = pieces_of(CopyProblem(from, to), kMostLanes);
  const int64_t to_item = item_size(to.dtype), from_item = item_size(from.dtype);
  std::byte *const target = to.address(first_elements_), *source = from.address(first_elements_);

  // Slices with one place are brought together only where that changes the result.
  const Dims order =
      averages || wide != to.dtype ? sorted_rows(to_offsets) : counting(to_offsets.size());
  Element sums[kMostLanes], terms[kMostLanes];
  const void* const inputs[] = {sums, terms};
  void* const outputs[] = {sums};
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    const int64_t place = to_offsets[order[first]];
    while (end < order.size() && to_offsets[order[end]] == place) ++end;
    const Numbers scale{Number{1, averages ? 1.0 / (end - first) : 1}};
    for (const Tile& piece : pieces) {
      const Loop& loop = piece.columns;
      std::byte* const sum = target + (place + piece.out) * to_item;
      const auto term = [&](size_t i) {
        return source + (from_offsets[order[i]] + piece.self) * from_item;
      };
      if (footprint_) {
        for (int64_t lane = 0; lane < loop.size; ++lane) {
          bool is_defined = read_run(*footprint_, sum + lane * loop.out * to_item, to_item);
          for (size_t i = first; i < end; ++i) {
            is_defined &= read_run(*footprint_, term(i) + lane * loop.self * from_item, from_item);
          }
          footprint_->write(sum + lane * loop.out * to_item, to_item, is_defined);
        }
        continue;
      }
      widen_sum(sum, loop.out, sums, 1, loop.size);
      for (size_t i = first; i < end; ++i) {
        widen_term(term(i), loop.self, terms, 1, loop.size);
        add_scaled(inputs, outputs, scale, loop.size);
      }
      narrow(sums, 1, sum, loop.out, loop.size);
    }
  }
}

View Run::resize(const View& out, const Dims& shape) {
  const View result = out.reshaped(shape);
  if (result.elements() > out.elements()) {
    fault(concat("the result has shape ", shape, ", but ", out.name, " of shape ", out.shape,
                 " has too little room for it. A device would write past its end"));
  }
  if (!footprint_) shapes_->by_slot.emplace_back(out.slot, shape);
  return result;
}

void Run::fault(const std::string& reason) {
  if (footprint_) footprint_->bad_index(reason);
  throw Halt{reason};
}

void Run::bad_index(const View& index, int64_t position, int64_t value, size_t axis, int64_t size) {
  fault(concat(index.name, coordinates(position, at_least_1d(index.shape)), " is ", value,
               ", but axis ", axis, " has size ", size));
}

std::unique_ptr<Work> new_routine_work(const char* name, std::shared_ptr<const Routine> routine,
                                       const std::vector<std::byte*>& first_elements,
                                       std::shared_ptr<FoundShapes> shapes, bool is_small) {
  return std::make_unique<RoutineWork>(name, std::move(routine), first_elements, std::move(shapes),
                                       is_small);
}

Dims sorted_rows(const Dims& keys, int64_t width) {
  Dims order = counting(keys.size() / width);
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    const int64_t* const row = &keys[a * width];
    const auto [left, right] = std::mismatch(row, row + width, &keys[b * width]);
    return left == row + width ? a < b : *left < *right;
  });
  return order;
}

Dims counting(int64_t count) {
  Dims numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace emu
