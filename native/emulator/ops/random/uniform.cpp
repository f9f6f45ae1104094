// Evenly distributed floats and integers, and exponentially distributed floats.
#include "aclnnop/aclnn_random.h"
#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "aclnnop/aclnn_uniform.h"
#include "ops/framework/promotion.h"
#include "ops/framework/stages.h"
#include "ops/random/seeds.h"

using namespace emu;

namespace {

float rounded_to(aclDataType dtype, float value) {
  if (dtype == ACL_FLOAT16) return float(Half(value));
  return dtype == ACL_BF16 ? float(BFloat16(value)) : value;
}

Plan plan_uniform(const Chip& chip, const Seed& seed, const Argument& self, double from,
                  double to) {
  check_dtype_in(kFloats | kIntegers, chip, self);
  if (from > to) refuse("from is ", from, ", but cannot be more than to, ", to);
  LinePlanner planner = seed.planner(chip, self.layout().shape);
  const size_t out = planner.writes(self);
  planner.keys({}, {from, to});
  const aclDataType dtype = self.layout().dtype;
  const uint64_t threads = imitated_threads(chip, self.layout());
  const float low = rounded_to(dtype, from), high = rounded_to(dtype, to);
  const float range = rounded_to(dtype, high - low);
  // What rounds up to the end of the range goes to its start.
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    Draws draws = seed.draws(line, threads);
    if (dtype == ACL_DOUBLE) {
      return write_line(line, out, [&](int64_t at) {
        const double value = unit_double(draws.long_word(at)) * (to - from) + from;
        return value < to ? value : from;
      });
    }
    write_line(line, out, [&](int64_t at) {
      const float value = rounded_to(dtype, unit_float(draws.word(at)) * range + low);
      return value == high ? low : std::min(value, high);
    });
  });
}

// Of a float's significand; 0 for other dtypes.
int digits_of(aclDataType dtype) {
  if (kind_of(dtype) != Kind::kFloat) return 0;
  return dtype == ACL_BF16 ? 8 : dtype == ACL_FLOAT16 ? 11 : dtype == ACL_FLOAT ? 24 : 53;
}

// The nearest integer at or below `value` that has no more than that many significant bits.
__int128_t held_below(__int128_t value, int digits) {
  int dropped = 0;
  while (digits > 0 && (value < 0 ? -value : value) >> (digits + dropped) != 0) ++dropped;
  return value & -(__int128_t{1} << dropped);
}

Plan plan_integers(const Chip& chip, const Seed& seed, const Argument& self, int64_t from,
                   uint64_t count, bool takes_long_words, uint64_t threads) {
  LinePlanner planner = seed.planner(chip, self.layout().shape);
  const size_t out = planner.writes(self);
  planner.keys({from, int64_t(count)});
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    Draws draws = seed.draws(line, threads);
    write_line(line, out, [&](int64_t at) {
      return int64_t(from + (takes_long_words ? draws.long_word(at) : draws.word(at)) % count);
    });
  });
}

Plan plan_random(const Chip& chip, const Seed& seed, const Argument& self, int64_t from,
                 int64_t to) {
  check_dtype_in(chip.traits().is_regbase ? kReals : kReals | kComplexes, chip, self);
  check_rank(self);
  const int digits = digits_of(self.layout().dtype);
  const uint64_t threads = imitated_threads(chip, self.layout());
  if (from >= to) refuse("from is ", from, ", but must be less than to, ", to);
  // A device rounds a float to get a bool, so both ends occur. torch_npu relies on that.
  if (self.layout().dtype == ACL_BOOL && threads == 0 && to == 1) to = 2;
  // No value may round out of the range as it is stored.
  const __int128_t first = -held_below(-__int128_t{from}, digits),
                   last = held_below(to - 1, digits);
  if (first > last) {
    refuse(dtype_name(self.layout().dtype), " has no integer from ", from, " up to ", to);
  }
  const uint64_t count = last - first + 1;
  return plan_integers(chip, seed, self, first, count, count >= 1 << 28, threads);
}

