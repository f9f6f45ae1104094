// What device code needs from the emulator. All of it is for use inside a running kernel.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <type_traits>

// On x86-64 each use of another library's thread-local variable is a call, which would double the
// time of a simple kernel. Initial-exec avoids that, but takes the emulator's thread-local storage
// from a small reserve of the loader's. So anything large belongs in per_thread().
#if defined(__x86_64__) && defined(__GLIBC__)
#define PYACL_PER_CORE __thread __attribute__((tls_model("initial-exec")))
#else
#define PYACL_PER_CORE __thread
#endif

namespace pyacl {

constexpr size_t kUbAlignment = 32;
// Every byte of UB holds this when a block starts: NaN as half or float, and -1 as an index.
constexpr uint8_t kUbPoison = 0xff;

struct Range {
  const void* start;
  size_t bytes;

  bool holds(const volatile void* address, size_t count) const {
    const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
    return offset < bytes && count <= bytes - offset;
  }
};

// UB has the dynamic area at its start, and the __ubuf__ arrays at its end.
struct Block {
  uint32_t index;
  uint32_t count;
  uint8_t sub_blocks;  // A mixed kernel may run on two vector cores for each block of its launch.
  bool has_cube_core;
  int arch;  // 2201 or 3510.
  uint8_t* ub;
  size_t ub_bytes;          // 192 KB on dav-2201, 248 KB on dav-3510.
  size_t dynamic_ub_bytes;  // What the launch asked for.
  size_t static_ub_bytes;   // The __ubuf__ arrays that the block has come across so far.

  // Accesses within these need no further look. Emptying them sends every one to check_access.
  Range plain_gm, plain_ub_reads, plain_ub_writes;

  // For the SIMD library, and null when a block starts. A fault runs no destructors, so neither
  // this nor anything on the stack may own memory.
  void* simd_state;

  // What looks for missing flags, or null. It takes `scalar_ub`, which spans the scalar accesses.
  void* flags;
  struct {
    uintptr_t begin = UINTPTR_MAX, end = 0;
  } scalar_ub;

