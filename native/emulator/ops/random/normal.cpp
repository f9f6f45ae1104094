// Normally distributed numbers. The mean and the deviation may each be a number or a tensor.
#include "aclnnop/aclnn_normal.h"
#include "aclnnop/aclnn_normal_out.h"
#include "ops/framework/promotion.h"
#include "ops/framework/stages.h"
#include "ops/random/seeds.h"

using namespace emu;

namespace {

struct Moment {
  Moment(float given) : number(given) {}
  Moment(const Argument& given) : tensor(&given) {}

  const Argument* tensor = nullptr;
  float number = 0;
};

Plan plan_gaussian(const Chip& chip, const Seed& seed, Moment mean, Moment deviation,
                   const Argument& result, uint64_t threads) {
  if (!(deviation.number >= 0)) refuse("std is ", deviation.number, ", but cannot be negative");
  LinePlanner planner = seed.planner(chip, result.layout().shape);
  const size_t means = mean.tensor ? planner.reads(*mean.tensor) : 0;
  const size_t deviations = deviation.tensor ? planner.reads(*deviation.tensor) : 0;
  const size_t out = planner.writes(result);
  planner.keys({}, {mean.number, deviation.number});
  const bool is_long = result.layout().dtype == ACL_DOUBLE;
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    Draws draws = seed.draws(line, threads);
    LineReader<double> each_mean(line, means), each_deviation(line, deviations);
    write_line(line, out, [&](int64_t at) -> double {
      const double centre = mean.tensor ? each_mean.next() : mean.number;
      const double scale = deviation.tensor ? each_deviation.next() : deviation.number;
      if (is_long) return draws.long_normal(at) * scale + centre;
      return draws.normal(at) * float(scale) + float(centre);
    });
  });
}

Plan plan_normal_in_place(const Chip& chip, const Seed& seed, const Argument& self, float mean,
                          float deviation) {
  check_dtype_in(kReals, chip, self);
  check_rank(self);
  return plan_gaussian(chip, seed, mean, deviation, self, imitated_threads(chip, self.layout()));
}

Plan plan_normal(const Chip& chip, const Seed& seed, Moment mean, Moment deviation,
                 const Argument& out) {
  for (const Argument* tensor : {mean.tensor, deviation.tensor, &out}) {
    if (!tensor) continue;
    check_dtype_in(kFloats, chip, *tensor);
    check_rank(*tensor);
  }
  const Argument* either = mean.tensor ? mean.tensor : deviation.tensor;
  if (either)
    check_shape(out, broadcast_shape({either, deviation.tensor ? deviation.tensor : either}));
  return plan_gaussian(chip, seed, mean, deviation, out, 0);
}

}  // namespace

EMU_OPERATOR(aclnnInplaceNormal,
             (const aclTensor* selfRef, float mean, float std, int64_t seed, int64_t offset),
             kSeeded<plan_normal_in_place>, seed, offset, Output{"selfRef", selfRef}, mean, std)
EMU_OPERATOR(aclnnInplaceNormalTensor,
             (const aclTensor* selfRef, float mean, float std, const aclTensor* seedTensor,
              const aclTensor* offsetTensor, int64_t offset),
             kSeededByTensors<plan_normal_in_place>, Input{"seedTensor", seedTensor},
             Input{"offsetTensor", offsetTensor}, offset, Output{"selfRef", selfRef}, mean, std)
EMU_OPERATOR(aclnnNormalTensorTensor,
             (const aclTensor* mean, const aclTensor* std, int64_t seed, int64_t offset,
              aclTensor* out),
             kSeeded<plan_normal>, seed, offset, Input{"mean", mean}, Input{"std", std},
             Output{"out", out})
EMU_OPERATOR(aclnnNormalTensorFloat,
             (const aclTensor* mean, float std, int64_t seed, int64_t offset, aclTensor* out),
             kSeeded<plan_normal>, seed, offset, Input{"mean", mean}, std, Output{"out", out})
EMU_OPERATOR(aclnnNormalFloatTensor,
             (float mean, const aclTensor* std, int64_t seed, int64_t offset, aclTensor* out),
             kSeeded<plan_normal>, seed, offset, mean, Input{"std", std}, Output{"out", out})
EMU_OPERATOR(aclnnNormalFloatFloat,
             (float mean, float std, int64_t seed, int64_t offset, aclTensor* out),
             kSeeded<plan_normal>, seed, offset, mean, std, Output{"out", out})
