// Loaded binaries, and the kernels that have been looked up in them.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "abi/guard.h"
#include "device/handles.h"
#include "pyacl/function.h"

namespace emu::abi {

// The prefixes of a binary's symbols: for each kernel, and for each name expression of aclrtc.
constexpr const char* kKernelPrefix = "pyacl_function_";
constexpr const char* kExpressionPrefix = "pyacl_expression_";

// The objects behind one kind of handle.
template <class T>
class Handles {
 public:
  void* add(T object) {
    const std::lock_guard lock(mutex_);
    return table_.add(std::make_shared<T>(std::move(object)));
  }

  // `name` is the parameter's.
  std::shared_ptr<T> get(const void* handle, const char* name,
                         aclError code = ACL_ERROR_INVALID_PARAM) {
    const std::lock_guard lock(mutex_);
    if (auto object = table_.find(handle)) return object;
    fail(code, name, " (", handle, ") is no such handle, or it has been released");
  }

  void erase(const void* handle) {
    const std::lock_guard lock(mutex_);
    table_.erase(handle);
  }

  template <class Predicate>
  void erase_if(Predicate doomed) {
    const std::lock_guard lock(mutex_);
    table_.erase_if(doomed);
  }

 private:
  std::mutex mutex_;
  HandleTable<T> table_;
};

template <class T>
Handles<T>& handles() {
  return immortal<Handles<T>>();
}

struct LoadedFunction {
  std::string name;
  aclrtBinHandle binary;
  const pyacl::Function& code;

  // Where each parameter starts in a block of arguments, and then where the last one ends.
  std::vector<size_t> offsets() const;
};

// What aclrtKernelArgsInit starts.
struct ArgumentList {
  struct Value {
    aclrtParamHandle handle;
    bool is_placeholder;  // Then the kernel gets the address of a copy of the bytes.
    std::vector<char> bytes;
  };

  aclrtFuncHandle function;
  aclrtBinHandle binary;
  std::vector<Value> values = {};
  bool is_final = false;
};

// Throws unless an argument of this size can be the function's at this index.
void check_argument(const LoadedFunction& function, size_t index, size_t size);

// Throws an error with this code if the file cannot be read.
std::string read_whole_file(const std::string& path, aclError code);

}  // namespace emu::abi
