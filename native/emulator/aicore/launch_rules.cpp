#include "aicore/launch_rules.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <set>

#include "acl/error_codes/rt_error_codes.h"
#include "aicore/ub.h"
#include "device/handles.h"
#include "device/settings.h"

namespace emu {
namespace {

using pyacl::KernelInfo;
using pyacl::Launch;
using pyacl::Style;

constexpr int64_t kMostBlocks = 65535;
constexpr size_t kMostArgumentBytes = size_t{32} << 20;

template <class... Parts>
[[noreturn]] void refuse(const KernelInfo& info, const Parts&... parts) {
  fail(ACL_ERROR_RT_PARAM_INVALID, "kernel ", info.name, ": ", parts...);
}

std::string shape(int64_t x, int64_t y, int64_t z) {
  return y == 1 && z == 1 ? concat(x) : concat("(", x, ", ", y, ", ", z, ")");
}

void check_target(const KernelInfo& info, const Launch& launch) {
  const int arch = static_cast<int>(chip().arch);
  if (info.style != Style::kAicpu && info.arch != arch) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "kernel ", info.name, " was built for dav-", info.arch,
         ", but the device is ", chip().name, ", which is dav-", arch,
         ". Build it with another --npu-arch, or choose another chip with PYACL_GATHER_SOC");
  }
  if (launch.style == info.style) return;
  refuse(info, "it was built ", info.style == Style::kSimt ? "with" : "without",
         " --enable-simt, so the file that launches it must be too");
}

void check_shape(const KernelInfo& info, const Launch& launch) {
  const auto [x, y, z] = launch.grid;
  const double blocks = 1.0 * x * y * z;
  if (blocks < 1 || blocks > kMostBlocks) {
    refuse(info, "the launch asks for ", shape(x, y, z), " blocks; there must be 1 to ",
           kMostBlocks, " in all");
  }
  const dim3 block = launch.threads;
  const double threads = 1.0 * block.x * block.y * block.z;
  if (threads >= 1 && threads <= info.launch_bound) return;
  const bool bound_would_help = threads >= 1 && threads <= pyacl::kMostThreads;
  refuse(info, "the launch asks for ", shape(block.x, block.y, block.z),
         " threads per block; there must be 1 to ", info.launch_bound, " in all",
         bound_would_help ? concat(". Declare it with __launch_bounds__(", int(threads), ")") : "");
}

void check_ub(const KernelInfo& info, const Launch& launch) {
  const size_t capacity = ub_capacity(info.arch, info.style == Style::kSimt);
  const size_t arrays = info.file_ub_bytes + info.kernel_ub_bytes;
  const auto dynamic = static_cast<size_t>(launch.dynamic_ub_bytes);
  if (arrays <= capacity && dynamic <= capacity - arrays) return;
  refuse(info, arrays, " bytes of __ubuf__ arrays and ", launch.dynamic_ub_bytes,
         " bytes of dynamic UB do not fit in the ", capacity, " bytes of UB that it may use");
}

void check_argument_struct(const KernelInfo& info, pyacl::Closure closure) {
  const auto allocation = memory().holder(closure.data);
  const bool is_on_host = closure.data && !(allocation && allocation->place == Place::kDevice);
  if (closure.bytes <= kMostArgumentBytes && (is_on_host || !closure.bytes)) return;
  refuse(info, "cannot copy ", closure.bytes, " bytes of arguments from ", closure.data,
         "; pass the address and size of its argument struct, which must be in host memory");
}

// Code for Cube cores alone fails to compile, but they would also run all that is not guarded.
void warn_of_cube_cores(const KernelInfo& info) {
  struct Warned {
    std::mutex mutex;
    std::set<std::string> kernels;
  };
  Warned& warned = immortal<Warned>();
  const std::lock_guard lock(warned.mutex);
  if (!warned.kernels.insert(info.name).second) return;
  std::fprintf(stderr,
               "warning: kernel %s is a mixed kernel, but the emulator has no Cube unit. Only its "
               "vector cores run, so what a Cube core would print or store is missing.\n",
               info.name);
}

bool is_mapped(const void* address) {
  static const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  unsigned char resident;
  const uintptr_t start = reinterpret_cast<uintptr_t>(address) / page * page;
  return mincore(reinterpret_cast<void*>(start), 1, &resident) == 0;
}

// A pointer that leads nowhere is left alone: it faults if the kernel follows it.
void hold_memory(Kernel& kernel, std::initializer_list<pyacl::PointerArgument> pointers) {
  std::vector<std::shared_ptr<Allocation>> held;
  held.reserve(pointers.size());
  for (const auto& [name, address] : pointers) {
    if (auto allocation = memory().holder(address)) {
      held.push_back(std::move(allocation));
    } else if (address && !memory().is_reserved(address) && is_mapped(address)) {
      kernel.doom(concat("its argument ", name, " (", address,
                         ") is host memory, which a device cannot reach. Copy the data into "
                         "memory from aclrtMalloc"));
    }
  }
  kernel.uses(std::move(held));
}

}  // namespace

std::shared_ptr<Kernel> make_kernel(const KernelInfo& info, const Launch& launch,
                                    pyacl::Closure closure,
                                    std::initializer_list<pyacl::PointerArgument> pointers) {
  check_target(info, launch);
  check_shape(info, launch);
  check_ub(info, launch);
  if (info.style == Style::kAicpu) check_argument_struct(info, closure);
  if (info.cube_cores) warn_of_cube_cores(info);
  // More blocks do not split an AI CPU kernel's work.
  const dim3 grid = info.style == Style::kAicpu
                        ? dim3()
                        : dim3(launch.grid[0] * info.vector_cores, launch.grid[1], launch.grid[2]);
  auto kernel = std::make_shared<Kernel>(
      KernelCall{concat("kernel ", info.name), info, grid, launch.threads,
                 static_cast<size_t>(launch.dynamic_ub_bytes), kernel_receiver != nullptr},
      closure);
  hold_memory(*kernel, pointers);
  return kernel;
}

void dedicate_stream(const std::shared_ptr<Stream>& stream, const KernelInfo& info) {
  const bool on_aicpu = info.style == Style::kAicpu;
  auto& is_for_aicpu = immortal<std::map<std::weak_ptr<Stream>, bool, std::owner_less<>>>();
  const auto [entry, is_new] = is_for_aicpu.try_emplace(stream, on_aicpu);
  for (auto each = is_for_aicpu.begin(); is_new && each != is_for_aicpu.end();) {
    each = each->first.expired() ? is_for_aicpu.erase(each) : std::next(each);
  }
  if (entry->second == on_aicpu) return;
  refuse(info, "AI CPU and AI core launches may not share a stream, and this stream has had an ",
         on_aicpu ? "AI core" : "AI CPU",
         " launch. Give each kind a stream of its own, and order the two with an event");
}

}  // namespace emu
