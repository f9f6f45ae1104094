// Random choices: yes or no, an order, and samples by weight.
#include <numeric>

#include "aclnnop/aclnn_bernoulli.h"
#include "aclnnop/aclnn_multinomial.h"
#include "aclnnop/aclnn_randperm.h"
#include "ops/framework/promotion.h"
#include "ops/framework/stages.h"
#include "ops/random/seeds.h"

using namespace emu;

namespace {

// Without `each`, the chance is `chance` everywhere.
Plan plan_trials(const Chip& chip, const Seed& seed, const Argument& self, const Argument* each,
                 double chance) {
  check_dtype_in(chip.traits().is_regbase ? kReals | kWideUnsigned : kReals, chip, self);
  LinePlanner planner = seed.planner(chip, self.layout().shape);
  const size_t chances = each ? planner.reads(*each) : 0;
  const size_t out = planner.writes(self);
  planner.keys({}, {chance});
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    Draws draws = seed.draws(line);
    LineReader<double> given(line, chances);
    write_line(line, out, [&](int64_t at) {
      return uint8_t(draws.word(at) * 0x1p-32 < (each ? given.next() : chance));
    });
  });
}

Plan plan_bernoulli(const Chip& chip, const Seed& seed, const Argument& self,
                    const aclScalar* prob) {
  const Scalar given = scalar_in(prob, "prob");
  check_dtype_in(kFloats, chip, "prob", given.dtype);
  const double chance = number_in(given, "prob").as<double>();
  check_probability("prob", chance);
  return plan_trials(chip, seed, self, nullptr, chance);
}

Plan plan_bernoulli_tensor(const Chip& chip, const Seed& seed, const Argument& self,
                           const Argument& prob) {
  check_dtype_in(kFloats, chip, prob);
  for (const Argument* tensor : {&self, &prob}) check_rank(*tensor);
  check_shape(self, broadcast_shape({&self, &prob}));
  return plan_trials(chip, seed, self, &prob, 0);
}

Plan plan_randperm(const Chip& chip, const Seed& seed, int64_t count, const Argument& result) {
  check_dtype_in(kFloats | kIntegers, chip, result);
  if (count < 0) refuse("n is ", count, ", but cannot be negative");
  check_shape(result, {count});
  LinePlanner planner = seed.planner(chip, {count});
  const size_t out = planner.writes(result);
  return planner.finish(Reach::kAll, [=](const Line& line) {
    Draws draws = seed.draws(line);
    std::vector<int64_t> order(count);
    for (int64_t next = 0; next < count; ++next) {
      order[next] = next;
      std::swap(order[next], order[draws.long_word(next) % (next + 1)]);
    }
    write_line(line, out, [&](int64_t at) { return order[at]; });
  });
}

std::vector<double> weights_in(const Line& line, size_t tensor) {
  std::vector<double> weights;
  double total = 0;
  read_line<double>(line, tensor, [&](double weight) {
    if (!(weight >= 0) || std::isinf(weight)) {
      refuse("self has the weight ", weight, ", but each must be finite and not negative");
    }
    total += weights.emplace_back(weight);
  });
  if (total == 0) refuse("row ", line.number, " of self has only zeros as weights");
  return weights;
}

void sample_with_replacement(std::vector<double> weights, Draws& draws, int64_t first_draw,
                             int64_t count, int64_t* out) {
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  for (int64_t i = 0; i < count; ++i) {
    const double point = unit_double(draws.long_word(first_draw + i)) * weights.back();
    out[i] = std::lower_bound(weights.begin(), weights.end(), point) - weights.begin();
  }
}

// Each candidate waits for an exponential time, at the rate of its weight. The first to arrive win.
void sample_without_replacement(const std::vector<double>& weights, Draws& draws,
                                int64_t first_draw, int64_t count, int64_t* out) {
  std::vector<std::pair<double, int64_t>> arrivals;
  for (size_t i = 0; i < weights.size(); ++i) {
    const double wait = -std::log(unit_double(draws.long_word(first_draw + i)));
    arrivals.emplace_back(wait / std::abs(weights[i]), i);
  }
  std::partial_sort(arrivals.begin(), arrivals.begin() + count, arrivals.end());
  for (int64_t i = 0; i < count; ++i) out[i] = arrivals[i].second;
}

Plan plan_multinomial(const Chip& chip, const Seed& seed, const Argument& self, int64_t count,
                      bool replaces, const Argument& result) {
  check_dtype_in(kFloats, chip, self);
  check_dtype_in(set_of(ACL_INT64), chip, result);
  Dims shape = self.layout().shape;
  if (shape.empty() || shape.size() > 2) {
    refuse("self has shape ", shape, ", but must have one axis or two");
  }
  const int64_t candidates = std::exchange(shape.back(), count);
  if (candidates > 1 << 24) refuse("self has ", candidates, " categories, but the most is 2^24");
  if (count <= 0 || (!replaces && count > candidates)) {
    refuse("numsamples is ", count, ", but must be positive, and without replacement at most ",
           candidates);
  }
  check_shape(result, shape);
  LinePlanner planner = seed.planner(chip, self.layout().shape, only_axis(self, -1));
  const size_t weights = planner.reads(self), out = planner.writes_whole(result);
  planner.keys({replaces});
  return planner.finish(Reach::kAll, [=](const Line& line) {
    Draws draws = seed.draws(line);
    int64_t* const samples = line.whole<int64_t>(out) + line.number * count;
    if (replaces) {
      sample_with_replacement(weights_in(line, weights), draws, line.number * count, count,
                              samples);
    } else {
      sample_without_replacement(weights_in(line, weights), draws, line.number * candidates, count,
                                 samples);
    }
  });
}

}  // namespace

EMU_OPERATOR(aclnnInplaceBernoulli,
             (const aclTensor* selfRef, const aclScalar* prob, int64_t seed, int64_t offset),
             kSeeded<plan_bernoulli>, seed, offset, Output{"selfRef", selfRef}, prob)
EMU_OPERATOR(aclnnInplaceBernoulliTensor,
             (const aclTensor* selfRef, const aclTensor* prob, int64_t seed, int64_t offset),
             kSeeded<plan_bernoulli_tensor>, seed, offset, Output{"selfRef", selfRef},
             Input{"prob", prob})
EMU_OPERATOR(aclnnRandperm, (int64_t n, int64_t seed, int64_t offset, aclTensor* out),
             kSeeded<plan_randperm>, seed, offset, n, Output{"out", out})
EMU_OPERATOR(aclnnMultinomial,
             (const aclTensor* self, int64_t numsamples, bool replacement, int64_t seed,
              int64_t offset, aclTensor* out),
             kSeeded<plan_multinomial>, seed, offset, Input{"self", self}, numsamples, replacement,
             Output{"out", out})
EMU_OPERATOR(aclnnMultinomialTensor,
             (const aclTensor* self, int64_t numsamples, bool replacement,
              const aclTensor* seedTensor, const aclTensor* offsetTensor, int64_t offset,
              aclTensor* out),
             kSeededByTensors<plan_multinomial>, Input{"seedTensor", seedTensor},
             Input{"offsetTensor", offsetTensor}, offset, Input{"self", self}, numsamples,
             replacement, Output{"out", out})
