#include "ops/families/copies.h"

#include "acl/error_codes/rt_error_codes.h"
#include "ops/framework/tasks.h"

namespace emu {
namespace {

class CopyWork final : public TiledWork {
 public:
  CopyWork(const char* name, const CopyProblem& problem, const std::byte* self, std::byte* out)
      : TiledWork(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        problem_(problem),
        self_(problem_.constant ? problem_.constant->bytes : self),
        out_(out) {
    const Nest& nest = problem_.nest;
    // The rows of a transposed input share cache lines, so a tile must have many of them.
    const bool is_transposed = nest.rows().self > 0 && nest.rows().self < nest.columns().self;
    const int64_t elements = nest.chunk_elements();
    const int64_t columns = std::min(nest.columns().size, is_transposed ? 128 : elements);
    cut(nest, std::min(nest.rows().size, elements / columns), columns);
  }

 private:
  bool run_tile(const Tile& tile) noexcept override {
    Loop outer = tile.rows, inner = tile.columns;
    // A call for each short row would cost more than its elements do.
    if (inner.size <= 4 && outer.size > inner.size) std::swap(outer, inner);
    for (int64_t i = 0; i < outer.size; ++i) {
      problem_.convert(self_at(tile.self + i * outer.self), inner.self,
                       out_at(tile.out + i * outer.out), inner.out, inner.size);
    }
    return true;
  }

  bool trace_row(const Tile& row, check::Footprint& footprint) const override {
    trace_copy(problem_, row, self_, out_, footprint);
    return true;
  }

  const std::byte* self_at(int64_t element) const { return self_ + element * problem_.self_item; }
  std::byte* out_at(int64_t element) const { return out_ + element * problem_.out_item; }

  const CopyProblem problem_;
  const std::byte* const self_;
  std::byte* const out_;
};

}  // namespace

CopyProblem::CopyProblem(const Layout& from, const Layout& to)
    : convert(conversion(from.dtype, to.dtype)),
      keeps_bytes(from.dtype == to.dtype),
      self_item(item_size(from.dtype)),
      out_item(item_size(to.dtype)) {
  for (size_t axis = 0; axis < to.rank(); ++axis) {
    nest.add({to.shape[axis], from.stride_in(to.shape, axis), 0, to.strides[axis]});
  }
  nest.merge();
}

CopyProblem filling(const Layout& target, const Scalar& value) {
  Layout single;
  single.dtype = target.dtype;
  CopyProblem problem(single, target);
  // Zero has no bits set, also in the types that there is no cast to.
  const bool is_zero = value.dtype == ACL_INT64 && number_in(value, "value").integer == 0;
  problem.constant = is_zero ? Element{} : cast_scalar(value, target.dtype);
  return problem;
}

void trace_copy(const CopyProblem& problem, const Tile& row, const std::byte* from,
                const std::byte* to, check::Footprint& footprint) {
  const Loop& columns = row.columns;
  const int64_t self_item = problem.self_item, out_item = problem.out_item;
  from += row.self * self_item;
  to += row.out * out_item;
  if (problem.constant || read_run(footprint, from, self_item, columns.size, columns.self)) {
    return write_run(footprint, to, out_item, columns.size, columns.out, true);
  }
  for (int64_t column = 0; column < columns.size; ++column) {
    const std::byte* source = from + column * columns.self * self_item;
    const std::byte* target = to + column * columns.out * out_item;
    if (problem.keeps_bytes) {
      footprint.copy(target, source, out_item);
    } else {
      footprint.write(target, out_item, footprint.is_written(source, self_item));
    }
  }
}

std::unique_ptr<Work> new_copy_work(const char* name, const CopyProblem& problem,
                                    const std::byte* from, std::byte* to) {
  return std::make_unique<CopyWork>(name, problem, from, to);
}

bool is_not_emulated(aclDataType dtype) {
  return is_one_of(dtype,
                   {ACL_COMPLEX32, ACL_HIFLOAT8, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2, ACL_INT4});
}

void require_conversion(const Chip& chip, aclDataType from, aclDataType to) {
  if (from == to && item_size(from) > 0) return;
  if (is_not_emulated(from) || is_not_emulated(to)) {
    fail(ACL_ERROR_API_NOT_SUPPORT, "the emulator cannot cast ", dtype_name(from), " to ",
         dtype_name(to), ": it lacks the 950's complex32, hifloat8, float4 and int4");
  }
  const auto is_cast = [&](aclDataType dtype) {
    return casts_freely(chip, dtype) ||
           (chip.traits().is_regbase && is_one_of(dtype, {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN}));
  };
  const bool has_both = is_cast(from) && is_cast(to);
  if (has_both && conversion(from, to)) return;
  fail(ACLNN_ERR_INNER_NULLPTR, chip.name, " cannot cast ", dtype_name(from), " to ",
       dtype_name(to), has_both ? "; cast to float32 first" : "");
}

void plan_plain_copy(const Chip& chip, OperatorPlan& plan, const Argument& from,
                     const Argument& to) {
  const Layout &input = from.layout(), &output = to.layout();
  if (input.dtype != output.dtype || input.shape != output.shape) return;
  if (!input.is_dense() || !output.is_dense()) return;
  if (from.tensor->data == to.tensor->data && input.offset == output.offset) {
    plan.not_repeatable_because = "it is a copy whose source and destination are the same";
    plan.cacheable = false;
  } else if (input.elements() <= int64_t(chip.traits().max_memcpy_bytes / item_size(input.dtype))) {
    plan.not_repeatable_because = "a small cast to the same dtype is a copy step";
    plan.cacheable = false;
  }
}

std::unique_ptr<OperatorPlan> plan_fill(const Chip& chip, const Argument& self,
                                        const Scalar& value) {
  const Layout& target = self.layout();
  check_rank(self);
  auto plan = std::make_unique<CopyPlan>();
  add_to_key(plan->attributes, value);
  if (target.is_empty()) return plan;

  plan_views(chip, *plan, {}, self);
  plan->problem = filling(target, value);
  return plan;
}

}  // namespace emu
