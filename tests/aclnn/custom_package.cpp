// A custom operator package that knows only the public ACL and aclnn C ABI. It makes its own
// executors, and its operators move bytes with queued copies.
#include <atomic>
#include <sstream>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_gather.h"
#include "operators.h"

namespace {

std::atomic<int> live_executors, plannings;
std::string last_call;

struct Slot {
  char* base = nullptr;
  int64_t offset = 0;
  int64_t bytes = 0;
};

// All tensors hold int32.
Slot slot_of(const aclTensor* tensor) {
  if (!tensor) return {};
  Slot slot{nullptr, 0, 4};
  int64_t* shape;
  uint64_t rank;
  aclGetViewShape(tensor, &shape, &rank);
  for (uint64_t axis = 0; axis < rank; ++axis) slot.bytes *= shape[axis];
  delete[] shape;
  aclGetViewOffset(tensor, &slot.offset);
  slot.offset *= 4;
  aclGetRawTensorAddr(tensor, reinterpret_cast<void**>(&slot.base));
  return slot;
}

// Joins the sources in the workspace, and deals the result out to the targets. Like a generated
// operator's executor it has a slot for each input and then each output, which holds an address.
struct Executor {
  Executor() { ++live_executors, ++plannings; }
  ~Executor() { --live_executors; }

  std::vector<Slot> slots;
  size_t inputs = 0;
  bool is_repeatable = false;
};

Executor* own(aclOpExecutor* handle) { return reinterpret_cast<Executor*>(handle); }

aclnnStatus plan(std::vector<const aclTensor*> inputs, std::vector<const aclTensor*> outputs,
                 uint64_t* workspace_size, aclOpExecutor** handle) {
  std::vector<Slot> slots;
  int64_t read = 0, written = 0;
  for (const auto* tensor : inputs) read += slots.emplace_back(slot_of(tensor)).bytes;
  for (const auto* tensor : outputs) written += slots.emplace_back(slot_of(tensor)).bytes;
  if (read != written) return ACLNN_ERR_PARAM_INVALID;
  auto* executor = new Executor;
  executor->slots = slots;
  executor->inputs = inputs.size();
  *workspace_size = read;
  *handle = reinterpret_cast<aclOpExecutor*>(executor);
  return OK;
}

aclnnStatus launch(void* workspace, aclOpExecutor* handle, aclrtStream stream) {
  const Executor* executor = own(handle);
  char* place[] = {static_cast<char*>(workspace), static_cast<char*>(workspace)};
  aclError status = ACL_SUCCESS;
  for (size_t i = 0; i < executor->slots.size() && !status; ++i) {
    const auto [base, offset, bytes] = executor->slots[i];
    if (bytes == 0) continue;
    const bool is_output = i >= executor->inputs;
    char *from = base + offset, *to = place[is_output];
    if (is_output) std::swap(from, to);
    status = aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE, stream);
    place[is_output] += bytes;
  }
  if (!executor->is_repeatable) delete executor;
  return status;
}

// The public ABI cannot open a list, so the tests route its creation through here.
std::vector<const aclTensor*> last_list;

template <class T>
std::string show(T value) {
  std::ostringstream text;
  text << std::hexfloat << +value;
  return text.str();
}

std::string show(char* text) { return text ? text : "None"; }

std::string show(const aclScalar* scalar) { return scalar ? "scalar" : "None"; }

std::string show(const aclTensor* tensor) {
  aclFormat format;
  if (!tensor || aclGetFormat(tensor, &format)) return "None";
  return show(slot_of(tensor).bytes) + " bytes as " + show(format);
}

#define SHOW_SIZE(Kind)                                                           \
  std::string show(const acl##Kind* items) {                                      \
    uint64_t size;                                                                \
    return items && aclGet##Kind##Size(items, &size) == OK ? show(size) : "None"; \
  }
SHOW_SIZE(IntArray)
SHOW_SIZE(FloatArray)
SHOW_SIZE(BoolArray)
SHOW_SIZE(TensorList)
SHOW_SIZE(ScalarList)

template <class... Arguments>
void record(Arguments... arguments) {
  last_call = ((show(arguments) + "\n") + ...);
}

}  // namespace

#define STAGE_TWO(name)                                                                      \
  aclnnStatus name(void* workspace, uint64_t, aclOpExecutor* executor, aclrtStream stream) { \
    return launch(workspace, executor, stream);                                              \
  }

extern "C" {

aclnnStatus aclnnFortyGetWorkspaceSize(FORTY_PARAMETERS, uint64_t* size, aclOpExecutor** executor) {
  record(FORTY_NAMES);
  return plan({x}, {out}, size, executor);
}
STAGE_TWO(aclnnForty)

aclnnStatus aclnnJoinGetWorkspaceSize(const aclTensor* head, const aclTensorList* parts,
                                      const aclTensor* tail, const aclTensor* out, uint64_t* size,
                                      aclOpExecutor** executor) {
  std::vector inputs{head};
  if (parts) inputs.insert(inputs.end(), last_list.begin(), last_list.end());
  inputs.push_back(tail);
  return plan(inputs, {out}, size, executor);
}
STAGE_TWO(aclnnJoin)

aclnnStatus aclnnExchangeGetWorkspaceSize(aclTensor* x, const aclTensor* y, const aclTensor* old,
                                          uint64_t* size, aclOpExecutor** executor) {
  return plan({y, x}, {x, old}, size, executor);
}
STAGE_TWO(aclnnExchange)

aclnnStatus aclnnNothingGetWorkspaceSize(int64_t, uint64_t* size, aclOpExecutor** executor) {
  return plan({}, {}, size, executor);
}
STAGE_TWO(aclnnNothing)

aclnnStatus aclnnPickGetWorkspaceSize(const aclTensor* self, const aclTensor* index, aclTensor* out,
                                      uint64_t* size, aclOpExecutor** executor) {
  ++plannings;
  return aclnnGatherGetWorkspaceSize(self, 0, index, out, size, executor);
}

aclnnStatus aclnnPick(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return aclnnGather(workspace, size, executor, stream);
}

aclnnStatus aclnnOddGetWorkspaceSize(int64_t*, uint64_t*, aclOpExecutor**) { return 1; }
STAGE_TWO(aclnnOdd)

int liveExecutors() { return live_executors; }
int planningCount() { return plannings; }
const char* lastCall() { return last_call.c_str(); }

aclTensorList* spy_aclCreateTensorList(const aclTensor* const* members, uint64_t size) {
  last_list.assign(members, members + size);
  return aclCreateTensorList(members, size);
}

// What CANN's own library does for a generated operator: it goes by the index alone.
aclnnStatus generated_aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  own(executor)->is_repeatable = true;
  return OK;
}

aclnnStatus generated_aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  delete own(executor);
  return OK;
}

aclnnStatus generated_aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor*,
                                       void* address) {
  auto& slots = own(executor)->slots;
  if (index >= slots.size() || !slots[index].base) return ACLNN_ERR_PARAM_INVALID;
  slots[index].base = static_cast<char*>(address);
  return OK;
}
}
