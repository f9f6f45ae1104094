#include "ops/elementwise.h"

#include <cstring>

#include "acl/error_codes/rt_error_codes.h"
#include "check/footprint.h"
#include "ops/arithmetic.h"
#include "ops/conversions.h"
#include "ops/loops.h"
#include "ops/rules.h"

namespace emu {
namespace {

constexpr int64_t kLanes = 256;

// The way between a tensor and the dense runs of one type that the arithmetic works on.
struct Port {
  Conversion convert = nullptr;  // Null where the tensor can be used as it is.
  int64_t item_size = 0;
};

Port port(aclDataType from, aclDataType to, const Layout& tensor, int64_t step) {
  return {from == to && step == 1 ? nullptr : conversion(from, to),
          int64_t(item_size(tensor.dtype))};
}

struct ElementwiseProblem {
  Nest nest;
  Arithmetic arithmetic;
  Number alpha;
  Port self, other, out;
};

class ElementwiseWork final : public TiledWork {
 public:
  ElementwiseWork(const char* name, const ElementwiseProblem& problem, const std::byte* self,
                  const std::byte* other, std::byte* out)
      : TiledWork(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        problem_(problem),
        self_(self),
        other_(other),
        out_(out) {
    const Nest& nest = problem_.nest;
    const int64_t columns = std::min(nest.columns().size, nest.chunk_elements());
    cut(nest, std::min(nest.rows().size, nest.chunk_elements() / columns), columns);
  }

 private:
  bool run_tile(const Tile& tile) noexcept override {
    const Loop &rows = tile.rows, &columns = tile.columns;
    alignas(64) std::byte buffers[3][kLanes * sizeof(std::complex<double>)];
    for (int64_t row = 0; row < rows.size; ++row) {
      for (int64_t done = 0; done < columns.size; done += kLanes) {
        const int64_t count = std::min(kLanes, columns.size - done);
        const auto load = [&](const Port& port, const std::byte* tensor, int64_t first,
                              int64_t step, std::byte* buffer) -> const std::byte* {
          const std::byte* values = tensor + (first + done * step) * port.item_size;
          if (!port.convert) return values;
          port.convert(values, step, buffer, 1, count);
          return buffer;
        };
        const Port& out = problem_.out;
        std::byte* results =
            out_ + (tile.out + row * rows.out + done * columns.out) * out.item_size;
        problem_.arithmetic(
            load(problem_.self, self_, tile.self + row * rows.self, columns.self, buffers[0]),
            load(problem_.other, other_, tile.index + row * rows.index, columns.index, buffers[1]),
            problem_.alpha, out.convert ? buffers[2] : results, count);
        if (out.convert) out.convert(buffers[2], 1, results, columns.out, count);
      }
    }
    return true;
  }

  bool trace_row(const Tile& row, check::Footprint& footprint) const override {
    const Loop& columns = row.columns;
    const auto read = [&](const Port& port, const std::byte* tensor, int64_t element) {
      if (!port.item_size) return true;
      footprint.read(tensor + element * port.item_size, port.item_size);
      return footprint.is_written(tensor + element * port.item_size, port.item_size);
    };
    for (int64_t column = 0; column < columns.size; ++column) {
      const bool has_self = read(problem_.self, self_, row.self + column * columns.self);
      const bool has_other = read(problem_.other, other_, row.index + column * columns.index);
      const int64_t item = problem_.out.item_size;
      footprint.write(out_ + (row.out + column * columns.out) * item, item, has_self && has_other);
    }
    return true;
  }

  const ElementwiseProblem problem_;
  const std::byte* const self_;
  const std::byte* const other_;
  std::byte* const out_;
};

class ElementwisePlan final : public OperatorPlan {
 public:
  // The arithmetic takes `operand` and gives `result`. An operator with one input has no `other`.
  void connect(const Layout& self, const Layout* other, const Layout& out, aclDataType operand,
               aclDataType result) {
    const auto stride = [&](const Layout& input, size_t axis) -> int64_t {
      const size_t added = out.rank() - input.rank();
      return axis < added || input.shape[axis - added] == 1 ? 0 : input.strides[axis - added];
    };
    for (size_t axis = 0; axis < out.rank(); ++axis) {
      problem.nest.add({out.shape[axis], stride(self, axis), other ? stride(*other, axis) : 0,
                        out.strides[axis]});
    }
    problem.nest.merge();
    const Loop& columns = problem.nest.columns();
    problem.self = port(self.dtype, operand, self, columns.self);
    if (other) problem.other = port(other->dtype, operand, *other, columns.index);
    problem.out = port(result, out.dtype, out, columns.out);
  }

  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    return std::make_unique<ElementwiseWork>(name, problem, first[0], first[1], first.back());
  }

