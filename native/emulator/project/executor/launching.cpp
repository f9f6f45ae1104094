// Stage two: dense copies of strided inputs, initial values, the kernel, and copies back.
#include <cstring>

#include "acl/error_codes/rt_error_codes.h"
#include "device/capture.h"
#include "device/runtime.h"
#include "ops/framework/addresses.h"
#include "ops/framework/conversions.h"
#include "project/executor/argument_memory.h"
#include "project/executor/copies.h"
#include "project/executor/kernel_launch.h"

namespace emu::project {
namespace {

constexpr size_t kPatternBytes = 4096;

std::vector<std::byte> fill_pattern(const ops::ScalarVar& value) {
  // In the order of ScalarType.
  constexpr aclDataType kDtypes[] = {ACL_UINT64, ACL_INT64, ACL_UINT32, ACL_INT32, ACL_UINT16,
                                     ACL_INT16,  ACL_UINT8, ACL_INT8,   ACL_FLOAT, ACL_FLOAT16};
  std::vector<std::byte> pattern(kPatternBytes);
  const auto type = static_cast<size_t>(value.scalar_type);
  if (type >= std::size(kDtypes)) return pattern;
  const aclDataType dtype = kDtypes[type];
  const bool is_float = dtype == ACL_FLOAT || dtype == ACL_FLOAT16;
  conversion(is_float ? ACL_FLOAT : ACL_INT64, dtype)(&value.scalar_num, 0, pattern.data(), 1,
                                                      kPatternBytes / item_size(dtype));
  return pattern;
}

class Queueing {
 public:
  Queueing(const PlannedCall& call, const char* function, void* workspace, aclrtStream stream)
      : call_(call),
        function_(function),
        workspace_(static_cast<std::byte*>(workspace)),
        lock_(scheduler().lock()),
        stream_(stream_for_launch(stream)) {}

  void queue_all() {
    if (call_.computed_shapes) require_waitable();
    lock_.unlock();
    KernelLaunch kernel(call_, workspace_);
    lock_.lock();
    kernel.reserve(stream_);
    for (const Given& input : call_.operands.inputs) copy_views(input, /*is_back=*/false);
    for (const Given& output : call_.operands.outputs) initialise(output);
    kernel.submit(lock_, stream_);
    for (const Given& output : call_.operands.outputs) copy_views(output, /*is_back=*/true);
    if (!call_.computed_shapes) return;
    wait();
    set_shapes(kernel.computed_shapes());
  }

 private:
  void submit(std::unique_ptr<Work> work, Addresses& addresses) {
    addresses.hand_to(*work);
    scheduler().submit(lock_, stream_, std::move(work));
  }

  void copy_views(const Given& given, bool is_back) {
    for (const Operand& tensor : given.tensors) {
      if (!tensor.copy_offset) continue;
      const Layout& layout = tensor.layout;
      Strided from{tensor.first(), layout.strides};
      Strided to{workspace_ + *tensor.copy_offset, dense_strides(layout.shape)};
      Addresses addresses(function_, stream_->context->device);
      addresses.add(tensor.name.c_str(), from.first, tensor.span_bytes());
      addresses.add("the contiguous copy", to.first, tensor.dense_bytes());
      if (is_back) std::swap(from, to);
      submit(make_copy(function_, layout.shape, item_size(layout.dtype), to, from), addresses);
    }
  }

  void initialise(const Given& output) {
    const auto& values = output.parameter->init_values;
    if (values.empty() || !call_.tiling->needs_atomic) return;
    for (const Operand& tensor : output.tensors) {
      if (tensor.layout.is_empty()) continue;
      const auto pattern = argument_copy(fill_pattern(values[call_.column]).data(), kPatternBytes);
      std::byte* first = address_for_kernel(tensor, workspace_);
      Addresses addresses(function_, stream_->context->device);
      addresses.add(tensor.name.c_str(), first, tensor.dense_bytes());
      addresses.add(pattern);
      submit(make_fill(function_, first, tensor.dense_bytes(), pattern->start, kPatternBytes),
             addresses);
    }
  }

  void require_waitable() const {
    require_outside_callback();
    if (!stream_->capture) return;
    stream_->capture->refuse({ACLNN_ERR_RUNTIME_ERROR,
                              concat(call_.op->type,
                                     " has an output whose shape depends on the computation, so it "
                                     "waits for its stream, and cannot be captured")});
  }

  void wait() {
    try {
      synchronize(lock_, {stream_});
    } catch (const Error& error) {
      fail(ACLNN_ERR_RUNTIME_ERROR, "waiting for the shapes of the outputs failed with ",
           error.code, ": ", error.text);
    }
    lock_.unlock();
  }

  void set_shapes(const uint64_t* words) const {
    for (const Given& output : call_.operands.outputs) {
      if (!output.parameter->shape_depends_on_compute) continue;
      const uint64_t* record = std::exchange(words, words + kShapeWords);
      if (output.tensors.empty()) continue;
      const Operand& operand = output.tensors[0];
      const uint64_t rank = record[0] & 0x7f;  // A higher bit says that the sizes have 64 bits.
      if (rank >= kShapeWords) {
        fail(ACLNN_ERR_PARAM_INVALID, "the kernel of ", call_.op->type, " gave ", operand.name,
             rank == kPoison ? " no shape" : concat(" the rank ", rank),
             ". It must write a rank of at most 8, and then the sizes, as uint64_t to its argument "
             "behind the outputs");
      }
      Layout& layout = registry<aclTensor>().get(operand.handle, operand.name.c_str())->layout;
      layout.shape.assign(record + 1, record + 1 + rank);
      layout.storage_shape = layout.shape;
      layout.strides = dense_strides(layout.shape);
    }
  }

  const PlannedCall& call_;
  const char* const function_;
  std::byte* const workspace_;
  Lock lock_;
  const std::shared_ptr<Stream> stream_;
};

}  // namespace

void launch_call(const PlannedCall& call, const char* function, void* workspace,
                 aclrtStream stream) {
  Queueing queueing(call, function, workspace, stream);
  if (call.kernel) queueing.queue_all();
}

}  // namespace emu::project
