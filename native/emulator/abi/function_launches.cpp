// Launching a kernel by its function handle.
#include <algorithm>
#include <list>

#include "abi/binaries.h"
#include "device/memory.h"

using namespace emu;
using abi::handles;
using abi::LoadedFunction;
using abi::non_null;

namespace {

// The call has filed its own error text.
void require_success(aclError status) {
  if (status != ACL_SUCCESS) fail(status, "the launch has failed");
}

size_t dynamic_ub_of(const aclrtLaunchKernelCfg* config, size_t bytes) {
  for (size_t i = 0; config && i < config->numAttrs; ++i) {
    const aclrtLaunchKernelAttr& attribute = non_null(config->attrs, "cfg->attrs")[i];
    const int id = abi::as_int(attribute.id);
    if (id < 1 || id > ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING) {
      fail(ACL_ERROR_INVALID_PARAM, "attribute ", i, " has the id ", id, "; it must be 1 to 9");
    }
    if (id == ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET && attribute.value.blockDimOffset) {
      fail(ACL_ERROR_API_NOT_SUPPORT, "the emulator does not model blockDimOffset");
    }
    if (id == ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE) bytes = attribute.value.dynUBufSize;
  }
  return bytes;
}

// Gathers the arguments of one launch, and then makes it.
class FunctionLaunch {
 public:
  FunctionLaunch(const void* handle, aclrtStream stream)
      : function_(handles<LoadedFunction>().get(handle, "funcHandle")), stream_(stream) {}
  FunctionLaunch(const FunctionLaunch&) = delete;

  // The kernel reads the copies of its placeholders' data, so this waits for it.
  ~FunctionLaunch() {
    if (!copies_.empty()) aclrtSynchronizeStream(stream_);
    for (void* copy : copies_) aclrtFree(copy);
  }

  FunctionLaunch& from_array(void** arguments) {
    for (size_t i = 0; i < function_->code.parameter_count; ++i) {
      arguments_.push_back(non_null(non_null(arguments, "args")[i], "an element of args"));
    }
    return *this;
  }

  FunctionLaunch& from_list(const abi::ArgumentList& list) {
    if (!list.is_final) fail(ACL_ERROR_INVALID_PARAM, "call aclrtKernelArgsFinalize first");
    if (list.values.size() < function_->code.parameter_count) {
      fail(ACL_ERROR_INVALID_PARAM, "kernel ", function_->name, " has ",
           function_->code.parameter_count, " parameters, but the list has ", list.values.size());
    }
    for (const auto& [handle, is_placeholder, bytes] : list.values) {
      abi::check_argument(*function_, arguments_.size(),
                          is_placeholder ? sizeof(void*) : bytes.size());
      arguments_.push_back(is_placeholder ? to_device(bytes.data(), bytes.size()) : bytes.data());
    }
    return *this;
  }

  FunctionLaunch& from_host(const void* block, size_t size,
                            const aclrtPlaceHolderInfo* placeholders = nullptr, size_t count = 0) {
    const std::vector<size_t> offsets = function_->offsets();
    const size_t end = offsets.back();
    if (size < end || (count == 0 && size > std::max<size_t>((end + 7) / 8 * 8, 8))) {
      fail(ACL_ERROR_INVALID_PARAM, "argsSize is ", size, ", but the parameters of kernel ",
           function_->name, " take ", end, " bytes");
    }
    const char* bytes = static_cast<const char*>(size ? non_null(block, "hostArgs") : block);
    for (size_t i = 0; i + 1 < offsets.size(); ++i) arguments_.push_back(bytes + offsets[i]);
    for (size_t i = 0; i < count; ++i) {
      const auto [address, data] = non_null(placeholders, "placeHolderArray")[i];
      const size_t index = std::find(offsets.begin(), offsets.end(), address) - offsets.begin();
      if (index >= arguments_.size() || data < end || data >= size) {
        fail(ACL_ERROR_INVALID_PARAM, "placeholder ", i, " has the offsets ", address, " and ",
             data, "; the first must be a parameter's, and the second lie in [", end, ", ", size,
             ")");
      }
      abi::check_argument(*function_, index, sizeof(void*));
      arguments_[index] = to_device(bytes + data, size - data);
    }
    return *this;
  }

  // Earlier work in the stream may write the block, so this waits for it.
  FunctionLaunch& from_device(const void* block, size_t size) {
    if (size == 0) return from_host(nullptr, 0);
    if (!memory().holder(non_null(block, "argsData"))) {
      fail(ACL_ERROR_INVALID_PARAM, "argsData is host memory; use aclrtLaunchKernelWithHostArgs");
    }
    require_success(aclrtSynchronizeStream(stream_));
    block_.resize(size);
    require_success(aclrtMemcpy(block_.data(), size, block, size, ACL_MEMCPY_DEVICE_TO_HOST));
    return from_host(block_.data(), size);
  }

