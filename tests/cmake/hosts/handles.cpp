// Compiles kernels at run time, and launches them in each way.
#include <string.h>

#include <initializer_list>

#include "acl/acl.h"
#include "acl/acl_rt_compile.h"
#include "expect.h"

#define REFUSED(call, text) EXPECT((call) != 0 && strstr(aclGetRecentErrMsg(), text))

const char* kSource = R"(
#include "my/offset.h"
extern "C" __global__ __vector__ void put(__gm__ int* out, char at, __gm__ int* in) {
  out[at] = *in + kOffset;
}
template <int kValue> __global__ __vector__ void fill(__gm__ int* out) { out[5] = kValue; }
)";
char data[1 << 22];

int main() {
  const char *header = "constexpr int kOffset = 10;", *name = "my/offset.h", *lowered;
  const char* option = "--npu-arch=dav-2201";
  aclrtcProg program;
  size_t size;
  EXPECT(!aclrtcCreateProg(&program, kSource, "it's \"$(x)\"", 1, &header, &name));
  EXPECT(!aclrtcAddNameExpr(program, "fill<-7>"));
  EXPECT(aclrtcGetLoweredName(program, "fill<-7>", &lowered) == 176006);
  if (const aclError status = aclrtcCompileProg(program, 1, &option)) {
    aclrtcGetCompileLog(program, data);
    return printf("%d %s", status, data), 2;
  }
  EXPECT(aclrtcAddNameExpr(program, "fill<1>") == 176005);
  EXPECT(aclrtcGetLoweredName(program, "fill<1>", &lowered) == 176007);
  EXPECT(!aclrtcGetLoweredName(program, "fill<-7>", &lowered));
  EXPECT(!aclrtcGetBinDataSize(program, &size) && size < sizeof data);
  EXPECT(!aclrtcGetBinData(program, data));

  void *binary, *put, *fill, *out, *in, *block, *list, *at_handle, *other, *buffer;
  int value = 1, host[6];
  aclInit(nullptr), aclrtSetDevice(0);
  for (void** each : {&out, &in, &block}) aclrtMalloc(each, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(in, 4, &value, 4, ACL_MEMCPY_HOST_TO_DEVICE);
  REFUSED(aclrtBinaryLoadFromData("text", 4, nullptr, &binary), "only binaries from its own");
  EXPECT(!aclrtBinaryLoadFromData(data, size, nullptr, &binary));
  EXPECT(!aclrtBinaryGetFunction(binary, "put", &put));
  EXPECT(!aclrtBinaryGetFunction(binary, lowered, &fill));
  REFUSED(aclrtBinaryGetFunction(binary, "get", &other), "has no kernel get");

  struct {
    void* out;
    char at;
    void* in;
    int value;
  } packed{out, 0, in, 2};
  void* array[] = {&out, &packed.at, &in};
  EXPECT(!aclrtLaunchKernelWithArgsArray(put, 1, nullptr, nullptr, array));
  EXPECT(!aclrtLaunchKernelWithArgsArray(fill, 1, nullptr, nullptr, array));
  REFUSED(aclrtLaunchKernelWithArgsArray(put, 0, nullptr, nullptr, array), "asks for");
  REFUSED(aclrtLaunchSIMTKernelWithArgsArray(put, 1, 1, 0, nullptr, nullptr, array), "without");

  packed.at = 1;
  aclrtPlaceHolderInfo placeholder{16, 24};
  EXPECT(!aclrtLaunchKernelWithHostArgs(put, 1, nullptr, nullptr, &packed, 28, &placeholder, 1));
  REFUSED(aclrtLaunchKernelWithHostArgs(put, 1, nullptr, nullptr, &packed, 20, nullptr, 0),
          "argsSize is 20, but the parameters of kernel put take 24 bytes");

  packed.at = 2;
  aclrtMemcpy(block, 64, &packed, 24, ACL_MEMCPY_HOST_TO_DEVICE);
  EXPECT(!aclrtLaunchKernel(put, 1, block, 24, nullptr));
  REFUSED(aclrtLaunchKernel(put, 1, &packed, 24, nullptr), "argsData is host memory");

  packed.at = 3;
  EXPECT(!aclrtKernelArgsInit(put, &list) && !aclrtKernelArgsAppend(list, &out, 8, &other));
  REFUSED(aclrtKernelArgsAppend(list, &value, 4, &other), "parameter 1 of kernel put has 1");
  EXPECT(!aclrtKernelArgsAppend(list, &packed.at, 1, &at_handle));
  EXPECT(!aclrtKernelArgsAppendPlaceHolder(list, &other));
  EXPECT(!aclrtKernelArgsGetPlaceHolderBuffer(list, other, 4, &buffer));
  REFUSED(aclrtLaunchKernelWithConfig(put, 1, nullptr, nullptr, list, nullptr), "Finalize");
  for (; packed.at < 5; ++packed.at) {
    *static_cast<int*>(buffer) = packed.at;
    EXPECT(!aclrtKernelArgsParaUpdate(list, at_handle, &packed.at, 1));
    EXPECT(!aclrtKernelArgsFinalize(list));
    EXPECT(!aclrtLaunchKernelWithConfig(put, 1, nullptr, nullptr, list, nullptr));
  }

  void *stream, *graph;
  aclrtCreateStream(&stream), aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
  EXPECT(!aclrtLaunchKernelWithArgsArray(fill, 1, stream, nullptr, array));
  EXPECT(!aclmdlRICaptureEnd(stream, &graph) && !aclmdlRIDebugJsonPrint(graph, "graph.json", 0));
  REFUSED(aclmdlRIDebugJsonPrint(graph, "no/graph.json", 0), "cannot be written");

  EXPECT(!aclrtSynchronizeDevice() && !aclrtBinaryUnLoad(binary) && !aclrtcDestroyProg(&program));
  REFUSED(aclrtLaunchKernelWithArgsArray(put, 1, nullptr, nullptr, array), "has been released");
  aclrtMemcpy(host, sizeof host, out, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  for (int each : host) printf("%d ", each);
}
