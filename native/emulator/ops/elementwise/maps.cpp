#include "ops/elementwise/maps.h"

namespace emu {
namespace {

aclDataType common_dtype(const Chip& chip, const Map& map, const MapParts& parts) {
  const DtypeSet takes = chip.traits().is_regbase ? map.takes_on_950 : map.takes;
  const Argument& out = *parts.back().tensor;
  const Argument* first = nullptr;
  const Scalar* scalar = nullptr;
  aclDataType common = ACL_BOOL;
  for (size_t i = 0; i < map.arity; ++i) {
    const Argument* tensor = parts[i].tensor;
    if (!tensor) {
      scalar = &parts[i].scalar;
      continue;
    }
    // Where the operands are promoted, a device looks only at what they become.
    const bool is_cast = map.typing == Typing::kPromoted && map.arity > 1;
    check_dtype_in(is_cast ? takes | kIntegers | kBools : takes, chip, *tensor);
    if (!first) {
      first = tensor;
      common = parts[i].dtype();
    }
    if (map.typing == Typing::kSame) check_same_dtype(*tensor, *first);
    common = promote(common, parts[i].dtype());
  }
  if (scalar) {
    const bool keeps_double = !chip.traits().is_regbase && out.layout().dtype == ACL_DOUBLE;
    common = (keeps_double ? promote_weakly : promote_on_950)(common, scalar->dtype);
  }
  check_dtype_in(takes, chip, map.arity > 1 ? "the common form of the operands" : first->name,
                 common);
  if (map.typing == Typing::kFloating && kind_of(common) < Kind::kFloat) common = ACL_FLOAT;
  if (map.typing == Typing::kSame) check_same_dtype(out, *first);
  return common;
}

void check_map_output(const Chip& chip, const Map& map, aclDataType common, const Argument& out) {
  const aclDataType dtype = out.layout().dtype;
  check_dtype_in(map.typing == Typing::kTest ? kBools : kReals | kComplexes | kWideUnsigned, chip,
                 out);
  if (map.typing < Typing::kTest) check_cast(common, out);
  // The loop works in int64, so only the store can make a result wrap.
  const bool wraps_alike =
      dtype == common || common == ACL_INT64 ||
      (kind_of(dtype) == Kind::kInteger && item_size(dtype) <= item_size(common));
  if (map.overflows && kind_of(common) == Kind::kInteger && !wraps_alike) {
    refuse_as_gap("a result of ", dtype_name(common), " in an output of ", dtype_name(dtype));
  }
}

std::pair<Arithmetic, aclDataType> loop_for(const Map& map, aclDataType common) {
  if (kind_of(common) == Kind::kComplex) return {map.on_complex, ACL_COMPLEX128};
  if (kind_of(common) != Kind::kFloat) return {map.on_int64, ACL_INT64};
  if (common == ACL_DOUBLE) return {map.on_float64, ACL_DOUBLE};
  return {map.on_float32, ACL_FLOAT};
}

Dims shape_of_operands(const Map& map, const MapParts& parts) {
  std::vector<const Argument*> tensors;
  for (size_t i = 0; i < map.arity; ++i) {
    if (!parts[i].tensor) continue;
    check_rank(*parts[i].tensor);
    tensors.push_back(parts[i].tensor);
  }
  if (tensors.size() == 1) return tensors[0]->layout().shape;
  if (tensors.size() == 2) return broadcast_shape({tensors[0], tensors[1]});
  return broadcast_shape({tensors[0], tensors[1], tensors[2]});
}

template <size_t... kEach>
Plan connect_map(const Chip& chip, const Map& map, const MapParts& parts, aclDataType common,
                 std::index_sequence<kEach...>) {
  constexpr size_t kArity = sizeof...(kEach);
  auto plan = std::make_unique<ElementwisePlan<kArity>>();
  for (const MapPart& part : parts) {
    if (!part.tensor) add_to_key(plan->attributes, part.scalar);
  }
  const Argument& out = *parts.back().tensor;
  if (out.layout().is_empty()) return plan;

  const auto [loop, wide] = loop_for(map, common);
  plan_views(chip, *plan, {}, out);
  auto& problem = plan->problem;
  int tensors = 0;
  for (size_t i = 0; i < kArity; ++i) {
    problem.sources[i] = parts[i].tensor ? tensors++ : kConstantInput;
    if (parts[i].tensor) {
      plan_input(*plan, *parts[i].tensor, true);
    } else {
      problem.constant = cast_scalar(parts[i].scalar, common);
    }
  }
  problem.sources[kArity] = tensors;
  for (size_t i = kArity; i + 1 < parts.size(); ++i) {
    problem.numbers[i - kArity] = {number_as(parts[i].scalar, ACL_INT64).integer,
                                   number_in(parts[i].scalar, parts[i].name).floating};
  }
  Layout constant;
  constant.dtype = common;
  plan->connect(loop, {{parts[kEach].tensor ? parts[kEach].tensor->layout() : constant, wide}...,
                       {out.layout(), map.typing >= Typing::kTest ? ACL_BOOL : wide}});
  return plan;
}

}  // namespace

Plan Map::plan(const Chip& chip, const MapParts& parts) const {
  const Argument& out = *parts.back().tensor;
  const aclDataType common = common_dtype(chip, *this, parts);
  check_map_output(chip, *this, common, out);
  check_shape(out, shape_of_operands(*this, parts));
  if (arity == 1) return connect_map(chip, *this, parts, common, std::make_index_sequence<1>());
  if (arity == 2) return connect_map(chip, *this, parts, common, std::make_index_sequence<2>());
  return connect_map(chip, *this, parts, common, std::make_index_sequence<3>());
}

Map Map::taking(DtypeSet fewer) const {
  Map map = *this;
  map.takes &= fewer;
  map.takes_on_950 &= fewer;
  return map;
}

}  // namespace emu
