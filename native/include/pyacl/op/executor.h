// What the generated API of an operator project calls. All else is read from the definition.
//
//   PYACL_OPERATOR(Scale)
//   aclnnStatus aclnnScaleGetWorkspaceSize(const aclTensor* x, double by, const aclTensor* out,
//                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
//     return pyacl::op::plan(pyacl_Scale, __func__, {{"x", x}}, {{"out", out}}, {{"by", by}},
//                            workspaceSize, executor);
//   }
//   aclnnStatus aclnnScale(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
//                          aclrtStream stream) {
//     return pyacl::op::run(pyacl_Scale, __func__, workspace, workspaceSize, executor, stream);
//   }
#pragma once

#include <initializer_list>

#include "aclnn/acl_meta.h"
#include "pyacl/abi_stamp.h"

namespace pyacl::op {

// A row of a package's table, as _opproject/table.py writes it.
struct Library {
  enum Kind { kEnd, kHost, kKernels, kNoKernels };

  Kind kind;
  const char* chip;  // As AddConfig names it.
  int column;        // Of the definition's dtypes and formats.
  const char* text;  // The path in the package, or for kNoKernels the reason.
  size_t bytes;
  const void* content;  // Null unless the file is embedded.
};

// One operator of one API library. Its address finds its table of host and kernel libraries.
struct Operator {
  const char* abi;  // First in every version.
  const char* type;
  const Library* libraries;  // Null outside a package.
};

// A C parameter. `{}` stands for one that this version of the API lacks.
struct Argument {
  enum Kind {
    kOmitted,
    kTensor,
    kTensorList,
    kScalar,
    kScalarList,
    kIntArray,
    kFloatArray,
    kBoolArray,
    kString,
    kInt,
    kFloat,
    kBool,
  };

  Argument() = default;
  Argument(const char* n, const aclTensor* value) : name(n), kind(kTensor), pointer(value) {}
  Argument(const char* n, const aclTensorList* value)
      : name(n), kind(kTensorList), pointer(value) {}
  Argument(const char* n, const aclScalar* value) : name(n), kind(kScalar), pointer(value) {}
  Argument(const char* n, const aclScalarList* value)
      : name(n), kind(kScalarList), pointer(value) {}
  Argument(const char* n, const aclIntArray* value) : name(n), kind(kIntArray), pointer(value) {}
  Argument(const char* n, const aclFloatArray* value)
      : name(n), kind(kFloatArray), pointer(value) {}
  Argument(const char* n, const aclBoolArray* value) : name(n), kind(kBoolArray), pointer(value) {}
  Argument(const char* n, const char* value) : name(n), kind(kString), pointer(value) {}
  Argument(const char* n, int64_t value) : name(n), kind(kInt), integer(value) {}
  Argument(const char* n, double value) : name(n), kind(kFloat), real(value) {}
  Argument(const char* n, bool value) : name(n), kind(kBool), integer(value) {}

  const char* name = "";
  Kind kind = kOmitted;
  const void* pointer = nullptr;
  int64_t integer = 0;
  double real = 0;
};

using Arguments = std::initializer_list<Argument>;

// Stage one. Each list has an entry for each of the definition's inputs, outputs or attributes, in
// their order, so an in-place parameter is in two. An attribute that is omitted, or optional and
// NULL, takes its default. The checker blames the line that `caller` leads back to.
aclnnStatus plan(const Operator& op, const char* function, Arguments inputs, Arguments outputs,
                 Arguments attributes, uint64_t* workspace_size, aclOpExecutor** executor,
                 const void* caller = __builtin_return_address(0)) noexcept;

// Stage two, for an executor from any of the operator's stage ones.
aclnnStatus run(const Operator& op, const char* function, void* workspace, uint64_t workspace_size,
                aclOpExecutor* executor, aclrtStream stream,
                const void* caller = __builtin_return_address(0)) noexcept;

}  // namespace pyacl::op

// Once for each operator, at file scope. Python finds the operator through the function.
#define PYACL_OPERATOR(Type)                                                                       \
  extern "C" [[gnu::weak,                                                                          \
               gnu::visibility("hidden")]] const ::pyacl::op::Library pyacl_libraries_##Type[];    \
  static const ::pyacl::op::Operator pyacl_##Type{PYACL_ABI_STAMP, #Type, pyacl_libraries_##Type}; \
  extern "C" [[gnu::visibility("default")]] const void* pyacl_operator_##Type() {                  \
    return &pyacl_##Type;                                                                          \
  }
