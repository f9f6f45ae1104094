// Loading binaries, and finding their kernels. The emulator's binaries are shared libraries.
#include "abi/binaries.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "device/runtime.h"

using namespace emu;
using abi::handles;
using abi::LoadedFunction;
using abi::non_null;

extern "C" aclError pyaclEmuCheckAbi(const char* path);

namespace {

struct BinaryData {
  std::string bytes;
};

struct LoadedBinary {
  void* library;
  std::map<std::string, aclrtFuncHandle> functions = {};
};

// Queued work and graphs may hold a library's code, so none is closed, and each is opened once.
struct Libraries {
  std::mutex mutex;
  std::map<std::string, void*> by_content;
};

void* open_library(const std::string& bytes) {
  auto& [mutex, by_content] = immortal<Libraries>();
  const std::lock_guard lock(mutex);
  if (const auto known = by_content.find(bytes); known != by_content.end()) return known->second;

  // The file stays open, because the checker reads it.
  const int file = memfd_create("kernels", MFD_CLOEXEC);
  const std::string path = concat("/proc/", getpid(), "/fd/", file);
  const bool is_written =
      file >= 0 && write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  void* library = nullptr;
  std::string problem = is_written ? "" : "it cannot be put into a file";
  if (is_written && pyaclEmuCheckAbi(path.c_str()) == ACL_SUCCESS) {
    library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library) problem = dlerror();
  }
  if (library) return by_content[bytes] = library;
  close(file);
  fail(ACL_ERROR_INVALID_PARAM, "the emulator loads only binaries from its own aclrtc or ",
       "ascendc_fatbin_library(), and cannot load this one. ", problem);
}

void check_load_options(const aclrtBinaryLoadOptions* options) {
  for (size_t i = 0; options && i < options->numOpt; ++i) {
    const aclrtBinaryLoadOption& option = non_null(options->options, "options->options")[i];
    const int type = abi::as_int(option.type);
    const uint32_t magic = option.value.magic;
    if (type == ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE) {
      fail(ACL_ERROR_API_NOT_SUPPORT, "the emulator cannot load AI CPU binaries");
    } else if (type != ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD && type != ACL_RT_BINARY_LOAD_OPT_MAGIC) {
      fail(ACL_ERROR_INVALID_PARAM, "option ", i, " has the type ", type, "; it must be 1 to 3");
    } else if (type == ACL_RT_BINARY_LOAD_OPT_MAGIC && magic != ACL_RT_BINARY_MAGIC_ELF_AICORE &&
               magic != ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE) {
      fail(ACL_ERROR_INVALID_PARAM, "magic is ", magic, "; the emulator has no Cube unit, so it ",
           "must be ACL_RT_BINARY_MAGIC_ELF_AICORE or ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE");
    }
  }
}

void load_binary(const std::string& bytes, const aclrtBinaryLoadOptions* options,
                 aclrtBinHandle* handle) {
  non_null(handle, "binHandle");
  check_load_options(options);
  {
    const Lock lock = scheduler().lock();
    runtime().current();  // Throws without a context.
  }
  *handle = handles<LoadedBinary>().add({open_library(bytes)});
}

std::string binary_bytes(const void* data, size_t length) {
  if (length == 0) fail(ACL_ERROR_INVALID_PARAM, "the length is 0; it must be positive");
  return {static_cast<const char*>(non_null(data, "data")), length};
}

}  // namespace

std::vector<size_t> LoadedFunction::offsets() const {
  std::vector<size_t> result;
  size_t end = 0;
  for (size_t i = 0; i < code.parameter_count; ++i) {
    const size_t step = std::max<size_t>(code.parameters[i].alignment, 4);
    result.push_back((end + step - 1) / step * step);
    end = result.back() + code.parameters[i].size;
  }
  result.push_back(end);
  return result;
}

void abi::check_argument(const LoadedFunction& function, size_t index, size_t size) {
  if (index >= function.code.parameter_count) {
    fail(ACL_ERROR_INVALID_PARAM, "kernel ", function.name, " has only ",
         function.code.parameter_count, " parameters");
  }
  if (size == function.code.parameters[index].size) return;
  fail(ACL_ERROR_INVALID_PARAM, "the argument has ", size, " bytes, but parameter ", index,
       " of kernel ", function.name, " has ", function.code.parameters[index].size);
}

