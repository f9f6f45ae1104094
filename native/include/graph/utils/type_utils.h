// Element types and formats as text.
#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static std::string DataTypeToSerialString(DataType type) {
    return pyacl::op::data_type_name(type);
  }
  static std::string FormatToSerialString(Format format) {
    const std::string primary = GetFormatName(format);
    return HasSubFormat(format) ? primary + ":" + std::to_string(GetSubFormat(format)) : primary;
  }

  static DataType SerialStringToDataType(const std::string& text) {
    for (int type = 0; type < DT_MAX; ++type) {
      if (text != "UNDEFINED" && text == pyacl::op::data_type_name(type)) return DataType(type);
    }
    return DT_UNDEFINED;
  }
  static Format SerialStringToFormat(const std::string& text) {
    for (int format = 0; format < FORMAT_END; ++format) {
      if (text == pyacl::op::format_name(format)) return Format(format);
    }
    return FORMAT_RESERVED;
  }
  // Knows only the formats that frameworks have.
  static Format DataFormatToFormat(const std::string& text) {
    for (const Format format : {FORMAT_NCHW, FORMAT_NHWC, FORMAT_NDHWC, FORMAT_NCDHW, FORMAT_ND}) {
      if (text == GetFormatName(format)) return format;
    }
    return FORMAT_RESERVED;
  }

  static bool GetDataTypeLength(DataType type, uint32_t& length) {
    const int size = type == DT_STRING || type == DT_STRING_REF ? 16 : GetSizeByDataType(type);
    if (size > 0) length = static_cast<uint32_t>(size);
    return size > 0;
  }

  static AscendString DataTypeToAscendString(DataType type) {
    return pyacl::op::data_type_name(type);
  }
  static AscendString FormatToAscendString(Format format) {
    return FormatToSerialString(format).c_str();
  }
  static DataType AscendStringToDataType(const AscendString& text) {
    return SerialStringToDataType(text.GetString());
  }
  static Format AscendStringToFormat(const AscendString& text) {
    return SerialStringToFormat(text.GetString());
  }
  static Format DataFormatToFormat(const AscendString& text) {
    return DataFormatToFormat(std::string(text.GetString()));
  }
};

}  // namespace ge
