// The two halves of a launch, as the rewriter spells them.
//
//   f<<<slots>>>(arguments)             (Launch(slots), f(arguments))
//   __global__ void f(T* p) { body }    void f(T* p) { launch(..., {{"p", p}}, [=] { body }); }
//
// So C++ itself picks the overload, deduces template arguments and converts the arguments.
#pragma once

#include <initializer_list>

#include "pyacl/builtins.h"
#include "pyacl/kernel_runtime.h"

namespace pyacl {

enum class Style : uint8_t { kSimd, kSimt, kAicpu };

struct KernelInfo {
  const char* name;
  Style style;
  int arch;
  uint32_t launch_bound;
  size_t file_ub_bytes;    // __ubuf__ arrays outside any function.
  size_t kernel_ub_bytes;  // Those in the kernel's own body.
  uint8_t cube_cores = 0;  // For each block.
  uint8_t vector_cores = 1;
};

struct PointerArgument {
  template <class T>
  PointerArgument(const char* parameter, T value)
      : name(parameter), address((const void*)(uintptr_t)value) {}

  const char* name;
  const void* address;
};

struct Closure {
  Entry entry;
  const void* data;
  size_t bytes;
};

// The slot for dynamic UB, where older code has nullptr.
struct UbSlot {
  constexpr UbSlot(decltype(nullptr) = nullptr) {}
  template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
  constexpr UbSlot(T size) : bytes(static_cast<int64_t>(size)) {}

  int64_t bytes = 0;
};

// Configures the kernel that this thread calls next. Its arguments may hold launches of their own.
class Launch {
 public:
  Launch(const Launch&) = delete;
  ~Launch();

  const Style style;
  const int64_t grid[3];
  const dim3 threads;
  const int64_t dynamic_ub_bytes;
  void* const stream;
  const Launch* const outer;

 protected:
  Launch(Style kind, int64_t x, int64_t y, int64_t z, dim3 shape, UbSlot ub, void* queue);
};

struct SimtLaunch : Launch {
  SimtLaunch(dim3 blocks, dim3 shape, UbSlot ub = {}, void* queue = nullptr)
      : Launch(Style::kSimt, blocks.x, blocks.y, blocks.z, shape, ub, queue) {}
};

struct SimdLaunch : Launch {
  explicit SimdLaunch(int64_t blocks, UbSlot ub = {}, void* queue = nullptr)
      : Launch(Style::kSimd, blocks, 1, 1, 1, ub, queue) {}
};

// In a .cpp file a launch is the call of a function that ascendc_library() generates. That ignores
// a pointer in the second slot, takes void* for the kernel's pointers, and returns a status.
struct StubLaunch : SimdLaunch {
  using SimdLaunch::SimdLaunch;
  template <class T>
  StubLaunch(int64_t blocks, T*, void* queue = nullptr) : SimdLaunch(blocks, {}, queue) {}
};

struct AnyPointer {
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }

  void* address;
};

template <class T>
constexpr decltype(auto) stub_argument(const T& value) {
  if constexpr (std::is_same_v<T, void*>) {
    return AnyPointer{value};
  } else if constexpr (std::is_array_v<T>) {
    return const_cast<std::remove_extent_t<T>*>(value);
  } else {
    return value;
  }
}

// That function takes a pointer to a tiling struct that the kernel takes by value.
template <class T>
struct StructPointer {
  operator T*() const { return address; }
  operator T&() const { return *address; }

  T* address;
};

template <class T, size_t = sizeof(T), class = std::enable_if_t<std::is_class_v<T>>,
          class = std::enable_if_t<!std::is_constructible_v<T, float>>>
constexpr StructPointer<T> stub_argument(T* const& value) {
  return {value};
}

// That of this thread's last launch.
uint32_t last_launch_status() noexcept;

// For a template that no call can choose.
struct NoArgument;

// A refusal becomes this thread's last error.
void submit(const KernelInfo& kernel, Closure closure,
            std::initializer_list<PointerArgument> pointers) noexcept;

// Ends the process if it has loaded kernels that were built for another ABI. Code of every ABI
// calls this and the next function, so neither may change its name or its parameters.
void require_abi() noexcept;

// Makes a chip of this architecture the default, unless one has been chosen.
void prefer_architecture(int arch) noexcept;

template <class Body>
void run_once(const void* closure) {
#ifdef PYACL_NO_AUTO_SYNC
  if (kIsInstrumented) tell_observers(Note::kNoAutoSync);
#endif
  if constexpr (kHasLongPadding) tell_observers(Note::kLongPadding);
  Body own_arguments = *static_cast<const Body*>(closure);
  own_arguments();
}

template <Style kStyle, class Body>
void launch(const KernelInfo& kernel, std::initializer_list<PointerArgument> pointers,
            const Body& body) {
  static_assert(std::is_trivially_destructible_v<Body> && alignof(Body) <= 512,
                "a kernel takes only scalars, pointers and plain structs");
  if constexpr (kStyle == Style::kSimt) {
    submit(kernel, {thread_loop<Body>, &body, sizeof body}, pointers);
  } else {
    submit(kernel, {run_once<Body>, &body, sizeof body}, pointers);
  }
}

// Faults unless the AI CPU kernel's status is 0.
void check_aicpu_status(int64_t status);

// Its kernels are ordinary functions: `AicpuLaunch(slots).call("f", [](auto... a) { f(a...) })`.
struct AicpuLaunch : Launch {
  explicit AicpuLaunch(int64_t blocks, UbSlot ub = {}, void* queue = nullptr)
      : Launch(Style::kAicpu, blocks, 1, 1, 1, ub, queue) {}

  // The kernel gets a pointer to a copy of the bytes.
  template <class Call, class T, class Size, class = std::enable_if_t<std::is_integral_v<Size>>>
  void call(const char* name, Call kernel, T* arguments, Size bytes) const {
    static const Call stateless = kernel;
    const Entry entry = [](const void* copy) {
      if constexpr (kHasLongPadding) tell_observers(Note::kLongPadding);
      check_aicpu_status(stateless(static_cast<std::remove_cv_t<T>*>(const_cast<void*>(copy))));
    };
    submit({name, Style::kAicpu, 0, 1, 0, 0}, {entry, arguments, static_cast<size_t>(bytes)}, {});
  }

  template <class Call, class Size>
  void call(const char* name, Call kernel, decltype(nullptr), Size bytes) const {
    call(name, [kernel](void*) { return kernel(nullptr); }, static_cast<void*>(nullptr), bytes);
  }

  // The experimental form, with parameters by value.
  template <class Call, class... Values>
  void call(const char* name, Call kernel, Values... values) const {
    launch<Style::kAicpu>({name, Style::kAicpu, 0, 1, 0, 0}, {},
                          [=] { check_aicpu_status(kernel(values...)); });
  }
};

}  // namespace pyacl
