// Launching kernels, limiting their time, and collecting what they print.
#include <utility>

#include "abi/guard.h"
#include "aicore/launch_rules.h"
#include "aicore/pool.h"
#include "device/output.h"
#include "device/runtime.h"
#include "device/settings.h"
#include "pyacl_emulator.h"

using namespace emu;

namespace pyacl {
namespace {

thread_local const Launch* current_launch = nullptr;
thread_local aclError last_status = ACL_SUCCESS;

}  // namespace

Launch::Launch(Style kind, int64_t x, int64_t y, int64_t z, dim3 shape, UbSlot ub, void* queue)
    : style(kind),
      grid{x, y, z},
      threads(shape),
      dynamic_ub_bytes(ub.bytes),
      stream(queue),
      outer(current_launch) {
  if (running_block) fault("a kernel cannot launch a kernel");
  current_launch = this;
}

Launch::~Launch() {
  if (current_launch == this) current_launch = outer;
}

void submit(const KernelInfo& kernel, Closure closure,
            std::initializer_list<PointerArgument> pointers) noexcept {
  if (running_block) fault("it calls the kernel %s, and kernels cannot do that", kernel.name);
  if (!current_launch) fault("%s is a kernel; launch it with <<<...>>>", kernel.name);
  const Launch& launch = *std::exchange(current_launch, current_launch->outer);
  const aclError status = abi::guarded("aclrtLaunchKernel", [&] {
    auto work = make_kernel(kernel, launch, closure, pointers);
    core_pool().prepare();
    if (kernel_receiver) return kernel_receiver->swap(work);
    if (check::is_on()) {
      for (const auto& [name, address] : pointers) check::expect(kernel.name, name, address);
    }
    Lock lock = scheduler().lock();
    const auto stream = runtime().own_stream(launch.stream);
    dedicate_stream(stream, kernel);
    scheduler().submit(lock, stream, std::move(work));
  });
  last_status = status;
  // Most launches have no other way to tell, so any kind of code counts.
  if (status != ACL_SUCCESS) abi::set_last_runtime_error(status);
}

uint32_t last_launch_status() noexcept { return last_status; }

void prefer_architecture(int arch) noexcept {
  require_abi();  // Objects without a stamp announce themselves only here.
  prefer_chip(arch == static_cast<int>(Arch::kA2) ? "Ascend910B1" : nullptr);
}

}  // namespace pyacl

aclError aclrtSetOpExecuteTimeOut(uint32_t seconds) {
  return abi::guarded(__func__, [&] { limit_kernel_time(std::chrono::seconds(seconds)); });
}

aclError aclrtSetOpExecuteTimeOutWithMs(uint32_t milliseconds) {
  return abi::guarded(__func__,
                      [&] { limit_kernel_time(std::chrono::milliseconds(milliseconds)); });
}

aclError pyaclEmuHoldOutput(const volatile int** has_output) {
  return abi::guarded(__func__,
                      [&] { *abi::non_null(has_output, "hasOutput") = kernel_output().hold(); });
}

aclError pyaclEmuTakeOutput(int unfinished_too, const char** text, size_t* bytes) {
  return abi::guarded(__func__, [&] {
    abi::non_null(text, "text");
    abi::non_null(bytes, "bytes");
    if (unfinished_too) kernel_output().publish_all();
    thread_local std::string taken;
    taken = kernel_output().take();
    *text = taken.data();
    *bytes = taken.size();
  });
}