  void simd(uint32_t blocks, const aclrtLaunchKernelCfg* config) {
    const size_t ub_bytes = dynamic_ub_of(config, 0);
    call(pyacl::SimdLaunch(blocks, ub_bytes, stream_));
  }

  void simt(dim3 grid, dim3 block, size_t ub_bytes, const aclrtLaunchKernelCfg* config) {
    ub_bytes = dynamic_ub_of(config, ub_bytes);
    call(pyacl::SimtLaunch(grid, block, ub_bytes, stream_));
  }

 private:
  void call(const pyacl::Launch& launch) {
    if (launch.style != function_->code.style) {
      const bool is_simt = function_->code.style == pyacl::Style::kSimt;
      fail(ACL_ERROR_INVALID_PARAM, "kernel ", function_->name, " was built ",
           is_simt ? "with" : "without", " --enable-simt, so launch it with aclrtLaunch",
           is_simt ? "SIMT" : "", "KernelWithArgsArray");
    }
    function_->code.call(arguments_.data());
    require_success(pyacl::last_launch_status());
  }

  // Returns the argument: where the address of the copy is.
  const void* to_device(const char* bytes, size_t size) {
    if (size == 0) fail(ACL_ERROR_INVALID_PARAM, "a placeholder has not been given a buffer");
    void* copy;
    require_success(aclrtMalloc(&copy, size, ACL_MEM_MALLOC_NORMAL_ONLY));
    copies_.push_back(copy);
    require_success(aclrtMemcpy(copy, size, bytes, size, ACL_MEMCPY_HOST_TO_DEVICE));
    return &copies_.back();
  }

  const std::shared_ptr<LoadedFunction> function_;
  const aclrtStream stream_;
  std::vector<const void*> arguments_;
  std::vector<char> block_;
  std::list<void*> copies_;
};

}  // namespace

aclError aclrtLaunchKernel(aclrtFuncHandle function, uint32_t blocks, const void* arguments,
                           size_t size, aclrtStream stream) {
  return aclrtLaunchKernelV2(function, blocks, arguments, size, nullptr, stream);
}

aclError aclrtLaunchKernelV2(aclrtFuncHandle function, uint32_t blocks, const void* arguments,
                             size_t size, aclrtLaunchKernelCfg* config, aclrtStream stream) {
  return abi::guarded(__func__, [&] {
    FunctionLaunch(function, stream).from_device(arguments, size).simd(blocks, config);
  });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* config, aclrtArgsHandle arguments,
                                     void* reserved) {
  return abi::guarded(__func__, [&] {
    if (reserved) fail(ACL_ERROR_INVALID_PARAM, "reserve must be NULL");
    const auto list = handles<abi::ArgumentList>().get(arguments, "argsHandle");
    FunctionLaunch(function, stream).from_list(*list).simd(blocks, config);
  });
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle function, uint32_t blocks,
                                       aclrtStream stream, aclrtLaunchKernelCfg* config,
                                       void* arguments, size_t size,
                                       aclrtPlaceHolderInfo* placeholders, size_t count) {
  return abi::guarded(__func__, [&] {
    FunctionLaunch(function, stream)
        .from_host(arguments, size, placeholders, count)
        .simd(blocks, config);
  });
}

aclError aclrtLaunchKernelWithArgsArray(void* function, uint32_t blocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* config, void** arguments) {
  return abi::guarded(__func__, [&] {
    FunctionLaunch(function, stream).from_array(arguments).simd(blocks, config);
  });
}

aclError aclrtLaunchSIMTKernelWithArgsArray(void* function, dim3 grid, dim3 block, size_t ub_bytes,
                                            aclrtStream stream, aclrtLaunchKernelCfg* config,
                                            void** arguments) {
  return abi::guarded(__func__, [&] {
    FunctionLaunch(function, stream).from_array(arguments).simt(grid, block, ub_bytes, config);
  });
}

aclError aclrtLaunchSIMTKernelWithHostArgs(void* function, dim3 grid, dim3 block, size_t ub_bytes,
                                           aclrtStream stream, aclrtLaunchKernelCfg* config,
                                           void* arguments, size_t size,
                                           aclrtPlaceHolderInfo* placeholders, size_t count) {
  return abi::guarded(__func__, [&] {
    FunctionLaunch(function, stream)
        .from_host(arguments, size, placeholders, count)
        .simt(grid, block, ub_bytes, config);
  });
}
