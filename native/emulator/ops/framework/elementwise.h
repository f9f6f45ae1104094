// Operators whose results depend on one element of each input, with broadcasting, strides and
// casts.
#pragma once

#include <numeric>

#include "acl/error_codes/rt_error_codes.h"
#include "ops/framework/conversions.h"
#include "ops/framework/loops.h"
#include "ops/framework/promotion.h"
#include "ops/framework/tasks.h"

namespace emu {

constexpr int64_t kMostLanes = 256;
constexpr int kConstantInput = -1;

// An operator's scalars.
using Numbers = std::array<Number, 3>;

// Works on dense runs of at most kMostLanes elements. An output may be an input.
using Arithmetic = void (*)(const void* const* inputs, void* const* outputs, const Numbers& numbers,
                            int64_t count);

// For the checker: whether the results at one position are initialised, given the inputs' elements
// there and whether each of those is.
using IsDefined = bool (*)(const void* const* inputs, const bool* is_initialised);

template <size_t kInputs, size_t kOutputs>
struct ElementwiseProblem {
  static constexpr size_t kTensors = kInputs + kOutputs;

  // The way between a tensor and the dense runs of one type that the arithmetic works on.
  struct Port {
    Conversion convert;  // Null where the tensor can be used as it is.
    int64_t item_size;
  };

  NestOf<TileOver<kTensors>> nest;
  std::array<Port, kTensors> ports;
  Arithmetic arithmetic;
  Numbers numbers;
  // Which of the operator's tensors each operand is, unless it is the constant.
  std::array<int, kTensors> sources = [] {
    std::array<int, kTensors> in_order;
    std::iota(in_order.begin(), in_order.end(), 0);
    return in_order;
  }();
  Element constant{};
  IsDefined is_defined = [](const void* const*, const bool* is_initialised) {
    return std::count(is_initialised, is_initialised + kInputs, false) == 0;
  };
};

template <size_t kInputs, size_t kOutputs>
class ElementwiseWork final : public TiledWorkOf<TileOver<kInputs + kOutputs>> {
  static constexpr size_t kTensors = kInputs + kOutputs;
  using Problem = ElementwiseProblem<kInputs, kOutputs>;
  using Piece = TileOver<kTensors>;

 public:
  ElementwiseWork(const char* name, const Problem& problem, const std::vector<std::byte*>& first)
      : TiledWorkOf<Piece>(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION), problem_(problem) {
    for (size_t i = 0; i < kTensors; ++i) {
      const int source = problem_.sources[i];
      tensors_[i] = source == kConstantInput ? problem_.constant.bytes : first[source];
    }
    const auto& nest = problem_.nest;
    // The rows of a transposed input share cache lines, so a tile must have many of them.
    bool is_transposed = false;
    for (size_t i = 0; i < kInputs; ++i) {
      is_transposed |= nest.rows().steps[i] > 0 && nest.rows().steps[i] < nest.columns().steps[i];
    }
    const int64_t columns =
        std::min(nest.columns().size, is_transposed ? 128 : nest.chunk_elements());
    this->cut(nest, std::min(nest.rows().size, nest.chunk_elements() / columns), columns);
  }

 private:
  bool run_tile(const Piece& tile) noexcept override {
    return run_rows(tile, std::make_index_sequence<kTensors>());
  }

  // Rows can be short, so the loops over the tensors are unrolled, and work on local copies.
  template <size_t... kEach>
  bool run_rows(const Piece tile, std::index_sequence<kEach...>) const {
    alignas(64) std::byte buffers[kTensors][kMostLanes * sizeof(std::complex<double>)];
    const Conversion convert[] = {problem_.ports[kEach].convert...};
    const auto& steps = tile.columns.steps;
    const int64_t row_bytes[] = {tile.rows.steps[kEach] * problem_.ports[kEach].item_size...};
    const int64_t column_bytes[] = {steps[kEach] * problem_.ports[kEach].item_size...};
    std::byte* const first[] = {element(kEach, tile, 0, 0)...};
    for (int64_t row = 0; row < tile.rows.size; ++row) {
      for (int64_t done = 0; done < tile.columns.size; done += kMostLanes) {
        const int64_t count = std::min(kMostLanes, tile.columns.size - done);
        const auto place = [&](size_t i) {
          return first[i] + row * row_bytes[i] + done * column_bytes[i];
        };
        const auto load = [&](size_t i) -> void* {
          if (!convert[i]) return place(i);
          if (i < kInputs) convert[i](place(i), steps[i], buffers[i], 1, count);
          return buffers[i];
        };
        const auto store = [&](size_t i) {
          if (i >= kInputs && convert[i]) convert[i](buffers[i], 1, place(i), steps[i], count);
        };
        void* const runs[] = {load(kEach)...};
        problem_.arithmetic(runs, runs + kInputs, problem_.numbers, count);
        (store(kEach), ...);
      }
    }
    return true;
  }

