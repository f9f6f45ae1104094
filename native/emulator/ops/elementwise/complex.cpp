// aclnnComplex: complex numbers from their two parts.
#include "aclnnop/aclnn_complex.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

std::complex<double> joined(double real, double imag) { return {real, imag}; }

Plan plan_complex(const Chip& chip, const Argument& real, const Argument& imag,
                  const Argument& out) {
  check_dtype_in(kFloats & ~set_of(ACL_BF16), chip, real);
  check_same_dtype(imag, real);
  if (real.layout().dtype == ACL_FLOAT16) refuse_as_gap("complex32");
  check_dtype_in(set_of(real.layout().dtype == ACL_FLOAT ? ACL_COMPLEX64 : ACL_COMPLEX128), chip,
                 out);
  for (const Argument* input : {&real, &imag}) check_rank(*input);
  check_shape(out, broadcast_shape({&real, &imag}));
  auto plan = std::make_unique<ElementwisePlan<2>>();
  if (out.layout().is_empty()) return plan;

  plan_views(chip, *plan, {&real, &imag}, out);
  plan->connect(
      map_two<double, std::complex<double>, joined>,
      {{real.layout(), ACL_DOUBLE}, {imag.layout(), ACL_DOUBLE}, {out.layout(), ACL_COMPLEX128}});
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnComplex, (const aclTensor* real, const aclTensor* imag, aclTensor* out),
             plan_complex, Input{"real", real}, Input{"imag", imag}, Output{"out", out})
