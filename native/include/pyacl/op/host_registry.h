// What the static registrars of a host library leave for the emulator.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <memory>

namespace gert {
class InferDataTypeContext;
class InferShapeContext;
class InferShapeRangeContext;
class KernelContext;
class TilingContext;
class TilingParseContext;
}  // namespace gert

namespace optiling {
class TilingDef;
}

namespace pyacl::op {

// One operator's. Each mask has a bit for each IR index.
struct HostFunctions {
  uint32_t (*infer_shape)(gert::InferShapeContext*);
  uint32_t (*infer_shape_range)(gert::InferShapeRangeContext*);
  uint32_t (*infer_data_type)(gert::InferDataTypeContext*);
  uint32_t (*tiling)(gert::TilingContext*);
  uint32_t (*parse)(gert::TilingParseContext*);
  uint32_t (*parse_untyped)(gert::KernelContext*);
  std::shared_ptr<void> (*new_compile_info)();
  size_t tiling_capacity;
  uint64_t inference_values;
  uint64_t tiling_values;
  uint64_t computed_shapes;
};

// An attribute that follows those of the definition.
struct PrivateAttribute {
  const char* name;
  // One element, or `count` of them for a list. There is none if `element_bytes` is 0.
  const void* value;
  size_t element_bytes;
  size_t count;
  bool is_list;
};

using NewTilingData = std::shared_ptr<optiling::TilingDef> (*)();

// `library` is any address in the library that registers.
HostFunctions& host_functions(const void* library, const char* type);
void add_private_attribute(HostFunctions& functions, const PrivateAttribute& attribute);
void add_tiling_class(const void* library, const char* name, NewTilingData create);
NewTilingData find_tiling_class(const void* library, const char* name);

// Each library has its own, so that two versions of an operator can live in one process.
[[gnu::visibility("hidden")]] inline const char this_library = 0;

}  // namespace pyacl::op
