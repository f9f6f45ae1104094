// The element-wise functions of the high-level API.
#include <algorithm>
#include <cstring>
#include <utility>

#include "pyacl/simd/runtime/advanced_math.h"
#include "pyacl/simd/runtime/conversion.h"
#include "simd/advanced/arguments.h"
#include "simd/advanced/math_functions.h"
#include "simd/advanced/math_sizes.h"

namespace pyacl::simd {
namespace {

constexpr size_t kMathChunk = 128;

bool is_one_of(Op op, std::initializer_list<Op> ops) {
  return std::find(ops.begin(), ops.end(), op) != ops.end();
}

void map_reals(const MathCall& call, Op op, int option, const Argument& dst) {
  const math::RealFunction function = math::real_function(op);
  const Conversion narrow{dst.type == kBool ? kUint8 : dst.type, kDouble, RoundMode::CAST_RINT,
                          Saturation::kOff};
  double values[3][kMathChunk] = {};
  for (size_t first = 0; first < call.count; first += kMathChunk) {
    const size_t count = std::min(kMathChunk, call.count - first);
    for (int i = 0; i < 3 && call.sources[i].type; ++i) {
      widen(kDouble, values[i], call.sources[i], first, count);
    }
    for (size_t i = 0; i < count; ++i) {
      values[0][i] = function(values[0][i], values[1][i], values[2][i], option);
    }
    convert(narrow, element_of(dst, first), values[0], count);
  }
}

void map_integers(const MathCall& call) {
  const math::IntegerFunction function = math::integer_function(call.op);
  with_type<kIntegers>(call.dst.type, [&](auto zero) {
    using T = decltype(zero);
    T values[3] = {};
    for (size_t i = 0; i < call.count; ++i) {
      for (int j = 0; j < 3 && call.sources[j].type; ++j) {
        std::memcpy(&values[j], element_of(call.sources[j], i), sizeof(T));
      }
      static_cast<T*>(call.dst.start)[i] = T(function(values[0], values[1], values[2]));
    }
  });
}

// An element that is not chosen need not have been written.
void choose_by_condition(const MathCall& call) {
  const Argument& condition = call.sources[2];
  const size_t size = size_of(call.dst.type);
  for (size_t i = 0; i < call.count; ++i) {
    const Argument& chosen = call.sources[!static_cast<const uint8_t*>(condition.start)[i]];
    std::memcpy(element_of(call.dst, i), element_of(chosen, i), size);
    if (is_observed()) {
      derive(range_of(call.dst, i, 1), {range_of(chosen, i, 1), range_of(condition, i, 1)});
    }
  }
}

void tell_sources(const MathCall& call, const Argument& dst) {
  // The first tensor replaces what is known of `dst`, which only Axpy reads.
  bool replaces = call.op != Op::kAdvAxpy;
  for (const Argument& source : call.sources) {
    if (!is_tensor(source)) continue;
    if (std::exchange(replaces, false)) {
      notify(&Observer::on_computed, dst.start, size_of(dst.type), source.start, nullptr,
             size_of(source.type), call.count);
    } else {
      depend_each(dst, 0, source, 0, call.count);
    }
  }
  for (const Argument& source : call.sources) {
    // A scalar that first_element has taken from a tensor.
    for (size_t i = 0; source.is_scalar && source.start && i < call.count; ++i) {
      depend(range_of(dst, i, 1), {source.start, size_of(source.type)});
    }
  }
}

TmpSize tmp_size_of(const MathCall& call) {
  const int arch = this_block().arch;
  const Type type = call.sources[0].type;
  const uint32_t size = size_of(type);
  if (call.op == Op::kAdvPower) {
    const bool has_scalar = call.sources[0].is_scalar || call.sources[1].is_scalar;
    return power_tmp_size(arch, call.count, size, type & kIntegers, has_scalar);
  }
  if (is_one_of(call.op, {Op::kAdvSin, Op::kAdvCos}) && call.option) {
    return radian_reduction_tmp_size(call.count);
  }
  TmpSize tmp = math_tmp_size(call.op, arch, call.count, size, call.reuses_source);
  // The host gives dav-3510 the same sizes, but there most functions work in registers alone.
  const bool is_needed =
      call.op == Op::kAdvExp
          ? call.option != 0
          : arch != 3510 || is_one_of(call.op, {Op::kAdvDigamma, Op::kAdvLgamma, Op::kAdvSinCos});
  if (!is_needed) tmp.min = 0;
  return tmp;
}

// The reference allows fewer, but CANN's code reads these sources before it writes, and the
// vendor's own operators rely on that.
bool works_in_place(const MathCall& call) {
  if (is_one_of(call.op, {Op::kAdvSin, Op::kAdvCos})) return !call.reuses_source;
  return is_one_of(call.op, {Op::kAdvGelu, Op::kAdvFasterGelu, Op::kAdvFasterGeluV2, Op::kAdvRound,
                             Op::kAdvTrunc, Op::kAdvFloor, Op::kAdvCeil, Op::kAdvLog, Op::kAdvLog2,
                             Op::kAdvLog10});
}

}  // namespace

void compute(const MathCall& call) {
  if (!call.count) return;
  const Op op = call.op;
  const char* api = api_of(op);
  notify(&Observer::on_instruction, op, call.sources[0].type, call.count);
  Range sources[3];
  for (int i = 0; i < 3; ++i) {
    sources[i] = use_tensor(Access::kRead, api, call.sources[i], call.count, "source");
  }
  const Range dst = use_tensor(Access::kWrite, api, call.dst, call.count, "destination");
  const Range second = use_tensor(Access::kWrite, api, call.second_dst, call.count, "destination");
  if (op == Op::kAdvAxpy) sources[2] = {};  // That is the destination.
  if (works_in_place(call)) {
    require_same_or_disjoint(dst.start, dst.bytes, sources[0].start, sources[0].bytes, api);
  } else {
    for (const Range& source : sources) {
      require_disjoint(api, dst, "the destination", source, "a source");
    }
  }
  require_disjoint(api, second, "dst1", dst, "dst0");
  require_disjoint(api, second, "dst1", sources[0], "the source");
  use_tmp(api, call.tmp, tmp_size_of(call), {dst, second, sources[0], sources[1], sources[2]});

  if (op == Op::kAdvWhere) return choose_by_condition(call);
  if (op == Op::kAdvSinCos) {
    map_reals(call, Op::kAdvSin, int(AscendC::SinAlgo::RADIAN_REDUCTION), call.dst);
    map_reals(call, Op::kAdvCos, int(AscendC::CosAlgo::RADIAN_REDUCTION), call.second_dst);
    tell_sources(call, call.second_dst);
  } else if (call.dst.type & kIntegers) {
    map_integers(call);
  } else {
    map_reals(call, op, call.option, call.dst);
  }
  if (is_observed()) tell_sources(call, call.dst);
  if (call.reuses_source && call.dst.type == kFloat && can_reuse_source(op)) {
    spoil_source(api, sources[0], {dst});
  }
}

Argument first_element(Op op, const Argument& tensor) {
  Argument scalar = tensor;
  scalar.is_scalar = true;
  access(Space::kUb, Access::kRead, Pipe::kVector, tensor.start, size_of(tensor.type), api_of(op));
  std::memcpy(&scalar.value, tensor.start, size_of(tensor.type));
  return scalar;
}

}  // namespace pyacl::simd