// From 0 to the largest integer up to which the dtype holds them all.
Plan plan_full_random(const Chip& chip, const Seed& seed, const Argument& self) {
  if (!chip.traits().is_regbase) refuse(chip.name, " does not have this operator");
  check_dtype_in(kReals, chip, self);
  check_rank(self);
  const aclDataType dtype = self.layout().dtype;
  const int digits = digits_of(dtype);
  const int bits = dtype == ACL_BOOL ? 1 : 8 * item_size(dtype) - (dtype != ACL_UINT8);
  const uint64_t count = digits ? (uint64_t{1} << digits) + 1 : uint64_t{1} << bits;
  return plan_integers(chip, seed, self, 0, count, item_size(dtype) == 8,
                       Draws::threads_for(self.layout().elements()));
}

Plan plan_exponential(const Chip& chip, const Seed& seed, const Argument& self, int64_t count,
                      double lambda) {
  if (!chip.is_a2_or_later()) refuse(chip.name, " does not have this operator");
  check_dtype_in(kShortFloats, chip, self);
  if (!(lambda > 0)) refuse("lambda is ", lambda, ", but must be positive");
  LinePlanner planner = seed.planner(chip, self.layout().shape);
  const size_t out = planner.writes(self);
  if (count != self.layout().elements()) {
    refuse("count is ", count, ", but selfRef has ", self.layout().elements(), " elements");
  }
  planner.keys({}, {lambda});
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    Draws draws = seed.draws(line, Draws::threads_for(count));
    write_line(line, out, [&](int64_t at) {
      constexpr float kLeast = 0x1p-24f;  // So that no result is 0.
      const float unit = unit_float(draws.word(at));
      return -1 / float(lambda) * (unit >= 1 - kLeast ? -kLeast : std::log(unit));
    });
  });
}

}  // namespace

EMU_OPERATOR(aclnnInplaceUniform,
             (const aclTensor* selfRef, double from, double to, uint64_t seed, uint64_t offset),
             kSeeded<plan_uniform>, seed, offset, Output{"selfRef", selfRef}, from, to)
EMU_OPERATOR(aclnnInplaceUniformTensor,
             (const aclTensor* selfRef, double from, double to, const aclTensor* seedTensor,
              const aclTensor* offsetTensor, uint64_t offset),
             kSeededByTensors<plan_uniform>, Input{"seedTensor", seedTensor},
             Input{"offsetTensor", offsetTensor}, offset, Output{"selfRef", selfRef}, from, to)
EMU_OPERATOR(aclnnInplaceRandom,
             (const aclTensor* selfRef, int64_t from, int64_t to, int64_t seed, int64_t offset),
             kSeeded<plan_random>, seed, offset, Output{"selfRef", selfRef}, from, to)
EMU_OPERATOR(aclnnInplaceRandomTensor,
             (const aclTensor* selfRef, int64_t from, int64_t to, const aclTensor* seedTensor,
              const aclTensor* offsetTensor, int64_t offset),
             kSeededByTensors<plan_random>, Input{"seedTensor", seedTensor},
             Input{"offsetTensor", offsetTensor}, offset, Output{"selfRef", selfRef}, from, to)
EMU_OPERATOR(aclnnInplaceRandomWithoutFromTo,
             (const aclTensor* selfRef, int64_t seed, int64_t offset), kSeeded<plan_full_random>,
             seed, offset, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnInplaceRandomWithoutFromToTensor,
             (const aclTensor* selfRef, const aclTensor* seedTensor, const aclTensor* offsetTensor,
              int64_t offset),
             kSeededByTensors<plan_full_random>, Input{"seedTensor", seedTensor},
             Input{"offsetTensor", offsetTensor}, offset, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnSimThreadExponential,
             (aclTensor * selfRef, int64_t count, double lambda, int64_t seed, int64_t offset),
             kSeeded<plan_exponential>, seed, offset, Output{"selfRef", selfRef}, count, lambda)