  bool trace_row(const Piece& row, check::Footprint& footprint) const override {
    for (int64_t column = 0; column < row.columns.size; ++column) {
      std::array<const void*, kInputs> inputs;
      std::array<bool, kInputs> is_initialised;
      for (size_t i = 0; i != kInputs; ++i) {
        inputs[i] = element(i, row, 0, column);
        is_initialised[i] =
            problem_.sources[i] == kConstantInput ||
            read_run(footprint, element(i, row, 0, column), problem_.ports[i].item_size);
      }
      const bool is_defined = problem_.is_defined(inputs.data(), is_initialised.data());
      for (size_t i = kInputs; i < kTensors; ++i) {
        footprint.write(element(i, row, 0, column), problem_.ports[i].item_size, is_defined);
      }
    }
    return true;
  }

  std::byte* element(size_t tensor, const Piece& tile, int64_t row, int64_t column) const {
    const int64_t offset =
        tile.first[tensor] + row * tile.rows.steps[tensor] + column * tile.columns.steps[tensor];
    return tensors_[tensor] + offset * problem_.ports[tensor].item_size;
  }

  Problem problem_;
  std::array<std::byte*, kTensors> tensors_;
};

// The arithmetic for a function of one element, or of two, that gives a `Result`.
template <class T, class Result, Result (*kFunction)(T)>
void map_one(const void* const* inputs, void* const* outputs, const Numbers&, int64_t count) {
  const T* values = static_cast<const T*>(inputs[0]);
  Result* out = static_cast<Result*>(outputs[0]);
  for (int64_t i = 0; i < count; ++i) out[i] = kFunction(values[i]);
}

template <class T, class Result, Result (*kFunction)(T, T)>
void map_two(const void* const* inputs, void* const* outputs, const Numbers&, int64_t count) {
  const T *a = static_cast<const T*>(inputs[0]), *b = static_cast<const T*>(inputs[1]);
  Result* out = static_cast<Result*>(outputs[0]);
  for (int64_t i = 0; i < count; ++i) out[i] = kFunction(a[i], b[i]);
}

// A tensor, and the dtype in which the arithmetic takes or gives its elements.
struct Operand {
  const Layout& layout;
  aclDataType computed_as;
};

template <size_t kInputs, size_t kOutputs = 1>
class ElementwisePlan final : public OperatorPlan {
  static constexpr size_t kTensors = kInputs + kOutputs;

 public:
  // The inputs come first. The outputs have one shape, which the inputs broadcast to.
  void connect(Arithmetic arithmetic, const Operand (&operands)[kTensors]) {
    const Dims& shape = operands[kInputs].layout.shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      LoopOver<kTensors> loop{shape[axis]};
      for (size_t i = 0; i < kTensors; ++i) {
        loop.steps[i] = operands[i].layout.stride_in(shape, axis);
      }
      problem.nest.add(loop);
    }
    problem.nest.merge();
    for (size_t i = 0; i < kTensors; ++i) {
      const aclDataType stored = operands[i].layout.dtype, computed = operands[i].computed_as;
      const bool is_direct = stored == computed && problem.nest.columns().steps[i] == 1;
      const Conversion convert = is_direct     ? nullptr
                                 : i < kInputs ? conversion(stored, computed)
                                               : conversion(computed, stored);
      problem.ports[i] = {convert, int64_t(item_size(stored))};
    }
    problem.arithmetic = arithmetic;
  }

  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    return std::make_unique<ElementwiseWork<kInputs, kOutputs>>(name, problem, first);
  }

  ElementwiseProblem<kInputs, kOutputs> problem;
};

}  // namespace emu
