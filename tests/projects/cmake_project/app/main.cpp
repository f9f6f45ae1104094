#include <stdio.h>

#include "acl/acl.h"
#include "aclnn_shift.h"

extern "C" int ours_version();

int main() {
  int values[] = {1, -2, 30};
  const int64_t shape = 3, stride = 1;
  void* memory[2];
  aclTensor* tensors[2];
  if (aclInit(nullptr) || aclrtSetDevice(0)) return 1;
  for (int i = 0; i < 2; ++i) {
    aclrtMalloc(&memory[i], sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
    tensors[i] =
        aclCreateTensor(&shape, 1, ACL_INT32, &stride, 0, ACL_FORMAT_ND, &shape, 1, memory[i]);
  }
  aclrtMemcpy(memory[0], sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  uint64_t size;
  aclOpExecutor* executor;
  if (aclnnShiftGetWorkspaceSize(tensors[0], tensors[1], &size, &executor) ||
      aclnnShift(nullptr, size, executor, nullptr) || aclrtSynchronizeDevice()) {
    return fputs(aclGetRecentErrMsg(), stderr), 2;
  }
  aclrtMemcpy(values, sizeof values, memory[1], sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d %d %d, version %d", values[0], values[1], values[2], ours_version());
}
