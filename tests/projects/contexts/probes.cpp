// Operators whose host functions report what their contexts say, or misbehave as `mode` asks.
#include <cassert>
#include <sstream>
#include <stdexcept>

#include "graph/utils/type_utils.h"
#include "log/log.h"
#include "platform/platform_info.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint16_t, small);
TILING_DATA_FIELD_DEF_ARR(int8_t, 3, signs);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(bool, flag);
TILING_DATA_FIELD_DEF(int64_t, wide);
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
TILING_DATA_FIELD_DEF_ARR(uint32_t, 3, dims);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, Outer)
REGISTER_TILING_DATA_CLASS(Probe_7, Inner)

}  // namespace optiling

namespace {

using platform_ascendc::CoreMemType;

struct CompileInfo {
  std::string chip;
  int parses = 0;
};

int runs = 0;
volatile int zero = 0;

std::string text_of(const gert::StorageShape* shape) {
  return shape ? Ops::Base::ToString(shape->GetStorageShape()) : "null";
}

std::string text_of(const gert::CompileTimeTensorDesc* desc) {
  return desc ? ge::TypeUtils::DataTypeToSerialString(desc->GetDataType()) : "null";
}

void tensors(gert::TilingContext* context, std::ostream& out) {
  out << "instances";
  for (size_t i = 0; i <= context->GetComputeNodeInputNum(); ++i) {
    out << '|' << text_of(context->GetInputShape(i));
  }
  out << "\noptional|" << text_of(context->GetOptionalInputShape(1)) << '|'
      << text_of(context->GetOptionalInputDesc(1)) << '|' << text_of(context->GetInputDesc(1));
  out << "\ndynamic";
  for (size_t i = 0; i <= context->GetIrInputInstanceInfo(2)->GetInstanceNum(); ++i) {
    out << '|' << text_of(context->GetDynamicInputShape(2, i));
  }
  out << "\nlast|" << text_of(context->GetRequiredInputShape(3)) << '|'
      << text_of(context->GetRequiredInputDesc(3));
  out << "\noutputs|" << text_of(context->GetOutputShape(0)) << '|'
      << text_of(context->GetOutputDesc(0)) << '|' << text_of(context->GetOutputShape(1));
  const gert::Stride& strides = *context->GetInputStride(0);
  out << "\nview|" << context->InputIsView(0) << '|' << strides[0] << '|' << strides[1] << '|'
      << context->GetInputOffset(0);
}

void attributes(const gert::RuntimeAttrs& attrs, std::ostream& out) {
  out << attrs.GetAttrNum() << '|' << *attrs.GetInt(1) << '|' << *attrs.GetFloat(2) << '|'
      << *attrs.GetBool(3) << '|';
  const auto* list = attrs.GetAttrPointer<gert::ContinuousVector>(4);
  for (size_t i = 0; i < list->GetSize(); ++i) out << attrs.GetListInt(4)->GetData()[i] << ',';
  out << '|' << *attrs.GetInt(5) << '|' << !attrs.GetInt(6);
}

void platform(gert::TilingContext* context, std::ostream& out) {
  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  out << chip.GetCoreNumAiv() << ' ' << chip.GetCoreNumAic() << ' ' << chip.GetCoreNum();
  for (const CoreMemType memory : {CoreMemType::UB, CoreMemType::L1, CoreMemType::L2}) {
    uint64_t bytes;
    chip.GetCoreMemSize(memory, bytes);
    out << ' ' << bytes;
  }
  std::string name, ub;
  context->GetPlatformInfo()->GetPlatformRes("version", "Short_SoC_version", name);
  context->GetPlatformInfo()->GetPlatformResWithLock("AICoreSpec", "ub_size", ub);
  out << ' ' << name << ' ' << ub << ' ' << chip.GetLibApiWorkSpaceSize() << ' '
      << platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv();
}

void fill(optiling::Outer& data) {
  uint32_t dims[] = {5, 6, 7};
  data.set_flag(true);
  data.set_wide(-(1LL << 40));
  data.set_scale(2.5f);
  data.inner.set_small(513);
  data.inner.get_signs()[2] = -3;
  data.set_dims(dims);
  AscendC::SoftMaxTilingFunc(ge::Shape({20, 64}), 4, 8000, data.softmax);
}

int recurse(int depth) {
  volatile char room[512] = {};
  return depth == zero - 1 ? 0 : recurse(depth + 1) + room[zero];
}

// What any host function can do wrong.
template <class Context>
uint32_t misbehave(Context* context, const std::string& mode) {
  if (mode == "log") {
    OP_LOGD(context, "never %d", 1 / zero);
    OP_LOGW(context, "rank %d", 2);
    OP_LOGE(context, "100%% \xff wrong");
    return ge::GRAPH_FAILED;
  }
  if (mode == "flood") {
    for (int i = 0; i < 10000; ++i) OP_LOGW(context, "warning %d", i);
    OP_LOGE(context, "the cause");
    return ge::GRAPH_PARAM_INVALID;
  }
  if (mode == "grumble") OP_LOGE(context, "odd, but fine");
  if (mode == "throw") throw std::out_of_range("no such axis");
  if (mode == "throw int") throw 3;
  if (mode == "null") return context->GetOptionalInputDesc(1)->GetDataType();
  if (mode == "divide") return 7 / (zero * runs);
  if (mode == "abort") std::abort();
  if (mode == "recurse") return recurse(0);
  if (mode == "wild call") reinterpret_cast<void (*)()>(zero + 0L)();
  if (mode == "device values") return context->GetInputTensor(0)->template GetData<int>()[5];
  if (mode == "past values") return context->GetRequiredInputTensor(3)->template GetData<int>()[4];
  if (mode == "printf") std::printf("%s %d", reinterpret_cast<char*>(zero + 8L), 1);
  if (mode == "exit") std::exit(3);
  if (mode == "free twice") {
    void* volatile block = std::malloc(100000);
    std::free(block);
    std::free(block);
  }
  return ge::GRAPH_SUCCESS;
}

uint32_t Tile(gert::TilingContext* context) {
  const std::string mode = context->GetAttrs()->GetStr(0);
  gert::TilingData& raw = *context->GetRawTilingData();
  std::ostringstream out;
  optiling::Outer data;
  ++runs;
  if (mode == "tensors") tensors(context, out);
  if (mode == "attributes") attributes(*context->GetAttrs(), out);
  if (mode == "platform") platform(context, out);
  if (mode == "count") out << runs;
  if (mode == "values") out << context->GetRequiredInputTensor(3)->GetData<int64_t>()[1];
  if (mode == "info") {
    out << context->GetCompileInfo<CompileInfo>()->chip << ' '
        << context->GetCompileInfo<CompileInfo>()->parses;
  }
  raw.Append(out.str().data(), out.str().size());

  if (mode == "decide") {
    context->SetTilingKey(~0ULL);
    context->SetBlockDim(context->GetBlockDim() + 5);
    context->SetLocalMemorySize(4096);
    context->GetWorkspaceSizes(2)[1] = 96;
    context->GetWorkspaceSizes(2)[0] = 1ULL << 33;
  }
  if (mode == "in place") data.SetDataPtr(raw.GetData());
  if (mode == "save" || mode == "in place") {
    fill(data);
    optiling::Outer(data).SaveToBuffer(raw.GetData(), raw.GetCapacity());
    raw.SetDataSize(data.GetDataSize());
  }
  if (mode == "save short") data.SaveToBuffer(raw.GetData(), 16);
  if (mode == "save nested") data.inner.SaveToBuffer(raw.GetData(), raw.GetCapacity());
  if (mode == "write past") static_cast<char*>(raw.GetData())[raw.GetCapacity()] = 1;
  if (mode == "past struct") context->GetTilingData<int[64]>()[0][zero + 70] = 1;
  if (mode == "shrink") {
    context->GetTilingData<int[64]>()[0][63] = 1;
    *context->GetTilingData<int>() = 9;
  }
  if (mode == "size past") raw.SetDataSize(raw.GetCapacity() + 1);
  if (mode == "huge struct") context->GetTilingData<std::array<char, 1 << 20>>()->fill(1);
  if (mode == "workspaces") context->GetWorkspaceSizes(21)[0] = 1;
  if (mode == "lost workspace") context->GetWorkspaceSizes(1)[1] = 64;
  if (mode == "no platform") return platform_ascendc::PlatformAscendC(nullptr).GetCoreNum();
  if (std::string text; mode == "unknown figure") {
    context->GetPlatformInfo()->GetPlatformRes("AICoreSpec", "cube_freq", text);
  }
  return misbehave(context, mode);
}

uint32_t Parse(gert::TilingParseContext* context) {
  CompileInfo& info = *context->GetCompiledInfo<CompileInfo>();
  static std::map<std::string, int> parses;
  context->GetPlatformInfo()->GetPlatformRes("version", "SoC_version", info.chip);
  info.parses = ++parses[info.chip];
  OP_CHECK_IF(info.chip == "Ascend910B3", OP_LOGE(context, "not this"), return ge::GRAPH_FAILED);
  return ge::GRAPH_SUCCESS;
}

uint32_t InferShape(gert::InferShapeContext* context) {
  const std::string mode = context->GetAttrs()->GetStr(0);
  if (mode == "values") {
    const int64_t* dims = context->GetRequiredInputTensor(3)->GetData<int64_t>();
    *context->GetOutputShape(0) = {dims[0], dims[1], context->GetOutputDesc(0)->GetDataType()};
  }
  if (mode == "unknown") *context->GetOutputShape(0) = {-1};
  if (mode == "rank") context->GetOutputShape(0)->SetDimNum(26);
  return misbehave(context, mode);
}

uint32_t InferRange(gert::InferShapeRangeContext* context) {
  const int64_t most = context->GetInputShapeRange(0)->GetMax()->GetShapeSize();
  *context->GetOutputShapeRange(0)->GetMax() = {most};
  return ge::GRAPH_SUCCESS;
}

uint32_t InferType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetOptionalInputDataType(1));
}

struct Probe : ops::OpDef {
  explicit Probe(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Input("bias").ParamType(ops::OPTIONAL).DataType({ge::DT_INT32});
    Input("list").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
    Input("dims").DataType({ge::DT_INT64}).ValueDepend(ops::REQUIRED);
    Output("y").DataType({ge::DT_FLOAT});
    Attr("mode").String();
    Attr("count").Int();
    Attr("scale").Float();
    Attr("flag").Bool();
    Attr("axes").ListInt();
    AICore().AddConfig("ascend910b").AddConfig("ascend950");
  }
};

struct Bare : ops::OpDef {
  explicit Bare(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Output("y").Follow("x");
    AICore().AddConfig("ascend950");
  }
};

}  // namespace

OP_ADD(Probe);
OP_ADD(Bare);
IMPL_OP_OPTILING(Probe).Tiling(Tile).TilingParse<CompileInfo>(Parse).TilingInputsDataDependency(
    {1});
IMPL_OP_INFERSHAPE(Probe).InferShape(InferShape).InferShapeRange(InferRange);
IMPL_OP(Probe).InferDataType(InferType).PrivateAttr("hidden", int64_t{42});