  Range stacks[2];  // An observer may set these, so that it hears of no loads from them.
  void* observers;  // The first of them, or null if none watches this block.
};

// Null outside kernels.
extern PYACL_PER_CORE Block* running_block;

inline Block& this_block() { return *running_block; }

// Declares that `who` uses the first `bytes` bytes of UB. Faults if they do not fit beside the
// __ubuf__ arrays or, in a kernel that uses SIMT, in the dynamic area that the launch asked for.
void claim_ub(size_t bytes, const char* who);

// Ends the kernel and faults its stream. The kernel's name, block and thread are added.
[[noreturn, gnu::cold, gnu::format(printf, 1, 2)]] void fault(const char* format, ...);

// The funnel: every memory access and pipe event of an API function is announced here first.

enum class Space : uint8_t { kGm, kUb };
// kReference hands out an element, which the caller may then read or write.
enum class Access : uint8_t { kRead, kWrite, kAtomic, kReference };
enum class Pipe : uint8_t { kScalar, kVector, kMte2, kMte3, kAll };
// For the last three, `from` and `to` are the same pipe. A pipe that acquires a token, such as a
// mutex, waits for all that have released it.
enum class PipeEvent : uint8_t { kSet, kWait, kBarrier, kRelease, kAcquire };
constexpr int kPipeTokens = 64;

void check_access(Space space, Access kind, Pipe pipe, const volatile void* address, size_t bytes,
                  const char* api);

// Faults, naming `api`, if the bytes do not lie in that space.
inline void announce_access(Space space, Access kind, Pipe pipe, const volatile void* address,
                            size_t bytes, const char* api) {
  if (const Block* block = running_block) {
    const Range& in_ub = kind == Access::kRead ? block->plain_ub_reads : block->plain_ub_writes;
    if ((space == Space::kGm ? block->plain_gm : in_ub).holds(address, bytes)) return;
  }
  check_access(space, kind, pipe, address, bytes, api);
}

// For UB. Faults if another pipe may still be using the bytes.
template <Pipe kPipe>
void require_flags(Access kind, const volatile void* address, size_t bytes, const char* api);

// Does both.
[[gnu::always_inline]] inline void access(Space space, Access kind, Pipe pipe,
                                          const volatile void* address, size_t bytes,
                                          const char* api) {
  announce_access(space, kind, pipe, address, bytes, api);
  if (space != Space::kUb) return;
  if (pipe == Pipe::kVector) return require_flags<Pipe::kVector>(kind, address, bytes, api);
  if (pipe == Pipe::kMte2) return require_flags<Pipe::kMte2>(kind, address, bytes, api);
  if (pipe == Pipe::kMte3) return require_flags<Pipe::kMte3>(kind, address, bytes, api);
  if (!bytes) return;  // Otherwise a block is running.
  auto& span = running_block->scalar_ub;
  const auto begin = reinterpret_cast<uintptr_t>(address);
  if (begin < span.begin) span.begin = begin;
  if (begin + bytes > span.end) span.end = begin + bytes;
}

// The caller keeps the flags, and faults on a wait that can never end.
void pipe_event(PipeEvent event, Pipe from, Pipe to, int id);

// Device code is built twice. Observers may ask for the instrumented build, where this is true.
constexpr bool kIsInstrumented = false;

// In that build: whether the source has a union or an over-aligned type.
constexpr bool kHasLongPadding = false;

enum class Note : uint8_t {
  kEmptyTensor,
  kPlainUbAddress,
  kVectorFunctionStart,
  kVectorFunctionEnd,
  kTensorAddress,
  kTensorSize,
  kDroppedResult,  // That of the next atomic.
  kPoll,           // Scalar code and a SIMT vector function talk through memory that they poll.
  kLoopStart,      // Of one that may be waiting for memory to change.
  kLoopEnd,
  kSharedLoop,     // The one that has just started reads volatile memory, or uses an atomic.
  kNoAutoSync,     // The kernel was compiled with --cce-auto-sync=off.
  kCounting,       // The next atomic adds or subtracts 1.
  kBitFieldStore,  // The next store loads the bytes around its field first.
  kStoreBarrier,
  kLongPadding,
  kLooseAlignment,  // That of the next raw access.
  kPastL2,          // Reads of the array at this address.
  kThroughL2,
};

// Call it only if kIsInstrumented, so that the plain build pays nothing.
void tell_observers(Note note, const void* address = nullptr);

// What device code waits for: that a counter, which others raise, reaches a target.
struct Wait {
  bool is_over() const {
    return static_cast<int32_t>(__atomic_load_n(counter, __ATOMIC_ACQUIRE) - target) >= 0;
  }

  const uint32_t* counter;  // Not on the stack of a SIMT thread.
  uint32_t target;
  const char* what;  // Completes "it waits for ever ...", with the remedy.
};

// Suspends the calling SIMT thread, or else the block, and lets others run. If none of them can end
// the wait, that is a fault.
void wait_for(Wait wait);

// Appends to the kernel's output.
void write_output(const char* text, size_t bytes);

struct PrintArgument {
  enum Kind : uint8_t { kSigned, kUnsigned, kFloat, kPointer } kind;
  uint8_t bytes;
  union {
    uint64_t integer;
    double real;
    const volatile void* pointer;
  };
};

template <class T>
PrintArgument print_argument(T value) {
  PrintArgument argument{PrintArgument::kPointer, sizeof(T), {}};
  if constexpr (std::is_enum_v<T>) {
    return print_argument(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_integral_v<T>) {
    argument.kind = std::is_signed_v<T> ? PrintArgument::kSigned : PrintArgument::kUnsigned;
    argument.integer = static_cast<uint64_t>(value);
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    argument.pointer = (const volatile void*)value;
  } else {
    argument.kind = PrintArgument::kFloat;
    argument.real = static_cast<std::conditional_t<std::is_class_v<T>, float, double>>(value);
  }
  return argument;
}

int print_formatted(const char* format, const PrintArgument* arguments, size_t count);

// Device printf. It goes by the arguments' types, so %d takes any integer and %f a half.
// Outside a kernel it is the C library's.
template <class... Values>
int printf(const char* format, Values... values) {
#if defined(ASCENDC_DUMP) && !ASCENDC_DUMP
  if (running_block) return 0;
#endif
  if constexpr ((std::is_scalar_v<Values> && ...)) {
    // The spare 0 keeps compilers from warning about a format that is no literal.
    if (!running_block) return __builtin_printf(format, values..., 0);
  }
  const PrintArgument arguments[] = {print_argument(values)..., {}};
  return print_formatted(format, arguments, sizeof...(values));
}

}  // namespace pyacl
