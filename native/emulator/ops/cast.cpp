// aclnnCast: self in another dtype.
#include "acl/error_codes/rt_error_codes.h"
#include "aclnnop/aclnn_cast.h"
#include "check/footprint.h"
#include "ops/framework/conversions.h"
#include "ops/framework/loops.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

struct CastProblem {
  Nest nest;
  Conversion convert;
  int64_t self_item;
  int64_t out_item;
};

class CastWork final : public TiledWork {
 public:
  CastWork(const char* name, const CastProblem& problem, const std::byte* self, std::byte* out)
      : TiledWork(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        problem_(problem),
        self_(self),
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
    const Loop& columns = row.columns;
    const bool is_one_run =
        columns.self == 1 && columns.out == 1 &&
        footprint.is_written(self_at(row.self), columns.size * problem_.self_item);
    const int64_t run = is_one_run ? columns.size : 1;
    for (int64_t column = 0; column < columns.size; column += run) {
      const std::byte* from = self_at(row.self + column * columns.self);
      footprint.read(from, run * problem_.self_item);
      footprint.write(out_at(row.out + column * columns.out), run * problem_.out_item,
                      is_one_run || footprint.is_written(from, problem_.self_item));
    }
    return true;
  }

  const std::byte* self_at(int64_t element) const { return self_ + element * problem_.self_item; }
  std::byte* out_at(int64_t element) const { return out_ + element * problem_.out_item; }

  const CastProblem problem_;
  const std::byte* const self_;
  std::byte* const out_;
};

class CastPlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    return std::make_unique<CastWork>(name, problem, first[0], first[1]);
  }

  CastProblem problem;
};

// The 950 has these too. It takes int4 only as a result.
bool is_not_emulated(aclDataType dtype) {
  return is_one_of(dtype,
                   {ACL_COMPLEX32, ACL_HIFLOAT8, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2, ACL_INT4});
}

void check_cast_dtypes(const Chip& chip, aclDataType from, aclDataType to) {
  const auto is_supported = [&](aclDataType dtype) {
    return casts_freely(chip, dtype) ||
           (chip.traits().is_regbase &&
            (is_one_of(dtype, {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN}) || is_not_emulated(dtype)));
  };
  const auto is_source = [&](aclDataType dtype) {
    return dtype != ACL_INT4 && is_supported(dtype);
  };
  check_dtype_by(is_source, chip, "self", from);
  check_dtype_by(is_supported, chip, "the result", to);
}

Conversion find_conversion(const Chip& chip, aclDataType from, aclDataType to) {
  if (is_not_emulated(from) || is_not_emulated(to)) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the emulator cannot cast ", dtype_name(from), " to ",
         dtype_name(to), ": it lacks the 950's complex32, hifloat8, float4 and int4");
  }
  if (const Conversion found = conversion(from, to)) return found;
  fail(ACLNN_ERR_INNER_NULLPTR, chip.name, " cannot cast ", dtype_name(from), " to ",
       dtype_name(to), "; cast to float32 first");
}

// A device finds these only at its last step, the copy to `out`.
void check_cast_output(const Layout& self, aclDataType dtype, const Layout& out) {
  if (out.dtype != dtype) {
    fail(ACLNN_ERR_INNER_NULLPTR, "out has dtype ", dtype_name(out.dtype), ", but dtype is ",
         dtype_name(dtype), "; they must be the same");
  }
  if (self.format != ACL_FORMAT_ND && out.format != self.format) {
    fail(ACLNN_ERR_INNER_NULLPTR, "out has format ", int{out.format},
         ", but must have that of self, ", int{self.format});
  }
}

// Some other pairs go there too. Caching those is the stricter reading.
bool casts_on_ai_cpu(const Chip& chip, aclDataType from, aclDataType to) {
  const auto is_wide = [&](aclDataType dtype) {
    return is_one_of(dtype, {ACL_UINT64, ACL_COMPLEX128}) ||
           (!chip.traits().is_regbase && is_one_of(dtype, {ACL_DOUBLE, ACL_COMPLEX64}));
  };
  return from != to && (is_wide(from) || is_wide(to));
}

void plan_plain_copy(const Chip& chip, OperatorPlan& plan, const Argument& self,
                     const Argument& out) {
  const Layout& input = self.layout();
  if (self.tensor->data == out.tensor->data && input.offset == out.layout().offset) {
    plan.not_repeatable_because = "it is a copy whose source and destination are the same";
    plan.cacheable = false;
  } else if (input.elements() <= int64_t(chip.traits().max_memcpy_bytes / item_size(input.dtype))) {
    plan.not_repeatable_because = "a small cast to the same dtype is a copy step";
    plan.cacheable = false;
  }
}

std::unique_ptr<OperatorPlan> plan_cast(const Chip& chip, const Argument& self, aclDataType dtype,
                                        const Argument& out) {
  const Layout &input = self.layout(), &output = out.layout();
  check_cast_dtypes(chip, input.dtype, dtype);
  check_rank(self);
  check_shape(out, input.shape);
  auto plan = std::make_unique<CastPlan>();
  plan->attributes = {dtype};
  if (input.is_empty()) return plan;

  CastProblem& problem = plan->problem;
  problem.convert = find_conversion(chip, input.dtype, dtype);
  check_cast_output(input, dtype, output);
  plan->workspace_bytes = kLeastWorkspace;
  // Without a change of dtype, the dense form of self is made in `out`.
  plan_input(*plan, self, input.dtype != dtype);
  plan_output(chip, *plan, out);
  plan->cacheable = !casts_on_ai_cpu(chip, input.dtype, dtype);
  if (input.dtype == dtype && input.is_dense() && output.is_dense()) {
    plan_plain_copy(chip, *plan, self, out);
  }

  problem.self_item = item_size(input.dtype);
  problem.out_item = item_size(dtype);
  for (size_t axis = 0; axis < input.rank(); ++axis) {
    problem.nest.add({input.shape[axis], input.strides[axis], 0, output.strides[axis]});
  }
  problem.nest.merge();
  return plan;
}

}  // namespace

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, const aclDataType dtype,
                                      aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnCast", size, executor};
  return stage.plan(plan_cast, Input{"self", self}, dtype, Output{"out", out});
}

aclnnStatus aclnnCast(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}
