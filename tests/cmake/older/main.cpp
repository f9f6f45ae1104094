#include <cstdio>

#include "acl/acl.h"
#include "scale_tiling.h"
// These need the struct.
#include "aclrtlaunch_scale.h"
#include "aclrtlaunch_shift.h"
#include "aclrtlaunch_triple_chevrons_func.h"

void scale_do(void* stream, uint8_t* out, ScaleTiling* tiling);

int main() {
  int32_t host[5];
  void *out, *binary, *split;
  aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc(&out, 32 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  ScaleTiling tilings[] = {{0, 1}, {1, 2}, {2, 3}, {3, 4}};
  if (ACLRT_LAUNCH_KERNEL(scale)(1, nullptr, out, &tilings[0])) return 1;
  if (scale(1, nullptr, nullptr, out, &tilings[1])) return 2;
  scale_do(nullptr, static_cast<uint8_t*>(out), &tilings[2]);
  if (aclrtlaunch_shift<int32_t, 100>(1, nullptr, out, tilings[3])) return 3;
  if (!aclrtlaunch_scale(0, nullptr, out, tilings)) return 4;

  int32_t at = 4;
  void* arguments[] = {&out, &out, &at};
  if (aclrtBinaryLoadFromFile(BINARY, nullptr, &binary)) return 5;
  if (aclrtBinaryGetFunction(binary, "split", &split)) return 6;
  if (aclrtLaunchKernelWithArgsArray(split, 1, nullptr, nullptr, arguments)) return 7;
  if (aclrtSynchronizeDevice()) return 8;
  aclrtMemcpy(host, sizeof host, out, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  for (int32_t value : host) std::printf("%d ", value);
}
