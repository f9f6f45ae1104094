// Custom operators that forward to aclnnGatherV3, and ones whose result's shape depends on the
// data.
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_gather_v3.h"

// CANN 8.1 lacks these, and the package must load there for its other operators.
#pragma weak aclnnGatherV3GetWorkspaceSize
#pragma weak aclnnGatherV3

namespace {

using Executor = aclOpExecutor;

// All tensors are vectors of int64.
int64_t* data_of(const aclTensor* tensor) {
  void* base;
  int64_t offset;
  aclGetRawTensorAddr(tensor, &base);
  aclGetViewOffset(tensor, &offset);
  return static_cast<int64_t*>(base) + offset;
}

std::vector<int64_t> download(const aclTensor* tensor) {
  int64_t* shape;
  uint64_t rank;
  aclGetViewShape(tensor, &shape, &rank);
  std::vector<int64_t> values(shape[0]);
  delete[] shape;
  const size_t bytes = 8 * values.size();
  aclrtMemcpy(values.data(), bytes, data_of(tensor), bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  return values;
}

aclnnStatus set_shape(aclTensor* tensor, std::vector<int64_t> shape) {
  void* base;
  int64_t offset;
  aclGetRawTensorAddr(tensor, &base);
  aclGetViewOffset(tensor, &offset);
  return aclInitTensor(tensor, shape.data(), shape.size(), ACL_INT64, nullptr, offset,
                       ACL_FORMAT_ND, shape.data(), shape.size(), base);
}

struct Operands {
  const aclTensor* x;
  aclTensor* out;
} latest;

}  // namespace

extern "C" {

int aclnnAlongGetWorkspaceSize(const aclTensor* x, int64_t axis, const aclTensor* index,
                               aclTensor* out, uint64_t* size, Executor** made) {
  return aclnnGatherV3GetWorkspaceSize(x, axis, index, 0, 1, out, size, made);
}
int aclnnAlong(void* workspace, uint64_t size, Executor* executor, aclrtStream stream) {
  return aclnnGatherV3(workspace, size, executor, stream);
}

#define ALONG_FIXED_AXIS(name, axis)                                                     \
  int name##GetWorkspaceSize(const aclTensor* x, const aclTensor* index, aclTensor* out, \
                             uint64_t* size, Executor** made) {                          \
    return aclnnAlongGetWorkspaceSize(x, axis, index, out, size, made);                  \
  }                                                                                      \
  int name(void* workspace, uint64_t size, Executor* executor, aclrtStream stream) {     \
    return aclnnAlong(workspace, size, executor, stream);                                \
  }
ALONG_FIXED_AXIS(aclnnRows, 0)
ALONG_FIXED_AXIS(aclnnColumns, 1)

// The executor is the package's own, so ACL can neither repeat nor destroy it.
int aclnnWrappedGetWorkspaceSize(const aclTensor* x, int64_t axis, const aclTensor* index,
                                 aclTensor* out, uint64_t* size, Executor*** made) {
  return aclnnAlongGetWorkspaceSize(x, axis, index, out, size, *made = new Executor*);
}
int aclnnWrapped(void* workspace, uint64_t size, Executor** wrapper, aclrtStream stream) {
  Executor* executor = *wrapper;
  delete wrapper;
  return aclnnAlong(workspace, size, executor, stream);
}

// As CANN's: stage two waits for the stream, and then puts the shape into the descriptor.
int aclnnNonzeroGetWorkspaceSize(const aclTensor* x, aclTensor* out, uint64_t* size,
                                 Operands** made) {
  *size = 0;
  *made = new Operands{x, out};
  return OK;
}
int aclnnNonzero(void*, uint64_t, Operands* executor, aclrtStream stream) {
  const auto [x, out] = *executor;
  delete executor;
  if (const aclError status = aclrtSynchronizeStream(stream)) return status;
  std::vector<int64_t> values = download(x), places;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i]) places.push_back(i);
  }
  const size_t bytes = 8 * places.size();
  if (bytes) aclrtMemcpy(data_of(out), bytes, places.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return set_shape(out, {static_cast<int64_t>(places.size()), 1});
}

// The first x[0] absolute values. Like a generated operator's, its executor can be repeatable.
int aclnnHeadGetWorkspaceSize(const aclTensor*, const aclTensorList*, const aclTensor* x,
                              aclTensor* out, uint64_t* size, Executor** made) {
  latest = {x, out};
  return aclnnAbsGetWorkspaceSize(x, out, size, made);
}
int aclnnHead(void* workspace, uint64_t size, Executor* executor, aclrtStream stream) {
  if (const aclnnStatus status = aclnnAbs(workspace, size, executor, stream)) return status;
  if (const aclError status = aclrtSynchronizeStream(stream)) return status;
  return set_shape(latest.out, {download(latest.x)[0]});
}

// Stage one changes a shape for its own use, as CANN's operators do to unpack int4.
int aclnnUnpackingGetWorkspaceSize(const aclTensor* x, aclTensor* packed, aclTensor* out,
                                   uint64_t* size, Executor** made) {
  set_shape(packed, {64});
  return aclnnAbsGetWorkspaceSize(x, out, size, made);
}
int aclnnUnpacking(void* workspace, uint64_t size, Executor* executor, aclrtStream stream) {
  return aclnnAbs(workspace, size, executor, stream);
}
}
