// aclnnEye and aclnnLinspace: values that follow from their position.
#include "aclnnop/aclnn_eye.h"
#include "aclnnop/aclnn_linspace.h"
#include "ops/framework/dtype_sets.h"
#include "ops/framework/lines.h"
#include "ops/framework/promotion.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

Plan plan_eye(const Chip& chip, int64_t rows, int64_t columns, const Argument& out) {
  check_dtype_in(kReals & ~set_of(ACL_DOUBLE), chip, out);
  check_rank(out);
  check_shape(out, {rows, columns});
  LinePlanner planner(chip, out.layout().shape);
  planner.writes(out);
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    write_line(line, 0, [&](int64_t at) { return uint8_t(at / columns == at % columns); });
  });
}

Plan plan_linspace(const Chip& chip, const aclScalar* start, const aclScalar* end, int64_t steps,
                   const Argument& out) {
  const Scalar ends[] = {scalar_in(start, "start"), scalar_in(end, "end")};
  if (chip.arch == Arch::k310B) refuse(chip.name, " does not have this operator");
  const DtypeSet lacks = chip.is_a2_or_later() ? 0 : set_of(ACL_INT16, ACL_INT64);
  check_dtype_in((kFloats | kIntegers) & ~lacks, chip, out);
  for (const Scalar& each : ends) {
    if (kind_of(each.dtype) == Kind::kComplex) refuse("start and end cannot be complex");
  }
  check_rank(out);
  const Layout& output = out.layout();
  if (output.elements() != steps) {
    refuse("out has ", output.elements(), " elements, but steps is ", steps);
  }
  // A device has no kernel for int64, and goes through float32.
  const aclDataType rounded = output.dtype == ACL_INT64 && steps > 1 ? ACL_FLOAT : output.dtype;
  const double first = number_as(ends[0], rounded).as<double>();
  const double last = number_as(ends[1], rounded).as<double>();
  const double step = steps > 1 ? (last - first) / (steps - 1) : 0;
  LinePlanner planner(chip, output.shape);
  planner.writes(out);
  planner.keys({}, {first, last});
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    // Each half counts from its own end, so that both ends are exact.
    write_line(line, 0, [&](int64_t at) {
      return at == 0 || at < steps / 2 ? first + at * step : last - (steps - 1 - at) * step;
    });
  });
}

}  // namespace

EMU_OPERATOR(aclnnEye, (int64_t n, int64_t m, aclTensor* out), plan_eye, n, m, Output{"out", out})
EMU_OPERATOR(aclnnLinspace,
             (const aclScalar* start, const aclScalar* end, int64_t steps, aclTensor* out),
             plan_linspace, start, end, steps, Output{"out", out})
