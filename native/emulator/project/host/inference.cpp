#include <algorithm>
#include <utility>

#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "project/host/host.h"
#include "project/host/node.h"

namespace emu::project {
namespace {

using pyacl::op::Instance;

class Inference {
 public:
  Inference(const HostLibrary& library, const Call& call)
      : library_(library),
        op_(operator_of(library, call.type, call.chip)),
        call_(call),
        built_(op_, call, kInferenceFailed),
        outputs_(built_.node().outputs.instances),
        results_(outputs_.count) {}

  std::vector<std::vector<Inferred>> result() {
    // An InferShape function may ask for its outputs' types.
    infer_dtypes();
    infer_shapes();
    infer_ranges();
    std::vector<std::vector<Inferred>> by_output;
    for (size_t index = 0; index < call_.outputs.size(); ++index) {
      const gert::AnchorInstanceInfo& anchor = *built_.node().outputs.anchors.at(index);
      const auto first = results_.begin() + anchor.GetInstanceStart();
      by_output.emplace_back(first, first + anchor.GetInstanceNum());
      for (size_t i = 0; i < anchor.GetInstanceNum(); ++i) {
        follow(op_.definition.outputs[index], i, by_output.back()[i]);
      }
    }
    return by_output;
  }

 private:
  // Calls `take` for each output that the function has set.
  template <class Context, class Take>
  void run(const char* kind, uint32_t (*function)(Context*), Take take) {
    if (!function) return;
    name_ = concat("the ", kind, " function of ", call_.type);
    Context context(built_.node());
    const auto explain = [&](const void* address) { return built_.explain(address); };
    run_host_code({kInferenceFailed, name_, library_.handle, &op_.chip, explain},
                  [&] { return function(&context); });
    for (size_t i = 0; i < outputs_.count; ++i) {
      if (std::exchange(outputs_.first[i].is_inferred, false)) take(outputs_.first[i], results_[i]);
    }
  }

  std::vector<int64_t> dims_of(const gert::Shape& shape) const {
    const size_t rank = shape.GetDimNum();
    if (rank > gert::Shape::kMaxDimNum) {
      fail(kInferenceFailed, name_, " gave an output ", rank,
           " dimensions, and a gert::Shape holds ", gert::Shape::kMaxDimNum);
    }
    return {&shape[0], &shape[0] + rank};
  }

  void infer_dtypes() {
    run("InferDataType", op_.infer_data_type, [](Instance& output, Inferred& result) {
      const ge::DataType type = output.description.GetDataType();
      if (type != ge::DT_UNDEFINED) result.dtype = type;
    });
  }

  void infer_shapes() {
    run("InferShape", op_.infer_shape, [&](Instance& output, Inferred& result) {
      result.shape = dims_of(output.tensor.GetOriginShape());
    });
  }

  void infer_ranges() {
    const auto is_unknown = [](const Inferred& result) {
      return result.shape && std::any_of(result.shape->begin(), result.shape->end(),
                                         [](int64_t dim) { return dim < 0; });
    };
    if (std::none_of(results_.begin(), results_.end(), is_unknown)) return;
    const auto& inputs = built_.node().inputs.instances;
    for (Instance* input = inputs.first; input != inputs.first + inputs.count; ++input) {
      input->shape_range = gert::Range(&input->tensor.MutableOriginShape());
      input->tensor_range = gert::Range(&input->tensor);
    }
    std::vector<gert::Shape> bounds(2 * outputs_.count);
    for (size_t i = 0; i < outputs_.count; ++i) {
      outputs_.first[i].shape_range = {&bounds[2 * i], &bounds[2 * i + 1]};
    }
    run("InferShapeRange", op_.infer_shape_range, [&](Instance& output, Inferred& result) {
      const gert::Shape* const max = output.shape_range.GetMax();
      if (max) result.max_shape = dims_of(*max);
    });
  }

  // Fills in from Follow() what no function has said.
  void follow(const Parameter& output, size_t member, Inferred& result) const {
    const auto followed = [&](int input) -> const HostTensor* {
      if (input < 0) return nullptr;
      const std::vector<HostTensor>& tensors = call_.inputs[input].tensors;
      return tensors.empty() ? nullptr : &tensors[member < tensors.size() ? member : 0];
    };
    const HostTensor* input = followed(output.follows_shape);
    if (input && !result.shape) result.shape = input->shape;
    input = followed(output.follows_dtype);
    if (input && !result.dtype) result.dtype = input->dtype;
  }

  const HostLibrary& library_;
  const HostOperator& op_;
  const Call& call_;
  const CallNode built_;
  const pyacl::op::Items<Instance> outputs_;
  std::vector<Inferred> results_;
  // Of the function that ran last.
  std::string name_;
};

}  // namespace

std::vector<std::vector<Inferred>> infer(const HostLibrary& library, const Call& call) {
  const std::lock_guard lock(library.mutex);
  return Inference(library, call).result();
}

}  // namespace emu::project
