// The functions of CANN's runtime that torch_npu links or looks up, and the emulator lacks.
//
// Functions that torch_npu can do without are not here, since it would then call them. Arguments
// are never read, so they are not declared.
#include <cstdint>
#include <string>

#include "pyacl_emulator.h"

#define FAILS(name, what) \
  extern "C" aclError name() { return pyaclEmuReportGap(#name, what); }
// For those that have no status, or whose failure torch_npu passes over. An error text would turn
// up in the message of some later failure.
#define RETURNS(name, value) \
  extern "C" auto name() { return value; }

namespace {

constexpr aclError kUnsupported = ACL_ERROR_API_NOT_SUPPORT;
constexpr void* kNoObject = nullptr;

constexpr const char* kVirtualMemory =
    "virtual memory management, which PYTORCH_NPU_ALLOC_CONF=expandable_segments:True needs";
constexpr const char* kSharing = "memory and events that processes share";
constexpr const char* kCompiler =
    "CANN's graph compiler, which torch_npu uses for operators that have no aclnn form";
constexpr const char* kDumps = "the dumping of operators' data";
constexpr const char* kLimits = "limits on the number of cores";
constexpr const char* kConditions = "conditional nodes in graphs";
constexpr const char* kOverflow = "the saturation mode of chips without infinity and NaN";
constexpr const char* kBinaries = "the launch of device binaries, such as Triton's";
constexpr const char* kProfiler = "CANN's profiler; pyacl_gather.profile() estimates kernels";
constexpr const char* kCollectives = "HCCL, the collective operations of torch.distributed";
constexpr const char* kFunction = "this function";

aclError refuse_compiled_operator(const char* function, const char* type) {
  const std::string what = "the operator " + std::string(type ? type : "") + ", and " + kCompiler;
  return pyaclEmuReportGap(function, what.c_str());
}

}  // namespace

extern "C" aclError aclopCompileAndExecute(const char* type) {
  return refuse_compiled_operator(__func__, type);
}

extern "C" aclError aclopCompileAndExecuteV2(const char* type) {
  return refuse_compiled_operator(__func__, type);
}

// torch_npu makes these two settings before it needs them, and gives up or warns if it cannot. They
// can change no result, since all that they apply to fails.
extern "C" aclError aclSetCompileopt(int, const char* value) {
  return value ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

extern "C" int HcclSetConfig(int option, int) {
  constexpr int kDeterministic = 0, kNotSupported = 5;
  return option == kDeterministic ? ACL_SUCCESS : kNotSupported;
}

// clang-format off
FAILS(aclrtReserveMemAddress, kVirtualMemory)
FAILS(aclrtReleaseMemAddress, kVirtualMemory)
FAILS(aclrtMallocPhysical, kVirtualMemory)
FAILS(aclrtFreePhysical, kVirtualMemory)
FAILS(aclrtMapMem, kVirtualMemory)
FAILS(aclrtUnmapMem, kVirtualMemory)

FAILS(aclrtMemExportToShareableHandle, kSharing)
FAILS(aclrtMemImportFromShareableHandle, kSharing)
FAILS(aclrtMemSetPidToShareableHandle, kSharing)
FAILS(aclrtDeviceGetBareTgid, kSharing)
FAILS(aclrtIpcMemGetExportKey, kSharing)
FAILS(aclrtIpcMemImportByKey, kSharing)
FAILS(aclrtIpcMemSetImportPid, kSharing)
FAILS(aclrtIpcMemClose, kSharing)

FAILS(aclmdlInitDump, kDumps)
FAILS(aclmdlSetDump, kDumps)
FAILS(aclmdlFinalizeDump, kDumps)
FAILS(aclrtSetDeviceResLimit, kLimits)
FAILS(aclrtResetDeviceResLimit, kLimits)
FAILS(aclrtSetStreamResLimit, kLimits)
FAILS(aclrtGetStreamResLimit, kLimits)
FAILS(aclrtResetStreamResLimit, kLimits)
FAILS(aclrtUseStreamResInCurrentThread, kLimits)
FAILS(aclrtUnuseStreamResInCurrentThread, kLimits)
FAILS(aclmdlRIAddCondTask, kConditions)
FAILS(aclmdlRICaptureToModelRIBegin, kConditions)
FAILS(aclmdlRICondHandleCreate, kConditions)
FAILS(aclmdlRICondHandleGetCondPtr, kConditions)
FAILS(aclrtSetStreamOverflowSwitch, kOverflow)
FAILS(aclrtGetStreamOverflowSwitch, kOverflow)
FAILS(rtDevBinaryRegister, kBinaries)
FAILS(rtFunctionRegister, kBinaries)
FAILS(rtKernelLaunch, kBinaries)
FAILS(rtGetC2cCtrlAddr, kBinaries)
FAILS(aclrtGetFunctionAddr, kBinaries)
FAILS(aclGenGraphAndDumpForOp, kCompiler)
FAILS(HcclGetRootInfo, kCollectives)
FAILS(HcclCommInitRootInfo, kCollectives)
FAILS(HcclCommInitAll, kCollectives)
FAILS(aclprofGetStepTimestamp, kProfiler)
FAILS(aclrtDeviceEnablePeerAccess, kFunction)
FAILS(aclrtCmoAsync, kFunction)
FAILS(aclrtGetDeviceUtilizationRate, kFunction)
FAILS(aclrtSetOpWaitTimeout, kFunction)
FAILS(aclmdlRIDebugPrint, kFunction)

// The arguments of a compiled operator, which is then refused by its name.
RETURNS(aclCreateDataBuffer, kNoObject)
RETURNS(aclCreateTensorDesc, kNoObject)
RETURNS(aclopCreateAttr, kNoObject)
// With any other status, torch_npu would end the process on the thread that releases them.
RETURNS(aclDestroyDataBuffer, ACL_ERROR_RT_FEATURE_NOT_SUPPORT)
RETURNS(aclGetTensorDescDimV2, kUnsupported)
RETURNS(aclSetTensorFormat, kUnsupported)
RETURNS(aclSetTensorPlaceMent, kUnsupported)
RETURNS(aclSetTensorShape, kUnsupported)
RETURNS(aclopSetAttrBool, kUnsupported)
RETURNS(aclopSetAttrDataType, kUnsupported)
RETURNS(aclopSetAttrFloat, kUnsupported)
RETURNS(aclopSetAttrInt, kUnsupported)
RETURNS(aclopSetAttrListBool, kUnsupported)
RETURNS(aclopSetAttrListFloat, kUnsupported)
RETURNS(aclopSetAttrListInt, kUnsupported)
RETURNS(aclopSetAttrListListInt, kUnsupported)
RETURNS(aclopSetAttrString, kUnsupported)
RETURNS(aclGetTensorDescFormat, ACL_FORMAT_UNDEFINED)
RETURNS(aclGetTensorDescType, ACL_DT_UNDEFINED)
RETURNS(aclGetTensorDescNumDims, SIZE_MAX)
RETURNS(aclDestroyTensorDesc, void())
RETURNS(aclSetTensorDescName, void())
RETURNS(aclopDestroyAttr, void())

// CANN's profiler and log.
RETURNS(MsprofRegisterCallback, kUnsupported)
RETURNS(MsprofReportAdditionalInfo, kUnsupported)
RETURNS(MsprofReportApi, kUnsupported)
RETURNS(MsprofReportCompactInfo, kUnsupported)
RETURNS(MsprofGetHashId, UINT64_MAX)
RETURNS(MsprofSysCycleTime, UINT64_MAX)
RETURNS(aclAppLog, void())
// clang-format on