  ElementwiseProblem problem;
};

Dims broadcast_shape(const Dims& self, const Dims& other) {
  Dims shape = self.size() > other.size() ? self : other;
  for (size_t back = 1; back <= std::min(self.size(), other.size()); ++back) {
    const int64_t a = self[self.size() - back], b = other[other.size() - back];
    if (a != b && a != 1 && b != 1) {
      refuse("self and other have shapes ", self, " and ", other, ", which do not broadcast");
    }
    shape[shape.size() - back] = a == 1 ? b : a;
  }
  return shape;
}

}  // namespace

std::unique_ptr<OperatorPlan> plan_abs(const Chip& chip, const Argument& self,
                                       const Argument& out) {
  const Layout &input = self.layout(), &output = out.layout();
  if (chip.arch != Arch::kA2 || input.dtype != ACL_COMPLEX64) {
    check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
    check_same_dtype(out, self);
  } else if (output.dtype != ACL_FLOAT) {
    refuse("out has dtype ", dtype_name(output.dtype), ", but must be float32 for complex64");
  }
  check_public_format(self);
  if (output.format != input.format) {
    refuse("out has format ", int{output.format}, ", but must have that of self, ",
           int{input.format});
  }
  check_rank(self);
  check_shape(out, input.shape);
  auto plan = std::make_unique<ElementwisePlan>();
  if (input.is_empty()) return plan;

  plan_views(chip, *plan, {&self}, out);
  const bool is_a_copy = is_one_of(input.dtype, {ACL_UINT8, ACL_BOOL});
  if (is_a_copy && self.tensor->data == out.tensor->data && input.offset == output.offset) {
    plan->not_repeatable_because = "it is a copy whose source and destination are the same";
  }
  plan->problem.arithmetic = absolute_value(input.dtype);
  plan->connect(input, nullptr, output, input.dtype, output.dtype);
  return plan;
}

std::unique_ptr<OperatorPlan> plan_add(const Chip& chip, const Argument& self,
                                       const Argument& other, const Descriptor<aclScalar>& alpha,
                                       const Argument& out) {
  for (const Argument* tensor : {&self, &other, &out}) {
    check_dtype(chip, *tensor, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
    check_rank(*tensor);
  }
  auto plan = std::make_unique<ElementwisePlan>();
  plan->problem.alpha = number_in(alpha, "alpha");
  const aclDataType sum = promote(self.layout().dtype, other.layout().dtype);
  if (!can_cast(alpha.dtype, sum == ACL_BOOL ? ACL_INT64 : sum)) {
    refuse("alpha has dtype ", dtype_name(alpha.dtype), ", which cannot be cast to ",
           dtype_name(sum), ", the dtype of the sum");
  }
  if (!can_cast(sum, out.layout().dtype)) {
    refuse("out has dtype ", dtype_name(out.layout().dtype), ", but the sum is ", dtype_name(sum),
           ", which cannot be cast to that");
  }
  check_shape(out, broadcast_shape(self.layout().shape, other.layout().shape));
  plan->attributes = {alpha.dtype};
  std::memcpy(&plan->attributes[1], alpha.value, sizeof alpha.value);
  if (out.layout().is_empty()) return plan;

  plan_views(chip, *plan, {&self, &other}, out);
  for (const Argument* tensor : {&self, &other, &out}) {
    const Layout& layout = tensor->layout();
    if (layout.dtype != sum) plan->workspace_bytes += temporary_bytes(layout, sum);
  }
  plan->problem.arithmetic = scaled_sum(sum);
  plan->connect(self.layout(), &other.layout(), out.layout(), sum, sum);
  return plan;
}

}  // namespace emu
