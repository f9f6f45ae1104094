// Runs the inference and tiling functions of a project's host library. None of it needs aclInit.
// Every failure is an emu::Error that quotes what the function logged.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/error.h"
#include "project/host/library.h"

namespace emu::project {

constexpr aclError kInferenceFailed = 561001;  // ACLNN_ERR_INNER_INFERSHAPE_ERROR
constexpr aclError kTilingFailed = 561002;     // ACLNN_ERR_INNER_TILING_ERROR

// What a host function can learn of a tensor.
struct HostTensor {
  // ge::DataType and ge::Format, whose numbers are those of ACL.
  int dtype = 28;
  int format = 2;
  std::vector<int64_t> shape;
  // The bytes of an input that is on the host, in row-major order. Without them, a function that
  // reads the tensor fails.
  std::optional<std::string> values;
  // Only for a view that the kernel gets as it is. In elements.
  std::vector<int64_t> strides;
  int64_t offset = 0;
};

// An input or output of the definition. One that is absent has no tensors.
struct HostArgument {
  std::vector<HostTensor> tensors;
};

// All that a host function's result may depend on. The lists are in the definition's order.
struct Call {
  std::string type;  // "AddCustom"
  std::string chip;  // "Ascend910B1"
  std::vector<HostArgument> inputs;
  // Inference needs only the number of each one's tensors.
  std::vector<HostArgument> outputs;
  std::vector<HostAttribute> attributes;
};

// What inference says of one output tensor. What it did not set is empty.
struct Inferred {
  std::optional<std::vector<int64_t>> shape;
  std::optional<int> dtype;
  // From InferShapeRange, which runs only if a dimension is unknown (negative).
  std::optional<std::vector<int64_t>> max_shape;
};

struct Tiling {
  uint64_t key = 0;
  uint32_t blocks = 0;  // Also the default, which CANN does not launch.
  uint32_t dynamic_ub_bytes = 0;
  uint32_t schedule_mode = 0;
  bool needs_atomic = false;
  // As the function set them, so the first includes the system's part. There may be none.
  std::vector<uint64_t> workspaces;
  std::string data;
};

// For each output of the call, an entry for each of its tensors.
std::vector<std::vector<Inferred>> infer(const HostLibrary& library, const Call& call);

// Runs the tiling function, unless the cache has its result for an equal call. Thread-safe.
std::shared_ptr<const Tiling> tile(const HostLibrary& library, const Call& call);

}  // namespace emu::project