std::string abi::read_whole_file(const std::string& path, aclError code) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(code, path, " cannot be read: ", std::strerror(errno));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

aclrtBinary aclrtCreateBinary(const void* data, size_t length) {
  return abi::created(__func__,
                      [&] { return handles<BinaryData>().add({binary_bytes(data, length)}); });
}

aclError aclrtDestroyBinary(aclrtBinary binary) {
  return abi::guarded(__func__, [&] {
    handles<BinaryData>().get(binary, "binary");
    handles<BinaryData>().erase(binary);
  });
}

aclError aclrtBinaryLoad(const aclrtBinary binary, aclrtBinHandle* handle) {
  return abi::guarded(__func__, [&] {
    load_binary(handles<BinaryData>().get(binary, "binary")->bytes, nullptr, handle);
  });
}

aclError aclrtBinaryLoadFromFile(const char* path, aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* handle) {
  return abi::guarded(__func__, [&] {
    load_binary(abi::read_whole_file(non_null(path, "binPath"), ACL_ERROR_INVALID_PARAM), options,
                handle);
  });
}

aclError aclrtBinaryLoadFromData(const void* data, size_t length,
                                 const aclrtBinaryLoadOptions* options, aclrtBinHandle* handle) {
  return abi::guarded(__func__, [&] { load_binary(binary_bytes(data, length), options, handle); });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle handle) {
  return abi::guarded(__func__, [&] {
    handles<LoadedBinary>().get(handle, "binHandle");
    handles<LoadedBinary>().erase(handle);
    const auto belongs_to_it = [&](const auto& each) { return each.binary == handle; };
    handles<LoadedFunction>().erase_if(belongs_to_it);
    handles<abi::ArgumentList>().erase_if(belongs_to_it);
  });
}

aclError aclrtBinaryGetFunction(const aclrtBinHandle handle, const char* name,
                                aclrtFuncHandle* function) {
  return abi::guarded(__func__, [&] {
    const auto binary = handles<LoadedBinary>().get(handle, "binHandle");
    non_null(name, "kernelName");
    non_null(function, "funcHandle");
    const void* code = dlsym(binary->library, concat(abi::kExpressionPrefix, name).c_str());
    if (!code) code = dlsym(binary->library, concat(abi::kKernelPrefix, name).c_str());
    if (!code) {
      fail(ACL_ERROR_INVALID_PARAM, "the binary has no kernel ", name, ". For a template or a ",
           "mangled name, ask aclrtcGetLoweredName");
    }
    const std::lock_guard lock(immortal<Libraries>().mutex);
    aclrtFuncHandle& known = binary->functions[name];
    if (!known) {
      known =
          handles<LoadedFunction>().add({name, handle, *static_cast<const pyacl::Function*>(code)});
    }
    *function = known;
  });
}

aclError aclrtGetFunctionName(aclrtFuncHandle handle, uint32_t room, char* name) {
  return abi::guarded(__func__, [&] {
    const std::string found = handles<LoadedFunction>().get(handle, "funcHandle")->name;
    if (room <= found.size()) {
      fail(ACL_ERROR_INVALID_PARAM, "maxLen is ", room, ", but the name needs ", found.size() + 1);
    }
    std::memcpy(non_null(name, "name"), found.c_str(), found.size() + 1);
  });
}

aclError aclrtFunctionGetBinary(const aclrtFuncHandle handle, aclrtBinHandle* binary) {
  return abi::guarded(__func__, [&] {
    *non_null(binary, "binHandle") = handles<LoadedFunction>().get(handle, "funcHandle")->binary;
  });
}

aclError aclrtFunctionGetParamCount(const void* handle, size_t* count) {
  return abi::guarded(__func__, [&] {
    *non_null(count, "paramCount") =
        handles<LoadedFunction>().get(handle, "func")->code.parameter_count;
  });
}

aclError aclrtFunctionGetParamInfo(const void* handle, size_t index, size_t* offset, size_t* size) {
  return abi::guarded(__func__, [&] {
    const auto function = handles<LoadedFunction>().get(handle, "func");
    if (index >= function->code.parameter_count) abi::check_argument(*function, index, 0);
    if (!offset && !size) fail(ACL_ERROR_INVALID_PARAM, "paramOffset and paramSize are both NULL");
    if (offset) *offset = function->offsets()[index];
    if (size) *size = function->code.parameters[index].size;
  });
}
