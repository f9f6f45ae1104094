// Collecting the arguments of a launch, one by one.
#include "abi/binaries.h"

using namespace emu;
using abi::ArgumentList;
using abi::handles;
using abi::LoadedFunction;
using abi::non_null;

namespace {

void append_argument(aclrtArgsHandle handle, const void* value, size_t size,
                     aclrtParamHandle* parameter) {
  const auto list = handles<ArgumentList>().get(handle, "argsHandle");
  non_null(parameter, "paramHandle");
  abi::check_argument(*handles<LoadedFunction>().get(list->function, "funcHandle"),
                      list->values.size(), size);
  const char* bytes = static_cast<const char*>(value);
  *parameter = new_handle();
  list->values.push_back({*parameter, !value, {bytes, value ? bytes + size : bytes}});
  list->is_final = false;
}

std::vector<char>& bytes_of(ArgumentList& list, aclrtParamHandle parameter, bool is_placeholder) {
  for (ArgumentList::Value& value : list.values) {
    if (value.handle == parameter && value.is_placeholder == is_placeholder) return value.bytes;
  }
  fail(ACL_ERROR_INVALID_PARAM, "paramHandle is not one that aclrtKernelArgsAppend",
       is_placeholder ? "PlaceHolder" : "", " gave for this argsHandle");
}

}  // namespace

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle* handle) {
  return abi::guarded(__func__, [&] {
    const aclrtBinHandle binary = handles<LoadedFunction>().get(function, "funcHandle")->binary;
    non_null(handle, "argsHandle");
    *handle = handles<ArgumentList>().add({function, binary});
  });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle handle, void* value, size_t size,
                               aclrtParamHandle* parameter) {
  return abi::guarded(__func__,
                      [&] { append_argument(handle, non_null(value, "param"), size, parameter); });
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle handle, aclrtParamHandle* parameter) {
  return abi::guarded(__func__,
                      [&] { append_argument(handle, nullptr, sizeof(void*), parameter); });
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle handle, aclrtParamHandle parameter,
                                             size_t size, void** buffer) {
  return abi::guarded(__func__, [&] {
    const auto list = handles<ArgumentList>().get(handle, "argsHandle");
    std::vector<char>& bytes = bytes_of(*list, parameter, true);
    non_null(buffer, "bufferAddr");
    if (size == 0) fail(ACL_ERROR_INVALID_PARAM, "dataSize is 0; it must be positive");
    bytes.resize(size);
    *buffer = bytes.data();
  });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle handle, aclrtParamHandle parameter, void* value,
                                   size_t size) {
  return abi::guarded(__func__, [&] {
    const auto list = handles<ArgumentList>().get(handle, "argsHandle");
    std::vector<char>& bytes = bytes_of(*list, parameter, false);
    if (size != bytes.size()) {
      fail(ACL_ERROR_INVALID_PARAM, "paramSize is ", size, ", but the argument has ", bytes.size());
    }
    std::memcpy(bytes.data(), non_null(value, "param"), size);
    list->is_final = false;
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle handle) {
  return abi::guarded(__func__,
                      [&] { handles<ArgumentList>().get(handle, "argsHandle")->is_final = true; });
}
