#include <stdio.h>

#include "acl/acl.h"
#include "tiling.h"

#define CHECK(call) \
  if (const int status = call) return printf("%s: %d %s\n", #call, status, aclGetRecentErrMsg()), 1

int main() {
  float values[10] = {-1, 2, -3, 4, -5, 6, -7, 8, -9, 10};
  float *x, *y;
  Tiling* tiling;
  aclrtStream aicpu_stream, core_stream;
  CHECK(aclInit(nullptr));
  CHECK(aclrtSetDevice(0));
  CHECK(aclrtCreateStream(&aicpu_stream));
  CHECK(aclrtCreateStream(&core_stream));
  CHECK(aclrtMalloc((void**)&x, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMalloc((void**)&y, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMalloc((void**)&tiling, sizeof *tiling, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMemcpy(x, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE));
  CHECK(aclrtMemset(y, sizeof values, 0, sizeof values));

  launch_abs(x, y, tiling, 10, aicpu_stream, core_stream);
  CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL));
  CHECK(aclrtSynchronizeStream(core_stream));
  CHECK(aclrtMemcpy(values, sizeof values, y, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST));
  printf("%s:", aclrtGetSocName());
  for (const float value : values) printf(" %g", value);
  printf("\n");

  CHECK(aclrtFree(x));
  CHECK(aclrtFree(y));
  CHECK(aclrtDestroyStream(aicpu_stream));
  CHECK(aclrtDestroyStream(core_stream));
  CHECK(aclrtResetDevice(0));
  CHECK(aclFinalize());
}
