// Welford's running mean and variance: one for each column, and then one for them all.
#include <cstring>
#include <utility>

#include "pyacl/simd/runtime/normalization.h"
#include "simd/advanced/norm_checks.h"

namespace pyacl::simd {
namespace {

// Takes `count` elements of the sources, and `results` of the destinations.
void use_welford(const char* api, const WelfordCall& call, size_t count, size_t samples,
                 size_t results, bool allows_in_place, TmpSize tmp) {
  const Range in_mean = use_tensor(Access::kRead, api, call.in_mean, count, "inputMean");
  const Range in_variance =
      use_tensor(Access::kRead, api, call.in_variance, count, "inputVariance");
  const Range third = use_tensor(Access::kRead, api, call.samples, samples, "third source");
  const Range mean = use_tensor(Access::kWrite, api, call.mean, results, "outputMean");
  const Range variance = use_tensor(Access::kWrite, api, call.variance, results, "outputVariance");
  for (const Range& source : {in_mean, in_variance, third}) {
    if (!allows_in_place || mean.start != in_mean.start || source.start != in_mean.start) {
      require_disjoint(api, mean, "outputMean", source, "a source");
    }
    if (!allows_in_place || variance.start != in_variance.start ||
        source.start != in_variance.start) {
      require_disjoint(api, variance, "outputVariance", source, "a source");
    }
  }
  use_tmp(api, call.tmp, tmp, {in_mean, in_variance, third, mean, variance});
}

}  // namespace

void welford_update(const WelfordCall& call, const AscendC::WelfordUpdateParam& para,
                    bool reuses_source, bool is_inplace) {
  const char* api = "WelfordUpdate";
  const uint32_t count = para.abComputeLength;
  if (para.rnLength != 1 || !count || count > para.abLength) {
    fault(
        "%s: rnLength is %u and abComputeLength %u, but they must be 1, and from 1 to abLength "
        "(%u)",
        api, para.rnLength, count, para.abLength);
  }
  const Type type = call.samples.type;
  require_whole_blocks(api, "abLength", para.abLength, type);
  notify(&Observer::on_instruction, Op::kAdvWelfordUpdate, type, count);
  const uint32_t written = is_inplace ? para.abLength : count;
  use_welford(
      api, call, written, count, written, is_inplace,
      welford_update_tmp_size(this_block().arch, para.abLength, size_of(type), reuses_source));

  for (const auto& [dst, src] : {std::pair(call.mean.start, call.in_mean.start),
                                 std::pair(call.variance.start, call.in_variance.start)}) {
    std::memmove(dst, src, written * sizeof(float));
    notify(&Observer::on_copied, dst, src, written * sizeof(float));
  }
  for (size_t i = 0; i < count; ++i) {
    // Each step in float, as on the device.
    const float x = get_float(call.samples, i), before = get_float(call.mean, i);
    const float after = before + (x - before) * para.nRec;
    set_float(call.mean, i, after);
    set_float(call.variance, i, get_float(call.variance, i) + (x - before) * (x - after));
  }
  depend_each(call.mean, 0, call.samples, 0, count);
  depend_each(call.variance, 0, call.mean, 0, count);
  if (reuses_source && type == kFloat) spoil(api, call.samples.start, count * sizeof(float));
}

void welford_finalize(const WelfordCall& call, const WelfordTotals& t) {
  const char* api = "WelfordFinalize";
  const int arch = this_block().arch;
  const bool has_counts = call.samples.type != kOther;
  if (!t.length || t.head_length + t.tail_length != t.length) {
    fault("%s: abLength is %u, but must be headCountLength + tailCountLength (%u + %u), and not 0",
          api, t.length, t.head_length, t.tail_length);
  }
  if (arch == 2201 && !t.tail_count && t.tail_length) {
    fault("%s: tailCountLength is %u, but must be 0 when tailCount is", api, t.tail_length);
  }
  require_whole_blocks(api, "abLength", t.length, kFloat);
  notify(&Observer::on_instruction, Op::kAdvWelfordFinalize, kFloat, t.length);
  use_welford(api, call, t.length, t.length, 1, false, welford_finalize_tmp_size(arch, t.length));

  const bool is_even = !has_counts && !t.tail_length;
  const auto weight = [&](size_t i) -> double {
    if (has_counts) return static_cast<const int32_t*>(call.samples.start)[i];
    return is_even ? t.rounds : i < t.head_length ? t.head_count : t.tail_count;
  };
  double mean = 0, squares = 0;
  for (size_t i = 0; i < t.length; ++i) {
    mean += get_float(call.in_mean, i) * (is_even ? t.per_column : weight(i) * t.per_sample);
  }
  for (size_t i = 0; i < t.length; ++i) {
    const double offset = get_float(call.in_mean, i) - mean;
    squares += get_float(call.in_variance, i) + weight(i) * offset * offset;
  }
  set_float(call.mean, 0, mean);
  set_float(call.variance, 0, squares * t.variance_factor);
  const Range result = range_of(call.mean, 0, 1);
  derive(result, {range_of(call.in_mean, 0, t.length), range_of(call.samples, 0, t.length)});
  derive(range_of(call.variance, 0, 1), {result, range_of(call.in_variance, 0, t.length)});
}

}  // namespace pyacl::simd
