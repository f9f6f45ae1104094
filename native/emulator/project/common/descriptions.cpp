// What a tiling function's log says of the chip, its tensors and its data.
#include <cstring>

#include "op_common/op_host/tiling_base_class.h"
#include "op_common/op_host/tiling_base_util.h"

namespace pyacl::op_common {

namespace {

template <class Item>
std::string comma_separated(size_t count, Item item) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += (i ? ", " : "") + item(i);
  return text;
}

}  // namespace

bool has_vector_registers(fe::PlatFormInfos* platform) {
  const NpuArch arch = platform_ascendc::PlatformAscendC(platform).GetCurNpuArch();
  return arch == NpuArch::DAV_3510 || arch == NpuArch::DAV_5102;
}

std::string describe(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }

std::string describe(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

std::string describe(const gert::Shape& shape) {
  const auto length = [&](size_t axis) { return std::to_string(shape.GetDim(axis)); };
  return "[" + comma_separated(shape.GetDimNum(), length) + "]";
}

std::string describe(const std::vector<const gert::Shape*>& shapes) {
  const auto shape = [&](size_t i) { return shapes[i] ? describe(*shapes[i]) : "nil"; };
  return "[" + comma_separated(shapes.size(), shape) + "]";
}

std::string describe_tensor(const gert::StorageShape* shape,
                            const gert::CompileTimeTensorDesc* tensor) {
  if (!shape || !tensor) return "nil";
  const auto format = ge::Format(ge::GetPrimaryFormat(tensor->GetStorageFormat()));
  return describe(tensor->GetDataType()) + " " + describe(shape->GetStorageShape()) + " " +
         describe(format) + " (originally " + describe(shape->GetOriginShape()) + " " +
         describe(tensor->GetOriginFormat()) + ")";
}

std::string describe_tensors(gert::TilingContext* context) {
  const auto input = [&](size_t i) {
    return describe_tensor(context->GetInputShape(i), context->GetInputDesc(i));
  };
  const auto output = [&](size_t i) {
    return describe_tensor(context->GetOutputShape(i), context->GetOutputDesc(i));
  };
  return "inputs: " + comma_separated(context->GetComputeNodeInputNum(), input) +
         "; outputs: " + comma_separated(context->GetComputeNodeOutputNum(), output);
}

std::string describe_tiling_data(gert::TilingContext* context) {
  const gert::TilingData* data = context->GetRawTilingData();
  if (!data) return "nil";
  return comma_separated(data->GetDataSize() / sizeof(int32_t), [&](size_t i) {
    int32_t word;
    std::memcpy(&word, static_cast<const char*>(data->GetData()) + i * sizeof word, sizeof word);
    return std::to_string(word);
  });
}

}  // namespace pyacl::op_common
