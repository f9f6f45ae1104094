// Two questions that many tiling functions begin with.
#pragma once

#include "platform/soc_spec.h"
#include "register/op_impl_registry.h"

namespace pyacl::op_common {
bool has_vector_registers(fe::PlatFormInfos* platform);
}

namespace Ops::Base {

inline bool IsRegbaseSocVersion(const gert::TilingContext* context) {
  return pyacl::op_common::has_vector_registers(context->GetPlatformInfo());
}

inline bool IsRegbaseSocVersion(const gert::TilingParseContext* context) {
  return pyacl::op_common::has_vector_registers(context->GetPlatformInfo());
}

// A scalar counts as one element along one axis. A template, since atvoss defines it too.
template <class = void>
const gert::Shape& EnsureNotScalar(const gert::Shape& inShape) {
  static const gert::Shape one_element({1});
  return inShape.IsScalar() ? one_element : inShape;
}

}  // namespace Ops::Base
