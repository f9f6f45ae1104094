// Operators that call the shared helpers. Probe's tiling data is the list of their answers.
#include <cstring>

#include "infershape_broadcast_util.h"
#include "log/log.h"
#include "op_common/op_host/infershape_elewise_util.h"
#include "op_host/infershape_reduce_util.h"
#include "op_host/tiling_base_class.h"
#include "op_host/tiling_base_util.h"
#include "opdev/platform.h"
#include "register/op_def_registry.h"
#include "toolchain/slog.h"
#include "util/bfloat16.h"
#include "util/const_util.h"
#include "util/fp16.h"
#include "util/math_util.h"
#include "util/platform_util.h"

using namespace Ops::Base;

namespace {

using Numbers = std::vector<int64_t>;

// Fails at the step of this number, and notes each that runs.
struct Steps : TilingBaseClass {
  using TilingBaseClass::TilingBaseClass;
  int64_t failing = 0;
  Numbers ran;

  ge::graphStatus step(int64_t number) {
    ran.push_back(number);
    return number == failing ? 7 : ge::GRAPH_SUCCESS;
  }
  ge::graphStatus GetShapeAttrsInfo() override { return step(1); }
  ge::graphStatus GetPlatformInfo() override { return step(2); }
  bool IsCapable() override { return step(3) == ge::GRAPH_SUCCESS; }
  ge::graphStatus DoOpTiling() override { return step(4); }
  ge::graphStatus DoLibApiTiling() override { return step(5); }
  ge::graphStatus GetWorkspaceSize() override { return step(6); }
  ge::graphStatus PostTiling() override { return step(7); }
  uint64_t GetTilingKey() const override { return 42; }
};

int64_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

ge::graphStatus complain(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const char* nothing = nullptr;
  OP_LOGD(context, "%d", (abort(), 0));
  OP_LOGW(std::string("Named"), "a warning");
  OP_LOGE(context, "x is %s of %s", ToString(shape).c_str(), ToString(ge::DT_INT64).c_str());
  OP_LOGE_FOR_INVALID_DTYPE("Probe", "x", std::string("100%s"), nothing);
  OP_LOGE_FOR_INVALID_VALUE_WITH_REASON("Probe", "axis", "9", "too great");
  OP_LOGE_WITH_INVALID_INPUT_SHAPE("Probe", 1, "[2]", "[3]");
  OP_LOGE("Long", "%s", std::string(5000, 'a').c_str());
  dlog_error(OP, "through slog %d", 5);
  DlogRecord(OP, DLOG_ERROR, "recorded %d", 6);
  REPORT_INNER_ERR_MSG("EZ9999", "inner %d", 7);
  REPORT_PREDEFINED_ERR_MSG("EZ0004", {"param_name"}, {"bias"});
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(9));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TileProbe(gert::TilingContext* context) {
  const std::string what = context->GetAttrs()->GetStr(0);
  const auto* list = context->GetAttrs()->GetListInt(1);
  const int64_t* n = list->GetData();
  Numbers answers;
  if (what == "logs") return complain(context);
  if (what == "division") {
    answers = {FloorDiv(n[0], n[1]), CeilDiv(n[0], n[1]), FloorAlign(n[0], n[1]),
               CeilAlign(n[0], n[1]), int64_t(LastPow2(n[0]))};
  } else if (what == "parts" || what == "factor") {
    SplitResult split;
    const auto cut = what == "parts" ? SplitIntoEqualByParts : SplitIntoEqualByFactor;
    answers = {cut(n[0], n[1], split), split.splitCount, split.splitFactor, split.splitTailFactor};
  } else if (what == "hash") {
    answers = {MurmurHash("test", 4, 0), MurmurHash("abc", 3, 0), MurmurHash("", 0, 1)};
  } else if (what == "narrow") {
    for (size_t i = 0; i < list->GetSize(); ++i) {
      float value;
      memcpy(&value, &n[i], sizeof value);
      const fp16_t half = value;
      answers.insert(answers.end(), {half.val, bits_of(half), int8_t(half), (half * half).val,
                                     bfloat16(value).value});
    }
  } else if (what == "chip") {
    answers = {GetAivCoreNum(context), GetAicCoreNum(context), GetUbSize(context),
               GetWorkspaceSize(context), IsRegbaseSocVersion(context)};
  } else if (what == "current") {
    const op::PlatformInfo& chip = op::GetCurrentPlatformInfo();
    answers = {chip.GetSocVersion() == op::SocVersion::ASCEND910_93,
               op::ToString(chip.GetSocVersion()) == "Ascend910B", int64_t(chip.GetCurNpuArch())};
  } else if (what == "values") {
    gert::Shape shape;
    answers.resize(1);
    OP_CHECK_IF(!GetConstInt(context, 0, answers[0]) || !GetConstIntToShape(context, 0, shape),
                OP_LOGE(context, "no values"), return ge::GRAPH_FAILED);
    for (size_t i = 0; i < shape.GetDimNum(); ++i) answers.push_back(shape.GetDim(i));
  } else if (what == "steps") {
    Steps steps(context);
    steps.failing = n[0];
    const ge::graphStatus status = steps.DoTiling();
    answers = steps.ran;
    answers.push_back(status);
  }
  for (const int64_t answer : answers) context->GetRawTilingData()->Append(answer);
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferSpread(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 3);
}

}  // namespace

namespace ops {

struct OfIntegers : OpDef {
  OfIntegers(const char* name, std::initializer_list<const char*> inputs) : OpDef(name) {
    for (const char* input : inputs) Input(input).DataType({ge::DT_INT64}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_INT64}).Format({ge::FORMAT_ND});
    AICore().AddConfig("ascend910b").AddConfig("ascend910_93").AddConfig("ascend950");
  }
};

struct Probe : OfIntegers {
  explicit Probe(const char* name) : OfIntegers(name, {"x"}) {
    Attr("what").String();
    Attr("numbers").ListInt();
  }
};

struct Spread : OfIntegers {
  explicit Spread(const char* name) : OfIntegers(name, {"a", "b", "c"}) {}
};

struct Shrink : OfIntegers {
  explicit Shrink(const char* name) : OfIntegers(name, {"x", "axes"}) { Attr("keep_dims").Bool(); }
};

OP_ADD(Probe);
OP_ADD(Spread);
OP_ADD(Shrink);
IMPL_OP_OPTILING(Probe).Tiling(TileProbe).TilingInputsDataDependency({0});
IMPL_OP_INFERSHAPE(Probe).InferShape(InferShape4Elewise);
IMPL_OP_INFERSHAPE(Spread).InferShape(InferSpread);
IMPL_OP_INFERSHAPE(Shrink).InferShape(InferShape4Reduce).InputsDataDependency({1});

}  // namespace ops
