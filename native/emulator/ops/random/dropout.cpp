// Dropout. Its mask has a bit for each element, the lowest first, which is set if that is kept.
#include "aclnnop/aclnn_dropout_do_mask.h"
#include "aclnnop/aclnn_dropout_gen_mask.h"
#include "aclnnop/aclnn_dropout_v3.h"
#include "aclnnop/aclnn_dropout_v3_grad.h"
#include "ops/framework/promotion.h"
#include "ops/framework/stages.h"
#include "ops/random/seeds.h"

using namespace emu;

namespace {

// Masks are padded to 128 bits.
int64_t mask_bytes(int64_t elements) { return (elements / 128 + (elements % 128 != 0)) * 16; }

void check_mask(const Chip& chip, const Argument& mask, int64_t elements, bool may_be_longer) {
  check_dtype_in(set_of(ACL_UINT8), chip, mask);
  const int64_t bytes = mask.layout().elements(), needed = mask_bytes(elements);
  if (bytes == needed || (may_be_longer && bytes > needed)) return;
  refuse(mask.name, " has ", bytes, " bytes, but ", elements, " elements need ", needed);
}

void check_dropped(const Chip& chip, const Argument& self, const Argument& out) {
  check_dtype_in(kShortFloats, chip, self);
  check_dtype_in(kFloats, chip, out);
  check_rank(self);
  check_shape(out, self.layout().shape);
}

uint8_t mask_byte(Draws& draws, int64_t byte, double drop_chance) {
  uint8_t bits = 0;
  for (int bit = 0; bit < 8; ++bit) {
    bits |= (draws.word(8 * byte + bit) * 0x1p-32 >= drop_chance) << bit;
  }
  return bits;
}

double scale_for(double drop_chance) { return drop_chance < 1 ? 1 / (1 - drop_chance) : 0; }

void apply_mask(const Line& line, size_t self, size_t mask, size_t out, float scale) {
  LineReader<float> values(line, self);
  const uint8_t* const bits = line.whole<uint8_t>(mask);
  write_line(line, out, [&](int64_t at) {
    const float value = values.next();
    return bits[at / 8] >> at % 8 & 1 ? value * scale : 0.0f;
  });
}

Plan plan_mask(const Chip& chip, const Seed& seed, const aclIntArray* shape, double drop_chance,
               aclDataType dtype, const Argument& mask) {
  Layout dropped;
  dropped.shape = registry<aclIntArray>().get(shape, "shape")->items;
  check_dtype_in(kShortFloats, chip, "probDataType", dtype);
  check_probability("prob", drop_chance);
  check_mask(chip, mask, dropped.elements(), false);
  LinePlanner planner = seed.planner(chip, mask.layout().shape);
  const size_t out = planner.writes(mask);
  planner.keys({}, {drop_chance});
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    Draws draws = seed.draws(line);
    write_line(line, out, [&](int64_t byte) { return mask_byte(draws, byte, drop_chance); });
  });
}

Plan plan_scaled_by_mask(const Chip& chip, const Argument& self, const Argument& mask, double scale,
                         const Argument& out) {
  check_dropped(chip, self, out);
  check_mask(chip, mask, self.layout().elements(), true);
  LinePlanner planner(chip, self.layout().shape);
  planner.reads(self);
  planner.reads_whole(mask);
  planner.writes(out);
  planner.keys({}, {scale});
  return planner.finish(Reach::kOwn, [=](const Line& line) { apply_mask(line, 0, 1, 2, scale); });
}

Plan plan_do_mask(const Chip& chip, const Argument& self, const Argument& mask, double drop_chance,
                  const Argument& out) {
  check_probability("prob", drop_chance);
  return plan_scaled_by_mask(chip, self, mask, scale_for(drop_chance), out);
}

Plan plan_dropout(const Chip& chip, const Seed& seed, const Argument& input, bool has_noise_shape,
                  double drop_chance, const Argument& result, const Argument& mask) {
  if (has_noise_shape) refuse("optionalNoiseShape must be NULL");
  check_dropped(chip, input, result);
  if (!chip.traits().is_regbase) check_dtype_in(set_of(ACL_FLOAT, ACL_FLOAT16), chip, input);
  check_probability("p", drop_chance);
  check_mask(chip, mask, input.layout().elements(), false);
  LinePlanner planner = seed.planner(chip, input.layout().shape);
  const size_t self = planner.reads(input), out = planner.writes(result);
  const size_t bits = planner.writes_whole(mask);
  planner.keys({}, {drop_chance});
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    static_assert(kMostChunkElements % 128 == 0, "threads would share bytes of the mask");
    Draws draws = seed.draws(line);
    for (int64_t byte = line.begin / 8; byte < mask_bytes(line.end); ++byte) {
      line.whole<uint8_t>(bits)[byte] = mask_byte(draws, byte, drop_chance);
    }
    apply_mask(line, self, bits, out, scale_for(drop_chance));
  });
}

}  // namespace

EMU_OPERATOR(aclnnDropoutGenMaskV2,
             (const aclIntArray* shape, double prob, int64_t seed, int64_t offset,
              aclDataType probDataType, aclTensor* out),
             kSeeded<plan_mask>, seed, offset, shape, prob, probDataType, Output{"out", out})
EMU_OPERATOR(aclnnDropoutGenMaskV2Tensor,
             (const aclIntArray* shape, double prob, const aclTensor* seedTensor,
              const aclTensor* offsetTensor, int64_t offset, aclDataType probDataType,
              aclTensor* out),
             kSeededByTensors<plan_mask>, Input{"seedTensor", seedTensor},
             Input{"offsetTensor", offsetTensor}, offset, shape, prob, probDataType,
             Output{"out", out})
EMU_OPERATOR(aclnnDropoutDoMask,
             (const aclTensor* self, const aclTensor* mask, double prob, aclTensor* out),
             plan_do_mask, Input{"self", self}, Input{"mask", mask}, prob, Output{"out", out})
EMU_OPERATOR(aclnnDropoutV3,
             (const aclTensor* input, const aclTensor* optionalNoiseShape, double p, int64_t seed,
              int64_t offset, aclTensor* out, aclTensor* maskOut),
             kSeeded<plan_dropout>, seed, offset, Input{"input", input},
             optionalNoiseShape != nullptr, p, Output{"out", out}, Output{"maskOut", maskOut})
EMU_OPERATOR(aclnnDropoutV3Grad,
             (const aclTensor* gradY, const aclTensor* mask, double scale, aclTensor* gradX),
             plan_scaled_by_mask, Input{"gradY", gradY}, Input{"mask", mask}, scale,
             Output{"gradX", gradX})
