// aclnnArange: start + i * step, up to end.
#include "aclnnop/aclnn_arange.h"
#include "ops/framework/conversions.h"
#include "ops/framework/loops.h"
#include "ops/framework/promotion.h"
#include "ops/framework/stages.h"
#include "ops/framework/tasks.h"
#include "ops/framework/vectors.h"

using namespace emu;

namespace {

constexpr int kRangeLanes = 512;

template <class T>
void count_from(const Element& start_bytes, const Element& step_bytes, int64_t first, void* out) {
  const T start = *reinterpret_cast<const T*>(start_bytes.bytes);
  const T step = *reinterpret_cast<const T*>(step_bytes.bytes);
  for (int i = 0; i < kRangeLanes; ++i) {
    if constexpr (std::is_integral_v<T>) {
      static_cast<T*>(out)[i] = start + T(first + i) * step;
    } else {
      static_cast<T*>(out)[i] = start + T(double(first) + i) * step;
    }
  }
}

struct Range {
  void write(std::byte* out, int64_t first, int64_t end) const {
    alignas(64) std::byte buffer[kRangeLanes * sizeof(double)];
    for (; first < end; first += kRangeLanes) {
      count(start, step, first, buffer);
      store(buffer, 1, out + first * stride * item, stride,
            std::min<int64_t>(kRangeLanes, end - first));
    }
  }

  Element start, step;
  decltype(&count_from<float>) count;
  Conversion store;
  int64_t length, stride, item;
};

class RangePlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    const auto run = [range = range, out = first[0]](int64_t task) {
      const int64_t begin = task * kMostChunkElements;
      range.write(out, begin, std::min(begin + kMostChunkElements, range.length));
    };
    const auto trace = [range = range, out = first[0]](check::Footprint& footprint) {
      write_run(footprint, out, range.item, range.length, range.stride, true);
    };
    return new_tasks(name, divide_up(range.length, kMostChunkElements), range.length, run, trace);
  }

  Range range;
};

// A device may find the length in float32, so near a whole number either answer passes.
void check_length(const Argument& out, aclDataType counted, const Scalar (&given)[3]) {
  long double numbers[3];
  for (int i = 0; i < 3; ++i) {
    const Number number = number_as(given[i], counted);
    numbers[i] =
        counted == ACL_INT64 ? static_cast<long double>(number.integer) : number.floating.real();
  }
  const auto [start, end, step] = numbers;
  if (!(step > 0 ? start <= end : step < 0 && start >= end)) {
    refuse("step is ", double(step), ", which does not lead from start, ", double(start),
           ", to end, ", double(end));
  }
  const long double steps = (end - start) / step, length = out.layout().elements();
  const long double precision = counted == ACL_INT64 ? 0 : counted == ACL_FLOAT ? 0x1p-22 : 0x1p-51;
  const long double slack = precision * (std::abs(start) + std::abs(end)) / std::abs(step);
  if (length >= std::ceil(steps - slack) && length <= std::ceil(steps + slack)) return;
  refuse("out has ", out.layout().elements(), " elements, but the range has ",
         double(std::ceil(steps)));
}

std::unique_ptr<OperatorPlan> plan_arange(const Chip& chip, const aclScalar* start,
                                          const aclScalar* end, const aclScalar* step,
                                          const Argument& out) {
  const Scalar given[] = {scalar_in(start, "start"), scalar_in(end, "end"),
                          scalar_in(step, "step")};
  const Layout& output = out.layout();
  auto plan = std::make_unique<RangePlan>();
  const auto is_limit = [&](aclDataType dtype) {
    return is_usual(chip, dtype, {ACL_DOUBLE, ACL_INT16});
  };
  for (const Scalar& scalar : given) {
    check_dtype_by(is_limit, chip, "start, end or step", scalar.dtype);
    add_to_key(plan->attributes, scalar);
  }
  const auto is_result = [&](aclDataType dtype) {
    return is_limit(dtype) && item_size(dtype) > 1 && dtype != ACL_INT16;
  };
  check_dtype_by(is_result, chip, out.name, output.dtype);
  check_rank(out);
  if (output.rank() > 1 && !output.is_dense())
    refuse("out has shape ", output.shape, " and gaps; pass one axis");
  const bool is_integer = kind_of(output.dtype) == Kind::kInteger;
  const aclDataType counted = is_integer                   ? ACL_INT64
                              : output.dtype == ACL_DOUBLE ? ACL_DOUBLE
                                                           : ACL_FLOAT;
  check_length(out, counted, given);
  if (output.is_empty()) return plan;

  plan_views(chip, *plan, {}, out);
  plan->range = {cast_scalar(given[0], counted),
                 cast_scalar(given[2], counted),
                 is_integer              ? vectorised<count_from<uint64_t>>()
                 : counted == ACL_DOUBLE ? vectorised<count_from<double>>()
                                         : vectorised<count_from<float>>(),
                 conversion(counted, output.dtype),
                 output.elements(),
                 output.is_dense() ? 1 : output.strides[0],
                 int64_t(item_size(output.dtype))};
  return plan;
}

}  // namespace

aclnnStatus aclnnArangeGetWorkspaceSize(const aclScalar* start, const aclScalar* end,
                                        const aclScalar* step, aclTensor* out, uint64_t* size,
                                        aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnArange", size, executor};
  return stage.plan(plan_arange, start, end, step, Output{"out", out});
}
EMU_STAGE_TWO(aclnnArange)
